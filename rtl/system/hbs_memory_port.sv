// Lets a unit move Banks words per cycle from any word-aligned address of a word-banked memory.
//
// Word w of the memory is row w / Banks of bank w % Banks. An access that starts in a later bank wraps into
// the next row of the earlier ones, and its words are rotated. Read data arrives a cycle after the request.
module hbs_memory_port #(
  parameter  int unsigned Banks       = 2,
  parameter  int unsigned AddressBits = 26,
  localparam int unsigned RowBits     = AddressBits - 2 - $clog2(Banks)
) (
  input  logic                          clk_i,

  input  logic                          req_i,
  input  logic [AddressBits-1:2]        addr_i,
  input  logic [Banks-1:0]              mask_i,
  input  logic [Banks-1:0][31:0]        wdata_i,
  output logic [Banks-1:0][31:0]        rdata_o,

  output logic [Banks-1:0]              bank_req_o,
  output logic [Banks-1:0][RowBits-1:0] bank_row_o,
  output logic [Banks-1:0][31:0]        bank_wdata_o,
  input  logic [Banks-1:0][31:0]        bank_rdata_i
);
  localparam int unsigned BankBits = $clog2(Banks);

  if (Banks != 2 ** BankBits) begin : gen_illegal
    $error("Banks must be a power of two");
  end

  if (Banks == 1) begin : gen_direct
    assign bank_req_o   = req_i && mask_i;
    assign bank_row_o   = addr_i;
    assign bank_wdata_o = wdata_i;
    assign rdata_o      = bank_rdata_i;

    logic unused_clk;
    assign unused_clk = clk_i;
  end else begin : gen_rotated
    logic [BankBits-1:0] first, first_q;
    logic [RowBits-1:0]  row, next_row;

    assign {row, first} = addr_i;
    assign next_row     = row + 1'b1;

    always_ff @(posedge clk_i) if (req_i) first_q <= first;

    // Each rotator has one stage of two-way multiplexers for every bit of the distance.
    always_comb begin
      logic [Banks-1:0]       mask;
      logic [Banks-1:0][31:0] wdata, rdata;
      mask  = mask_i;
      wdata = wdata_i;
      rdata = bank_rdata_i;
      for (int unsigned stage = 0; stage < BankBits; stage++) begin
        if (first[stage]) begin
          mask  = mask << (1 << stage) | mask >> (Banks - (1 << stage));
          wdata = wdata << (32 << stage) | wdata >> (32 * Banks - (32 << stage));
        end
        if (first_q[stage]) rdata = rdata >> (32 << stage) | rdata << (32 * Banks - (32 << stage));
      end
      bank_req_o   = req_i ? mask : '0;
      bank_wdata_o = wdata;
      rdata_o      = rdata;
    end

    for (genvar bank = 0; bank < Banks; bank++) begin : gen_bank
      assign bank_row_o[bank] = 32'(first) > bank ? next_row : row;
    end
  end
endmodule
