// Keccak's state and rounds for `hbs_sponge`. Functions: 0 SHAKE128, 1 SHAKE256, 2 TurboSHAKE128, 3 TurboSHAKE256.
module hbs_sponge_state #(
    parameter int unsigned Rounds = 1
) (
    input logic clk_i,

    // What the sequencer must know of the function. The outer permutations are the first and the one that ends
    // the input; the inner ones lie between blocks. Each is given by its first step.
    input  logic [1:0] function_i,
    output logic       permutes_first_o,
    output logic [7:0] pad_byte_o,
    output logic [5:0] last_word_o,
    output logic [4:0] outer_step_o,
    output logic [4:0] inner_step_o,
    output logic [4:0] last_step_o,

    // At most one of initialise_i, permute_i and absorb_i is high. data_o is word word_i of the rate.
    input  logic        initialise_i,
    input  logic        permute_i,
    input  logic [4:0]  step_i,
    input  logic        absorb_i,
    input  logic        end_i,
    input  logic [5:0]  word_i,
    input  logic [31:0] data_i,
    output logic [31:0] data_o
);
  localparam int unsigned WideRate = 42;
  localparam int unsigned NarrowRate = 34;

  logic [49:0][31:0] state_q, permuted;
  logic [31:0] written;
  logic narrow, turbo;

  assign {turbo, narrow} = function_i;
  assign permutes_first_o = 1'b0;
  assign pad_byte_o = 8'h1f;
  assign last_word_o = narrow ? 6'(NarrowRate - 1) : 6'(WideRate - 1);
  assign outer_step_o = turbo ? 5'(12 / Rounds) : 5'd0;
  assign inner_step_o = outer_step_o;
  assign last_step_o = 5'(24 / Rounds - 1);

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(state_q),
      .step_i,
      .state_o(permuted)
  );

  always_comb begin
    data_o = '0;
    for (int word = 0; word < WideRate; word++) data_o |= word_i == 6'(word) ? state_q[word] : '0;
  end

  // Absorbing goes through the output multiplexer and clearing through the same word, so that a state bit needs no
  // XOR and no clear gate of its own.
  assign written = initialise_i ? '0 : data_o ^ data_i;

  for (genvar word = 0; word < 50; word++) begin : gen_word
    localparam bit InRate = word < WideRate;
    localparam bit EndsRate = word == WideRate - 1 || word == NarrowRate - 1;
    logic selected, closes;

    assign selected = InRate && absorb_i && word_i == 6'(word);
    assign closes   = EndsRate && absorb_i && end_i && last_word_o == 6'(word);

    always_ff @(posedge clk_i) begin
      if (permute_i) begin
        state_q[word] <= permuted[word];
      end else begin
        if (initialise_i || selected) state_q[word] <= InRate ? written : '0;
        // The last bit of pad10*1.
        if (closes) state_q[word][31] <= !(selected ? written[31] : state_q[word][31]);
      end
    end
  end
endmodule
