// The ten registers of ascon-tight's state alone, with so many write ports, and with or without the unit.
module tight_state
  import hbs_isa_pkg::*;
#(
  parameter int Ports = 1,
  parameter bit Unit  = 1,
  parameter bit Swaps = 1  // The instruction chooses the byte order of the first lane
) (
  input  logic                   clk_i,
  input  logic [Ports-1:0][31:0] we_i,
  input  logic [Ports-1:0][31:0] wdata_i,
  input  logic                   valid_i,
  input  logic [31:0]            instr_i,
  output logic [31:0][31:0]      regs_o
);
  logic [31:0]       direct_we, instr;
  logic [31:0][31:0] direct_wdata;

  always_comb begin
    instr = instr_i;
    for (int index = 0; index < 32; index++) begin
      if (!Swaps && at_round_big_endian(32'b1 << index)) instr[index] = 1'b0;
    end
  end

  hbs_ascon_tight u_unit (
    .clk_i,
    .rst_ni   (1'b1),
    .valid_i  (Unit && valid_i),
    .op_i     (op_e'(0)),
    .instr_i  (instr),
    .rs1_i    ('0),
    .rs2_i    ('0),
    .done_o   (),
    .regs_i   (regs_o),
    .regs_we_o(direct_we),
    .regs_o   (direct_wdata)
  );

  for (genvar index = 0; index < 32; index++) begin : gen_register
    if (index inside {[12:17], [28:31]}) begin : gen_state
      always_ff @(posedge clk_i) begin
        for (int port = 0; port < Ports; port++) if (we_i[port][index]) regs_o[index] <= wdata_i[port];
        if (direct_we[index]) regs_o[index] <= direct_wdata[index];
      end
    end else begin : gen_other
      assign regs_o[index] = '0;
    end
  end
endmodule
