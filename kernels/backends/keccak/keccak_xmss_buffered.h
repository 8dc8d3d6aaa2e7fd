/* XMSS on `keccak-buf`. B1 holds PUB_SEED, B2 the address and R the chain's value, so a chain node touches no
 * memory. */
#ifndef HBS_KECCAK_XMSS_BUFFERED_H
#define HBS_KECCAK_XMSS_BUFFERED_H

/* A key or a mask, left in the state. `position` is the address's hash or index word. */
HBS_INLINE void kec_prf(uint32_t position, unsigned key_and_mask) {
  hbs_kec_wrb(position, key_and_mask * KEC_ADRS_ONE, KEC_B2_WORDS_6_7);
  hbs_kec_fill(KEC_LAYOUT, HBS_XMSS_DOMAIN_PRF, KEC_PRF_WORDS, KEC_RATE);
  kec_permute();
}

/* Advances the node in R, and stores it. */
HBS_INLINE void kec_advance(const hbs_adrs *adrs, hbs_node *out, unsigned start, unsigned steps) {
  hbs_kec_ldb(adrs, KEC_B2, 6);
  const uint32_t end = (start + steps) * KEC_ADRS_ONE;
  for (uint32_t position = start * KEC_ADRS_ONE; position != end; position += KEC_ADRS_ONE) {
    kec_prf(position, 1);
    hbs_kec_mask();
    kec_prf(position, 0);
    hbs_kec_next(KEC_LAYOUT, HBS_XMSS_DOMAIN_F, KEC_F_WORDS, KEC_RATE);
    kec_permute();
    hbs_kec_keep();
  }
  hbs_kec_stb(out, KEC_R, HBS_N_WORDS);
}

#define HBS_OWN_CHAIN
HBS_INLINE void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                          unsigned start, unsigned steps) {
  (void)ctx;
  hbs_kec_ldb(in, KEC_R, HBS_N_WORDS);
  kec_advance(adrs, out, start, steps);
}

#define HBS_OWN_CHAIN_FROM_SECRET
HBS_INLINE void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  kec_xmss_secret(ctx, adrs);
  hbs_kec_keep();
  kec_advance(adrs, out, 0, steps);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  (void)ctx;
  const uint32_t index = adrs->words[HBS_ADRS_INDEX];
  hbs_node right_mask;
  hbs_kec_ldb(adrs, KEC_B2, 6);
  hbs_kec_ldb(left, KEC_R, HBS_N_WORDS);
  kec_prf(index, 1);
  hbs_kec_mask();
  kec_prf(index, 2);
  kec_store_node(&right_mask);
  kec_prf(index, 0);
  hbs_kec_next(KEC_LAYOUT, HBS_XMSS_DOMAIN_H, KEC_H_WORDS, KEC_RATE);
  KEC_PUT_MASKED(right, &right_mask, KEC_F_WORDS);
  kec_permute();
  kec_store_node(out);
}

#endif
