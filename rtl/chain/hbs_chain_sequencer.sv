// Turns a keyed instruction into jobs, back to back, and keeps the operands of F and H between them.
//
//   units   XMSS step              XMSS node                        SLH-DSA step or node
//   1       MaskLeft, Key, Final   MaskLeft, MaskRight, Key, Final  Final
//   2       Key, Final             MaskLeft, Key, Final             Final
//   3       Final                  MaskLeft, Final                  Final
//
// The second unit makes the last operand's mask, and the third the key, during the job before each Final.
// A job's result is folded into an operand in the first cycle of the next job, on its way to the formatter.
// The operands are zero between instructions, so they are no part of a context and hold no secret.
module hbs_chain_sequencer
  import hbs_chain_pkg::*;
  import hbs_isa_pkg::*;
#(
    parameter int unsigned Units = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input op_e        op_i,
    input logic       xmss_i,
    input logic [7:0] from_i,
    input logic [7:0] to_i,    // for a node, bit 0 says that the value is the right child

    input logic park_i,   // keep the value as a child, because its sibling is about to replace it
    input logic start_i,  // the first cycle of a job
    input logic end_i,    // the last cycle of a job

    input slot_t value_i,
    input slot_t mask_i,   // from the second unit

    output job_e       job_o,
    output logic       last_o,     // no job follows
    output logic       prepare_o,  // a Final follows, for which the other units are to work
    output logic [7:0] step_o,
    output logic [7:0] next_step_o,
    output slot_t      left_o,
    output slot_t      right_o
);
  logic started_q;
  job_e job_q, first_job, step_job, next_job;
  logic [7:0] step_q;
  slot_t left_q, right_q;

  logic node;
  assign node = op_i == OpChainNode;

  always_comb begin
    if (!xmss_i || Units == 3) step_job = JobFinal;
    else step_job = Units == 2 ? JobKey : JobMaskLeft;

    unique case (op_i)
      OpChainGrow: first_job = JobDerive;
      OpChainNode: first_job = xmss_i ? JobMaskLeft : JobFinal;
      OpChainCompress: first_job = JobHeader;
      OpChainInit: first_job = JobInit;
      default: first_job = xmss_i && Units == 3 ? JobWait : step_job;
    endcase
  end

  assign job_o = started_q ? job_q : first_job;
  assign step_o = started_q ? step_q : op_i == OpChainWalk ? from_i : '0;
  assign next_step_o = job_o == JobFinal ? step_o + 8'd1 : step_o;

  always_comb begin
    next_job = step_job;
    last_o   = 1'b0;
    unique case (job_o)
      JobMaskLeft: next_job = Units == 3 ? JobFinal : Units == 1 && node ? JobMaskRight : JobKey;
      JobMaskRight: next_job = JobKey;
      JobKey: next_job = JobFinal;
      JobFinal: last_o = node || next_step_o == to_i;
      JobDerive: last_o = to_i == '0;
      JobHeader, JobInit: last_o = 1'b1;
      default: ;
    endcase
  end

  assign prepare_o = xmss_i && !last_o && next_job == JobFinal;

  logic value_is_key, fold, fold_right, fold_mask;
  logic value_left, value_right;

  assign value_is_key = xmss_i && Units < 3 && job_o == JobFinal;
  assign fold = start_i && job_o inside {JobFinal, JobKey, JobMaskLeft, JobMaskRight} && !value_is_key;
  assign fold_right = node && (started_q ? Units == 1 && job_o == JobKey : !to_i[0]);
  assign fold_mask = Units > 1 && start_i && xmss_i && job_o == JobFinal;
  assign value_left = (fold && !fold_right) || (park_i && !to_i[0]);
  assign value_right = (fold && fold_right) || (park_i && to_i[0]);

  assign left_o = left_q ^ (value_left ? value_i : '0) ^ (fold_mask && !node ? mask_i : '0);
  assign right_o = right_q ^ (value_right ? value_i : '0) ^ (fold_mask && node ? mask_i : '0);

  // Reset is synchronous here, because it shares the gate that clears the operands anyway.
  logic running_q;
  always_ff @(posedge clk_i) begin
    if (!running_q || (end_i && job_o == JobFinal)) begin
      left_q  <= '0;
      right_q <= '0;
    end else begin
      left_q  <= left_o;
      right_q <= right_o;
    end
    if (end_i) begin
      job_q  <= next_job;
      step_q <= next_step_o;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      running_q <= 1'b0;
      started_q <= 1'b0;
    end else begin
      running_q <= 1'b1;
      if (end_i) started_q <= !last_o;
    end
  end

`ifndef SYNTHESIS
  OperandsWiped_A :
  assert property (@(posedge clk_i) disable iff (!rst_ni) end_i && last_o |=> left_q == '0 && right_q == '0);
`endif
endmodule
