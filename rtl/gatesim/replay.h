// Drives a circuit from a recording of the RTL, and checks its outputs against that in every cycle.
//
// The file's first three lines name the registers, the inputs and the outputs. Each further line has values
// in hex: `start REGISTERS INPUTS` opens a window with the cycle before it, and `cycle INPUTS OUTPUTS` is a
// measured cycle. An output that means nothing in its cycle is `-`.
#pragma once

#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "circuit.h"
#include "meter.h"

namespace hbs {

class Replay {
 public:
  Replay(Circuit &circuit, const std::string &path) : circuit_(circuit), in_(path) {}

  void run(Meter &meter) {
    const std::vector<Signal> registers = read_names(), inputs = read_names(), outputs = read_names();
    for (std::string kind; in_ >> kind;) {
      if (kind == "start") {
        load(registers);
        load(inputs);
        circuit_.settle();
      } else {
        meter.step(true, [&] { load(inputs); });
        check(outputs);
      }
    }
  }

 private:
  struct Signal {
    std::string name;
    Circuit::Port plain, inverted;  // A library may have only flip-flops that store a bit's inverse.
  };

  std::vector<Signal> read_names() {
    std::string line;
    std::getline(in_, line);
    std::istringstream names(line);
    std::vector<Signal> signals;
    for (std::string name; names >> name;) {
      signals.push_back({name, circuit_.port(name), circuit_.port("!" + name)});
    }
    return signals;
  }

  void read_value() {
    if (!(in_ >> hex_)) throw std::runtime_error("the recording is cut short");
  }

  bool bit(size_t index) const {
    if (index / 4 >= hex_.size()) return false;
    const char digit = hex_[hex_.size() - 1 - index / 4];
    return (digit <= '9' ? digit - '0' : digit - 'a' + 10) >> index % 4 & 1;
  }

  void load(const std::vector<Signal> &signals) {
    for (const auto &[name, plain, inverted] : signals) {
      read_value();
      for (size_t index = 0; index < plain.size(); index++) circuit_.drive(plain[index], bit(index));
      for (size_t index = 0; index < inverted.size(); index++) circuit_.drive(inverted[index], !bit(index));
    }
  }

  void check(const std::vector<Signal> &signals) {
    for (const Signal &signal : signals) {
      read_value();
      for (size_t index = 0; hex_ != "-" && index < signal.plain.size(); index++) {
        if (circuit_.get(signal.plain, index, 1) != bit(index)) {
          throw std::runtime_error("the netlist gives another output than the RTL on " + signal.name);
        }
      }
    }
  }

  Circuit &circuit_;
  std::ifstream in_;
  std::string hex_;
};

}  // namespace hbs
