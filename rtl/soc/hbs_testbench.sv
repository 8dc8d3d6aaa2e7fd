// Runs the board's top level through its pins alone, and prints what the UART sends.
//
// It ends with PASS if the LED says so, and if the console starts with the text of +expected=FILE.
// +max_cycles=N limits the run.
module hbs_testbench (
  output bit passed_o
);
  timeunit 1ns;
  timeprecision 1ns;

  // Far faster than on the board, so that printing takes little time.
  localparam int unsigned BitCycles = 4;

  logic       clk = 1'b0, start = 1'b0, tx;
  logic [3:0] led;

  hbs_ulx3s #(
    .Baud(25_000_000 / BitCycles)
  ) u_top (
    .clk_25mhz_i(clk),
    .start_i    (start),
    .uart_tx_o  (tx),
    .led_o      (led)
  );

  initial forever #20 clk = !clk;

  string           expected_name;
  int              expected = 0, line = 1, wrong_line = 0;
  longint unsigned cycles = 0, max_cycles = '1;

  function automatic void receive(logic [7:0] character);
    int wanted = expected != 0 ? $fgetc(expected) : -1;
    $write("%c", character);
    if (wanted >= 0 && wanted != 32'(character) && wrong_line == 0) wrong_line = line;
    if (character == "\n") begin
      line++;
      $fflush;
    end
  endfunction

  function automatic void fail(string reason);
    $display("FAIL: %s", reason);
    $finish;
  endfunction

  function automatic void judge();
    if (expected != 0 && wrong_line == 0) begin
      if ($fgetc(expected) >= 0) wrong_line = line;
    end
    if (led[3:2] != 2'b01) begin
      fail("the system reports a failure");
    end else if (wrong_line != 0) begin
      fail($sformatf("the console differs from %s in line %0d", expected_name, wrong_line));
    end else begin
      $display("PASS");
      passed_o = 1'b1;
      $finish;
    end
  endfunction

  initial begin
    void'($value$plusargs("max_cycles=%d", max_cycles));
    if ($value$plusargs("expected=%s", expected_name)) begin
      expected = $fopen(expected_name, "rb");
      if (expected == 0) fail({"cannot read ", expected_name});
    end
  end

  // The cycles since the start bit began, or 0. Each bit is read in its middle.
  int unsigned phase = 0;
  logic [7:0]  shifted;

  always @(negedge clk) begin
    cycles <= cycles + 1;
    start  <= cycles == 8;
    if (!led[0] && (phase != 0 || !tx)) phase <= phase + 1;
    if (phase % BitCycles == BitCycles / 2) shifted <= {tx, shifted[7:1]};
    if (phase == 9 * BitCycles + BitCycles / 2) begin
      phase <= 0;
      if (tx) receive(shifted);
      else fail("a byte on the UART has no stop bit");
    end
    if (led[1:0] == '0) judge();
    else if (cycles == max_cycles) fail($sformatf("no end within %0d cycles; raise MAX_CYCLES", cycles));
  end
endmodule
