// Tells the exported system's counter when an instruction starts, always one cycle late, and when the core has
// halted. The signals come by hierarchical name from the sibling u_cpu.
module hbs_probe (
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        start_o,
  output logic [31:0] word_o,
  output logic        halted_o
);
  assign start_o = u_cpu.u_core.dbg_next;
  assign word_o  = u_cpu.u_core.dbg_insn_opcode;

  // The core knows no bus errors, so a fetch from outside the RAM counts as a halt.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) halted_o <= 1'b0;
    else halted_o <= u_cpu.u_core.trap || u_cpu.instr_err_i;
  end
endmodule
