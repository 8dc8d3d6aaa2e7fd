// The least that makes Keccak's rounds a clocked design: the state, loaded and read a lane at a time.
module round_stack #(
    parameter int unsigned Rounds = 1
) (
    input  logic        clk_i,
    input  logic        load_i,
    input  logic [63:0] lane_i,
    output logic [63:0] lane_o
);
  logic [24:0][63:0] state_q, permuted;
  logic [4:0] step_q;
  logic load_q;

  hbs_keccak_rounds #(
      .Rounds(Rounds)
  ) u_rounds (
      .state_i(state_q),
      .step_i (step_q),
      .state_o(permuted)
  );

  always_ff @(posedge clk_i) begin
    load_q  <= load_i;
    state_q <= load_q ? {lane_i, state_q[24:1]} : permuted;
    step_q  <= load_q ? '0 : step_q + 1'b1;
  end

  assign lane_o = state_q[0];
endmodule
