// A further Keccak unit that only computes XMSS's PRF(seed, address), in step with the main engine.
//
// Its result stands from the end of one run through the first cycle of the next. It sees public values alone, so
// it needs no wiping, and no instruction reads what an earlier one left, so it is no part of a context.
module hbs_chain_keccak_prf
  import hbs_chain_pkg::*;
#(
    parameter int unsigned Rounds = 1
) (
    input logic clk_i,

    input logic       run_i,
    input logic       first_i,
    input logic [4:0] step_i,

    input logic  shake256_i,
    input size_e size_i,
    input slot_t seed_i,
    input slot_t address_i,

    output slot_t result_o
);
  logic [1599:0] state_q, block, round_out;

  always_comb begin
    if (size_i == Size24) block = 1600'({ShakePad, address_i, seed_i[191:0], XmssPrf, 24'b0});
    else block = 1600'({ShakePad, address_i, seed_i, XmssPrf, 248'b0});
    block[8*168-1] = !shake256_i;
    block[8*136-1] = shake256_i;
  end

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(first_i ? block : state_q),
      .step_i (step_i),
      .state_o(round_out)
  );

  always_ff @(posedge clk_i) begin
    if (run_i) state_q <= round_out;
  end

  assign result_o = state_q[255:0];
endmodule
