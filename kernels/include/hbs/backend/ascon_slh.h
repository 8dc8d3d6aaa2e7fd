/* SLH-DSA's part of hbs/backend/ascon_schemes.h. */
#ifndef HBS_BACKEND_ASCON_SLH_H
#define HBS_BACKEND_ASCON_SLH_H

static inline void hbs_seeds_load(const hbs_ctx *ctx) {
  hbs_perm_state state;
  hbs_ascon_start(&state);
  ascon_absorb_words(&state, ctx->pub_seed->words, HBS_N_WORDS);
  ascon_keep_seeded(&hbs_ascon_key.public_hash, &state);
  ascon_keep_seeded(&hbs_ascon_key.secret_hash, &state);
  if (ctx->sk_seed) ascon_import_node(&hbs_ascon_key.sk_seed, ctx->sk_seed);
}

HBS_INLINE void ascon_f(ascon_node *out, const hbs_ascon_saved *addressed, uint64_t last_block,
                        const ascon_node *in) {
  hbs_perm_state state;
  ascon_resume(&state, addressed, last_block);
  ascon_absorb_node(&state, in);
  ascon_finish(&state, out);
}

/* The prefix of the PRF whose address is `adrs` with another type. */
HBS_INLINE const hbs_ascon_saved *ascon_addressed_prf(hbs_adrs *adrs, unsigned type) {
  const uint32_t own_type = adrs->words[HBS_ADRS_TYPE];
  hbs_adrs_set_small(adrs, HBS_ADRS_TYPE, type);
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.secret_hash, adrs);
  adrs->words[HBS_ADRS_TYPE] = own_type;
  return addressed;
}

HBS_INLINE void ascon_advance(const hbs_adrs *adrs, ascon_node *value, unsigned start, unsigned steps) {
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.public_hash, adrs);
  const uint32_t chain = adrs->words[HBS_ADRS_CHAIN];
  for (uint32_t hash = start << 24; hash != (start + steps) << 24; hash += 1 << 24) {
    ascon_f(value, addressed, hbs_ascon_import(chain, hash), value);
  }
}

HBS_INLINE void ascon_chain_secret(hbs_adrs *adrs, ascon_node *value) {
  const hbs_ascon_saved *addressed = ascon_addressed_prf(adrs, HBS_TYPE_WOTS_PRF);
  ascon_f(value, addressed, hbs_ascon_import(adrs->words[HBS_ADRS_CHAIN], 0), &hbs_ascon_key.sk_seed);
}

/* Opens a hash with the seed and the whole address. */
HBS_INLINE void ascon_open(hbs_perm_state *state, const hbs_adrs *adrs) {
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.public_hash, adrs);
  ascon_resume(state, addressed, hbs_ascon_import(adrs->words[6], adrs->words[7]));
}

#define HBS_OWN_SLH_T
static inline void hbs_slh_t(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                             unsigned count) {
  (void)ctx;
  hbs_perm_state state;
  ascon_open(&state, adrs);
  for (unsigned i = 0; i < count; i++) ascon_absorb_words(&state, in[i].words, HBS_N_WORDS);
  ascon_finish_into(&state, out);
}

#define HBS_OWN_SLH_F
HBS_INLINE void hbs_slh_f(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out, const hbs_node *in) {
  hbs_slh_t(ctx, adrs, out, in, 1);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  (void)ctx;
  hbs_perm_state state;
  ascon_open(&state, adrs);
  ascon_absorb_words(&state, left->words, HBS_N_WORDS);
  ascon_absorb_words(&state, right->words, HBS_N_WORDS);
  ascon_finish_into(&state, out);
}

#define HBS_OWN_SECRET
static inline void hbs_secret(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  (void)ctx;
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.secret_hash, adrs);
  ascon_node secret;
  ascon_f(&secret, addressed, hbs_ascon_import(adrs->words[6], adrs->words[7]), &hbs_ascon_key.sk_seed);
  ascon_export_node(out, &secret);
}

#define HBS_OWN_FORS_LEAVES
static inline void hbs_fors_leaves(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, uint32_t first,
                                   unsigned count) {
  (void)ctx;
  const hbs_ascon_saved *prf = ascon_addressed_prf(adrs, HBS_TYPE_FORS_PRF);
  const hbs_ascon_saved *f = ascon_addressed(&hbs_ascon_key.public_hash, adrs);
  uint32_t index = hbs_swap32(first);
  for (unsigned i = 0; i < count; i++, index += 1 << 24) { /* An aligned run never carries. */
    const uint64_t last_block = hbs_ascon_import(0, index);
    ascon_node value;
    ascon_f(&value, prf, last_block, &hbs_ascon_key.sk_seed);
    ascon_f(&value, f, last_block, &value);
    ascon_export_node(&out[i], &value);
  }
}

#endif
