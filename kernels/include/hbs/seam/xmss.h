/* Defaults that are particular to XMSS (RFC 8391, SP 800-208). Included by hbs/seam.h, which documents them.
 */
#ifndef HBS_SEAM_XMSS_H
#define HBS_SEAM_XMSS_H

/* Opens Hash(toByte(domain) || key || ...), the form of all five of XMSS's functions. */
HBS_INLINE void hbs_xmss_open(hbs_hash_state *state, unsigned domain, const hbs_node *key) {
  enum { WORDS = HBS_XMSS_PREFIX / 4 };
  static const uint32_t prefixes[][WORDS] = {{[WORDS - 1] = HBS_XMSS_DOMAIN_F << 24},
                                             {[WORDS - 1] = HBS_XMSS_DOMAIN_H << 24},
                                             {[WORDS - 1] = HBS_XMSS_DOMAIN_H_MSG << 24},
                                             {[WORDS - 1] = HBS_XMSS_DOMAIN_PRF << 24},
                                             {[WORDS - 1] = HBS_XMSS_DOMAIN_PRF_KEYGEN << 24}};
  hbs_hash_init(state);
  hbs_hash_absorb_words(state, prefixes[domain], WORDS);
  hbs_hash_absorb_words(state, key->words, HBS_N_WORDS);
}

#ifndef HBS_OWN_XMSS_PRF
static inline void hbs_xmss_prf(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  hbs_hash_state state;
  hbs_xmss_open(&state, HBS_XMSS_DOMAIN_PRF, ctx->pub_seed);
  hbs_hash_absorb_words(&state, adrs->words, 8);
  hbs_hash_finish_words(&state, out->words, HBS_N_WORDS);
}
#endif

#ifndef HBS_OWN_XMSS_F
static inline void hbs_xmss_f(hbs_node *out, const hbs_node *key, const hbs_node *in) {
  hbs_hash_state state;
  hbs_xmss_open(&state, HBS_XMSS_DOMAIN_F, key);
  hbs_hash_absorb_words(&state, in->words, HBS_N_WORDS);
  hbs_hash_finish_words(&state, out->words, HBS_N_WORDS);
}
#endif

#ifndef HBS_OWN_XMSS_H
static inline void hbs_xmss_h(hbs_node *out, const hbs_node *key, const hbs_node *left,
                              const hbs_node *right) {
  hbs_hash_state state;
  hbs_xmss_open(&state, HBS_XMSS_DOMAIN_H, key);
  hbs_hash_absorb_words(&state, left->words, HBS_N_WORDS);
  hbs_hash_absorb_words(&state, right->words, HBS_N_WORDS);
  hbs_hash_finish_words(&state, out->words, HBS_N_WORDS);
}
#endif

#ifndef HBS_OWN_SECRET
static inline void hbs_secret(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  HBS_TALLY(secrets);
  hbs_hash_state state;
  hbs_xmss_open(&state, HBS_XMSS_DOMAIN_PRF_KEYGEN, ctx->sk_seed);
  hbs_hash_absorb_words(&state, ctx->pub_seed->words, HBS_N_WORDS);
  hbs_hash_absorb_words(&state, adrs->words, 8);
  hbs_hash_finish_words(&state, out->words, HBS_N_WORDS);
}
#endif

HBS_INLINE void hbs_xmss_key_or_mask(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned which) {
  hbs_adrs_set_small(adrs, HBS_ADRS_KEY_AND_MASK, which);
  hbs_xmss_prf(ctx, adrs, out);
}

/* One step of RFC 8391's Algorithm 2, at the address's hash field. */
HBS_INLINE void hbs_chain_step(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in) {
  hbs_node key, masked;
  hbs_xmss_key_or_mask(ctx, adrs, &key, 0);
  hbs_xmss_key_or_mask(ctx, adrs, &masked, 1);
  hbs_node_xor(&masked, &masked, in);
  hbs_xmss_f(out, &key, &masked);
}

/* The secret of the chain that the address names. */
HBS_INLINE void hbs_chain_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out) {
  adrs->words[HBS_ADRS_HASH] = 0;
  adrs->words[HBS_ADRS_KEY_AND_MASK] = 0;
  hbs_secret(ctx, adrs, out);
}

#ifndef HBS_OWN_TREE_NODE
/* RFC 8391, Algorithm 7. */
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  HBS_TALLY(tree_nodes);
  hbs_node key, masked[2];
  hbs_xmss_key_or_mask(ctx, adrs, &key, 0);
  hbs_xmss_key_or_mask(ctx, adrs, &masked[0], 1);
  hbs_xmss_key_or_mask(ctx, adrs, &masked[1], 2);
  hbs_node_xor(&masked[0], &masked[0], left);
  hbs_node_xor(&masked[1], &masked[1], right);
  hbs_xmss_h(out, &key, &masked[0], &masked[1]);
}
#endif

#ifndef HBS_OWN_COMPRESS
/* RFC 8391, Algorithm 8. */
static inline void hbs_compress(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, hbs_node ends[HBS_LEN]) {
  hbs_adrs_retype(adrs, HBS_TYPE_WOTS_PK);
  for (unsigned width = HBS_LEN, height = 1; width > 1; width = (width + 1) / 2, height++) {
    hbs_tree_level(ctx, adrs, width == 2 ? out : ends, ends, height, 0, width / 2);
    if (width % 2) hbs_node_copy(&ends[width / 2], &ends[width - 1]);
  }
}
#endif

#endif
