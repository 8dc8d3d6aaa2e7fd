// The chain unit's Keccak engine. Every keyed input fits one block, which enters the first round in place of the
// state: a job takes the cycles of one permutation and no more. Header and Init only load, in one cycle.
module hbs_chain_keccak
  import hbs_chain_pkg::*;
#(
    parameter  int unsigned Rounds = 1,
    parameter  int unsigned Mem    = 64,
    localparam int unsigned Words  = Mem / 32
) (
    input logic clk_i,

    input  logic [1:0] hash_i,
    input  size_e      size_i,
    input  work_t      work_i,
    input  job_e       job_i,
    input  layout_t    layout_i,
    input  parts_t     parts_i,
    input  logic       first_i,  // no work is under way
    output logic       done_o,
    output logic [4:0] step_o,

    input  logic [5:0]             beat_i,
    input  logic [Words-1:0]       write_i,
    input  logic [Words-1:0][31:0] data_i,
    output logic [Words-1:0][31:0] data_o,

    output logic [49:0][31:0] state_o
);
  localparam int unsigned Shake128End = 8 * 168 - 1, Shake256End = 8 * 136 - 1;

  logic [49:0][31:0] state_q;
  logic [1599:0] round_in, round_out;
  logic [4:0] step_q;
  logic load_only, hashing, pad;

  assign load_only = job_i inside {JobHeader, JobInit};
  assign hashing = work_i.job && !load_only && job_i != JobWait;
  assign pad = first_i && (hashing || (work_i.permute && work_i.pad));

  assign step_o = !first_i ? step_q : hash_i[1] ? 5'(12 / Rounds) : '0;
  assign done_o = (work_i.job && load_only) || ((work_i.job || work_i.permute) && step_o == 5'(24 / Rounds - 1));

  block_t block;

  hbs_chain_block u_block (
      .layout_i,
      .parts_i,
      .size_i,
      .block_o(block)
  );

  always_comb begin
    round_in = work_i.load ? 1600'(block) : state_q;
    round_in[Shake128End] ^= pad && !hash_i[0];
    round_in[Shake256End] ^= pad && hash_i[0];
  end

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(round_in),
      .step_i (step_o),
      .state_o(round_out)
  );

  // Holding the state and loading a block both go through round_in, which saves a multiplexer on every bit.
  // The sources exclude each other, and AND-OR is smaller than multiplexers.
  logic running;
  logic [49:0] addressed, write;

  assign running = hashing || work_i.permute;

  for (genvar word = 0; word < 50; word++) begin : gen_word
    assign addressed[word] = beat_i == 6'(word / Words);
    assign write[word] = addressed[word] && write_i[word%Words];

    always_ff @(posedge clk_i) begin
      state_q[word] <= (round_in[32*word+:32] & {32{!running && !write[word]}})
          | (data_i[word%Words] & {32{write[word]}}) | (round_out[32*word+:32] & {32{running}});
    end
  end

  always_ff @(posedge clk_i) step_q <= step_o + 5'd1;

  always_comb begin
    data_o = '0;
    for (int unsigned word = 0; word < 50; word++) data_o[word%Words] |= state_q[word] & {32{addressed[word]}};
  end

  assign state_o = state_q;

  logic unused_full;
  assign unused_full = work_i.full;
endmodule
