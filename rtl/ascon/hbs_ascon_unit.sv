// The unit of `ascon` (isa/ascon.yaml). Memory moves take as long as hbs_word_mover says, and everything
// else one cycle.
module hbs_ascon_unit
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
  localparam int unsigned Words = 10;
  localparam int unsigned BusWords = Mem > 64 ? Mem / 32 : 2;

  function automatic logic [63:0] reverse_bytes(logic [63:0] lane);
    logic [63:0] reversed;
    for (int unsigned i = 0; i < 8; i++) reversed[8*i+:8] = lane[8*(7-i)+:8];
    return reversed;
  endfunction

  logic [Words-1:0][31:0] state_q, rounded;

  // Decode. Instructions of one form have their fields in the same bits.
  move_t move;
  logic big, is_round, is_clear;

  assign big = op_i == OpAscRd ? 1'(asc_rd_big(instr_i)) : 1'(asc_ld_big(instr_i));
  assign is_round = valid_i && op_i == OpAscRound;
  assign is_clear = valid_i && op_i == OpAscClear;

  // A lane's number lies in the upper bits of `first`, so it reads as the lane's low word.
  always_comb begin
    move.accumulate = op_i inside {OpAscLdx, OpAscWrx};
    move.first = 7'(asc_ld_first(instr_i));
    move.stop = 7'(asc_ld_first(instr_i)) + 7'(asc_ld_count(instr_i));
    unique case (op_i)
      OpAscLd, OpAscLdx: move.kind = MoveLoad;
      OpAscSt: move.kind = MoveStore;
      OpAscWr, OpAscWrx: move.kind = MoveWrite;
      default: move.kind = MoveRead;
    endcase
  end

  // The mover works on a view of the state in which lane 0 may be reversed.
  logic [Words-1:0][31:0] view, incoming;
  logic [Words-1:0] write_view, write;
  logic [BusWords-1:0][31:0] bus;

  assign view = {state_q[Words-1:2], big ? reverse_bytes(state_q[1:0]) : state_q[1:0]};
  assign write = {write_view[Words-1:2], big ? {write_view[0], write_view[1]} : write_view[1:0]};
  assign incoming[1:0] = big ? reverse_bytes(bus[1:0]) : bus[1:0];
  for (genvar i = 2; i < Words; i++) begin : gen_incoming
    assign incoming[i] = bus[i%BusWords];
  end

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
      .words_i(view),
      .write_o(write_view),
      .bus_o  (bus),
      .mem_req_o,
      .mem_we_o,
      .mem_addr_o,
      .mem_mask_o,
      .mem_wdata_o,
      .mem_rdata_i
  );

  hbs_ascon_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(state_q),
      .step_i (4'(asc_round_step(instr_i))),
      .state_o(rounded)
  );

  // The sources exclude each other, so AND-OR selects them, and clearing costs no gate in the data path.
  always_ff @(posedge clk_i) begin
    for (int unsigned i = 0; i < Words; i++) begin
      state_q[i] <= (state_q[i] & {32{!is_round && !is_clear && !write[i]}}) | (incoming[i] & {32{write[i]}})
          | (rounded[i] & {32{is_round}});
    end
  end

  assign state_o = state_q;
endmodule
