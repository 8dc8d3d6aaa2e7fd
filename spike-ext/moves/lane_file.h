// A register file of 64-bit lanes that instructions address by the word, as the Keccak and Ascon units do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "hbs/hart.h"

namespace hbs {

constexpr uint64_t join_halves(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

// Word 2i is the low half of lane i. Words past the last read as zero and ignore writes.
template <std::size_t Lanes>
struct LaneFile {
  static constexpr unsigned kWords = 2 * Lanes;

  std::array<uint64_t, Lanes> lanes{};

  uint32_t word(unsigned index) const {
    return index < kWords ? static_cast<uint32_t>(lanes[index / 2] >> (index % 2 * 32)) : 0;
  }

  void xor_word(unsigned index, uint32_t value) {
    if (index < kWords) lanes[index / 2] ^= uint64_t{value} << (index % 2 * 32);
  }

  void set_word(unsigned index, uint32_t value) { xor_word(index, word(index) ^ value); }

  void load(Hart &hart, uint32_t address, unsigned first, unsigned count) {
    for (unsigned i = 0; i < count; i++) set_word(first + i, hart.load32(address + 4 * i));
  }

  void load_xor(Hart &hart, uint32_t address, unsigned first, unsigned count) {
    for (unsigned i = 0; i < count; i++) xor_word(first + i, hart.load32(address + 4 * i));
  }

  void store(Hart &hart, uint32_t address, unsigned first, unsigned count) const {
    for (unsigned i = 0; i < count; i++) hart.store32(address + 4 * i, word(first + i));
  }

  void copy_to(std::span<uint32_t> words) const {
    for (unsigned i = 0; i < kWords; i++) words[i] = word(i);
  }
};

}  // namespace hbs
