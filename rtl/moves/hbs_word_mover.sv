// Moves words between a unit's registers and the core's registers or memory.
//
// A memory move takes one beat for each aligned group of Mem / 32 words that it touches (one if it touches
// none), and a load one more cycle for its last data. Every other move takes one cycle.
//
// The port takes any word-aligned address, so each beat asks for the address that lines memory up with the
// group, and no rotator is needed here. One read multiplexer serves stores, reads and XORs.
module hbs_word_mover
  import hbs_move_pkg::*;
#(
    parameter int unsigned Words = 50,  // at most 120; words past the last read as zero
    parameter int unsigned Mem = 64,
    localparam int unsigned BusWords = Mem > 64 ? Mem / 32 : 2
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    input  move_t       move_i,
    input  logic [31:0] rs1_i,
    input  logic [31:0] rs2_i,
    output logic        done_o,
    output logic [31:0] rd_o,

    // Word i takes bus_o[i % BusWords] at the clock edge if write_o[i] is set.
    input  logic [Words-1:0][31:0]    words_i,
    output logic [Words-1:0]          write_o,
    output logic [BusWords-1:0][31:0] bus_o,

    output logic              mem_req_o,
    output logic              mem_we_o,
    output logic [31:0]       mem_addr_o,
    output logic [Mem/32-1:0] mem_mask_o,
    output logic [Mem-1:0]    mem_wdata_o,
    input  logic [Mem-1:0]    mem_rdata_i
);
  localparam int unsigned PortWords = Mem / 32;
  localparam int unsigned Groups = (Words + BusWords - 1) / BusWords;
  localparam int unsigned BusBits = $clog2(BusWords);
  localparam int unsigned IndexBits = $clog2(Words + PortWords + 1) < 6 ? 5 : 7;

  if (!(Mem inside {32, 64, 128, 256})) begin : gen_bad_mem
    $error("Mem must be 32, 64, 128 or 256");
  end

  typedef logic [IndexBits-1:0] index_t;
  localparam index_t InPort = index_t'(PortWords - 1);
  localparam index_t InBus = index_t'(BusWords - 1);

  logic is_load, is_store, is_write;
  index_t first, stop;
  assign is_load = move_i.kind == MoveLoad;
  assign is_store = move_i.kind == MoveStore;
  assign is_write = move_i.kind == MoveWrite;
  assign first = index_t'(move_i.first);
  assign stop = index_t'(move_i.stop);

  // Requests. `beat_word` is the word that lies at the requested address.
  index_t advance_q, beat_word;
  logic [IndexBits:0] offset;
  logic last_beat, draining_q;

  assign beat_word = (first & ~InPort) + advance_q;
  assign last_beat = beat_word + index_t'(PortWords) >= stop;
  assign offset = {1'b0, advance_q} - {1'b0, first & InPort};

  for (genvar i = 0; i < PortWords; i++) begin : gen_mask
    assign mem_mask_o[i] = (beat_word | index_t'(i)) >= first && (beat_word | index_t'(i)) < stop;
  end

  assign mem_req_o = valid_i && (is_load || is_store) && !draining_q && |mem_mask_o;
  assign mem_we_o = is_store;
  assign mem_addr_o = rs1_i + 32'(signed'({offset, 2'b00}));
  assign done_o = is_load ? draining_q : !is_store || last_beat;

  // The words whose data arrives in this cycle.
  index_t arriving_word_q;
  logic [PortWords-1:0] arriving_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      advance_q  <= '0;
      draining_q <= 1'b0;
      arriving_q <= '0;
    end else begin
      advance_q  <= valid_i && !done_o ? advance_q + index_t'(PortWords) : '0;
      draining_q <= valid_i && is_load && last_beat && !draining_q;
      arriving_q <= mem_req_o && is_load ? mem_mask_o : '0;
    end
  end

  always_ff @(posedge clk_i) arriving_word_q <= beat_word;

  // Data: one group of BusWords words is selected, for reading and for writing.
  index_t word;
  logic [Groups-1:0] selected;
  logic [BusWords-1:0][31:0] group;
  logic [BusWords-1:0] write_in_group;

  assign word = is_load ? arriving_word_q : is_store ? beat_word : first;
  assign selected = Groups'(1) << (word >> BusBits);

  always_comb begin
    group = '0;
    for (int unsigned i = 0; i < Words; i++) group[i%BusWords] |= words_i[i] & {32{selected[i/BusWords]}};
  end

  for (genvar i = 0; i < BusWords; i++) begin : gen_bus
    logic [31:0] incoming;
    logic in_lane, in_beat;

    assign in_lane = ((word ^ index_t'(i)) & InBus & ~index_t'(1)) == '0;
    assign in_beat = ((word ^ index_t'(i)) & InBus & ~InPort) == '0;
    assign write_in_group[i] = is_write ? valid_i && in_lane : arriving_q[i%PortWords] && in_beat;
    assign incoming = is_load ? mem_rdata_i[32*(i%PortWords)+:32] : i % 2 == 0 ? rs1_i : rs2_i;
    assign bus_o[i] = incoming ^ (group[i] & {32{move_i.accumulate}});
  end

  for (genvar i = 0; i < Words; i++) begin : gen_write
    assign write_o[i] = selected[i/BusWords] && write_in_group[i%BusWords];
  end

  assign rd_o = group[word[BusBits-1:0]];

  if (PortWords == 1) begin : gen_narrow
    assign mem_wdata_o = rd_o;
  end else begin : gen_wide
    assign mem_wdata_o = group;
  end

  logic unused_move;
  assign unused_move = ^{move_i.first, move_i.stop};

`ifndef SYNTHESIS
  MoveHeld_A :
  assert property (@(posedge clk_i) disable iff (!rst_ni) valid_i && !done_o |=> valid_i && $stable(move_i));
  DataOnlyDuringLoad_A :
  assert property (@(posedge clk_i) disable iff (!rst_ni) |arriving_q |-> valid_i && is_load);
`endif
endmodule
