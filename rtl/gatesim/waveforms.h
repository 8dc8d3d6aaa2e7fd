// Simulates one cycle with the cells' delays.
//
// The logic has no loop, so it needs no queue of events. Gate after gate, the times at which the inputs
// toggle are merged into the times at which the output does. Delays are inertial, as in Verilog: an output
// that is called back before it has moved does not move.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "circuit.h"

namespace hbs {

class Waveforms {
 public:
  explicit Waveforms(const Circuit &circuit) : circuit_(circuit), first_(circuit.nets()) {}

  // The circuit has settled, and at time 0 these sources toggle. Returns the energy of the toggles that a
  // simulation without delays would not have.
  double glitch_energy(std::span<const Circuit::Net> toggling) {
    times_.assign({kNever, 0, kNever});
    std::ranges::fill(first_, kSteady);
    for (Circuit::Net net : toggling) first_[net] = kAtStart;
    double energy = 0;
    const auto gates = circuit_.timed_gates();
    for (size_t number = 0; number < gates.size(); number++) {
      const size_t toggles = merge(gates[number], circuit_.pins(number));
      if (toggles > 1) energy += double(toggles - toggles % 2) * circuit_.energy(gates[number].output);
    }
    return energy;
  }

 private:
  using Time = Circuit::Time;
  static constexpr Time kNever = std::numeric_limits<Time>::max();
  static constexpr size_t kSteady = 0, kAtStart = 1, kMostInputs = 6;

  // Appends the waveform of the gate's output, and returns the number of its toggles.
  size_t merge(const Circuit::Gate &gate, std::span<const Circuit::Pin> pins) {
    std::array<size_t, kMostInputs> next;
    Time now = kNever;
    for (size_t pin = 0; pin < pins.size(); pin++) {
      next[pin] = first_[pins[pin].net];
      now = std::min(now, times_[next[pin]]);
    }
    const size_t first = times_.size();
    unsigned row = gate.row;
    bool heading_for = gate.truth_table >> row & 1;
    while (now != kNever) {
      // Of inputs that toggle together, the quickest counts.
      Time delay = kNever, following = kNever;
      for (size_t pin = 0; pin < pins.size(); pin++) {
        const bool toggles = times_[next[pin]] == now;
        row ^= unsigned(toggles) << pin;
        next[pin] += toggles;
        delay = std::min(delay, toggles ? pins[pin].delay[!heading_for] : kNever);
        following = std::min(following, times_[next[pin]]);
      }
      if (bool(gate.truth_table >> row & 1) != heading_for) {
        heading_for = !heading_for;
        if (times_.size() > first && times_.back() > now) {
          times_.pop_back();
        } else {
          times_.push_back(now + delay);
        }
      }
      now = following;
    }
    const size_t toggles = times_.size() - first;
    if (toggles != 0) {
      first_[gate.output] = first;
      times_.push_back(kNever);
    }
    return toggles;
  }

  const Circuit &circuit_;
  std::vector<Time> times_;    // Each waveform's toggles in order, and then kNever.
  std::vector<size_t> first_;  // Where each net's waveform starts.
};

}  // namespace hbs
