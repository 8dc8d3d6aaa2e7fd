// ascon-tight: the round logic alone, on a state that lies in x12 to x17 and x28 to x31. It has no register of its
// own, and its one instruction takes one cycle.
module hbs_ascon_tight
  import hbs_isa_pkg::*;
#(
    parameter int unsigned Rounds = 1
) (
    input  logic              clk_i,
    input  logic              rst_ni,
    input  logic              valid_i,
    input  op_e               op_i,
    input  logic [31:0]       instr_i,
    input  logic [31:0]       rs1_i,
    input  logic [31:0]       rs2_i,
    output logic              done_o,
    input  logic [31:0][31:0] regs_i,
    output logic [31:0]       regs_we_o,
    output logic [31:0][31:0] regs_o
);
  localparam logic [31:0] StateRegisters = 32'hf003_f000;

  logic [4:0][63:0] lanes, permuted;
  logic big_endian;

  function automatic logic [63:0] ordered(logic [7:0][7:0] lane, logic reverse);
    return reverse ? {lane[0], lane[1], lane[2], lane[3], lane[4], lane[5], lane[6], lane[7]} : lane;
  endfunction

  assign big_endian = 1'(at_round_big_endian(instr_i));
  assign lanes = {regs_i[31:28], regs_i[17:14], ordered(regs_i[13:12], big_endian)};

  hbs_ascon_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(lanes),
      .step_i (4'(at_round_step(instr_i))),
      .state_o(permuted)
  );

  always_comb begin
    regs_o = '0;
    regs_o[13:12] = ordered(permuted[0], big_endian);
    regs_o[17:14] = permuted[2:1];
    regs_o[31:28] = permuted[4:3];
  end

  assign done_o = valid_i;
  assign regs_we_o = valid_i ? StateRegisters : '0;

  logic unused_inputs;
  assign unused_inputs = ^{clk_i, rst_ni, op_i, rs1_i, rs2_i, regs_i[27:18], regs_i[11:0]};
endmodule
