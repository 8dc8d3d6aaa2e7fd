// One round of the Ascon permutation (SP 800-232, section 3). Combinational. Word S_i has index i.
module hbs_ascon_round (
    input  logic [4:0][63:0] state_i,
    input  logic [7:0]       constant_i,
    output logic [4:0][63:0] state_o
);
  typedef logic [63:0] word_t;

  localparam int unsigned FirstRotation[5] = '{19, 61, 1, 10, 7};
  localparam int unsigned SecondRotation[5] = '{28, 39, 6, 17, 41};

  word_t mixed[5];
  word_t chi[5];
  word_t substituted[5];

  // The S-box is Keccak's chi between two affine layers.
  assign mixed[0] = state_i[0] ^ state_i[4];
  assign mixed[1] = state_i[1];
  assign mixed[2] = state_i[2] ^ state_i[1] ^ {56'b0, constant_i};
  assign mixed[3] = state_i[3];
  assign mixed[4] = state_i[4] ^ state_i[3];

  assign substituted[0] = chi[0] ^ chi[4];
  assign substituted[1] = chi[1] ^ chi[0];
  assign substituted[2] = ~chi[2];
  assign substituted[3] = chi[3] ^ chi[2];
  assign substituted[4] = chi[4];

  for (genvar i = 0; i < 5; i++) begin : gen_word
    localparam int unsigned First = FirstRotation[i];
    localparam int unsigned Second = SecondRotation[i];

    assign chi[i] = mixed[i] ^ (~mixed[(i+1)%5] & mixed[(i+2)%5]);
    assign state_o[i] = substituted[i]
        ^ {substituted[i][First-1:0], substituted[i][63:First]}
        ^ {substituted[i][Second-1:0], substituted[i][63:Second]};
  end
endmodule
