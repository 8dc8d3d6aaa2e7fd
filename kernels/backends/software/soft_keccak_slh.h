/* SLH-DSA's part of soft_keccak_schemes.h. */
#ifndef HBS_SOFT_KECCAK_SLH_H
#define HBS_SOFT_KECCAK_SLH_H

HBS_INLINE unsigned soft_open(hbs_perm_state *state, const soft_adrs *address, const soft_node *in) {
  hbs_perm_clear(state);
  unsigned at = soft_put(state, 0, hbs_soft_seeds.pub_seed.lanes, SOFT_NODE_LANES);
  at = soft_put(state, at, address->lanes, 4);
  return soft_put(state, at, in->lanes, SOFT_NODE_LANES);
}

HBS_OUTLINE void soft_f(soft_node *out, const soft_adrs *address, const soft_node *in) {
  hbs_perm_state state;
  soft_finish(&state, soft_open(&state, address, in), out);
}

HBS_INLINE void soft_chain_step(const soft_adrs *address, soft_node *value) { soft_f(value, address, value); }

/* H, into the first child. */
HBS_OUTLINE void soft_merge(const soft_adrs *address, soft_node children[2]) {
  hbs_perm_state state;
  const unsigned at = soft_open(&state, address, &children[0]);
  soft_finish(&state, soft_put(&state, at, children[1].lanes, SOFT_NODE_LANES), &children[0]);
}

/* PRF, at the address with its type changed from `type` to `prf_type` for the call. */
HBS_INLINE void soft_secret(soft_adrs *address, soft_node *value, uint32_t type, uint32_t prf_type) {
  const uint64_t change = soft_interleave_inline((type ^ prf_type) << 24);
  address->lanes[HBS_ADRS_TYPE / 2] ^= change;
  soft_f(value, address, &hbs_soft_seeds.sk_seed);
  address->lanes[HBS_ADRS_TYPE / 2] ^= change;
}

HBS_INLINE void soft_chain_secret(soft_adrs *address, soft_node *value) {
  soft_secret(address, value, HBS_TYPE_WOTS_HASH, HBS_TYPE_WOTS_PRF);
}

#define HBS_OWN_FORS_LEAF
static inline void hbs_fors_leaf(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out) {
  (void)ctx;
  soft_adrs address;
  soft_node value;
  soft_import(address.lanes, adrs->words, 4);
  soft_secret(&address, &value, HBS_TYPE_FORS_TREE, HBS_TYPE_FORS_PRF);
  soft_f(&value, &address, &value);
  soft_export_node(out, &value);
}

#endif
