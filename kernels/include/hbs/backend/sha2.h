/* A whole back end for SHA-256 and SHA-512 (FIPS 180-4), in software. Include it from hbs_backend.h.
 *
 * To accelerate it, first define HBS_OWN_SHA2_SIGMA and the four sigma functions below, or
 * HBS_OWN_SHA2_COMPRESS and, in a source file, hbs_sha2_compress. HBS_SHA2_PLAIN turns off the reuse of PRF's
 * first block. */
#ifndef HBS_BACKEND_SHA2_H
#define HBS_BACKEND_SHA2_H

#include <hbs/params.h>
#include <hbs/util.h>

#if HBS_IS_SLH
#error "SLH-DSA's SHA-2 sets are not covered; use a SHAKE set"
#endif

#if HBS_HASH == HBS_HASH_SHA256
typedef uint32_t hbs_sha2_word;
#define HBS_SHA2_PICK(for_256, for_512) (for_256)
#else
typedef uint64_t hbs_sha2_word;
#define HBS_SHA2_PICK(for_256, for_512) (for_512)
#endif

#ifndef HBS_OWN_SHA2_SIGMA
#define HBS_SHA2_ROTATE(x, for_256, for_512) \
  ((x) >> HBS_SHA2_PICK(for_256, for_512) | (x) << HBS_SHA2_PICK(32 - (for_256), 64 - (for_512)))

HBS_INLINE hbs_sha2_word hbs_sha2_big_sigma0(hbs_sha2_word x) {
  return HBS_SHA2_ROTATE(x, 2, 28) ^ HBS_SHA2_ROTATE(x, 13, 34) ^ HBS_SHA2_ROTATE(x, 22, 39);
}
HBS_INLINE hbs_sha2_word hbs_sha2_big_sigma1(hbs_sha2_word x) {
  return HBS_SHA2_ROTATE(x, 6, 14) ^ HBS_SHA2_ROTATE(x, 11, 18) ^ HBS_SHA2_ROTATE(x, 25, 41);
}
HBS_INLINE hbs_sha2_word hbs_sha2_small_sigma0(hbs_sha2_word x) {
  return HBS_SHA2_ROTATE(x, 7, 1) ^ HBS_SHA2_ROTATE(x, 18, 8) ^ x >> HBS_SHA2_PICK(3, 7);
}
HBS_INLINE hbs_sha2_word hbs_sha2_small_sigma1(hbs_sha2_word x) {
  return HBS_SHA2_ROTATE(x, 17, 19) ^ HBS_SHA2_ROTATE(x, 19, 61) ^ x >> HBS_SHA2_PICK(10, 6);
}
#endif

typedef struct {
  hbs_sha2_word words[8];
} hbs_sha2_value;

struct hbs_hash_state {
  hbs_sha2_value value;
  uint64_t length; /* bytes absorbed */
  union {
    uint32_t words[HBS_HASH_RATE / 4];
    uint8_t bytes[HBS_HASH_RATE];
  } block;
};

/* `block` holds the message's bytes in their order. */
void hbs_sha2_compress(hbs_sha2_value *value, const hbs_word block[HBS_HASH_RATE / 4]);
void hbs_sha2_init(hbs_hash_state *state);
void hbs_sha2_absorb(hbs_hash_state *state, const uint8_t *in, size_t bytes);
/* `bytes` is at most the digest's size. */
void hbs_sha2_finish(hbs_hash_state *state, uint8_t *out, size_t bytes);

HBS_INLINE void hbs_hash_init(hbs_hash_state *state) { hbs_sha2_init(state); }

HBS_INLINE void hbs_hash_absorb(hbs_hash_state *state, const void *in, size_t bytes) {
  hbs_sha2_absorb(state, (const uint8_t *)in, bytes);
}

HBS_INLINE void hbs_hash_finish(hbs_hash_state *state, void *out, size_t bytes) {
  hbs_sha2_finish(state, (uint8_t *)out, bytes);
}

/* Where PRF's prefix and key fill a block, two of a chain step's six compressions are the same all along. */
#if HBS_IS_XMSS && !defined(HBS_SHA2_PLAIN) && HBS_XMSS_PREFIX + HBS_N == HBS_HASH_RATE
#define HBS_SHA2_REUSES_SEED
extern hbs_sha2_value hbs_sha2_seeded;
static inline void hbs_xmss_open(hbs_hash_state *state, unsigned domain, const hbs_node *key);

#define HBS_OWN_SEEDS
static inline void hbs_seeds_load(const hbs_ctx *ctx) {
  hbs_hash_state state;
  hbs_xmss_open(&state, HBS_XMSS_DOMAIN_PRF, ctx->pub_seed);
  hbs_sha2_seeded = state.value;
}

HBS_INLINE void hbs_seeds_unload(const hbs_ctx *ctx) { (void)ctx; }

#define HBS_OWN_XMSS_PRF
static inline void hbs_xmss_prf(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  (void)ctx;
  HBS_TALLY(hashes);
  hbs_hash_state state;
  state.value = hbs_sha2_seeded;
  state.length = HBS_HASH_RATE;
  hbs_sha2_absorb(&state, adrs->bytes, sizeof *adrs);
  hbs_sha2_finish(&state, out->bytes, HBS_N);
}
#endif

#endif
