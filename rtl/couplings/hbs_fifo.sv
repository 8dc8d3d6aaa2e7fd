// A FIFO of any depth. Its outputs come from registers alone: a word that is pushed in one cycle can be popped in the
// next, and a pop makes room from the next. flush_i wins over both.
module hbs_fifo #(
    parameter int unsigned Width = 32,
    parameter int unsigned Depth = 4
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             flush_i,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    output logic             full_o,
    input  logic             pop_i,
    output logic [Width-1:0] data_o,
    output logic             empty_o
);
  localparam int unsigned IndexBits = Depth > 1 ? $clog2(Depth) : 1;
  typedef logic [IndexBits-1:0] index_t;

  if (Depth == 0) begin : gen_bad_depth
    $error("A FIFO needs a depth of at least 1");
  end

  function automatic index_t after(index_t index);
    return index == index_t'(Depth - 1) ? '0 : index + 1'b1;
  endfunction

  logic [Width-1:0] slots_q[Depth];
  index_t head_q, tail_q;

  assign data_o = slots_q[head_q];

  // The free slot takes data_i whether or not it is pushed, which keeps the late push_i off these wide enables.
  always_ff @(posedge clk_i) begin
    if (!full_o) slots_q[tail_q] <= data_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      head_q  <= '0;
      tail_q  <= '0;
      full_o  <= 1'b0;
      empty_o <= 1'b1;
    end else if (flush_i) begin
      head_q  <= '0;
      tail_q  <= '0;
      full_o  <= 1'b0;
      empty_o <= 1'b1;
    end else begin
      if (push_i) tail_q <= after(tail_q);
      if (pop_i) head_q <= after(head_q);
      if (push_i != pop_i) begin
        full_o  <= push_i && after(tail_q) == head_q;
        empty_o <= pop_i && after(head_q) == tail_q;
      end
    end
  end

`ifndef SYNTHESIS
  NoOverflow_A :
  assert property (@(posedge clk_i) !(push_i && full_o));
  NoUnderflow_A :
  assert property (@(posedge clk_i) !(pop_i && empty_o));
`endif
endmodule
