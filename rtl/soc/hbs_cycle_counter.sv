// Counts cycles as `hbslab run` does: those of the whole program, and those between its markers.
//
// An instruction's cycles last from its start to the next one's. The markers of <hbs_runtime.h> do not count
// themselves. Regions nest, and background work lasts until its region's next marker.
module hbs_cycle_counter (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        start_i,   // An instruction starts
  input  logic [31:0] word_i,    // That instruction
  input  logic        paused_i,  // This cycle does not count
  output logic [47:0] program_o,
  output logic [47:0] region_o,
  output logic        marked_o   // The program has passed a marker
);
  typedef enum logic [1:0] {NoMarker, RegionBegin, BackgroundBegin, RegionEnd} marker_e;

  localparam logic [31:0] Hint = 32'h0000_2013;  // slti x0, x0, 0

  // The inputs come late in their cycle, so all counting is done in the next.
  logic    start_q, paused_q;
  marker_e marker_q;

  always_ff @(posedge clk_i) begin
    paused_q <= paused_i;
    marker_q <= (word_i & ~32'h0030_0000) == Hint ? marker_e'(word_i[21:20]) : NoMarker;
  end

  logic [31:0] spent_q;  // The cycles of the running instruction so far
  logic [15:0] depth_q;
  logic        booted_q, background_q, measured_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {start_q, booted_q, background_q, measured_q, marked_o} <= '0;
      {spent_q, depth_q, program_o, region_o}                 <= '0;
    end else begin
      start_q <= start_i;
      spent_q <= (start_q ? '0 : spent_q) + 32'(!paused_q);
      if (start_q) begin
        booted_q   <= 1'b1;
        measured_q <= marker_q == NoMarker && depth_q != '0 && !background_q;
        if (booted_q) program_o <= program_o + 48'(spent_q);
        if (measured_q) region_o <= region_o + 48'(spent_q);
        if (marker_q != NoMarker) {marked_o, background_q} <= {1'b1, marker_q == BackgroundBegin};
        unique case (marker_q)
          RegionBegin:     if (!background_q) depth_q <= depth_q + 1'b1;
          BackgroundBegin: if (depth_q == '0) depth_q <= 16'd1;
          RegionEnd:       if (depth_q != '0) depth_q <= depth_q - 1'b1;
          default:         ;
        endcase
      end
    end
  end
endmodule
