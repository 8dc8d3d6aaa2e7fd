// Estimates the glitches of a run from a sample of its cycles, since one with delays is many times dearer.
//
// A cycle in which rounds switch has far more glitches than one in which only the core does, and it has more
// plain toggles too. So cycles are put into strata by the energy of their plain toggles. Each stratum keeps a
// random sample, which gives its ratio of glitches to plain toggles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <vector>

#include "circuit.h"
#include "waveforms.h"

namespace hbs {

struct Glitches {
  double energy = 0, variance = 0;
  size_t cycles = 0;  // Those that were simulated with delays.
};

class GlitchSample {
 public:
  // Takes a cycle: the circuit's sources before and after it, and the energy of its plain toggles.
  void add(std::span<const uint8_t> before, std::span<const uint8_t> after, double plain) {
    if (plain <= 0) return;
    Stratum &stratum = strata_[int(std::floor(kStrataPerOctave * std::log2(plain)))];
    stratum.plain += plain;
    plain_ += plain;
    cycles_++;
    // A reservoir whose order is random too, so that its first few cycles are a fair sample.
    const size_t place = random_() % ++stratum.cycles;
    if (place >= kLargestSample) return;
    if (stratum.kept.size() < kLargestSample) {
      stratum.kept.emplace_back();
      std::swap(stratum.kept[place], stratum.kept.back());
    }
    Cycle &cycle = stratum.kept[place] = {{before.begin(), before.end()}, {}, plain};
    for (Circuit::Net net = 0; net < before.size(); net++) {
      if (before[net] != after[net]) cycle.toggling.push_back(net);
    }
  }

  // Doubles the sample until the standard error is small. It leaves the circuit in the state of some cycle.
  Glitches estimate(Circuit &circuit) {
    Waveforms waveforms(circuit);
    Glitches found;
    for (size_t size = kSmallestSample; size <= kLargestSample; size *= 2) {
      found = {};
      for (auto &[_, stratum] : strata_) {
        const size_t share = std::max(kLeastOfStratum, size_t(std::ceil(size * stratum.plain / plain_)));
        const size_t wanted = std::min(cycles_ <= size ? size : share, stratum.kept.size());
        for (; stratum.timed < wanted; stratum.timed++) {
          Cycle &cycle = stratum.kept[stratum.timed];
          for (Circuit::Net net = 0; net < cycle.before.size(); net++) circuit.drive(net, cycle.before[net]);
          circuit.settle();
          cycle.glitches = waveforms.glitch_energy(cycle.toggling);
        }
        stratum.add_to(found);
      }
      if (std::sqrt(found.variance) <= kRelativeError * found.energy) break;
    }
    return found;
  }

 private:
  static constexpr size_t kSmallestSample = 64, kLargestSample = 512, kLeastOfStratum = 3;
  static constexpr double kStrataPerOctave = 2, kRelativeError = 0.01;

  struct Cycle {
    std::vector<bool> before;
    std::vector<Circuit::Net> toggling;
    double plain = 0, glitches = 0;
  };

  struct Stratum {
    std::vector<Cycle> kept;
    size_t cycles = 0, timed = 0;
    double plain = 0;

    // The ratio estimator and its variance: Cochran, Sampling Techniques, 3rd edition, chapter 6.
    void add_to(Glitches &sum) const {
      const std::span sample(kept.data(), timed);
      double sampled_plain = 0, sampled_glitches = 0, squares = 0;
      for (const Cycle &cycle : sample) {
        sampled_plain += cycle.plain;
        sampled_glitches += cycle.glitches;
      }
      const double ratio = sampled_glitches / sampled_plain;
      for (const Cycle &cycle : sample) squares += std::pow(cycle.glitches - ratio * cycle.plain, 2);
      sum.energy += ratio * plain;
      if (timed < cycles) sum.variance += double(cycles) * (cycles - timed) / timed * squares / (timed - 1);
      sum.cycles += timed;
    }
  };

  std::map<int, Stratum> strata_;
  std::mt19937_64 random_;
  size_t cycles_ = 0;
  double plain_ = 0;
};

}  // namespace hbs
