/* XMSS and SLH-DSA on interleaved Keccak. Seeds are converted once for a key, and addresses and values once
 * for a chain. Positions and lengths count words of the message, and are constants once inlined. */
#ifndef HBS_SOFT_KECCAK_SCHEMES_H
#define HBS_SOFT_KECCAK_SCHEMES_H

#define SOFT_NODE_LANES (HBS_N / 8)

typedef struct {
  uint64_t lanes[SOFT_NODE_LANES];
} soft_node;

typedef struct {
  uint64_t lanes[4];
} soft_adrs;

typedef struct {
  soft_node pub_seed, sk_seed;
} soft_seeds;

/* Weak, so that every file that includes this header shares one. */
__attribute__((weak)) soft_seeds hbs_soft_seeds;

HBS_INLINE void soft_import(uint64_t *lanes, const hbs_word *words, unsigned count) {
  for (unsigned i = 0; i < count; i++) lanes[i] = soft_interleave(soft_join(words[2 * i], words[2 * i + 1]));
}

HBS_OUTLINE void soft_import_node(soft_node *out, const hbs_node *in) {
  soft_import(out->lanes, in->words, SOFT_NODE_LANES);
}

HBS_OUTLINE void soft_export_node(hbs_node *out, const soft_node *in) {
  for (unsigned i = 0; i < SOFT_NODE_LANES; i++) {
    const uint64_t lane = soft_deinterleave(in->lanes[i]);
    out->words[2 * i] = (uint32_t)lane;
    out->words[2 * i + 1] = (uint32_t)(lane >> 32);
  }
}

/* A lane's first word is the low 16 bits of both its halves. */
#define SOFT_FIRST_WORD 0x0000ffff0000ffffULL

/* XORs lanes into the message at word `at`, and gives the position after them. */
HBS_INLINE unsigned soft_put(hbs_perm_state *state, unsigned at, const uint64_t *lanes, unsigned count) {
  HBS_UNROLL for (unsigned i = 0; i < count; i++) {
    const unsigned lane = (at / 2 + i) % HBS_SPONGE_RATE_LANES;
    if (at % 2) { /* XMSS with n = 24, whose messages fit one block */
      state->lanes[lane] ^= (lanes[i] & SOFT_FIRST_WORD) << 16;
      state->lanes[lane + 1] ^= lanes[i] >> 16 & SOFT_FIRST_WORD;
    } else {
      state->lanes[lane] ^= lanes[i];
      if (lane == HBS_SPONGE_RATE_LANES - 1) hbs_keccak_permute(state, false);
    }
  }
  return at + 2 * count;
}

HBS_INLINE void soft_put_constant(hbs_perm_state *state, unsigned at, uint32_t word) {
  state->lanes[at / 2 % HBS_SPONGE_RATE_LANES] ^= soft_interleave_inline((uint64_t)word << at % 2 * 32);
}

HBS_INLINE void soft_finish(hbs_perm_state *state, unsigned length, soft_node *out) {
  soft_put_constant(state, length, HBS_HASH_PAD);
  soft_put_constant(state, HBS_HASH_RATE / 4 - 1, (uint32_t)HBS_HASH_PAD_LAST << 24);
  hbs_keccak_permute(state, SOFT_NODE_LANES <= 5);
  HBS_UNROLL for (unsigned i = 0; i < SOFT_NODE_LANES; i++) out->lanes[i] =
      state->lanes[i] ^ soft_inversion(i);
}

#define HBS_OWN_SEEDS
static inline void hbs_seeds_load(const hbs_ctx *ctx) {
  soft_import_node(&hbs_soft_seeds.pub_seed, ctx->pub_seed);
  if (ctx->sk_seed) soft_import_node(&hbs_soft_seeds.sk_seed, ctx->sk_seed);
}

HBS_INLINE void hbs_seeds_unload(const hbs_ctx *ctx) {
  (void)ctx;
  hbs_wipe(&hbs_soft_seeds.sk_seed, sizeof hbs_soft_seeds.sk_seed);
}

#if HBS_IS_XMSS
#include "soft_keccak_xmss.h"
#else
#include "soft_keccak_slh.h"
#endif

/* Advances `value` and stores it. `address` is `adrs` converted, with a hash field of 0. */
HBS_INLINE void soft_advance(soft_adrs *address, soft_node *value, hbs_node *out, unsigned start,
                             unsigned steps) {
  const uint64_t last_lane = address->lanes[3];
  for (uint32_t hash = start; hash != start + steps; hash++) {
    /* The field's one byte is bits 24 to 31 of its word: four even bits and four odd ones. */
    uint32_t bits = (hash | hash << 7) & 0x5555;
    bits = (bits | bits >> 1) & 0x3333;
    bits = bits | bits >> 2;
    const unsigned shift = 12 + 16 * (HBS_ADRS_HASH % 2);
    address->lanes[3] = last_lane ^ soft_join((bits & 15) << shift, (bits >> 8 & 15) << shift);
    soft_chain_step(address, value);
  }
  soft_export_node(out, value);
}

HBS_INLINE void soft_import_chain_address(soft_adrs *address, hbs_adrs *adrs) {
  for (unsigned field = HBS_ADRS_HASH; field < 8; field++) adrs->words[field] = 0;
  soft_import(address->lanes, adrs->words, 4);
}

#define HBS_OWN_CHAIN
static inline void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                             unsigned start, unsigned steps) {
  (void)ctx;
  if (steps == 0) {
    hbs_node_copy(out, in);
    return;
  }
  soft_adrs address;
  soft_node value;
  soft_import_chain_address(&address, adrs);
  soft_import_node(&value, in);
  soft_advance(&address, &value, out, start, steps);
}

#define HBS_OWN_CHAIN_FROM_SECRET
static inline void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  (void)ctx;
  soft_adrs address;
  soft_node value;
  soft_import_chain_address(&address, adrs);
  soft_chain_secret(&address, &value);
  soft_advance(&address, &value, out, 0, steps);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  (void)ctx;
  soft_adrs address;
  soft_node children[2];
#if HBS_IS_XMSS
  adrs->words[HBS_ADRS_KEY_AND_MASK] = 0;
#endif
  soft_import(address.lanes, adrs->words, 4);
  soft_import_node(&children[0], left);
  soft_import_node(&children[1], right);
  soft_merge(&address, children);
  soft_export_node(out, &children[0]);
}

#endif
