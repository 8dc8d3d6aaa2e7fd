/* SLH-DSA on `keccak` and `keccak-pad`: every input comes from memory or general registers. */
#ifndef HBS_KECCAK_SLH_H
#define HBS_KECCAK_SLH_H

/* F of a node in memory, left in the state. */
HBS_INLINE void kec_f(const kec_tweak *tweak, const hbs_node *in) {
  KEC_START(0, KEC_F_WORDS);
  kec_put_tweak(tweak);
  KEC_PUT(in, KEC_RESULT, HBS_N_WORDS);
  KEC_FINISH(KEC_F_WORDS);
}

/* F of the last result. */
HBS_INLINE void kec_f_again(const kec_tweak *tweak, hbs_node *scratch) {
  KEC_START_ON_RESULT(0, KEC_F_WORDS, scratch);
  kec_put_tweak(tweak);
  KEC_FINISH(KEC_F_WORDS);
}

/* Advances the last result from position `start` to `end`, and stores it. */
HBS_INLINE void kec_advance(kec_tweak *tweak, hbs_node *out, unsigned start, unsigned end) {
  for (uint32_t position = start * KEC_ADRS_ONE; position != end * KEC_ADRS_ONE; position += KEC_ADRS_ONE) {
    tweak->address[HBS_ADRS_HASH] = position;
    kec_f_again(tweak, out);
  }
  kec_store_node(out);
}

#define HBS_OWN_CHAIN
HBS_INLINE void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                          unsigned start, unsigned steps) {
  if (steps == 0) {
    hbs_node_copy(out, in);
    return;
  }
  kec_tweak tweak;
  kec_hold(&tweak, ctx, adrs);
  kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_WOTS_HASH);
  kec_set(&tweak, HBS_ADRS_HASH, start);
  kec_f(&tweak, in);
  kec_advance(&tweak, out, start + 1, start + steps);
}

#define HBS_OWN_CHAIN_FROM_SECRET
HBS_INLINE void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  kec_tweak tweak;
  kec_hold(&tweak, ctx, adrs);
  kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_WOTS_PRF);
  kec_set(&tweak, HBS_ADRS_HASH, 0);
  kec_f(&tweak, ctx->sk_seed);
  kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_WOTS_HASH);
  kec_advance(&tweak, out, 0, steps);
}

#define HBS_OWN_FORS_LEAVES
static inline void hbs_fors_leaves(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, uint32_t first,
                                   unsigned count) {
  const hbs_node *sk_seed = ctx->sk_seed;
  kec_tweak tweak;
  hbs_adrs_set(adrs, HBS_ADRS_INDEX, first);
  kec_hold(&tweak, ctx, adrs);
  for (const hbs_node *end = out + count; out != end; out++) {
    kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_FORS_PRF);
    kec_f(&tweak, sk_seed);
    kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_FORS_TREE);
    kec_f_again(&tweak, out);
    kec_store_node(out);
    tweak.address[HBS_ADRS_INDEX] += KEC_ADRS_ONE; /* An aligned run never carries. */
  }
}

/* Opens a hash with the seed and an address in memory, which is quicker for an address that is used once. */
#define KEC_OPEN(ctx, adrs, length)                 \
  do {                                              \
    KEC_START(0, length);                           \
    KEC_PUT((ctx)->pub_seed, KEC_KEY, HBS_N_WORDS); \
    KEC_PUT(adrs, KEC_ADDRESS, 8);                  \
  } while (0)

#include "keccak_slh_nodes.h"

#endif
