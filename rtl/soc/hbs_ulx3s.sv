// The top level for the ULX3S. The system waits for the button F1, so that a terminal can be opened first.
module hbs_ulx3s #(
  parameter int unsigned ClockDivider = 1,
  parameter int unsigned Baud         = 115_200
) (
  input  logic       clk_25mhz_i,
  input  logic       start_i,
  output logic       uart_tx_o,
  output logic [3:0] led_o  // From bit 0: waiting, running, passed, failed
);
  localparam int unsigned Hertz = 25_000_000 / ClockDivider;

  if (!(ClockDivider inside {1, 2, 4, 8})) begin : gen_illegal
    $error("ClockDivider must be 1, 2, 4 or 8");
  end

  logic clk;

  if (ClockDivider == 1) begin : gen_direct
    assign clk = clk_25mhz_i;
  end else begin : gen_divided
    logic [$clog2(ClockDivider)-1:0] count_q = '0;
    always_ff @(posedge clk_25mhz_i) count_q <= count_q + 1'b1;
    assign clk = count_q[$high(count_q)];
  end

  // The FPGA's configuration clears these. The button passes two flip-flops, and its first press stays.
  logic [2:0] started_q = '0;
  always_ff @(posedge clk) started_q <= {|started_q[2:1], started_q[0], start_i};

  logic done, passed;

  hbs_soc #(
    .BitCycles((Hertz + Baud / 2) / Baud)
  ) u_soc (
    .clk_i   (clk),
    .rst_ni  (started_q[2]),
    .uart_tx_o,
    .done_o  (done),
    .passed_o(passed)
  );

  assign led_o = {done && !passed, passed, started_q[2] && !done, !started_q[2]};
endmodule
