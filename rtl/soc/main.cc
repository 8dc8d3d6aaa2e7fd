// Runs the test bench under Verilator. The exit status is 0 if it has printed PASS.
#include <memory>

#include "Vhbs_testbench.h"
#include "verilated.h"

// In the place of Verilator's own, which prints a line after the verdict.
void vl_finish(const char *, int, const char *) { Verilated::gotFinish(true); }

int main(int count, char **words) {
  VerilatedContext context;
  context.commandArgs(count, words);
  const auto bench = std::make_unique<Vhbs_testbench>(&context);
  for (bench->eval(); !context.gotFinish(); bench->eval()) context.time(bench->nextTimeSlot());
  bench->final();
  return bench->passed_o ? 0 : 1;
}
