// Tells the exported system's counter when an instruction starts: in its first cycle in the execute stage.
// The core has no such ports, so they come by hierarchical name from the sibling u_cpu.
module hbs_probe (
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        start_o,
  output logic [31:0] word_o,
  output logic        halted_o
);
  logic executes, leaves, started_q;

  assign executes = u_cpu.u_core.id_ex_pipe.instr_valid && !u_cpu.u_core.ctrl_fsm.halt_ex;
  assign leaves   = u_cpu.u_core.ex_valid && u_cpu.u_core.wb_ready && u_cpu.u_core.last_op_ex;
  assign start_o  = executes && !started_q && !u_cpu.u_core.ctrl_fsm.kill_ex;
  assign word_o   = u_cpu.u_core.id_ex_pipe.instr.bus_resp.rdata;
  assign halted_o = 1'b0;  // A trap leads to the program's handler

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) started_q <= 1'b0;
    else if (u_cpu.u_core.ctrl_fsm.kill_ex) started_q <= 1'b0;
    else if (executes) started_q <= !leaves;
  end
endmodule
