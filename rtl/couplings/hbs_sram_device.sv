// The -sram variants: a sponge that hashes from a buffer into the same buffer, on a start bit. The registers are
// described in isa/couplings.yaml.
//
// A command takes one cycle to fetch its first word, then moves a word in each cycle in which the sponge is ready,
// and needs one more cycle to finish. Meanwhile it owns the buffer's only port and the registers, so any access but
// a read of `status` waits, and only then begins to count its cost.
module hbs_sram_device #(
    parameter int unsigned Rounds      = 1,
    parameter int unsigned WriteCycles = 6,
    parameter int unsigned ReadCycles  = 7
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
  if (ReadCycles < 2) begin : gen_bad_read
    $error("A synchronous RAM cannot be read in one cycle");
  end

  typedef enum logic [1:0] {
    Idle,
    Fetch,
    Feed,
    Drain
  } phase_e;

  typedef enum logic [2:0] {
    RegFunction,
    RegInput,
    RegOutput,
    RegControl,
    RegStatus
  } register_e;

  // A part of the buffer, which wraps round at its end.
  typedef struct packed {
    logic [10:0] words;
    logic [9:0]  first;
  } span_t;

  phase_e phase_d, phase_q;
  span_t input_q, output_q, rest_d, rest_q, given;
  logic [1:0] function_q, tail_bytes_q;
  logic more_q;

  logic [2:0] register;
  logic busy, at_buffer, polls, sets, launch;
  logic exhausted, in_valid, in_ready, ended, out_valid, stores;
  logic [31:0] fetched, squeezed;

  assign busy = phase_q != Idle;
  assign at_buffer = dev_addr_i[12];
  assign register = dev_addr_i[4:2];
  assign polls = !dev_we_i && !at_buffer && register == RegStatus;
  assign sets = dev_gnt_o && dev_we_i && !at_buffer;
  assign launch = sets && register == RegControl && dev_wdata_i[0];
  assign given = '{words: dev_wdata_i[28:18], first: dev_wdata_i[11:2]};

  assign dev_waiting_o = dev_req_i && busy;
  assign dev_rdata_o = at_buffer ? fetched : 32'(polls && busy);

  hbs_access_timer #(
      .WriteCycles(WriteCycles),
      .ReadCycles (ReadCycles)
  ) u_timer (
      .clk_i,
      .rst_ni,
      .run_i    (dev_req_i && (polls || !busy)),
      .write_i  (dev_we_i),
      .grant_i  (dev_gnt_o),
      .elapsed_o(dev_gnt_o)
  );

  assign exhausted = rest_q.words == '0;
  assign in_valid = phase_q == Feed && !(exhausted && more_q);
  assign stores = phase_q == Drain && !exhausted && out_valid;

  always_comb begin
    phase_d = phase_q;
    rest_d  = rest_q;
    if (stores || (in_valid && in_ready)) rest_d = '{words: rest_q.words - 1'b1, first: rest_q.first + 1'b1};
    unique case (phase_q)
      Fetch: begin
        phase_d = Feed;
        rest_d  = input_q;
      end
      Feed: begin
        if (ended || (exhausted && in_valid && in_ready)) begin
          phase_d = Drain;
          rest_d  = output_q;
        end else if (!in_valid) begin
          phase_d = Idle;
        end
      end
      Drain:   if (exhausted) phase_d = Idle;
      default: if (launch) phase_d = Fetch;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) phase_q <= Idle;
    else phase_q <= phase_d;
  end

  always_ff @(posedge clk_i) begin
    rest_q <= rest_d;
    if (sets && register == RegFunction) function_q <= dev_wdata_i[1:0];
    if (sets && register == RegInput) {input_q, tail_bytes_q} <= {given, dev_wdata_i[17:16]};
    if (sets && register == RegOutput) output_q <= given;
    if (launch) more_q <= dev_wdata_i[2];
  end

  // While it feeds, the command reads the word that it will need in the next cycle.
  hbs_sram #(
      .Words(1024)
  ) u_buffer (
      .clk_i,
      .req_i  (busy || (dev_req_i && at_buffer)),
      .we_i   (busy ? stores : dev_gnt_o && dev_we_i),
      .addr_i (!busy ? dev_addr_i[11:2] : phase_q == Drain ? rest_q.first : rest_d.first),
      .wdata_i(busy ? squeezed : dev_wdata_i),
      .rdata_o(fetched)
  );

  hbs_sponge #(
      .Rounds(Rounds)
  ) u_sponge (
      .clk_i,
      .rst_ni,
      .start_i    (launch && !dev_wdata_i[1]),
      .function_i (function_q),
      .in_valid_i (in_valid),
      .in_data_i  (fetched),
      .in_end_i   (exhausted),
      .in_bytes_i (tail_bytes_q),
      .in_ready_o (in_ready),
      .ended_o    (ended),
      .out_valid_o(out_valid),
      .out_data_o (squeezed),
      .out_ready_i(stores)
  );

  logic unused_address;
  assign unused_address = ^{dev_addr_i[15:13], dev_addr_i[1:0]};

`ifndef SYNTHESIS
  BufferHasOneOwner_A :
  assert property (@(posedge clk_i) busy && dev_gnt_o |-> polls);
`endif
endmodule
