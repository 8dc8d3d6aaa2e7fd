// Behaviour of the variant `keccak-pad`: the padding generator and the result shift of isa/keccak.yaml.
#pragma once

#include <cstdint>

#include "keccak/keccak_unit.h"

namespace hbs {

class KeccakPadUnit : public KeccakUnit {
 public:
  void kec_pad(Hart &, uint32_t layout, uint32_t domain, uint32_t length, uint32_t rate) {
    state_ = {};
    if (kLayouts[layout].is_xmss()) set_bits(kLayouts[layout].key - 1, domain << 24);
    set_bits(length, 0x1f);
    set_bits((rate ? 136 : 168) / 4 - 1, 0x80000000);
  }

  void kec_shift(Hart &hart, uint32_t layout, uint32_t domain, uint32_t length, uint32_t rate) {
    const State old = state_;
    kec_pad(hart, layout, domain, length, rate);
    place(kLayouts[layout].result(), old, 0, kLayouts[layout].n);
  }

 protected:
  static constexpr unsigned kAddressWords = 8;

  // Sizes and positions in words.
  struct Layout {
    unsigned n, key;

    bool is_xmss() const { return key != 0; }
    unsigned address() const { return key + n; }
    unsigned result() const { return is_xmss() ? key : address() + kAddressWords; }
  };
  static constexpr Layout kLayouts[] = {{8, 8}, {6, 1}, {4, 0}, {6, 0}, {8, 0}};

  // Puts `count` words of `source`, from its word `first` on, into the new block at `slot`.
  template <typename Source>
  void place(unsigned slot, const Source &source, unsigned first, unsigned count) {
    for (unsigned i = 0; i < count; i++) set_bits(slot + i, source.word(first + i));
  }

 private:
  void set_bits(unsigned word, uint32_t bits) { state_.set_word(word, state_.word(word) | bits); }
};

}  // namespace hbs
