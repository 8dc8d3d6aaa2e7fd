// One round of Keccak-p[1600] (FIPS 202, section 3.3). Combinational. Lane (x, y) has index x + 5y.
module hbs_keccak_round (
    input  logic [24:0][63:0] state_i,
    input  logic [63:0]       constant_i,
    output logic [24:0][63:0] state_o
);
  typedef logic [63:0] lane_t;

  // FIPS 202, Table 2, modulo 64.
  localparam int unsigned RhoOffset[25] = '{
      0, 1, 62, 28, 27,
      36, 44, 6, 55, 20,
      3, 10, 43, 25, 39,
      41, 45, 15, 21, 8,
      18, 2, 61, 56, 14
  };
  // Round constants have ones only at bits 2^j - 1. Saying so saves 57 gates when this module is mapped alone.
  localparam lane_t IotaBits = 64'h8000_0000_8000_808B;

  lane_t parity[5];
  lane_t effect[5];
  lane_t theta[25];
  lane_t pi[25];
  lane_t chi[25];

  for (genvar x = 0; x < 5; x++) begin : gen_column
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effect[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][62:0], parity[(x+1)%5][63]};

    for (genvar y = 0; y < 5; y++) begin : gen_lane
      localparam int unsigned Lane = x + 5 * y;
      localparam int unsigned Offset = RhoOffset[Lane];

      assign theta[Lane] = state_i[Lane] ^ effect[x];
      assign pi[y+5*((2*x+3*y)%5)] = (theta[Lane] << Offset) | (theta[Lane] >> (64 - Offset));
      assign chi[Lane] = pi[Lane] ^ (~pi[(x+1)%5+5*y] & pi[(x+2)%5+5*y]);
      assign state_o[Lane] = Lane == 0 ? chi[Lane] ^ (constant_i & IotaBits) : chi[Lane];
    end
  end
endmodule
