// keccak-tight: the round logic, on a state that lies in x14 to x31 (words 0 to 17) and in a file of 32 words that
// stands for the floating-point registers (words 18 to 49). Every instruction takes one cycle.
module hbs_keccak_tight
  import hbs_isa_pkg::*;
#(
    parameter int unsigned Rounds = 1
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     valid_i,
    input  op_e                      op_i,
    input  logic [31:0]              instr_i,
    input  logic [31:0]              rs1_i,
    input  logic [31:0]              rs2_i,
    output logic                     done_o,
    output logic [31:0]              rd_o,
    input  logic [31:0][31:0]        regs_i,
    output logic [31:0]              regs_we_o,
    output logic [31:0][31:0]        regs_o,
    output logic [StateWords*32-1:0] state_o
);
  localparam int unsigned FirstRegister = 14;
  localparam int unsigned InRegisters = 32 - FirstRegister;

  logic [31:0][31:0] file_q;
  logic [49:0][31:0] permuted;
  logic round, put;

  assign round = valid_i && op_i == OpKtRound;
  assign put   = valid_i && op_i == OpKtPut;

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i({file_q, regs_i[31:FirstRegister]}),
      .step_i (5'(kt_round_step(instr_i))),
      .state_o(permuted)
  );

  for (genvar word = 0; word < 32; word++) begin : gen_file
    always_ff @(posedge clk_i) begin
      if (round) file_q[word] <= permuted[InRegisters+word];
      else if (put && 5'(kt_put_word(instr_i)) == 5'(word)) file_q[word] <= rs1_i;
    end
  end

  assign done_o = valid_i;
  assign rd_o = file_q[5'(kt_get_word(instr_i))];
  assign regs_we_o = {{InRegisters{round}}, {FirstRegister{1'b0}}};
  assign regs_o = {permuted[InRegisters-1:0], {FirstRegister{32'b0}}};
  assign state_o = file_q;

  logic unused_inputs;
  assign unused_inputs = ^{rst_ni, rs2_i, regs_i[FirstRegister-1:0]};
endmodule
