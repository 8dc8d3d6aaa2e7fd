// Behaviour of the variant `keccak`. isa/keccak.yaml describes each instruction and when it traps.
#pragma once

#include <cstdint>
#include <span>

#include "hbs/hart.h"
#include "hbs_knobs.h"
#include "keccak/permutation.h"
#include "moves/lane_file.h"

namespace hbs {

class KeccakUnit {
 public:
  void kec_ld(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count) {
    state_.load(hart, rs1, first, count);
  }

  void kec_ldx(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count) {
    state_.load_xor(hart, rs1, first, count);
  }

  void kec_st(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count) {
    state_.store(hart, rs1, first, count);
  }

  void kec_absorb(Hart &hart, uint32_t rs1, uint32_t rs2) {
    kec_ldx(hart, rs1, first_of(rs2), count_of(rs2));
  }

  void kec_squeeze(Hart &hart, uint32_t rs1, uint32_t rs2) {
    kec_st(hart, rs1, first_of(rs2), count_of(rs2));
  }

  void kec_wr(Hart &, uint32_t rs1, uint32_t rs2, uint32_t lane) {
    state_.lanes[lane] = join_halves(rs1, rs2);
  }

  void kec_wrx(Hart &, uint32_t rs1, uint32_t rs2, uint32_t lane) {
    state_.lanes[lane] ^= join_halves(rs1, rs2);
  }

  uint32_t kec_rd(Hart &, uint32_t word) { return state_.word(word); }

  void kec_round(Hart &, uint32_t step) {
    keccak::apply_rounds(state_.lanes, step * knob::rounds, knob::rounds);
  }

  void kec_clear(Hart &) { state_ = {}; }

  void read_state(std::span<uint32_t> words) const { state_.copy_to(words); }

 protected:
  using State = LaneFile<keccak::kLanes>;

  State state_;

 private:
  static uint32_t first_of(uint32_t range) { return range & 63; }

  static uint32_t count_of(uint32_t range) {
    const uint32_t end = range >> 8 & 63;
    return end > first_of(range) ? end - first_of(range) : 0;
  }
};

}  // namespace hbs
