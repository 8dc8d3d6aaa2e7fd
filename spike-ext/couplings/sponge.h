// The hash core of the -sram, -fifo and -lsu variants, a cycle at a time.
//
// In each cycle the owner calls exactly one of: absorb, end_input (if accepts_input), squeeze (if
// offers_output), work (if working) and start. It may do nothing in a cycle in which the sponge is not
// working.
#pragma once

#include <cstdint>

#include "couplings/primitives.h"
#include "hbs_knobs.h"

namespace hbs {

template <typename Primitive>
class Sponge {
 public:
  bool working() const { return work_cycles_ > 0; }
  bool ended() const { return ended_; }
  bool accepts_input() const { return !working() && !ended_; }
  bool offers_output() const { return !working() && ended_; }

  void start(uint32_t function) {
    function_ = Primitive::kFunctions[function % Primitive::kFunctions.size()];
    state_ = {function_.initial_value};
    ended_ = false;
    permute(function_.first_rounds);
    work_cycles_++;  // to load the initial value
  }

  void work() { work_cycles_--; }

  void absorb(uint32_t word) {
    xor_word(word_, word);
    next_word();
  }

  // `word` holds the last `bytes` bytes, at most 3.
  void end_input(uint32_t word, unsigned bytes) {
    const uint32_t kept = word & ((1u << 8 * bytes) - 1);
    xor_word(word_, kept | uint32_t{function_.pad} << 8 * bytes);
    xor_word(function_.rate_words - 1, uint32_t{function_.last_pad} << 24);
    ended_ = true;
    permute(function_.final_rounds);
  }

  uint32_t squeeze() {
    const uint32_t word = in_memory_order(state_[word_ / 2]) >> 32 * (word_ % 2);
    next_word();
    return word;
  }

 private:
  uint64_t in_memory_order(uint64_t lane) const {
    return function_.big_endian ? __builtin_bswap64(lane) : lane;
  }

  void xor_word(unsigned index, uint32_t word) {
    state_[index / 2] ^= in_memory_order(uint64_t{word} << 32 * (index % 2));
  }

  void next_word() {
    if (++word_ == function_.rate_words) permute(function_.inner_rounds);
  }

  // Nobody can see the state meanwhile, so the result is computed at once and only the time is counted down.
  void permute(unsigned rounds) {
    Primitive::permute(state_, rounds);
    work_cycles_ = rounds / knob::rounds;
    word_ = 0;
  }

  typename Primitive::State state_{};
  SpongeFunction function_ = Primitive::kFunctions[0];
  unsigned word_ = 0;
  unsigned work_cycles_ = 0;
  bool ended_ = false;
};

}  // namespace hbs
