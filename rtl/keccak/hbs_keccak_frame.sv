// The padding generator, the result shift and the buffers' paths into the state: a new block, made in one
// cycle. Combinational, and all zero unless `pad_i` is set. isa/keccak.yaml has the table of layouts.
module hbs_keccak_frame (
    input  logic              pad_i,
    input  logic              shift_i,    // place the result
    input  logic              buffers_i,  // place the buffers
    input  logic [2:0]        layout_i,
    input  logic [2:0]        domain_i,
    input  logic [5:0]        length_i,
    input  logic              rate_i,
    input  logic [7:0][31:0]  result_i,
    input  logic [7:0][31:0]  b1_i,
    input  logic [7:0][31:0]  b2_i,
    input  logic [7:0][31:0]  r_i,
    output logic [49:0][31:0] block_o
);
  // In words.
  localparam int unsigned Layouts = 5;
  localparam int unsigned NodeWords[Layouts] = '{8, 6, 4, 6, 8};
  localparam int unsigned PrefixWords[Layouts] = '{8, 1, 0, 0, 0};
  localparam int unsigned Shake128Rate = 42;
  localparam int unsigned Shake256Rate = 34;

  // In XMSS the result and R take the slots of B1 and B2.
  logic is_xmss, place_inputs, place_r;
  assign is_xmss = layout_i < 3'd2;
  assign place_r = buffers_i && is_xmss && shift_i;
  assign place_inputs = buffers_i && !place_r;

  always_comb begin
    block_o = '0;
    if (pad_i) begin
      for (int unsigned i = 0; i < Shake128Rate; i++) block_o[i][4:0] = {5{length_i == 6'(i)}};
      block_o[Shake128Rate-1][31] = !rate_i;
      block_o[Shake256Rate-1][31] = rate_i;

      for (int unsigned layout = 0; layout < Layouts; layout++) begin
        automatic int unsigned key = PrefixWords[layout];
        automatic int unsigned address = key + NodeWords[layout];
        automatic int unsigned result = key != 0 ? key : address + 8;
        automatic logic chosen = layout_i == 3'(layout);

        if (key != 0) block_o[key-1][26:24] |= domain_i & {3{chosen}};
        for (int unsigned i = 0; i < 8; i++) begin
          block_o[address+i] |= b2_i[i] & {32{chosen && place_inputs}};
          if (i < NodeWords[layout]) begin
            block_o[key+i] |= b1_i[i] & {32{chosen && place_inputs}};
            block_o[result+i] |= result_i[i] & {32{chosen && shift_i}};
            if (key != 0) block_o[address+i] |= r_i[i] & {32{chosen && place_r}};
          end
        end
      end
    end
  end
endmodule
