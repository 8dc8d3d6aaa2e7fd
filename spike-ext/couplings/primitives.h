// What the devices' sponge needs to know of Keccak and of Ascon. `function` is the code in a device's
// register.
#pragma once

#include <array>
#include <cstdint>

#include "ascon/permutation.h"
#include "keccak/permutation.h"

namespace hbs {

struct SpongeFunction {
  unsigned rate_words;
  unsigned first_rounds;  // before any input
  unsigned inner_rounds;  // between blocks
  unsigned final_rounds;  // after the last input
  uint64_t initial_value;
  uint8_t pad;       // follows the input
  uint8_t last_pad;  // goes into the block's last byte
  bool big_endian;
};

struct KeccakPrimitive {
  using State = keccak::State;
  static void permute(State &state, unsigned rounds) { keccak::permute(state, rounds); }
  static constexpr std::array<SpongeFunction, 4> kFunctions = {{
      {42, 0, 24, 24, 0, 0x1f, 0x80, false},  // SHAKE128
      {34, 0, 24, 24, 0, 0x1f, 0x80, false},  // SHAKE256
      {42, 0, 12, 12, 0, 0x1f, 0x80, false},  // TurboSHAKE128
      {34, 0, 12, 12, 0, 0x1f, 0x80, false},  // TurboSHAKE256
  }};
};

struct AsconPrimitive {
  using State = ascon::State;
  static void permute(State &state, unsigned rounds) { ascon::permute(state, rounds); }
  static constexpr std::array<SpongeFunction, 4> kFunctions = {{
      {2, 12, 12, 12, 0x00400c0000000000, 0x80, 0, true},   // Ascon-Xof
      {2, 12, 8, 12, 0x00400c0400000000, 0x80, 0, true},    // Ascon-Xofa
      {2, 12, 12, 12, 0x00400c0000000100, 0x80, 0, true},   // Ascon-Hash
      {2, 12, 12, 12, 0x0000080000cc0003, 0x01, 0, false},  // Ascon-XOF128
  }};
};

}  // namespace hbs
