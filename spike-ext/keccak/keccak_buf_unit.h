// Behaviour of the variant `keccak-buf`: the buffers B1, B2 and R of isa/keccak.yaml.
#pragma once

#include <cstdint>
#include <span>

#include "keccak/keccak_pad_unit.h"

namespace hbs {

class KeccakBufUnit : public KeccakPadUnit {
 public:
  void kec_fill(Hart &hart, uint32_t layout, uint32_t domain, uint32_t length, uint32_t rate) {
    kec_pad(hart, layout, domain, length, rate);
    place_inputs(kLayouts[layout]);
  }

  void kec_next(Hart &hart, uint32_t layout, uint32_t domain, uint32_t length, uint32_t rate) {
    kec_shift(hart, layout, domain, length, rate);
    const Layout &slots = kLayouts[layout];
    if (slots.is_xmss()) {
      place(slots.address(), buffers_, kR, slots.n);
    } else {
      place_inputs(slots);
    }
  }

  void kec_keep(Hart &) {
    for (unsigned i = 0; i < kBufferWords; i++) buffers_.set_word(kR + i, state_.word(i));
  }

  void kec_mask(Hart &) {
    for (unsigned i = 0; i < kBufferWords; i++) buffers_.xor_word(kR + i, state_.word(i));
  }

  void kec_ldb(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count) {
    buffers_.load(hart, rs1, first, count);
  }

  void kec_stb(Hart &hart, uint32_t rs1, uint32_t first, uint32_t count) {
    buffers_.store(hart, rs1, first, count);
  }

  void kec_wrb(Hart &, uint32_t rs1, uint32_t rs2, uint32_t lane) {
    buffers_.lanes[lane] = join_halves(rs1, rs2);
  }

  void read_state(std::span<uint32_t> words) const {
    state_.copy_to(words);
    buffers_.copy_to(words.subspan(State::kWords));
  }

 private:
  static constexpr unsigned kBufferWords = 8, kB1 = 0, kB2 = 8, kR = 16;

  void place_inputs(const Layout &slots) {
    place(slots.key, buffers_, kB1, slots.n);
    place(slots.address(), buffers_, kB2, kAddressWords);
  }

  LaneFile<3 * kBufferWords / 2> buffers_;
};

}  // namespace hbs
