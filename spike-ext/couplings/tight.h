// The -tight variants: rounds on a state that lies in registers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "ascon/permutation.h"
#include "hbs/hart.h"
#include "hbs_knobs.h"
#include "keccak/permutation.h"

namespace hbs {

// A lane lies in an even register, which has its lower half, and the next.
inline uint64_t read_lane(Hart &hart, unsigned low) {
  return hart.reg(low) | uint64_t{hart.reg(low + 1)} << 32;
}

inline void write_lane(Hart &hart, unsigned low, uint64_t lane) {
  hart.set_reg(low, lane);
  hart.set_reg(low + 1, lane >> 32);
}

class KeccakTight {
 public:
  void kt_put(Hart &, uint32_t rs1, uint32_t word) { file_[word] = rs1; }
  uint32_t kt_get(Hart &, uint32_t word) const { return file_[word]; }

  void kt_round(Hart &hart, uint32_t step) {
    keccak::State state;
    for (unsigned lane = 0; lane < kHeldLanes; lane++)
      state[lane] = read_lane(hart, kFirstRegister + 2 * lane);
    for (unsigned word = 0; word < file_.size(); word += 2) {
      state[kHeldLanes + word / 2] = file_[word] | uint64_t{file_[word + 1]} << 32;
    }
    keccak::apply_rounds(state, step * knob::rounds, knob::rounds);
    for (unsigned lane = 0; lane < kHeldLanes; lane++)
      write_lane(hart, kFirstRegister + 2 * lane, state[lane]);
    for (unsigned word = 0; word < file_.size(); word += 2) {
      file_[word] = state[kHeldLanes + word / 2];
      file_[word + 1] = state[kHeldLanes + word / 2] >> 32;
    }
  }

  void read_state(std::span<uint32_t> words) const { std::ranges::copy(file_, words.begin()); }

 private:
  static constexpr unsigned kFirstRegister = 14, kHeldLanes = 9;
  std::array<uint32_t, 32> file_{};
};

class AsconTight {
 public:
  void at_round(Hart &hart, uint32_t step, uint32_t big_endian) const {
    ascon::State state;
    for (unsigned lane = 0; lane < ascon::kLanes; lane++) state[lane] = read_lane(hart, kRegisters[lane]);
    if (big_endian) state[0] = __builtin_bswap64(state[0]);
    ascon::apply_rounds(state, step * knob::rounds, knob::rounds);
    if (big_endian) state[0] = __builtin_bswap64(state[0]);
    for (unsigned lane = 0; lane < ascon::kLanes; lane++) write_lane(hart, kRegisters[lane], state[lane]);
  }

  void read_state(std::span<uint32_t>) const {}

 private:
  static constexpr std::array<unsigned, ascon::kLanes> kRegisters = {12, 14, 16, 28, 30};
};

}  // namespace hbs
