// The unit of `keccak`, `keccak-pad` and `keccak-buf` (isa/keccak.yaml). What a level lacks is not built.
// Memory moves take as long as hbs_word_mover says, and everything else one cycle.
module hbs_keccak_unit
  import hbs_isa_pkg::*;
  import hbs_move_pkg::*;
#(
    parameter int unsigned Rounds = 1,
    parameter int unsigned Mem = 64
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    input  op_e         op_i,
    input  logic [31:0] instr_i,
    input  logic [31:0] rs1_i,
    input  logic [31:0] rs2_i,
    output logic        done_o,
    output logic [31:0] rd_o,

    output logic              mem_req_o,
    output logic              mem_we_o,
    output logic [31:0]       mem_addr_o,
    output logic [Mem/32-1:0] mem_mask_o,
    output logic [Mem-1:0]    mem_wdata_o,
    input  logic [Mem-1:0]    mem_rdata_i,

    output logic [StateWords*32-1:0] state_o
);
  localparam bit HasPad = HasKecPad;
  localparam bit HasBuffers = HasKecFill;
  localparam int unsigned BusWords = Mem > 64 ? Mem / 32 : 2;
  // The mover sees the buffers from word 64 on, out of reach of a range that comes from a register.
  localparam int unsigned BufferBase = 64;
  localparam int unsigned Words = HasBuffers ? BufferBase + 24 : 50;

  logic [49:0][31:0] state_q, rounded, block;
  logic [23:0][31:0] buffers;

  // Decode. Instructions of one form have their fields in the same bits.
  move_t move;
  logic on_buffers, is_round, is_frame, is_shift, from_buffers, is_clear;

  assign on_buffers = HasBuffers && op_i inside {OpKecLdb, OpKecStb, OpKecWrb};
  assign is_round = valid_i && op_i == OpKecRound;
  assign is_clear = valid_i && op_i == OpKecClear;
  assign is_frame = HasPad && valid_i && op_i inside {OpKecPad, OpKecShift, OpKecFill, OpKecNext};
  assign is_shift = op_i inside {OpKecShift, OpKecNext};
  assign from_buffers = HasBuffers && op_i inside {OpKecFill, OpKecNext};

  always_comb begin
    move.accumulate = op_i inside {OpKecLdx, OpKecAbsorb, OpKecWrx};
    move.first = {on_buffers, 6'(kec_ld_first(instr_i))};
    move.stop = {on_buffers, 6'(kec_ld_first(instr_i)) + 6'(kec_ld_count(instr_i))};
    unique case (op_i)
      OpKecLd, OpKecLdx, OpKecLdb, OpKecAbsorb: move.kind = MoveLoad;
      OpKecSt, OpKecStb, OpKecSqueeze: move.kind = MoveStore;
      OpKecWr, OpKecWrx, OpKecWrb: move.kind = MoveWrite;
      default: move.kind = MoveRead;
    endcase
    if (move.kind == MoveWrite) move.first[5:0] = {5'(kec_wr_lane(instr_i)), 1'b0};
    if (op_i inside {OpKecAbsorb, OpKecSqueeze}) {move.first[5:0], move.stop[5:0]} = {rs2_i[5:0], rs2_i[13:8]};
  end

  logic [Words-1:0][31:0] words;
  logic [Words-1:0] write;
  logic [BusWords-1:0][31:0] bus;

  hbs_word_mover #(
      .Words(Words),
      .Mem  (Mem)
  ) u_mover (
      .clk_i,
      .rst_ni,
      .valid_i,
      .move_i (move),
      .rs1_i,
      .rs2_i,
      .done_o,
      .rd_o,
      .words_i(words),
      .write_o(write),
      .bus_o  (bus),
      .mem_req_o,
      .mem_we_o,
      .mem_addr_o,
      .mem_mask_o,
      .mem_wdata_o,
      .mem_rdata_i
  );

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(state_q),
      .step_i (5'(kec_round_step(instr_i))),
      .state_o(rounded)
  );

  hbs_keccak_frame u_frame (
      .pad_i    (is_frame),
      .shift_i  (is_shift),
      .buffers_i(from_buffers),
      .layout_i (3'(kec_pad_layout(instr_i))),
      .domain_i (3'(kec_pad_domain(instr_i))),
      .length_i (6'(kec_pad_length(instr_i))),
      .rate_i   (1'(kec_pad_rate(instr_i))),
      .result_i (state_q[7:0]),
      .b1_i     (buffers[7:0]),
      .b2_i     (buffers[15:8]),
      .r_i      (buffers[23:16]),
      .block_o  (block)
  );

  // The sources exclude each other, so AND-OR selects them, and clearing costs no gate in the data path.
  logic replace;
  assign replace = is_round || is_clear || is_frame;

  always_ff @(posedge clk_i) begin
    for (int unsigned i = 0; i < 50; i++) begin
      state_q[i] <= (state_q[i] & {32{!replace && !write[i]}}) | (bus[i%BusWords] & {32{write[i]}})
          | (rounded[i] & {32{is_round}}) | block[i];
    end
  end

  if (HasBuffers) begin : gen_buffers
    logic [23:0][31:0] buffers_q;
    logic is_keep, is_mask, unused_write;

    assign is_keep = valid_i && op_i == OpKecKeep;
    assign is_mask = valid_i && op_i == OpKecMask;

    always_ff @(posedge clk_i) begin
      for (int unsigned i = 0; i < 16; i++) begin
        if (write[BufferBase+i]) buffers_q[i] <= bus[i%BusWords];
      end
      for (int unsigned i = 16; i < 24; i++) begin
        buffers_q[i] <= ((buffers_q[i] & {32{!is_keep && !write[BufferBase+i]}})
            | (bus[i%BusWords] & {32{write[BufferBase+i]}})) ^ (state_q[i-16] & {32{is_keep || is_mask}});
      end
    end

    assign buffers = buffers_q;
    assign words = {buffers_q, {(BufferBase - 50) {32'b0}}, state_q};
    assign state_o = {buffers_q, state_q};
    assign unused_write = ^write[BufferBase-1:50];
  end else begin : gen_no_buffers
    assign buffers = '0;
    assign words = state_q;
    assign state_o = state_q;
  end
endmodule
