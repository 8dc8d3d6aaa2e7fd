/* Steps from which the schemes' hashes are built. Lengths and positions count words of the message, and are
 * constant expressions because they become immediates. A hash is KEC_START, KEC_PUT..., KEC_FINISH. */
#ifndef HBS_KECCAK_BLOCK_H
#define HBS_KECCAK_BLOCK_H

/* The slots of isa/keccak.yaml. */
#if HBS_IS_XMSS
#define KEC_LAYOUT (HBS_N == 32 ? 0 : 1)
#define KEC_KEY (HBS_XMSS_PREFIX / 4)
#define KEC_RESULT KEC_KEY
#else
#define KEC_LAYOUT (HBS_N / 8)
#define KEC_KEY 0
#define KEC_RESULT (KEC_ADDRESS + 8)
#endif
#define KEC_ADDRESS (KEC_KEY + HBS_N_WORDS)
#define KEC_RATE (HBS_HASH_RATE == 136)

/* Where the buffers start, and the two lanes of B2 that change within a key pair. */
enum { KEC_B1 = 0, KEC_B2 = 8, KEC_R = 16, KEC_B2_WORDS_4_5 = 6, KEC_B2_WORDS_6_7 = 7 };

/* An address word is big-endian, so this is 1 in it. */
#define KEC_ADRS_ONE (1u << 24)

#if HBS_KECCAK_LEVEL > 0 && (HBS_N > 32 || (HBS_IS_XMSS && HBS_N < 24))
#error "the padding generator has no layout for this n; use the variant keccak"
#endif

/* Only XMSS with n = 64 has messages of two blocks. The part of `count` words at `at` that ends a block: */
#define KEC_FILLS_BLOCK(at, count) ((at) % KEC_RATE_WORDS + (count) >= KEC_RATE_WORDS)
#define KEC_HEAD(at, count) (KEC_FILLS_BLOCK(at, count) ? KEC_RATE_WORDS - (at) % KEC_RATE_WORDS : (count))
/* The rest. Never 0, so that it is a legal immediate even in a branch that is not taken. */
#define KEC_TAIL(at, count) ((count) > KEC_HEAD(at, count) ? (count)-KEC_HEAD(at, count) : 1)

/* Puts the words at `in`, XORed with those at `mask` if `masked`, into the message. */
#define KEC_PUT_EITHER(in, masked, mask, at, count)                                                    \
  do {                                                                                                 \
    hbs_kec_ldx(in, (at) % KEC_RATE_WORDS, KEC_HEAD(at, count));                                       \
    if (masked) hbs_kec_ldx(mask, (at) % KEC_RATE_WORDS, KEC_HEAD(at, count));                         \
    if (KEC_FILLS_BLOCK(at, count)) kec_permute();                                                     \
    if ((count) > KEC_HEAD(at, count)) {                                                               \
      hbs_kec_ldx((const hbs_word *)(in) + KEC_HEAD(at, count), 0, KEC_TAIL(at, count));               \
      if (masked) hbs_kec_ldx((const hbs_word *)(mask) + KEC_HEAD(at, count), 0, KEC_TAIL(at, count)); \
    }                                                                                                  \
  } while (0)
#define KEC_PUT(in, at, count) KEC_PUT_EITHER(in, false, in, at, count)
#define KEC_PUT_MASKED(node, mask, at) KEC_PUT_EITHER(node, true, mask, at, HBS_N_WORDS)

/* XORs one word into the open block. */
#define KEC_PUT_WORD(word, at) \
  hbs_kec_wrx((at) % 2 ? 0 : (word), (at) % 2 ? (word) : 0, (at) % KEC_RATE_WORDS / 2)

/* Word `index` of `count`, and 0 outside them. */
HBS_INLINE uint32_t kec_word(const uint32_t *words, int index, int count) {
  return index >= 0 && index < count ? words[index] : 0;
}

/* Puts up to 8 words that the compiler keeps in registers into the message: a cycle a lane, whatever `mem`
 * is. */
#define KEC_PUT_REGISTERS(words, at, count)       \
  do {                                            \
    KEC_PUT_LANE(words, at, count, (at) / 2);     \
    KEC_PUT_LANE(words, at, count, (at) / 2 + 1); \
    KEC_PUT_LANE(words, at, count, (at) / 2 + 2); \
    KEC_PUT_LANE(words, at, count, (at) / 2 + 3); \
    KEC_PUT_LANE(words, at, count, (at) / 2 + 4); \
  } while (0)
#define KEC_PUT_LANE(words, at, count, lane)                                                              \
  if (2 * (lane) < (at) + (count)) {                                                                      \
    hbs_kec_wrx(kec_word(words, 2 * (lane) - (at), count), kec_word(words, 2 * (lane) + 1 - (at), count), \
                (lane) % (KEC_RATE_WORDS / 2));                                                           \
    if (KEC_FILLS_BLOCK(2 * (lane), 2)) kec_permute();                                                    \
  }

/* The public seed and an address, held for several hashes. A port wider than a lane brings the seed sooner
 * than registers do, and there are too few registers for one of 64 bytes. */
#define KEC_SEED_IN_REGISTERS (HBS_KNOB_MEM <= 64 && HBS_N <= 32)
typedef struct {
  const hbs_node *seed;
  uint32_t seed_words[HBS_N_WORDS], address[8];
} kec_tweak;

HBS_INLINE void kec_hold(kec_tweak *tweak, const hbs_ctx *ctx, const hbs_adrs *adrs) {
  tweak->seed = ctx->pub_seed;
  HBS_UNROLL for (unsigned i = 0; i < HBS_N_WORDS; i++) tweak->seed_words[i] = ctx->pub_seed->words[i];
  HBS_UNROLL for (unsigned i = 0; i < 8; i++) tweak->address[i] = adrs->words[i];
}

/* Sets a field of the address to a value below 256. */
HBS_INLINE void kec_set(kec_tweak *tweak, unsigned field, uint32_t value) {
  tweak->address[field] = value * KEC_ADRS_ONE;
}

HBS_INLINE void kec_put_tweak(const kec_tweak *tweak) {
#if KEC_SEED_IN_REGISTERS
  KEC_PUT_REGISTERS(tweak->seed_words, KEC_KEY, HBS_N_WORDS);
#else
  KEC_PUT(tweak->seed, KEC_KEY, HBS_N_WORDS);
#endif
  KEC_PUT_REGISTERS(tweak->address, KEC_ADDRESS, 8);
}

HBS_INLINE void kec_store_node(hbs_node *out) { hbs_kec_st(out, 0, HBS_N_WORDS); }

/* KEC_START_ON_RESULT also puts the last hash's result into its slot, by way of `scratch` if it has to. */
#if HBS_KECCAK_LEVEL == 0
#define KEC_START(domain, length)                                            \
  do {                                                                       \
    hbs_kec_clear();                                                         \
    if (domain) KEC_PUT_WORD((domain) << 24, KEC_KEY > 0 ? KEC_KEY - 1 : 0); \
  } while (0)
#define KEC_START_ON_RESULT(domain, length, scratch) \
  do {                                               \
    kec_store_node(scratch);                         \
    KEC_START(domain, length);                       \
    KEC_PUT(scratch, KEC_RESULT, HBS_N_WORDS);       \
  } while (0)
#define KEC_FINISH(length)                                               \
  do {                                                                   \
    KEC_PUT_WORD(HBS_HASH_PAD, length);                                  \
    KEC_PUT_WORD((uint32_t)HBS_HASH_PAD_LAST << 24, KEC_RATE_WORDS - 1); \
    kec_permute();                                                       \
  } while (0)
#else
#define KEC_START(domain, length) hbs_kec_pad(KEC_LAYOUT, domain, length, KEC_RATE)
#define KEC_START_ON_RESULT(domain, length, scratch)     \
  do {                                                   \
    (void)(scratch);                                     \
    hbs_kec_shift(KEC_LAYOUT, domain, length, KEC_RATE); \
  } while (0)
#define KEC_FINISH(length) kec_permute()
#endif

/* The lengths of the schemes' messages. */
#if HBS_IS_XMSS
#define KEC_PRF_WORDS (KEC_ADDRESS + 8)
#define KEC_F_WORDS (KEC_ADDRESS + HBS_N_WORDS)
#define KEC_H_WORDS (KEC_F_WORDS + HBS_N_WORDS)
#define KEC_KEYGEN_WORDS (KEC_F_WORDS + 8)

/* PRF_keygen, left in the state. No buffer serves it, so it is the same at every level. */
HBS_INLINE void kec_xmss_secret(const hbs_ctx *ctx, hbs_adrs *adrs) {
  adrs->words[HBS_ADRS_HASH] = adrs->words[HBS_ADRS_KEY_AND_MASK] = 0;
  KEC_START(HBS_XMSS_DOMAIN_PRF_KEYGEN, KEC_KEYGEN_WORDS);
  KEC_PUT(ctx->sk_seed, KEC_KEY, HBS_N_WORDS);
  KEC_PUT(ctx->pub_seed, KEC_ADDRESS, HBS_N_WORDS);
  KEC_PUT(adrs, KEC_F_WORDS, 8);
  KEC_FINISH(KEC_KEYGEN_WORDS);
}
#else
#define KEC_F_WORDS (KEC_RESULT + HBS_N_WORDS)
#define KEC_H_WORDS (KEC_F_WORDS + HBS_N_WORDS)
#endif

#endif
