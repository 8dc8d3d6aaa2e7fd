// The Ascon permutation (SP 800-232, the same as in v1.2), free of any simulator.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace hbs::ascon {

inline constexpr unsigned kLanes = 5;
inline constexpr unsigned kRounds = 12;

using State = std::array<uint64_t, kLanes>;

// The state after round `index`, 0 to 11. The S-box is the standard's algebraic normal form, factored.
[[gnu::always_inline]] inline State after_round(const State &in, unsigned index) {
  const uint64_t x0 = in[0], x1 = in[1], x2 = in[2] ^ (0xf0 - 0x0f * index), x3 = in[3], x4 = in[4];
  const uint64_t y0 = (x1 & ~(x4 ^ x2 ^ x0)) ^ x3 ^ x2 ^ x0;
  const uint64_t y1 = x4 ^ x0 ^ (x3 | x2) ^ (x1 & ~(x3 ^ x2));
  const uint64_t y2 = ~((x4 & ~x3) ^ x2 ^ x1);
  const uint64_t y3 = (x0 | (x4 ^ x3)) ^ x2 ^ x1;
  const uint64_t y4 = (x4 | x1) ^ x3 ^ (x1 & x0);
  const auto diffuse = [](uint64_t y, int a, int b) { return y ^ std::rotr(y, a) ^ std::rotr(y, b); };
  return {diffuse(y0, 19, 28), diffuse(y1, 61, 39), diffuse(y2, 1, 6), diffuse(y3, 10, 17),
          diffuse(y4, 7, 41)};
}

// Rounds `first` to `first + count - 1`.
inline void apply_rounds(State &state, unsigned first, unsigned count) {
  State lanes = state;
  for (unsigned index = first; index < first + count; index++) lanes = after_round(lanes, index);
  state = lanes;
}

// Ascon-p[rounds]: the last `rounds` rounds, 12 or 8 in the hashes.
inline void permute(State &state, unsigned rounds = kRounds) {
  apply_rounds(state, kRounds - rounds, rounds);
}

}  // namespace hbs::ascon
