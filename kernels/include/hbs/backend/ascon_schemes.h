/* XMSS and SLH-DSA for a back end that can save and restore Ascon's state.
 *
 * Ascon absorbs 8 bytes a permutation, so most of a short hash goes on its seed and address. The states after
 * those are kept, and a hash resumes from one. A chain's value stays in the back end's layout throughout.
 *
 * The back end defines these first. A block is 8 bytes in any layout in which XOR works.
 *
 *   typedef ... hbs_ascon_saved;
 *   uint64_t hbs_ascon_import(uint32_t first, uint32_t second);    a block from two words of memory
 *   uint64_t hbs_ascon_export(uint64_t block);                     back, with the first word lowest
 *   void hbs_ascon_start(hbs_perm_state *state);                   the state before the first block
 *   void hbs_ascon_save(hbs_ascon_saved *saved, const hbs_perm_state *state);
 *   void hbs_ascon_restore(hbs_perm_state *state, const hbs_ascon_saved *saved);
 *   void hbs_ascon_xor_rate(hbs_perm_state *state, uint64_t block);
 *   uint64_t hbs_ascon_rate(const hbs_perm_state *state);
 *   void hbs_ascon_wipe(void);                                     whatever it holds besides these states */
#ifndef HBS_BACKEND_ASCON_SCHEMES_H
#define HBS_BACKEND_ASCON_SCHEMES_H

#define HBS_OWN_SEEDS

#if HBS_IS_XMSS && HBS_XMSS_PREFIX % 8 != 0
/* A 4-byte prefix puts every node across blocks. That is left to the seam's defaults. */
HBS_INLINE void hbs_seeds_load(const hbs_ctx *ctx) { (void)ctx; }

HBS_INLINE void hbs_seeds_unload(const hbs_ctx *ctx) {
  (void)ctx;
  hbs_ascon_wipe();
}
#else

#define ASCON_NODE_BLOCKS (HBS_N / 8)
#define ASCON_FOR_BLOCKS(i) HBS_UNROLL for (unsigned i = 0; i < ASCON_NODE_BLOCKS; i++)

typedef struct {
  uint64_t blocks[ASCON_NODE_BLOCKS];
} ascon_node;

/* The states after a seed, and after that seed and the first three blocks of the address last used with it.
 */
typedef struct {
  hbs_ascon_saved seeded, addressed;
  uint32_t address[6];
} ascon_prefix;

typedef struct {
  ascon_prefix public_hash; /* XMSS's PRF; SLH-DSA's F, H and T */
  ascon_prefix secret_hash; /* XMSS's PRF_keygen, which makes it secret; SLH-DSA's PRF */
#if HBS_IS_XMSS
  hbs_ascon_saved f, h;     /* after the prefix */
#else
  ascon_node sk_seed;
#endif
} ascon_key;

/* Weak, so that every file that includes this header shares one. */
__attribute__((weak)) ascon_key hbs_ascon_key;

HBS_INLINE void ascon_import_node(ascon_node *out, const hbs_node *in) {
  ASCON_FOR_BLOCKS(i) out->blocks[i] = hbs_ascon_import(in->words[2 * i], in->words[2 * i + 1]);
}

HBS_INLINE void ascon_export_node(hbs_node *out, const ascon_node *in) {
  ASCON_FOR_BLOCKS(i) {
    const uint64_t words = hbs_ascon_export(in->blocks[i]);
    out->words[2 * i] = (uint32_t)words;
    out->words[2 * i + 1] = (uint32_t)(words >> 32);
  }
}

HBS_INLINE void ascon_absorb(hbs_perm_state *state, uint64_t block) {
  hbs_ascon_xor_rate(state, block);
  hbs_permute(state, HBS_HASH_BLOCK_ROUNDS);
}

HBS_INLINE void ascon_absorb_node(hbs_perm_state *state, const ascon_node *node) {
  ASCON_FOR_BLOCKS(i) ascon_absorb(state, node->blocks[i]);
}

HBS_INLINE void ascon_absorb_words(hbs_perm_state *state, const hbs_word *words, unsigned count) {
  _Pragma("GCC unroll 4") for (unsigned i = 0; i < count; i += 2) {
    ascon_absorb(state, hbs_ascon_import(words[i], words[i + 1]));
  }
}

HBS_INLINE void ascon_finish(hbs_perm_state *state, ascon_node *out) {
  hbs_ascon_xor_rate(state, hbs_ascon_import(HBS_HASH_PAD, 0));
  ASCON_FOR_BLOCKS(i) {
    hbs_permute(state, i == 0 ? HBS_HASH_ROUNDS : HBS_HASH_BLOCK_ROUNDS);
    out->blocks[i] = hbs_ascon_rate(state);
  }
}

HBS_INLINE void ascon_finish_into(hbs_perm_state *state, hbs_node *out) {
  ascon_node result;
  ascon_finish(state, &result);
  ascon_export_node(out, &result);
}

HBS_INLINE void ascon_keep_seeded(ascon_prefix *prefix, const hbs_perm_state *state) {
  hbs_ascon_save(&prefix->seeded, state);
  prefix->address[HBS_ADRS_TYPE] = UINT32_MAX; /* No address has this type. */
}

HBS_OUTLINE void ascon_readdress(ascon_prefix *prefix, const hbs_adrs *adrs) {
  hbs_perm_state state;
  hbs_ascon_restore(&state, &prefix->seeded);
  ascon_absorb_words(&state, adrs->words, 6);
  hbs_ascon_save(&prefix->addressed, &state);
  HBS_UNROLL for (unsigned i = 0; i < 6; i++) prefix->address[i] = adrs->words[i];
}

/* The state that lacks only the address's last block. Addresses are public, so this may branch on them. */
HBS_INLINE const hbs_ascon_saved *ascon_addressed(ascon_prefix *prefix, const hbs_adrs *adrs) {
  uint32_t difference = 0;
  HBS_UNROLL for (unsigned i = 0; i < 6; i++) difference |= prefix->address[i] ^ adrs->words[i];
  if (__builtin_expect(difference != 0, 0)) ascon_readdress(prefix, adrs);
  return &prefix->addressed;
}

/* Resumes from what ascon_addressed gave, with the address's last two words. */
HBS_INLINE void ascon_resume(hbs_perm_state *state, const hbs_ascon_saved *addressed, uint64_t last_block) {
  hbs_ascon_restore(state, addressed);
  ascon_absorb(state, last_block);
}

HBS_INLINE void hbs_seeds_unload(const hbs_ctx *ctx) {
  if (ctx->sk_seed) hbs_wipe(&hbs_ascon_key, sizeof hbs_ascon_key);
  hbs_ascon_wipe();
}

#if HBS_IS_XMSS
#include <hbs/backend/ascon_xmss.h>
#else
#include <hbs/backend/ascon_slh.h>
#endif

#define HBS_OWN_CHAIN
static inline void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                             unsigned start, unsigned steps) {
  (void)ctx;
  if (steps == 0) {
    hbs_node_copy(out, in);
    return;
  }
  ascon_node value;
  ascon_import_node(&value, in);
  ascon_advance(adrs, &value, start, steps);
  ascon_export_node(out, &value);
}

#define HBS_OWN_CHAIN_FROM_SECRET
static inline void hbs_chain_from_secret(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned steps) {
  (void)ctx;
  ascon_node value;
  ascon_chain_secret(adrs, &value);
  if (steps > 0) ascon_advance(adrs, &value, 0, steps);
  ascon_export_node(out, &value);
}

#endif
#endif
