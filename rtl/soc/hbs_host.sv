// Does for a program what the simulators' host does, so that the program that was measured runs unchanged.
//
// A store to `tohost` is either the exit status or the address of a system call. The only call is `write`,
// whose bytes go to the UART. The store is granted when they have gone, so `fromhost` always reads as done.
//
// When the program ends, by its exit or by a fault, a jump to the reporter (report.c) is written over its
// first two words, and the core is reset. The reporter's own exit is the end.
module hbs_host
  import hbs_soc_pkg::*;
#(
  parameter int unsigned BitCycles = 217
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        cpu_rst_no,

  input  logic        req_i,
  input  logic        we_i,
  input  logic [5:2]  addr_i,
  input  logic [31:0] wdata_i,
  output logic        gnt_o,
  output logic [31:0] rdata_o,  // In the next cycle

  output logic        ram_req_o,
  output logic        ram_we_o,
  output logic [31:0] ram_addr_o,
  output logic [31:0] ram_wdata_o,
  input  logic [31:0] ram_rdata_i,

  input  logic        halted_i,
  input  logic        fault_i,
  input  logic [31:0] fault_addr_i,
  input  logic [47:0] program_cycles_i,
  input  logic [47:0] region_cycles_i,
  input  logic        marked_i,

  output logic        tx_o,
  output logic        ended_o,  // The program has ended, and the reporter runs
  output logic        done_o,
  output logic        passed_o
);
  typedef enum logic [3:0] {
    Idle, ReadNumber, ReadPointer, ReadSize, WriteResult, ReadByte, Send, Grant, WriteLui, WriteJalr, Done
  } state_e;
  typedef enum logic [1:0] {ByExit, ByFault, ByHalt, ByCall} ending_e;
  typedef enum logic [3:0] {
    ToHost = 0, FromHost = 2, Console = 4, Ending, Detail, Marked, ProgramLow, ProgramHigh, RegionLow, RegionHigh
  } register_e;

  localparam logic [31:0] SysWrite = 64;
  localparam logic [31:0] LuiT0 = {ReporterBase[31:12], 12'h2b7}, JalrT0 = 32'h0002_8067;

  state_e      state_d, state_q;
  ending_e     ending_d, ending_q;
  logic [31:0] detail_d, detail_q, call_q, pointer_q, left_q;
  logic [7:0]  byte_q;
  logic        answered_q, line_idle, ends, calls, prints;

  assign calls  = req_i && we_i && addr_i == ToHost;
  assign prints = req_i && we_i && addr_i == Console;
  assign gnt_o  = state_q == Grant || !(we_i && (addr_i == ToHost || addr_i == Console));

  // A state that uses the RAM asks in its first cycle, and has the answer in its second.
  always_comb begin
    ram_req_o   = !answered_q;
    ram_we_o    = 1'b0;
    ram_addr_o  = call_q;
    ram_wdata_o = left_q;
    unique case (state_q)
      ReadNumber:  ;
      ReadPointer: ram_addr_o = call_q + 16;
      ReadSize:    ram_addr_o = call_q + 24;
      WriteResult: ram_we_o = 1'b1;
      ReadByte:    ram_addr_o = pointer_q;
      WriteLui:    {ram_we_o, ram_addr_o, ram_wdata_o} = {1'b1, BootAddress, LuiT0};
      WriteJalr:   {ram_we_o, ram_addr_o, ram_wdata_o} = {1'b1, BootAddress + 32'd4, JalrT0};
      default:     ram_req_o = 1'b0;
    endcase
  end

  always_comb begin
    ends = state_q < WriteLui;
    {ending_d, detail_d} = {ending_q, detail_q};
    if (ends && fault_i) {ending_d, detail_d} = {ByFault, fault_addr_i};
    else if (ends && halted_i) {ending_d, detail_d} = {ByHalt, 32'b0};
    else if (state_q == Idle && calls && wdata_i[0]) {ending_d, detail_d} = {ByExit, wdata_i[31], wdata_i[31:1]};
    else if (state_q == ReadNumber && answered_q && ram_rdata_i != SysWrite)
      {ending_d, detail_d} = {ByCall, ram_rdata_i};
    else ends = 1'b0;

    state_d = state_q;
    unique case (state_q)
      Idle:        state_d = calls ? ReadNumber : prints ? Send : Idle;
      ReadNumber:  if (answered_q) state_d = ReadPointer;
      ReadPointer: if (answered_q) state_d = ReadSize;
      ReadSize:    if (answered_q) state_d = WriteResult;
      WriteResult: if (answered_q) state_d = left_q == '0 ? Grant : ReadByte;
      ReadByte:    if (answered_q) state_d = Send;
      Send:        if (line_idle) state_d = left_q == 1 ? Grant : ReadByte;
      WriteLui:    if (answered_q) state_d = WriteJalr;
      WriteJalr:   if (answered_q) state_d = Idle;
      Grant:       state_d = Idle;
      default:     ;
    endcase
    if (ends) state_d = ended_o ? Done : WriteLui;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      {cpu_rst_no, answered_q, ended_o} <= '0;
    end else begin
      state_q    <= state_d;
      cpu_rst_no <= state_d < WriteLui;
      answered_q <= ram_req_o && !ends;
      if (state_q == WriteJalr) ended_o <= 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    ending_q <= ending_d;
    detail_q <= detail_d;
    unique case (state_q)
      Idle:        {call_q, byte_q, left_q} <= {wdata_i, wdata_i[7:0], 32'd1};
      ReadPointer: pointer_q <= ram_rdata_i;
      ReadSize:    left_q <= ram_rdata_i;
      ReadByte:    byte_q <= ram_rdata_i[8*pointer_q[1:0]+:8];
      Send:        if (line_idle) {pointer_q, left_q} <= {pointer_q + 32'd1, left_q - 32'd1};
      default:     ;
    endcase
    unique case (addr_i)
      FromHost:    rdata_o <= 32'd1;
      Ending:      rdata_o <= 32'(ending_q);
      Detail:      rdata_o <= detail_q;
      Marked:      rdata_o <= 32'(marked_i);
      ProgramLow:  rdata_o <= program_cycles_i[31:0];
      ProgramHigh: rdata_o <= 32'(program_cycles_i[47:32]);
      RegionLow:   rdata_o <= region_cycles_i[31:0];
      RegionHigh:  rdata_o <= 32'(region_cycles_i[47:32]);
      default:     rdata_o <= '0;
    endcase
  end

  hbs_uart #(
    .BitCycles(BitCycles)
  ) u_uart (
    .clk_i,
    .rst_ni,
    .valid_i(state_q == Send),
    .data_i (byte_q),
    .ready_o(line_idle),
    .tx_o
  );

  assign done_o   = state_q == Done && line_idle;
  assign passed_o = done_o && ending_q == ByExit && detail_q == '0;
endmodule
