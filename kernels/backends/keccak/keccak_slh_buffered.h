/* SLH-DSA on `keccak-buf`. B1 holds PK.seed and B2 the address, and the result shift carries a chain's value.
 */
#ifndef HBS_KECCAK_SLH_BUFFERED_H
#define HBS_KECCAK_SLH_BUFFERED_H

/* F of a node in memory, left in the state. */
HBS_INLINE void kec_f(const hbs_node *in) {
  hbs_kec_fill(KEC_LAYOUT, 0, KEC_F_WORDS, KEC_RATE);
  KEC_PUT(in, KEC_RESULT, HBS_N_WORDS);
  kec_permute();
}

/* F of the last result. */
HBS_INLINE void kec_f_again(void) {
  hbs_kec_next(KEC_LAYOUT, 0, KEC_F_WORDS, KEC_RATE);
  kec_permute();
}

HBS_INLINE void kec_set_type(unsigned type, uint32_t key_pair) {
  hbs_kec_wrb(type * KEC_ADRS_ONE, key_pair, KEC_B2_WORDS_4_5);
}

/* Advances the last result from position `start` to `end`, and stores it. */
HBS_INLINE void kec_advance(uint32_t chain, hbs_node *out, unsigned start, unsigned end) {
  for (uint32_t position = start * KEC_ADRS_ONE; position != end * KEC_ADRS_ONE; position += KEC_ADRS_ONE) {
    hbs_kec_wrb(chain, position, KEC_B2_WORDS_6_7);
    kec_f_again();
  }
  kec_store_node(out);
}

#define HBS_OWN_CHAIN
HBS_INLINE void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                          unsigned start, unsigned steps) {
  (void)ctx;
  if (steps == 0) {
    hbs_node_copy(out, in);
    return;
  }
  const uint32_t chain = adrs->words[HBS_ADRS_CHAIN];
  hbs_kec_ldb(adrs, KEC_B2, 6);
  hbs_kec_wrb(chain, start * KEC_ADRS_ONE, KEC_B2_WORDS_6_7);
  kec_f(in);
  kec_advance(chain, out, start + 1, start + steps);
}

#define HBS_OWN_CHAIN_FROM_SECRET
HBS_INLINE void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  const uint32_t key_pair = adrs->words[HBS_ADRS_KEY_PAIR], chain = adrs->words[HBS_ADRS_CHAIN];
  hbs_kec_ldb(adrs, KEC_B2, 4);
  kec_set_type(HBS_TYPE_WOTS_PRF, key_pair);
  hbs_kec_wrb(chain, 0, KEC_B2_WORDS_6_7);
  kec_f(ctx->sk_seed);
  kec_set_type(HBS_TYPE_WOTS_HASH, key_pair);
  kec_advance(chain, out, 0, steps);
}

#define HBS_OWN_FORS_LEAVES
static inline void hbs_fors_leaves(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, uint32_t first,
                                   unsigned count) {
  const hbs_node *sk_seed = ctx->sk_seed;
  const uint32_t key_pair = adrs->words[HBS_ADRS_KEY_PAIR];
  uint32_t index = hbs_swap32(first);
  hbs_kec_ldb(adrs, KEC_B2, 4);
  for (const hbs_node *end = out + count; out != end; out++) {
    kec_set_type(HBS_TYPE_FORS_PRF, key_pair);
    hbs_kec_wrb(0, index, KEC_B2_WORDS_6_7);
    kec_f(sk_seed);
    kec_set_type(HBS_TYPE_FORS_TREE, key_pair);
    kec_f_again();
    kec_store_node(out);
    index += KEC_ADRS_ONE; /* An aligned run never carries. */
  }
}

#define KEC_OPEN(ctx, adrs, length)                \
  do {                                             \
    (void)(ctx);                                   \
    hbs_kec_ldb(adrs, KEC_B2, 8);                  \
    hbs_kec_fill(KEC_LAYOUT, 0, length, KEC_RATE); \
  } while (0)

#include "keccak_slh_nodes.h"

#endif
