// Behaviour of the variant `ascon`. isa/ascon.yaml describes each instruction and when it traps.
#pragma once

#include <cstdint>
#include <span>

#include "ascon/permutation.h"
#include "hbs/hart.h"
#include "hbs_knobs.h"
#include "moves/lane_file.h"

namespace hbs {

class AsconUnit {
 public:
  void asc_ld(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count, uint32_t big) {
    State view = reordered(state_, big);
    view.load(hart, rs1, first, count);
    state_ = reordered(view, big);
  }

  void asc_ldx(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count, uint32_t big) {
    State view = reordered(state_, big);
    view.load_xor(hart, rs1, first, count);
    state_ = reordered(view, big);
  }

  void asc_st(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count, uint32_t big) {
    reordered(state_, big).store(hart, rs1, first, count);
  }

  void asc_wr(Hart &hart, uint32_t rs1, uint32_t rs2, uint32_t lane, uint32_t big) {
    state_.lanes[lane] = 0;
    asc_wrx(hart, rs1, rs2, lane, big);
  }

  void asc_wrx(Hart &, uint32_t rs1, uint32_t rs2, uint32_t lane, uint32_t big) {
    const uint64_t value = join_halves(rs1, rs2);
    state_.lanes[lane] ^= big && lane == 0 ? __builtin_bswap64(value) : value;
  }

  uint32_t asc_rd(Hart &, uint32_t word, uint32_t big) { return reordered(state_, big).word(word); }

  void asc_round(Hart &, uint32_t step) {
    ascon::apply_rounds(state_.lanes, step * knob::rounds, knob::rounds);
  }

  void asc_clear(Hart &) { state_ = {}; }

  void read_state(std::span<uint32_t> words) const { state_.copy_to(words); }

 private:
  using State = LaneFile<ascon::kLanes>;

  // Its own inverse.
  static State reordered(State state, bool big) {
    if (big) state.lanes[0] = __builtin_bswap64(state.lanes[0]);
    return state;
  }

  State state_;
};

}  // namespace hbs
