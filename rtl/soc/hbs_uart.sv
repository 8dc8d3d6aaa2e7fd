// Sends bytes with one start bit, eight data bits, no parity and one stop bit.
module hbs_uart #(
  parameter int unsigned BitCycles = 217
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       valid_i,
  input  logic [7:0] data_i,
  output logic       ready_o,  // The line is idle, so a byte is taken in this cycle
  output logic       tx_o
);
  logic [8:0]                     frame_q;
  logic [3:0]                     bits_q;
  logic [$clog2(BitCycles+1)-1:0] cycles_q;

  assign ready_o = bits_q == '0;
  assign tx_o    = frame_q[0];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      frame_q  <= '1;
      bits_q   <= '0;
      cycles_q <= '0;
    end else if (ready_o) begin
      if (valid_i) {frame_q, bits_q} <= {data_i, 1'b0, 4'd10};
    end else if (32'(cycles_q) == BitCycles - 1) begin
      frame_q  <= {1'b1, frame_q[8:1]};
      bits_q   <= bits_q - 1'b1;
      cycles_q <= '0;
    end else begin
      cycles_q <= cycles_q + 1'b1;
    end
  end
endmodule
