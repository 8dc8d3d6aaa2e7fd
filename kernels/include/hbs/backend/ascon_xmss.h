/* XMSS's part of hbs/backend/ascon_schemes.h. */
#ifndef HBS_BACKEND_ASCON_XMSS_H
#define HBS_BACKEND_ASCON_XMSS_H

HBS_INLINE void ascon_end_prefix(hbs_perm_state *state, const hbs_ascon_saved *zeros, unsigned domain) {
  ascon_resume(state, zeros, hbs_ascon_import(0, domain << 24));
}

static inline void hbs_seeds_load(const hbs_ctx *ctx) {
  hbs_perm_state state;
  hbs_ascon_saved zeros; /* after all of a prefix but its last block */
  hbs_ascon_start(&state);
  for (unsigned i = 1; i < ASCON_NODE_BLOCKS; i++) hbs_permute(&state, HBS_HASH_BLOCK_ROUNDS);
  hbs_ascon_save(&zeros, &state);

  ascon_end_prefix(&state, &zeros, HBS_XMSS_DOMAIN_F);
  hbs_ascon_save(&hbs_ascon_key.f, &state);
  ascon_end_prefix(&state, &zeros, HBS_XMSS_DOMAIN_H);
  hbs_ascon_save(&hbs_ascon_key.h, &state);
  if (ctx->sk_seed) {
    ascon_end_prefix(&state, &zeros, HBS_XMSS_DOMAIN_PRF_KEYGEN);
    ascon_absorb_words(&state, ctx->sk_seed->words, HBS_N_WORDS);
    ascon_absorb_words(&state, ctx->pub_seed->words, HBS_N_WORDS);
    ascon_keep_seeded(&hbs_ascon_key.secret_hash, &state);
  }
  /* Last, so that `state` ends public. */
  ascon_end_prefix(&state, &zeros, HBS_XMSS_DOMAIN_PRF);
  ascon_absorb_words(&state, ctx->pub_seed->words, HBS_N_WORDS);
  ascon_keep_seeded(&hbs_ascon_key.public_hash, &state);
}

/* A key or a mask. `position` is the address's last block with a key-and-mask field of 0. */
HBS_INLINE void ascon_prf(ascon_node *out, const hbs_ascon_saved *addressed, uint64_t position,
                          unsigned key_and_mask) {
  hbs_perm_state state;
  ascon_resume(&state, addressed, position ^ hbs_ascon_import(0, key_and_mask << 24));
  ascon_finish(&state, out);
}

HBS_INLINE void ascon_mask(ascon_node *node, const hbs_ascon_saved *addressed, uint64_t position,
                           unsigned key_and_mask) {
  ascon_node mask;
  ascon_prf(&mask, addressed, position, key_and_mask);
  ASCON_FOR_BLOCKS(i) node->blocks[i] ^= mask.blocks[i];
}

/* Opens F or H with its key. */
HBS_INLINE void ascon_open_keyed(hbs_perm_state *state, const hbs_ascon_saved *function,
                                 const hbs_ascon_saved *addressed, uint64_t position) {
  ascon_node key;
  ascon_prf(&key, addressed, position, 0);
  hbs_ascon_restore(state, function);
  ascon_absorb_node(state, &key);
}

HBS_INLINE void ascon_advance(const hbs_adrs *adrs, ascon_node *value, unsigned start, unsigned steps) {
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.public_hash, adrs);
  for (uint32_t hash = start << 24; hash != (start + steps) << 24; hash += 1 << 24) {
    const uint64_t position = hbs_ascon_import(hash, 0);
    hbs_perm_state state;
    ascon_mask(value, addressed, position, 1);
    ascon_open_keyed(&state, &hbs_ascon_key.f, addressed, position);
    ascon_absorb_node(&state, value);
    ascon_finish(&state, value);
  }
}

HBS_INLINE void ascon_chain_secret(hbs_adrs *adrs, ascon_node *value) {
  ascon_prf(value, ascon_addressed(&hbs_ascon_key.secret_hash, adrs), 0, 0);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  (void)ctx;
  const hbs_ascon_saved *addressed = ascon_addressed(&hbs_ascon_key.public_hash, adrs);
  const uint64_t position = hbs_ascon_import(adrs->words[HBS_ADRS_INDEX], 0);
  ascon_node masked_left, masked_right;
  hbs_perm_state state;
  ascon_import_node(&masked_left, left);
  ascon_mask(&masked_left, addressed, position, 1);
  ascon_import_node(&masked_right, right);
  ascon_mask(&masked_right, addressed, position, 2);
  ascon_open_keyed(&state, &hbs_ascon_key.h, addressed, position);
  ascon_absorb_node(&state, &masked_left);
  ascon_absorb_node(&state, &masked_right);
  ascon_finish_into(&state, out);
}

#endif
