// The -fifo and -lsu variants: a sponge between two FIFOs, which hashes while the data moves. The two differ only in
// the cost of an access and in the depths. The registers are described in isa/couplings.yaml.
//
// An access is granted in the first cycle in which its cost has elapsed and its FIFO is ready, and takes effect at
// the end of that cycle. The cycles between the two are reported as waiting.
module hbs_fifo_device #(
    parameter int unsigned Rounds      = 1,
    parameter int unsigned WriteCycles = 6,
    parameter int unsigned ReadCycles  = 7,
    parameter int unsigned InDepth     = 4,
    parameter int unsigned OutDepth    = 4
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        dev_req_i,
    input  logic        dev_we_i,
    input  logic [15:0] dev_addr_i,
    input  logic [31:0] dev_wdata_i,
    output logic        dev_gnt_o,
    output logic [31:0] dev_rdata_o,
    output logic        dev_waiting_o
);
  typedef struct packed {
    logic        ends;
    logic [1:0]  bytes;
    logic [31:0] data;
  } entry_t;

  logic at_start, at_input, at_output, at_end;
  logic open_q, elapsed, blocked, pushes, pops, start;
  logic in_full, in_empty, in_ready, out_full, out_empty, out_valid;
  logic [31:0] squeezed, oldest;
  entry_t incoming, next;

  assign at_start = dev_addr_i[4:2] == 3'd0;
  assign at_input = dev_addr_i[4:2] == 3'd1;
  assign at_output = dev_addr_i[4:2] == 3'd2;
  assign at_end = dev_addr_i[4];

  assign pushes = dev_we_i && open_q && (at_input || at_end);
  assign pops = !dev_we_i && at_output;
  assign blocked = (pushes && in_full) || (pops && out_empty);

  assign dev_gnt_o = elapsed && !blocked;
  assign dev_waiting_o = elapsed && blocked;
  assign dev_rdata_o = at_output ? oldest : '0;
  assign start = elapsed && dev_we_i && at_start;
  assign incoming = '{ends: at_end, bytes: dev_addr_i[3:2], data: dev_wdata_i};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) open_q <= 1'b1;
    else if (start) open_q <= 1'b1;
    else if (dev_gnt_o && dev_we_i && at_end) open_q <= 1'b0;
  end

  hbs_access_timer #(
      .WriteCycles(WriteCycles),
      .ReadCycles (ReadCycles)
  ) u_timer (
      .clk_i,
      .rst_ni,
      .run_i    (dev_req_i),
      .write_i  (dev_we_i),
      .grant_i  (dev_gnt_o),
      .elapsed_o(elapsed)
  );

  hbs_fifo #(
      .Width($bits(entry_t)),
      .Depth(InDepth)
  ) u_in (
      .clk_i,
      .rst_ni,
      .flush_i(start),
      .push_i (dev_gnt_o && pushes),
      .data_i (incoming),
      .full_o (in_full),
      .pop_i  (in_ready && !in_empty),
      .data_o (next),
      .empty_o(in_empty)
  );

  logic unused_ended;

  hbs_sponge #(
      .Rounds(Rounds)
  ) u_sponge (
      .clk_i,
      .rst_ni,
      .start_i    (start),
      .function_i (dev_wdata_i[1:0]),
      .in_valid_i (!in_empty),
      .in_data_i  (next.data),
      .in_end_i   (next.ends),
      .in_bytes_i (next.bytes),
      .in_ready_o (in_ready),
      .ended_o    (unused_ended),
      .out_valid_o(out_valid),
      .out_data_o (squeezed),
      .out_ready_i(!out_full)
  );

  hbs_fifo #(
      .Width(32),
      .Depth(OutDepth)
  ) u_out (
      .clk_i,
      .rst_ni,
      .flush_i(start),
      .push_i (out_valid && !out_full),
      .data_i (squeezed),
      .full_o (out_full),
      .pop_i  (dev_gnt_o && pops),
      .data_o (oldest),
      .empty_o(out_empty)
  );

  logic unused_address;
  assign unused_address = ^{dev_addr_i[15:5], dev_addr_i[1:0]};

`ifndef SYNTHESIS
  NoOutputWhileOpen_A :
  assert property (@(posedge clk_i) open_q |-> out_empty);
`endif
endmodule
