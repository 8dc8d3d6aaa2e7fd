/* XMSS on `keccak` and `keccak-pad`: every input comes from memory or general registers. */
#ifndef HBS_KECCAK_XMSS_H
#define HBS_KECCAK_XMSS_H

/* A key or a mask, left in the state. */
HBS_INLINE void kec_prf(kec_tweak *tweak, unsigned key_and_mask) {
  kec_set(tweak, HBS_ADRS_KEY_AND_MASK, key_and_mask);
  KEC_START(HBS_XMSS_DOMAIN_PRF, KEC_PRF_WORDS);
  kec_put_tweak(tweak);
  KEC_FINISH(KEC_PRF_WORDS);
}

#define HBS_OWN_CHAIN
static inline void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                             unsigned start, unsigned steps) {
  if (steps == 0) {
    if (out != in) hbs_node_copy(out, in);
    return;
  }
  const uint32_t end = (start + steps) * KEC_ADRS_ONE;
  kec_tweak tweak;
  kec_hold(&tweak, ctx, adrs);
  kec_set(&tweak, HBS_ADRS_TYPE, HBS_TYPE_WOTS_HASH);
  kec_set(&tweak, HBS_ADRS_HASH, start);
  do {
    hbs_node mask, key;
    kec_prf(&tweak, 1);
    kec_store_node(&mask);
    kec_prf(&tweak, 0); /* The key comes last, so that the result shift can place it. */
    KEC_START_ON_RESULT(HBS_XMSS_DOMAIN_F, KEC_F_WORDS, &key);
    KEC_PUT_MASKED(in, &mask, KEC_ADDRESS);
    KEC_FINISH(KEC_F_WORDS);
    kec_store_node(out);
    in = out;
  } while ((tweak.address[HBS_ADRS_HASH] += KEC_ADRS_ONE) != end);
}

#define HBS_OWN_CHAIN_FROM_SECRET
HBS_INLINE void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  kec_xmss_secret(ctx, adrs);
  kec_store_node(out);
  hbs_chain(ctx, adrs, out, out, 0, steps);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  hbs_node left_mask, right_mask, key;
  kec_tweak tweak;
  kec_hold(&tweak, ctx, adrs);
  kec_prf(&tweak, 1);
  kec_store_node(&left_mask);
  kec_prf(&tweak, 2);
  kec_store_node(&right_mask);
  kec_prf(&tweak, 0);
  KEC_START_ON_RESULT(HBS_XMSS_DOMAIN_H, KEC_H_WORDS, &key);
  KEC_PUT_MASKED(left, &left_mask, KEC_ADDRESS);
  KEC_PUT_MASKED(right, &right_mask, KEC_F_WORDS);
  KEC_FINISH(KEC_H_WORDS);
  kec_store_node(out);
}

#endif
