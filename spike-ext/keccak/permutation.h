// Keccak-p[1600] (FIPS 202), free of any simulator.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace hbs::keccak {

inline constexpr unsigned kLanes = 25;
inline constexpr unsigned kRounds = 24;

// Lane (x, y) is element x + 5y.
using State = std::array<uint64_t, kLanes>;

inline constexpr std::array<uint64_t, kRounds> kRoundConstants = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

// FIPS 202, Algorithm 2.
inline constexpr std::array<int, kLanes> kRotations = [] {
  std::array<int, kLanes> rotations{};
  int x = 1, y = 0;
  for (int t = 0; t < 24; t++) {
    rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return rotations;
}();

// The state after round `index`, 0 to 23.
[[gnu::always_inline]] inline State after_round(const State &in, unsigned index) {
  uint64_t parity[5], effect[5];
#pragma GCC unroll 5
  for (unsigned x = 0; x < 5; x++) parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
#pragma GCC unroll 5
  for (unsigned x = 0; x < 5; x++) effect[x] = parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);

  State out;
#pragma GCC unroll 5
  for (unsigned y = 0; y < 5; y++) {
    uint64_t row[5];
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) {
      const unsigned column = (x + 3 * y) % 5, source = column + 5 * x;
      row[x] = std::rotl(in[source] ^ effect[column], kRotations[source]);
    }
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
  }
  out[0] ^= kRoundConstants[index];
  return out;
}

// Rounds `first` to `first + count - 1`.
inline void apply_rounds(State &state, unsigned first, unsigned count) {
  State lanes = state;
  for (unsigned index = first; index < first + count; index++) lanes = after_round(lanes, index);
  state = lanes;
}

// Keccak-p[1600, rounds]: the last `rounds` rounds. SHAKE has 24 and TurboSHAKE 12.
inline void permute(State &state, unsigned rounds = kRounds) {
  apply_rounds(state, kRounds - rounds, rounds);
}

}  // namespace hbs::keccak
