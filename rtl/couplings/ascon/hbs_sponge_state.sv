// Ascon's state and rounds for `hbs_sponge`. Functions: 0 Ascon-Xof, 1 Ascon-Xofa and 2 Ascon-Hash, which are v1.2 and
// big-endian, and 3 Ascon-XOF128 of SP 800-232, which is little-endian.
module hbs_sponge_state #(
    parameter int unsigned Rounds = 1
) (
    // The ports are described in keccak/hbs_sponge_state.sv.
    input logic clk_i,

    input  logic [1:0] function_i,
    output logic       permutes_first_o,
    output logic [7:0] pad_byte_o,
    output logic [5:0] last_word_o,
    output logic [4:0] outer_step_o,
    output logic [4:0] inner_step_o,
    output logic [4:0] last_step_o,

    input  logic        initialise_i,
    input  logic        permute_i,
    input  logic [4:0]  step_i,
    input  logic        absorb_i,
    input  logic        end_i,
    input  logic [5:0]  word_i,
    input  logic [31:0] data_i,
    output logic [31:0] data_o
);
  typedef enum logic [1:0] {
    Xof,
    Xofa,
    Hash,
    Xof128
  } function_e;

  logic [4:0][63:0] state_q, permuted;
  logic [63:0] initial_value;
  logic [31:0] half, operand;
  logic big_endian, upper;

  function automatic logic [31:0] swapped(logic [31:0] word);
    return {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  assign big_endian = function_i != Xof128;
  assign permutes_first_o = 1'b1;
  assign pad_byte_o = big_endian ? 8'h80 : 8'h01;
  assign last_word_o = 6'd1;
  assign outer_step_o = 5'd0;
  assign inner_step_o = function_i == Xofa ? 5'(4 / Rounds) : 5'd0;
  assign last_step_o = 5'(12 / Rounds - 1);

  always_comb begin
    unique case (function_i)
      Xof:     initial_value = 64'h00400c00_00000000;
      Xofa:    initial_value = 64'h00400c04_00000000;
      Hash:    initial_value = 64'h00400c00_00000100;
      default: initial_value = 64'h00000800_00cc0003;
    endcase
  end

  hbs_ascon_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(state_q),
      .step_i (step_i[3:0]),
      .state_o(permuted)
  );

  assign upper = word_i[0] ^ big_endian;
  assign half = upper ? state_q[0][63:32] : state_q[0][31:0];
  assign operand = big_endian ? swapped(data_i) : data_i;
  assign data_o = big_endian ? swapped(half) : half;

  always_ff @(posedge clk_i) begin
    if (permute_i) state_q <= permuted;
    else if (initialise_i) state_q <= {256'b0, initial_value};
    else if (absorb_i && upper) state_q[0][63:32] <= half ^ operand;
    else if (absorb_i) state_q[0][31:0] <= half ^ operand;
  end

  // Ascon's padding has no closing bit, its rate has two words and its permutation twelve rounds.
  logic unused_inputs;
  assign unused_inputs = ^{end_i, word_i[5:1], step_i[4]};
endmodule
