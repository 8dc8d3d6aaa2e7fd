// A netlist simulated cycle by cycle, without delays. Each gate is evaluated after all that drive it, so a
// net that carries data toggles once in a cycle or not at all. The clock is a net like any other, and reaches
// a flip-flop only through that flip-flop's clock gate. hbslab/cost/circuit.py writes the file.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace hbs {

class Circuit {
 public:
  using Net = uint32_t;
  using Port = std::vector<Net>;  // Lowest bit first.
  using Time = uint32_t;

  struct Pin {
    Net net;
    std::array<Time, 2> delay;  // Until the gate's output falls, and until it rises.
  };
  struct Gate {
    uint64_t truth_table;
    Net output;
    uint8_t row;  // The present values of its inputs.
  };

  explicit Circuit(const std::string &path) {
    std::ifstream in(path);
    size_t nets = 0;
    if (!(in >> nets >> sources_ >> clock_ >> timed_gates_)) throw std::runtime_error("cannot read " + path);
    values_.resize(nets);
    nets_.resize(nets + 1);
    for (Net net = 0; net < nets; net++) in >> nets_[net].energy;
    for (std::string kind; in >> kind;) {
      if (kind == "gate") {
        read_gate(in);
      } else if (kind == "flop") {
        Net clock;
        Flop flop;
        in >> clock >> flop.state >> flop.next >> flop.has_reset;
        domains_[clock].push_back(flop);
      } else {
        std::string name;
        size_t width = 0;
        in >> name >> width;
        ports_[name].resize(width);
        for (Net &net : ports_[name]) in >> net;
      }
    }
    index_readers();
    stale_.resize(gates_.size() / 64 + 1);
    for (uint32_t gate = 0; gate < gates_.size(); gate++) mark_stale(gate);
    set(port("$true"), 1);
  }

  // Empty if the netlist has no such port or register.
  const Port &port(const std::string &name) { return ports_[name]; }

  uint32_t get(const Port &port, size_t first = 0, size_t width = 32) const {
    uint32_t value = 0;
    for (size_t bit = 0; bit < width && first + bit < port.size(); bit++) {
      value |= uint32_t(values_[port[first + bit]]) << bit;
    }
    return value;
  }

  void set(const Port &port, uint32_t value, size_t first = 0) {
    for (size_t bit = 0; bit < 32 && first + bit < port.size(); bit++)
      drive(port[first + bit], value >> bit & 1);
  }

  void drive(Net net, bool value) {
    if (values_[net] == value) return;
    values_[net] = value;
    nets_[net].toggles += counting_;
    energy_ += nets_[net].energy;
    for (uint32_t index = nets_[net].first_reader, end = nets_[net + 1].first_reader; index < end; index++) {
      const Reader reader = readers_[index];
      gates_[reader.gate].row ^= reader.row_bit;
      mark_stale(reader.gate);
    }
  }

  // Clocks the flip-flops. The outputs keep the last cycle's values until `finish_cycle`, and new inputs are
  // set between the two. In reset, a flip-flop with an asynchronous reset needs no clock.
  void rising_edge(bool in_reset = false) {
    drive(clock_, true);
    settle();
    for (const auto &[clock, flops] : domains_) {
      if (!values_[clock] && !in_reset) continue;
      for (const Flop &flop : flops) {
        if (values_[clock] || flop.has_reset) drive(flop.state, values_[flop.next]);
      }
    }
  }

  void finish_cycle() {
    settle();
    drive(clock_, false);
    settle();
  }

  void settle() {
    for (size_t word = 0; word < stale_.size(); word++) {
      while (stale_[word] != 0) {
        const Gate &gate = gates_[64 * word + std::countr_zero(stale_[word])];
        stale_[word] &= stale_[word] - 1;
        drive(gate.output, gate.truth_table >> gate.row & 1);
      }
    }
  }

  void count_toggles(bool on) { counting_ = on; }
  uint64_t toggles(Net net) const { return nets_[net].toggles; }

  // The energy of one toggle of a net, which is 0 for a clock; and that of all toggles since the last call.
  double energy(Net net) const { return nets_[net].energy; }
  double take_energy() { return std::exchange(energy_, 0); }

  size_t nets() const { return values_.size(); }

  // The first nets are the inputs and the stored bits. They decide all others.
  std::span<const uint8_t> sources() const { return {values_.data(), sources_}; }

  // The first gates carry data, and have delays. The others are the flip-flops' insides and the clock gates.
  std::span<const Gate> timed_gates() const { return {gates_.data(), timed_gates_}; }
  std::span<const Pin> pins(size_t gate) const {
    return {pins_.data() + first_pin_[gate], pins_.data() + first_pin_[gate + 1]};
  }

 private:
  struct NetRecord {
    uint64_t toggles;
    float energy;
    uint32_t first_reader;
  };
  struct Flop {
    Net state, next;
    bool has_reset;
  };
  struct Reader {
    uint32_t gate;
    uint8_t row_bit;
  };

  void read_gate(std::istream &in) {
    Gate &gate = gates_.emplace_back();
    size_t inputs = 0;
    in >> gate.output >> gate.truth_table >> inputs;
    while (inputs-- > 0) {
      Pin &pin = pins_.emplace_back();
      in >> pin.net >> pin.delay[1] >> pin.delay[0];
    }
    first_pin_.push_back(uint32_t(pins_.size()));
  }

  void index_readers() {
    for (const Pin &pin : pins_) nets_[pin.net].first_reader++;
    for (size_t net = 1; net < nets_.size(); net++) nets_[net].first_reader += nets_[net - 1].first_reader;
    readers_.resize(pins_.size());
    for (uint32_t gate = 0; gate < gates_.size(); gate++) {
      for (size_t pin = 0; pin < pins(gate).size(); pin++) {
        readers_[--nets_[pins(gate)[pin].net].first_reader] = {gate, uint8_t(1 << pin)};
      }
    }
  }

  void mark_stale(uint32_t gate) { stale_[gate / 64] |= uint64_t(1) << gate % 64; }

  std::vector<Gate> gates_;  // Each after those that drive it. A latch also reads its own output.
  std::vector<Pin> pins_;
  std::vector<uint32_t> first_pin_{0};
  std::map<Net, std::vector<Flop>> domains_;  // By their clocks.
  std::vector<Reader> readers_;
  std::vector<NetRecord> nets_;
  std::vector<uint8_t> values_;
  std::vector<uint64_t> stale_;
  std::map<std::string, Port> ports_;
  size_t sources_ = 0, timed_gates_ = 0;
  Net clock_ = 0;
  double energy_ = 0;
  bool counting_ = false;
};

}  // namespace hbs
