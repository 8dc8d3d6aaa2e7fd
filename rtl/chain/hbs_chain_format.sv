// Lays out and pads a job's input. Combinational.
//
//   job                 slot 0     slot 1    slot 2    slot 3
//   SLH-DSA  Derive     seed       address   secret
//            Final      seed       address   left      right, for a node
//            Header     seed       address                             (not padded; also in XMSS mode)
//   XMSS     Derive     function   secret    seed      address
//            Key, Mask  function   seed      address
//            Final      function   key       left      right, for a node
//
// An address is 32 bytes and XMSS's function is 32 bytes, or 4 for n = 24. Everything else is n bytes.
module hbs_chain_format
  import hbs_chain_pkg::*;
(
    input job_e       job_i,
    input logic       node_i,
    input logic       xmss_i,
    input size_e      size_i,
    input logic [7:0] step_i,
    input logic [7:0] pad_i,   // the first byte of the padding

    input slot_t seed_i,
    input slot_t secret_i,
    input slot_t address_i,
    input slot_t key_i,
    input slot_t left_i,
    input slot_t right_i,

    output block_t block_o,
    output logic   four_slots_o
);
  localparam int unsigned SlhTypeByte = 19, SlhHashWord = 7;
  localparam logic [7:0] WotsPrf = 5, ForsPrf = 6;

  logic final_job, derive, prf, slh, xmss;
  assign final_job = job_i == JobFinal;
  assign derive = job_i == JobDerive;
  assign prf = job_i inside {JobKey, JobMaskLeft, JobMaskRight};
  assign slh = job_i == JobHeader || (!xmss_i && (final_job || derive));
  assign xmss = xmss_i && (final_job || derive || prf);
  assign four_slots_o = (final_job && node_i) || (xmss && derive);

  logic wots;
  slot_t slh_address, prf_address;

  assign wots = address_i[8*SlhTypeByte+:8] == '0;
  assign prf_address = xmss_address(address_i, node_i, step_i, {job_i == JobMaskRight, job_i == JobMaskLeft});

  always_comb begin
    slh_address = address_i;
    if (wots && !node_i && job_i != JobHeader) slh_address[32*SlhHashWord+:32] = {step_i, 24'b0};
    if (derive) slh_address[8*SlhTypeByte+:8] = wots ? WotsPrf : ForsPrf;
  end

  function automatic slot_t when(logic selected, slot_t slot);
    return selected ? slot : '0;
  endfunction

  logic [7:0] function_code, pad3, pad4;
  assign function_code = !xmss ? '0 : derive ? XmssPrfKeygen : prf ? XmssPrf : node_i ? XmssH : XmssF;
  assign pad3 = (final_job || derive || prf) && !four_slots_o ? pad_i : '0;
  assign pad4 = four_slots_o ? pad_i : '0;

  slot_t slot0, slot1, slot2, slot3;
  assign slot0 = when(slh, seed_i);
  assign slot1 = when(slh, slh_address) | when(xmss && derive, secret_i) | when(prf, seed_i) |
                 when(xmss && final_job, key_i);
  assign slot2 = when(final_job, left_i) | when(slh && derive, secret_i) | when(xmss && derive, seed_i) |
                 when(prf, prf_address);
  // The right operand is zero outside a node, where only the Final job may see it.
  assign slot3 = when(final_job, right_i) | when(xmss && derive, prf_address) | slot_t'(pad3);

  // With n = 24, XMSS's input goes on from byte 52 with the rest of an address or a node.
  logic [263:0] xmss24_tail;
  always_comb begin
    if (prf) xmss24_tail = 264'({pad3, slot2[255:192]});
    else if (derive) xmss24_tail = {pad4, slot3};
    else xmss24_tail = 264'({pad4, slot3[191:0]});
  end

  always_comb begin
    if (size_i == Size32) begin
      block_o = block_t'({pad4, slot3, slot2, slot1, slot0 | {function_code, 248'b0}});
    end else if (size_i == Size16) begin
      block_o = block_t'({pad4, slot3[127:0], slot2[127:0], slot1, slot0[127:0]});
    end else if (xmss) begin
      block_o = block_t'({xmss24_tail, slot2[191:0], slot1[191:0], function_code, 24'b0});
    end else begin
      block_o = block_t'({pad4, slot3[191:0], slot2[191:0], slot1, slot0[191:0]});
    end
  end
endmodule
