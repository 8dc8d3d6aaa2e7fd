// `Rounds` rounds of Keccak-p[1600] in one cycle. Combinational.
//
// Step s computes rounds s * Rounds to (s + 1) * Rounds - 1. Keccak-f is steps 0 to 24 / Rounds - 1, and
// TurboSHAKE's twelve rounds start at step 12 / Rounds. The result of any later step is unspecified.
module hbs_keccak_rounds #(
    parameter int unsigned Rounds = 1
) (
    input  logic [24:0][63:0] state_i,
    input  logic [4:0]        step_i,
    output logic [24:0][63:0] state_o
);
  localparam int unsigned Steps = 24 / Rounds;
  localparam int unsigned StepBits = Steps > 1 ? $clog2(Steps) : 1;

  if (Steps * Rounds != 24) begin : gen_bad_rounds
    $error("Rounds must divide 24");
  end

  // FIPS 202, Algorithms 5 and 6, at elaboration.
  function automatic logic [63:0] round_constant(int unsigned round);
    logic [7:0] lfsr = 8'h01;
    logic [63:0] constant = '0;
    for (int unsigned t = 0; t < 7 * (round + 1); t++) begin
      if (t >= 7 * round) constant[(1<<(t-7*round))-1] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
    return constant;
  endfunction

  // Each round has a table of only the constants that it can meet.
  function automatic logic [2**StepBits-1:0][63:0] constants_at(int unsigned position);
    logic [2**StepBits-1:0][63:0] constants = '0;
    for (int unsigned step = 0; step < Steps; step++) constants[step] = round_constant(step * Rounds + position);
    return constants;
  endfunction

  for (genvar position = 0; position < Rounds; position++) begin : gen_round
    localparam logic [2**StepBits-1:0][63:0] Constants = constants_at(position);
    logic [24:0][63:0] round_in, round_out;

    if (position == 0) begin : gen_first
      assign round_in = state_i;
    end else begin : gen_later
      assign round_in = gen_round[position-1].round_out;
    end

    hbs_keccak_round u_round (
        .state_i   (round_in),
        .constant_i(Constants[step_i[StepBits-1:0]]),
        .state_o   (round_out)
    );
  end

  assign state_o = gen_round[Rounds-1].round_out;

  logic unused_step;
  assign unused_step = ^step_i;
endmodule
