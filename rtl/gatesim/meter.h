// Steps a circuit through its cycles, and counts toggles, glitches and memory accesses in the measured ones.
#pragma once

#include <bit>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "circuit.h"
#include "glitches.h"

namespace hbs {

class Meter {
 public:
  explicit Meter(Circuit &circuit) : circuit_(circuit) {}

  // One cycle, from the edge that starts it. `set_inputs` still sees the outputs of the cycle before.
  void step(bool measured, auto set_inputs) {
    circuit_.count_toggles(measured);
    circuit_.take_energy();
    if (measured) before_.assign(circuit_.sources().begin(), circuit_.sources().end());
    circuit_.rising_edge();
    set_inputs();
    circuit_.finish_cycle();
    circuit_.count_toggles(false);
    if (!measured) return;
    cycles_++;
    sample_.add(before_, circuit_.sources(), circuit_.take_energy());
    count_accesses();
  }

  // Ends the run, and writes what hbslab/cost/netlist_simulation.py reads.
  void report(int64_t program_cycles) {
    const Glitches glitches = sample_.estimate(circuit_);
    std::ofstream out("report");
    out.precision(12);
    out << cycles_ << ' ' << program_cycles << ' ' << fetches_ << ' ' << reads_ << ' ' << writes_ << '\n';
    out << glitches.energy << ' ' << glitches.variance << ' ' << glitches.cycles << '\n';
    for (Circuit::Net net = 0; net < circuit_.nets(); net++) out << circuit_.toggles(net) << ' ';
    if (!out.flush()) throw std::runtime_error("cannot write the toggles");
  }

 private:
  using Port = Circuit::Port;

  const Port &port(const char *name) { return circuit_.port(name); }
  uint32_t get(const Port &port) const { return circuit_.get(port); }

  void count_accesses() {
    fetches_ += get(instr_req_) & get(instr_gnt_);
    (get(data_we_) ? writes_ : reads_) += get(data_req_) & get(data_gnt_);
    (get(bank_we_) ? writes_ : reads_) += std::popcount(get(bank_req_));
    (get(sram_we_) ? writes_ : reads_) += get(sram_req_);
  }

  Circuit &circuit_;
  const Port instr_req_ = port("instr_req_o"), instr_gnt_ = port("instr_gnt_i");
  const Port data_req_ = port("data_req_o"), data_gnt_ = port("data_gnt_i"), data_we_ = port("data_we_o");
  const Port bank_req_ = port("bank_req_o"), bank_we_ = port("bank_we_o");
  const Port sram_req_ = port("sram.req_i"), sram_we_ = port("sram.we_i");
  GlitchSample sample_;
  std::vector<uint8_t> before_;
  uint64_t cycles_ = 0, fetches_ = 0, reads_ = 0, writes_ = 0;
};

}  // namespace hbs
