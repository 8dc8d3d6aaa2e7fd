// A single-port synchronous RAM. A read's data arrives in the next cycle. In silicon this is a memory macro.
module hbs_sram #(
    parameter int unsigned Words = 1024
) (
    input  logic                     clk_i,
    input  logic                     req_i,
    input  logic                     we_i,
    input  logic [$clog2(Words)-1:0] addr_i,
    input  logic [31:0]              wdata_i,
    output logic [31:0]              rdata_o
);
  logic [31:0] words_q[Words];

  always_ff @(posedge clk_i) begin
    if (req_i && we_i) words_q[addr_i] <= wdata_i;
    else if (req_i) rdata_o <= words_q[addr_i];
  end
endmodule
