// The hash core behind the -sram, -fifo and -lsu variants: a sponge that takes or gives one 32-bit word a cycle.
//
// This module sequences. The state and the rounds are in `hbs_sponge_state`, of which keccak/ and ascon/ each have
// one; a variant's file list chooses.
//
//   start_i   abandons any hash. One cycle loads the initial value, and Ascon then permutes it.
//   in_*      words in memory order. The word with in_end_i holds the last 0 to 3 bytes, and is padded here.
//   out_*     output words, for as long as they are taken.
//
// A permutation follows the last word of each block at once and takes (its rounds / Rounds) cycles, in which no
// word moves.
module hbs_sponge #(
    parameter int unsigned Rounds = 1
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,
    input  logic [1:0]  function_i,
    input  logic        in_valid_i,
    input  logic [31:0] in_data_i,
    input  logic        in_end_i,
    input  logic [1:0]  in_bytes_i,
    output logic        in_ready_o,
    output logic        ended_o,
    output logic        out_valid_o,
    output logic [31:0] out_data_o,
    input  logic        out_ready_i
);
  typedef enum logic [1:0] {
    Absorb,
    Permute,
    Squeeze,
    Initialise
  } phase_e;

  phase_e phase_d, phase_q;
  logic [1:0] function_q;
  logic [5:0] word_d, word_q, last_word;
  logic [4:0] step_d, step_q, outer_step, inner_step, last_step;
  logic ended_d, ended_q;
  logic permutes_first, absorb, word_moves;
  logic [7:0] pad_byte;
  logic [3:0][7:0] padded;

  assign in_ready_o = phase_q == Absorb;
  assign out_valid_o = phase_q == Squeeze;
  assign ended_o = ended_q;
  assign absorb = in_ready_o && in_valid_i;
  assign word_moves = absorb || (out_valid_o && out_ready_i);

  always_comb begin
    for (int index = 0; index < 4; index++) begin
      if (!in_end_i || 2'(index) < in_bytes_i) padded[index] = in_data_i[8*index+:8];
      else padded[index] = 2'(index) == in_bytes_i ? pad_byte : 8'h00;
    end
  end

  always_comb begin
    phase_d = phase_q;
    word_d  = word_q;
    step_d  = step_q;
    ended_d = ended_q;
    if (phase_q == Initialise) begin
      phase_d = permutes_first ? Permute : Absorb;
      word_d  = '0;
      step_d  = outer_step;
      ended_d = 1'b0;
    end else if (phase_q == Permute) begin
      step_d = step_q + 5'd1;
      if (step_q == last_step) phase_d = ended_q ? Squeeze : Absorb;
    end else if (absorb && in_end_i) begin
      phase_d = Permute;
      word_d  = '0;
      step_d  = outer_step;
      ended_d = 1'b1;
    end else if (word_moves && word_q == last_word) begin
      phase_d = Permute;
      word_d  = '0;
      step_d  = inner_step;
    end else if (word_moves) begin
      word_d = word_q + 6'd1;
    end
    if (start_i) phase_d = Initialise;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      phase_q    <= Absorb;
      function_q <= '0;
      word_q     <= '0;
      step_q     <= '0;
      ended_q    <= 1'b0;
    end else begin
      phase_q <= phase_d;
      word_q  <= word_d;
      step_q  <= step_d;
      ended_q <= ended_d;
      if (start_i) function_q <= function_i;
    end
  end

  hbs_sponge_state #(
      .Rounds(Rounds)
  ) u_state (
      .clk_i,
      .function_i      (function_q),
      .permutes_first_o(permutes_first),
      .pad_byte_o      (pad_byte),
      .last_word_o     (last_word),
      .outer_step_o    (outer_step),
      .inner_step_o    (inner_step),
      .last_step_o     (last_step),
      .initialise_i    (phase_q == Initialise),
      .permute_i       (phase_q == Permute),
      .step_i          (step_q),
      .absorb_i        (absorb),
      .end_i           (in_end_i),
      .word_i          (word_q),
      .data_i          (padded),
      .data_o          (out_data_o)
  );

`ifndef SYNTHESIS
  WordInRate_A :
  assert property (@(posedge clk_i) word_moves |-> word_q <= last_word);
`endif
endmodule
