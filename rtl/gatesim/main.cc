// Simulates the netlist in the file `circuit`, and writes its activity to `report`.
//
// Usage: gatesim BOOT_CYCLES   runs the program in `job`, and measures the cycles in `windows`
//        gatesim               replays the windows in `recording`
#include <cstdio>
#include <stdexcept>
#include <string>

#include "bench.h"
#include "circuit.h"
#include "host/job.h"
#include "meter.h"
#include "replay.h"

int main(int argc, char **argv) try {
  hbs::Circuit circuit("circuit");
  hbs::Meter meter(circuit);
  if (argc > 1) {
    meter.report(hbs::Bench(hbs::read_job("job"), circuit, meter).run(std::stoll(argv[1])));
  } else {
    hbs::Replay(circuit, "recording").run(meter);
    meter.report(0);
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
