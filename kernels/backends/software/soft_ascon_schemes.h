/* What hbs/backend/ascon_schemes.h needs. A block is an interleaved lane. */
#ifndef HBS_SOFT_ASCON_SCHEMES_H
#define HBS_SOFT_ASCON_SCHEMES_H

typedef hbs_perm_state hbs_ascon_saved;

HBS_INLINE uint64_t hbs_ascon_import(uint32_t first, uint32_t second) {
  return soft_interleave(hbs_sponge_order(soft_join(first, second)));
}

HBS_INLINE uint64_t hbs_ascon_export(uint64_t block) { return hbs_sponge_order(soft_deinterleave(block)); }

HBS_INLINE void hbs_ascon_start(hbs_perm_state *state) {
  hbs_hash_state fresh;
  hbs_hash_init(&fresh);
  *state = fresh.perm;
}

HBS_INLINE void hbs_ascon_restore(hbs_perm_state *state, const hbs_ascon_saved *saved) {
  HBS_UNROLL for (unsigned lane = 0; lane < HBS_HASH_LANES; lane++) state->lanes[lane] = saved->lanes[lane];
}

HBS_INLINE void hbs_ascon_save(hbs_ascon_saved *saved, const hbs_perm_state *state) {
  hbs_ascon_restore(saved, state);
}

HBS_INLINE void hbs_ascon_xor_rate(hbs_perm_state *state, uint64_t block) { state->lanes[0] ^= block; }
HBS_INLINE uint64_t hbs_ascon_rate(const hbs_perm_state *state) { return state->lanes[0]; }
HBS_INLINE void hbs_ascon_wipe(void) {}

#include <hbs/backend/ascon_schemes.h>

#endif
