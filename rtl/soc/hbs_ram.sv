// One word-wide bank of the RAM, written so that synthesis maps it to block RAM with two ports.
//
// One port fetches, and the other reads or writes. A read's word arrives in the next cycle.
module hbs_ram #(
  parameter int unsigned Rows = 1024,
  parameter int unsigned Bank = 0
) (
  input  logic                    clk_i,

  input  logic                    fetch_req_i,
  input  logic [$clog2(Rows)-1:0] fetch_row_i,
  output logic [31:0]             fetch_rdata_o,

  input  logic                    req_i,
  input  logic                    we_i,
  input  logic [3:0]              be_i,
  input  logic [$clog2(Rows)-1:0] row_i,
  input  logic [31:0]             wdata_i,
  output logic [31:0]             rdata_o
);
  // A fetch of a word that is being written may give anything: RISC-V asks for fence.i between the two.
  (* no_rw_check, ram_style = "block" *) logic [31:0] words_q[Rows];

  localparam logic [15:0] Digits = {"0" + 8'(Bank / 10), "0" + 8'(Bank % 10)};
  initial $readmemh({"build/bank", Digits, ".hex"}, words_q);

  always_ff @(posedge clk_i) if (fetch_req_i) fetch_rdata_o <= words_q[fetch_row_i];

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < 4; lane++) begin
      if (req_i && we_i && be_i[lane]) words_q[row_i][8*lane+:8] <= wdata_i[8*lane+:8];
    end
    if (req_i && !we_i) rdata_o <= words_q[row_i];
  end
endmodule
