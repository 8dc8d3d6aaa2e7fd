/* XMSS's part of soft_keccak_schemes.h. An address's key-and-mask field is 0 here. */
#ifndef HBS_SOFT_KECCAK_XMSS_H
#define HBS_SOFT_KECCAK_XMSS_H

HBS_INLINE unsigned soft_open(hbs_perm_state *state, unsigned domain, const soft_node *key) {
  hbs_perm_clear(state);
  soft_put_constant(state, HBS_XMSS_PREFIX / 4 - 1, domain << 24);
  return soft_put(state, HBS_XMSS_PREFIX / 4, key->lanes, SOFT_NODE_LANES);
}

/* A key or a mask. `key_and_mask` is that field, 0 to 2, which is bit 28 of each half of the last lane. */
HBS_OUTLINE void soft_prf(soft_node *out, const soft_adrs *address, uint32_t key_and_mask) {
  const uint64_t last_lane = address->lanes[3] ^ soft_join((key_and_mask & 1) << 28, key_and_mask >> 1 << 28);
  hbs_perm_state state;
  unsigned at = soft_open(&state, HBS_XMSS_DOMAIN_PRF, &hbs_soft_seeds.pub_seed);
  at = soft_put(&state, at, address->lanes, 3);
  soft_finish(&state, soft_put(&state, at, &last_lane, 1), out);
}

/* F or H of `count` nodes with their masks, into the first of them. */
HBS_INLINE void soft_masked_hash(unsigned domain, const soft_adrs *address, soft_node *nodes,
                                 unsigned count) {
  soft_node key_or_mask;
  for (unsigned node = 0; node < count; node++) {
    soft_prf(&key_or_mask, address, node + 1);
    HBS_UNROLL for (unsigned i = 0; i < SOFT_NODE_LANES; i++) nodes[node].lanes[i] ^= key_or_mask.lanes[i];
  }
  soft_prf(&key_or_mask, address, 0);
  hbs_perm_state state;
  unsigned at = soft_open(&state, domain, &key_or_mask);
  at = soft_put(&state, at, nodes[0].lanes, SOFT_NODE_LANES);
  if (count == 2) at = soft_put(&state, at, nodes[1].lanes, SOFT_NODE_LANES);
  soft_finish(&state, at, &nodes[0]);
}

HBS_OUTLINE void soft_chain_step(const soft_adrs *address, soft_node *value) {
  soft_masked_hash(HBS_XMSS_DOMAIN_F, address, value, 1);
}

HBS_OUTLINE void soft_merge(const soft_adrs *address, soft_node children[2]) {
  soft_masked_hash(HBS_XMSS_DOMAIN_H, address, children, 2);
}

HBS_OUTLINE void soft_chain_secret(soft_adrs *address, soft_node *value) {
  hbs_perm_state state;
  unsigned at = soft_open(&state, HBS_XMSS_DOMAIN_PRF_KEYGEN, &hbs_soft_seeds.sk_seed);
  at = soft_put(&state, at, hbs_soft_seeds.pub_seed.lanes, SOFT_NODE_LANES);
  soft_finish(&state, soft_put(&state, at, address->lanes, 4), value);
}

#endif
