/* The permutation and the general hash on the chain unit. Included by hbs_backend.h. */
#ifndef HBS_CHAIN_HASH_H
#define HBS_CHAIN_HASH_H

#include <string.h>

/* ---- The permutation. Its state is in the unit. */

typedef struct {
  char unused;
} hbs_perm_state;

static inline void hbs_perm_clear(hbs_perm_state *state) {
  static const uint64_t zero[HBS_CHAIN_LANES];
  (void)state;
  hbs_chain_setmode(HBS_CHAIN_MODE);
  hbs_chain_ld(HBS_CHAIN_SPONGE, zero, 2 * HBS_CHAIN_LANES);
}

static inline void hbs_perm_xor_lane(hbs_perm_state *state, unsigned lane, uint64_t value) {
  uint64_t lanes[HBS_CHAIN_LANES];
  (void)state;
  hbs_chain_st(HBS_CHAIN_SPONGE, lanes, 2 * HBS_CHAIN_LANES);
  lanes[lane] ^= value;
  hbs_chain_ld(HBS_CHAIN_SPONGE, lanes, 2 * HBS_CHAIN_LANES);
}

static inline uint64_t hbs_perm_lane(hbs_perm_state *state, unsigned lane) {
  uint64_t lanes[HBS_CHAIN_LANES];
  (void)state;
  hbs_chain_st(HBS_CHAIN_SPONGE, lanes, 2 * HBS_CHAIN_LANES);
  return lanes[lane];
}

HBS_INLINE void hbs_permute(hbs_perm_state *state, unsigned rounds) {
  (void)state;
  if (HBS_HASH_BLOCK_ROUNDS == HBS_HASH_ROUNDS || rounds == HBS_HASH_ROUNDS) {
    hbs_chain_permute();
  } else {
    /* Ascon-Xofa's shorter permutation only runs between blocks, so squeeze past the end of one. */
    uint32_t discarded;
    hbs_chain_setmode(HBS_CHAIN_MODE | HBS_CHAIN_POSITION(HBS_HASH_RATE / 4));
    hbs_chain_squeeze(&discarded, sizeof discarded);
  }
}

/* ---- The hash. The unit reads and writes aligned words, so other bytes pass through a buffer. */

enum {
  HBS_CHAIN_MAX_BYTES = 4064, /* for one instruction: under 4 KiB, and whole beats of any port */
  HBS_CHAIN_STAGED_BYTES = 128
};

struct hbs_hash_state {
  size_t staged;
  _Alignas(4) uint8_t bytes[HBS_CHAIN_STAGED_BYTES];
};

HBS_INLINE void hbs_hash_init(hbs_hash_state *state) {
  state->staged = 0;
  hbs_chain_setmode(HBS_CHAIN_MODE);
  hbs_chain_init();
}

/* Absorbs aligned input until one instruction can take the rest, and returns where that starts. */
HBS_INLINE const uint8_t *hbs_chain_absorb_bulk(const uint8_t *in, size_t *bytes) {
  for (; __builtin_expect(*bytes > HBS_CHAIN_MAX_BYTES, 0); *bytes -= HBS_CHAIN_MAX_BYTES) {
    hbs_chain_absorb(in, HBS_CHAIN_MAX_BYTES, 0);
    in += HBS_CHAIN_MAX_BYTES;
  }
  return in;
}

HBS_INLINE void hbs_chain_absorb_aligned(const void *in, size_t bytes) {
  const uint8_t *rest = hbs_chain_absorb_bulk(in, &bytes);
  hbs_chain_absorb(rest, bytes, 0);
}

HBS_INLINE void hbs_chain_squeeze_aligned(void *out, size_t bytes) {
  uint8_t *rest = out;
  for (; __builtin_expect(bytes > HBS_CHAIN_MAX_BYTES, 0); bytes -= HBS_CHAIN_MAX_BYTES) {
    hbs_chain_squeeze(rest, HBS_CHAIN_MAX_BYTES);
    rest += HBS_CHAIN_MAX_BYTES;
  }
  hbs_chain_squeeze(rest, bytes);
}

HBS_INLINE void hbs_chain_flush(hbs_hash_state *state) {
  hbs_chain_absorb(state->bytes, state->staged, 0);
  state->staged = 0;
}

/* Copies words from a misaligned address. Every aligned word that it reads holds some of the input. */
HBS_INLINE void hbs_chain_realign(hbs_word *out, const uint8_t *in, size_t words) {
  const unsigned skew = (uintptr_t)in % 4;
  const hbs_word *from = (const hbs_word *)(in - skew);
  uint32_t carried = *from++ >> 8 * skew;
  for (const hbs_word *end = from + words; from != end;) {
    const uint32_t next = *from++;
    *out++ = carried | next << (32 - 8 * skew);
    carried = next >> 8 * skew;
  }
}

HBS_OUTLINE void hbs_chain_absorb_staged(hbs_hash_state *state, const uint8_t *in, size_t bytes) {
  while (bytes > 0) {
    size_t taken = bytes & ~(size_t)3;
    if (taken == 0 || state->staged % 4 != 0) {
      taken = 1;
      state->bytes[state->staged++] = *in;
    } else if (hbs_is_aligned(in)) {
      hbs_chain_flush(state);
      hbs_chain_absorb_aligned(in, taken);
    } else {
      if (taken > HBS_CHAIN_STAGED_BYTES - state->staged) taken = HBS_CHAIN_STAGED_BYTES - state->staged;
      hbs_chain_realign((hbs_word *)&state->bytes[state->staged], in, taken / 4);
      state->staged += taken;
    }
    if (state->staged == HBS_CHAIN_STAGED_BYTES) hbs_chain_flush(state);
    in += taken;
    bytes -= taken;
  }
}

HBS_OUTLINE void hbs_chain_squeeze_staged(uint8_t *out, size_t bytes) {
  uint32_t words[HBS_CHAIN_STAGED_BYTES / 4];
  while (bytes > 0) {
    const size_t piece = bytes < sizeof words ? bytes : sizeof words;
    hbs_chain_squeeze(words, (piece + 3) & ~(size_t)3);
    memcpy(out, words, piece);
    out += piece;
    bytes -= piece;
  }
}

HBS_INLINE void hbs_chain_squeeze_any(void *out, size_t bytes) {
  const size_t whole = hbs_is_aligned(out) ? bytes & ~(size_t)3 : 0;
  if (whole > 0) hbs_chain_squeeze_aligned(out, whole);
  if (whole < bytes) hbs_chain_squeeze_staged((uint8_t *)out + whole, bytes - whole);
}

HBS_INLINE void hbs_hash_absorb(hbs_hash_state *state, const void *in, size_t bytes) {
  if (bytes > 0 && state->staged == 0 && hbs_is_aligned(in) && bytes % 4 == 0) {
    hbs_chain_absorb_aligned(in, bytes);
  } else {
    hbs_chain_absorb_staged(state, in, bytes);
  }
}

HBS_INLINE void hbs_hash_finish(hbs_hash_state *state, void *out, size_t bytes) {
  hbs_chain_absorb(state->bytes, state->staged, 1);
  hbs_chain_squeeze_any(out, bytes);
}

#define HBS_OWN_HASH_WORDS
HBS_INLINE void hbs_hash_absorb_words(hbs_hash_state *state, const hbs_word *in, size_t words) {
  if (state->staged == 0) {
    hbs_chain_absorb_aligned(in, 4 * words);
  } else {
    hbs_chain_absorb_staged(state, (const uint8_t *)in, 4 * words);
  }
}

HBS_INLINE void hbs_hash_finish_words(hbs_hash_state *state, hbs_word *out, size_t words) {
  hbs_chain_absorb(state->bytes, state->staged, 1);
  hbs_chain_squeeze_aligned(out, 4 * words);
}

#define HBS_OWN_HASH
static inline void hbs_hash(void *out, size_t out_bytes, const void *in, size_t in_bytes) {
  hbs_hash_state state;
  hbs_hash_init(&state);
  if (in_bytes > 0 && hbs_is_aligned(in)) {
    const uint8_t *rest = hbs_chain_absorb_bulk(in, &in_bytes);
    hbs_chain_absorb(rest, in_bytes, 1);
    hbs_chain_squeeze_any(out, out_bytes);
  } else {
    hbs_chain_absorb_staged(&state, in, in_bytes);
    hbs_hash_finish(&state, out, out_bytes);
  }
}

#endif
