// Stands for the way from the core to a device: elapsed_o rises in the WriteCycles-th or ReadCycles-th cycle of run_i
// and stays high until the grant. It models a bus's latency, and not its area.
module hbs_access_timer #(
    parameter int unsigned WriteCycles = 6,
    parameter int unsigned ReadCycles  = 7
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic run_i,
    input  logic write_i,
    input  logic grant_i,
    output logic elapsed_o
);
  localparam int unsigned Longest = WriteCycles > ReadCycles ? WriteCycles : ReadCycles;
  localparam int unsigned CountBits = Longest > 1 ? $clog2(Longest) : 1;

  if (WriteCycles == 0 || ReadCycles == 0) begin : gen_bad_cycles
    $error("An access takes at least one cycle");
  end

  logic [CountBits-1:0] count_q;

  assign elapsed_o = run_i && count_q == (write_i ? CountBits'(WriteCycles - 1) : CountBits'(ReadCycles - 1));

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) count_q <= '0;
    else if (grant_i) count_q <= '0;
    else if (run_i && !elapsed_o) count_q <= count_q + 1'b1;
  end
endmodule
