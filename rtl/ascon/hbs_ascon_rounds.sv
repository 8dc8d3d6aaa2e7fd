// `Rounds` rounds of the Ascon permutation in one cycle. Combinational.
//
// Step s computes rounds s * Rounds to (s + 1) * Rounds - 1 of twelve. Ascon-p[12] is steps 0 to
// 12 / Rounds - 1, and Ascon-p[8] starts at step 4 / Rounds. The result of any later step is unspecified.
module hbs_ascon_rounds #(
    parameter int unsigned Rounds = 1
) (
    input  logic [4:0][63:0] state_i,
    input  logic [3:0]       step_i,
    output logic [4:0][63:0] state_o
);
  if (12 / Rounds * Rounds != 12) begin : gen_bad_rounds
    $error("Rounds must divide 12");
  end

  for (genvar position = 0; position < Rounds; position++) begin : gen_round
    logic [4:0][63:0] round_in, round_out;
    logic [3:0] round;

    assign round = step_i * 4'(Rounds) + 4'(position);

    if (position == 0) begin : gen_first
      assign round_in = state_i;
    end else begin : gen_later
      assign round_in = gen_round[position-1].round_out;
    end

    hbs_ascon_round u_round (
        .state_i   (round_in),
        .constant_i({~round, round}),
        .state_o   (round_out)
    );
  end

  assign state_o = gen_round[Rounds-1].round_out;
endmodule
