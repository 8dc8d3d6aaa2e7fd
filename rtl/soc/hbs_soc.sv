// A complete system around hbs_cpu: RAM that holds the firmware, a console, and a counter of cycles.
//
// The RAM has no wait states, like the ideal memory of `hbslab run`. Each of its banks has a port for fetch, and
// one that the core's loads and stores, the unit and the host share, since no two of those ever ask together.
// The firmware runs once, because it changes the RAM that it came in.
module hbs_soc
  import hbs_isa_pkg::*;
  import hbs_soc_pkg::*;
#(
  parameter int unsigned BitCycles = 217  // Clock cycles for each bit on the UART
) (
  input  logic clk_i,
  input  logic rst_ni,
  output logic uart_tx_o,
  output logic done_o,
  output logic passed_o
);
  localparam int unsigned OffsetBits = $clog2(RamBytes);
  localparam int unsigned RowShift = 2 + $clog2(Banks);
  localparam int unsigned BankBits = Banks > 1 ? $clog2(Banks) : 1;

  function automatic logic in_ram(logic [31:0] address);
    return address[31:OffsetBits] == RamBase[31:OffsetBits] && 32'(address[OffsetBits-1:0]) < RamBytes;
  endfunction

  function automatic logic [BankBits-1:0] bank_of(logic [31:0] address);
    return BankBits'(address / 4 % Banks);
  endfunction

  logic                              cpu_rst_n;
  logic                              instr_req, instr_rvalid_q, instr_err_q;
  logic [31:0]                       instr_addr;
  logic                              data_req, data_gnt, data_we, data_rvalid_q;
  logic [3:0]                        data_be;
  logic [31:0]                       data_addr, data_wdata, word_rdata, host_rdata;
  logic                              bank_we;
  logic [Banks-1:0]                  bank_req;
  logic [Banks-1:0][BankRowBits-1:0] bank_row;
  logic [Banks-1:0][31:0]            bank_wdata, bank_rdata, fetch_rdata;
  logic [BankBits-1:0]               fetch_bank_q, word_bank_q;
  logic                              at_host, at_host_q, host_gnt;

  hbs_cpu u_cpu (
    .clk_i,
    .rst_ni        (cpu_rst_n),
    .boot_addr_i   (BootAddress),
    .timer_irq_i   (1'b0),
    .instr_req_o   (instr_req),
    .instr_gnt_i   (1'b1),
    .instr_addr_o  (instr_addr),
    .instr_rvalid_i(instr_rvalid_q),
    .instr_rdata_i (fetch_rdata[fetch_bank_q]),
    .instr_err_i   (instr_err_q),
    .data_req_o    (data_req),
    .data_gnt_i    (data_gnt),
    .data_addr_o   (data_addr),
    .data_we_o     (data_we),
    .data_be_o     (data_be),
    .data_wdata_o  (data_wdata),
    .data_rvalid_i (data_rvalid_q),
    .data_rdata_i  (at_host_q ? host_rdata : word_rdata),
    .bank_req_o    (bank_req),
    .bank_we_o     (bank_we),
    .bank_row_o    (bank_row),
    .bank_wdata_o  (bank_wdata),
    .bank_rdata_i  (bank_rdata)
  );

  assign at_host  = data_addr[31:6] == HostBase[31:6];
  assign data_gnt = !at_host || host_gnt;

  always_ff @(posedge clk_i or negedge cpu_rst_n) begin
    if (!cpu_rst_n) begin
      {instr_rvalid_q, instr_err_q, data_rvalid_q} <= '0;
    end else begin
      instr_rvalid_q <= instr_req;
      instr_err_q    <= instr_req && !in_ram(instr_addr);
      data_rvalid_q  <= data_req && data_gnt;
    end
  end

  // An access to one word: the host's, for which the core waits, or else the core's.
  logic        host_req, host_we, word_req;
  logic [31:0] host_addr, host_wdata, word_addr;

  assign word_req   = host_req || (data_req && !at_host);
  assign word_addr  = host_req ? host_addr : data_addr;
  assign word_rdata = bank_rdata[word_bank_q];

  always_ff @(posedge clk_i) begin
    if (instr_req) fetch_bank_q <= bank_of(instr_addr);
    word_bank_q <= bank_of(word_addr);
    at_host_q   <= at_host;
  end

  logic [Banks-1:0]       asked;
  logic [Banks-1:0][31:0] address;

  for (genvar bank = 0; bank < Banks; bank++) begin : gen_bank
    logic by_unit;

    assign by_unit       = bank_req[bank];
    assign asked[bank]   = by_unit || (word_req && bank_of(word_addr) == bank);
    assign address[bank] = by_unit ? {RamBase[31:RamAddressBits], bank_row[bank], RowShift'(4 * bank)} : word_addr;

    hbs_ram #(
      .Rows(RamBytes >> RowShift),
      .Bank(bank)
    ) u_ram (
      .clk_i,
      .fetch_req_i  (instr_req),
      .fetch_row_i  (instr_addr[OffsetBits-1:RowShift]),
      .fetch_rdata_o(fetch_rdata[bank]),
      .req_i        (asked[bank] && in_ram(address[bank])),
      .we_i         (by_unit ? bank_we : host_req ? host_we : data_we),
      .be_i         (by_unit || host_req ? '1 : data_be),
      .row_i        (address[bank][OffsetBits-1:RowShift]),
      .wdata_i      (by_unit ? bank_wdata[bank] : host_req ? host_wdata : data_wdata),
      .rdata_o      (bank_rdata[bank])
    );
  end

  // The cores take no bus error on data, so an access to nothing ends the program.
  logic        fault_q;
  logic [31:0] fault_addr_q;

  always_ff @(posedge clk_i) begin
    fault_q <= 1'b0;
    for (int bank = Banks - 1; bank >= 0; bank--) begin
      if (cpu_rst_n && asked[bank] && !in_ram(address[bank])) {fault_q, fault_addr_q} <= {1'b1, address[bank]};
    end
  end

  logic        start, halted, marked, ended;
  logic [31:0] word;
  logic [47:0] program_cycles, region_cycles;

  hbs_probe u_probe (
    .clk_i,
    .rst_ni  (cpu_rst_n),
    .start_o (start),
    .word_o  (word),
    .halted_o(halted)
  );

  // The simulators' host takes no time, so waiting for ours does not count.
  hbs_cycle_counter u_counter (
    .clk_i,
    .rst_ni,
    .start_i  (start && cpu_rst_n && !ended),
    .word_i   (word),
    .paused_i (data_req && !data_gnt),
    .program_o(program_cycles),
    .region_o (region_cycles),
    .marked_o (marked)
  );

  hbs_host #(
    .BitCycles(BitCycles)
  ) u_host (
    .clk_i,
    .rst_ni,
    .cpu_rst_no      (cpu_rst_n),
    .req_i           (data_req && at_host),
    .we_i            (data_we),
    .addr_i          (data_addr[5:2]),
    .wdata_i         (data_wdata),
    .gnt_o           (host_gnt),
    .rdata_o         (host_rdata),
    .ram_req_o       (host_req),
    .ram_we_o        (host_we),
    .ram_addr_o      (host_addr),
    .ram_wdata_o     (host_wdata),
    .ram_rdata_i     (word_rdata),
    .halted_i        (halted && cpu_rst_n),
    .fault_i         (fault_q && cpu_rst_n),
    .fault_addr_i    (fault_addr_q),
    .program_cycles_i(program_cycles),
    .region_cycles_i (region_cycles),
    .marked_i        (marked),
    .tx_o            (uart_tx_o),
    .ended_o         (ended),
    .done_o,
    .passed_o
  );
endmodule
