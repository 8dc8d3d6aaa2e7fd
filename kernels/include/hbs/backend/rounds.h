/* Keccak-p[1600] (FIPS 202) or Ascon-p (SP 800-232) in portable C, as hbs_apply_rounds.
 *
 * First define the type hbs_lane: uint64_t, or a GCC vector of them to permute several states at once. */
#ifndef HBS_BACKEND_ROUNDS_H
#define HBS_BACKEND_ROUNDS_H

#include <hbs/hash_params.h>
#include <hbs/util.h>

#define HBS_ROTATE_LEFT(lane, bits) ((lane) << (bits) % 64 | (lane) >> (64 - (bits)) % 64)

#if HBS_HASH_IS_KECCAK

HBS_INLINE void hbs_keccak_round(hbs_lane out[25], const hbs_lane in[25], uint64_t constant) {
  static const uint8_t rho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                  25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  hbs_lane parity[5], theta[5];
  HBS_UNROLL for (unsigned x = 0; x < 5; x++) {
    parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
  }
  HBS_UNROLL for (unsigned x = 0; x < 5; x++) {
    theta[x] = parity[(x + 4) % 5] ^ HBS_ROTATE_LEFT(parity[(x + 1) % 5], 1);
  }
  HBS_UNROLL for (unsigned y = 0; y < 5; y++) {
    hbs_lane row[5];
    HBS_UNROLL for (unsigned x = 0; x < 5; x++) {
      const unsigned source = (x + 3 * y) % 5 + 5 * x;
      const hbs_lane lane = in[source] ^ theta[source % 5];
      row[x] = HBS_ROTATE_LEFT(lane, rho[source]);
    }
    HBS_UNROLL for (unsigned x = 0; x < 5; x++) {
      out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
  }
  out[0] ^= constant;
}

/* `rounds` is even. */
HBS_INLINE void hbs_apply_rounds(hbs_lane state[25], unsigned rounds) {
  static const uint64_t iota[24] = {
      0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
      0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
      0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
      0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
      0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
  for (unsigned round = 24 - rounds; round < 24; round += 2) {
    hbs_lane between[25];
    hbs_keccak_round(between, state, iota[round]);
    hbs_keccak_round(state, between, iota[round + 1]);
  }
}

#else

HBS_INLINE void hbs_apply_rounds(hbs_lane state[5], unsigned rounds) {
  static const uint8_t right[5][2] = {{19, 28}, {61, 39}, {1, 6}, {10, 17}, {7, 41}};
  for (unsigned round = 12 - rounds; round < 12; round++) {
    const hbs_lane in[5] = {state[0] ^ state[4], state[1],
                            state[2] ^ state[1] ^ (uint64_t)(0xf0 - 0x0f * round), state[3],
                            state[4] ^ state[3]};
    hbs_lane chi[5];
    HBS_UNROLL for (unsigned i = 0; i < 5; i++) chi[i] = in[i] ^ (~in[(i + 1) % 5] & in[(i + 2) % 5]);
    const hbs_lane out[5] = {chi[0] ^ chi[4], chi[1] ^ chi[0], ~chi[2], chi[3] ^ chi[2], chi[4]};
    HBS_UNROLL for (unsigned i = 0; i < 5; i++) {
      state[i] =
          out[i] ^ HBS_ROTATE_LEFT(out[i], 64 - right[i][0]) ^ HBS_ROTATE_LEFT(out[i], 64 - right[i][1]);
    }
  }
}

#endif

#endif
