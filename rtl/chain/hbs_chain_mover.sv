// Moves words between memory and a part, one beat of the port per cycle.
//
// Beats are aligned to the part and not to memory, which the port allows, so no data is shifted here. A read's
// data arrives one cycle after its request. A stream (absorb or squeeze) starts at the position, asks for a
// permutation whenever a word finds the block full, and can end with the padding and a last permutation.
module hbs_chain_mover #(
    parameter  int unsigned Mem   = 64,
    localparam int unsigned Words = Mem / 32
) (
    input logic clk_i,
    input logic rst_ni,

    // The transfer. It holds until done_o.
    input  logic        enable_i,
    input  logic        store_i,
    input  logic        stream_i,
    input  logic        last_i,
    input  logic [31:0] address_i,
    input  logic [11:0] bytes_i,
    output logic        done_o,

    input  logic [5:0] rate_i,
    input  logic [5:0] position_i,
    input  logic [7:0] pad_i,
    output logic       advance_o,
    output logic [5:0] position_o,  // with advance_o
    output logic       permute_o,
    output logic       pad_o,       // the permutation ends the input
    input  logic       permuted_i,

    // The part's side: the beat that is read or written in this cycle.
    output logic [5:0]             beat_o,
    output logic [Words-1:0]       write_o,
    output logic [Words-1:0][31:0] data_o,

    output logic                   mem_req_o,
    output logic [31:0]            mem_addr_o,
    output logic [Words-1:0]       mem_mask_o,
    input  logic [Words-1:0][31:0] mem_rdata_i
);
  localparam int unsigned Shift = $clog2(Words);

  logic [10:0] moved_q, whole_words, left, left_q;
  logic [5:0] index, offset, beat, beat_q;
  logic [Words-1:0] mask, pad_mask, write_q, pad_mask_q;
  logic [3:0] count;
  logic begun_q, all_moved, full, move, arriving;

  // The padding starts in the input's last, incomplete word, or in one more.
  assign whole_words = 11'(bytes_i[11:2]);
  assign left = begun_q ? left_q : whole_words + 11'(last_i);
  assign all_moved = begun_q ? left_q == '0 : whole_words == '0 && !last_i;

  assign index = stream_i ? position_i : moved_q[5:0];
  assign offset = index & 6'(Words - 1);
  assign beat = index >> Shift;

  // For each word of the beat: how far it lies past the first to be moved, and whether this beat can move it.
  logic [Words-1:0][5:0] ahead;
  logic [Words-1:0] in_reach;

  always_comb begin
    count = '0;
    for (int unsigned word = 0; word < Words; word++) begin
      ahead[word] = 6'(word) - offset;
      in_reach[word] = ahead[word] < 6'(Words) && !(stream_i && (beat << Shift | 6'(word)) >= rate_i);
      mask[word] = in_reach[word] && 11'(ahead[word]) < left;
      pad_mask[word] = last_i && 11'(ahead[word]) + 11'd1 == left;
      count += 4'(mask[word]);
    end
  end

  assign full = stream_i && position_i == rate_i;
  assign move = enable_i && !all_moved && !full;
  assign arriving = write_q != '0;

  assign advance_o = move && stream_i;
  assign position_o = position_i + 6'(count);
  assign permute_o = enable_i && !arriving && (all_moved ? last_i : full);
  assign pad_o = all_moved;

  // done_o releases the core's whole pipeline within the cycle, so no adder may lie before it.
  logic [10:0] left_to_store;
  logic [Words-1:0] ends_store;

  assign left_to_store = begun_q ? left_q : whole_words;
  for (genvar word = 0; word < Words; word++) begin : gen_end
    assign ends_store[word] = in_reach[word] && left_to_store == 11'(ahead[word]) + 11'd1;
  end

  always_comb begin
    if (all_moved) done_o = enable_i && (!last_i || permuted_i);
    else done_o = move && store_i && ends_store != '0;
  end

  assign mem_mask_o = bytes_i[1:0] == '0 ? mask & ~pad_mask : mask;
  assign mem_req_o = move && mem_mask_o != '0;
  assign mem_addr_o = address_i + 32'(signed'({12'(moved_q) - 12'(offset), 2'b00}));

  assign beat_o = store_i ? beat : beat_q;
  assign write_o = write_q;

  always_comb begin
    data_o = mem_rdata_i;
    for (int unsigned word = 0; word < Words; word++) begin
      for (int unsigned part = 0; part < 4; part++) begin
        if (pad_mask_q[word] && 2'(part) == bytes_i[1:0]) data_o[word][8*part+:8] = pad_i;
        else if (pad_mask_q[word] && part > 32'(bytes_i[1:0])) data_o[word][8*part+:8] = '0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (move) left_q <= left - 11'(count);
    beat_q <= beat;
    pad_mask_q <= pad_mask;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      begun_q <= 1'b0;
      moved_q <= '0;
      write_q <= '0;
    end else begin
      begun_q <= (begun_q || move) && !done_o;
      if (done_o) moved_q <= '0;
      else if (move) moved_q <= moved_q + 11'(count);
      write_q <= move && !store_i ? mask : '0;
    end
  end

`ifndef SYNTHESIS
  BeatMoves_A :
  assert property (@(posedge clk_i) disable iff (!rst_ni) move |-> mask != '0);
`endif
endmodule
