/* The back end of `ascon`. Its moves put bytes into the rate in either order, so nothing here swaps any. */
#ifndef HBS_BACKEND_H
#define HBS_BACKEND_H

#if !HBS_HASH_IS_ASCON
#error "the variant ascon computes only Ascon's hashes; use the variant base"
#endif

#include <hbs/unit_state.h>

#include "ascon_sponge.h"

#if HBS_HAS_SCHEME
/* ---- What hbs/backend/ascon_schemes.h needs. A block is its two words as they lie in memory. */

typedef hbs_unit_state hbs_ascon_saved;

HBS_INLINE uint64_t hbs_ascon_import(uint32_t first, uint32_t second) {
  return first | (uint64_t)second << 32;
}
HBS_INLINE uint64_t hbs_ascon_export(uint64_t block) { return block; }

HBS_INLINE void hbs_ascon_start(hbs_perm_state *state) {
  (void)state;
  asc_start();
}

HBS_INLINE void hbs_ascon_save(hbs_ascon_saved *saved, const hbs_perm_state *state) {
  (void)state;
  hbs_unit_save(saved);
}

HBS_INLINE void hbs_ascon_restore(hbs_perm_state *state, const hbs_ascon_saved *saved) {
  (void)state;
  hbs_unit_restore(saved);
}

HBS_INLINE void hbs_ascon_xor_rate(hbs_perm_state *state, uint64_t block) {
  (void)state;
  hbs_asc_wrx((uint32_t)block, (uint32_t)(block >> 32), 0, HBS_HASH_BIG_ENDIAN);
}

HBS_INLINE uint64_t hbs_ascon_rate(const hbs_perm_state *state) {
  (void)state;
  const uint32_t first = hbs_asc_rd(0, HBS_HASH_BIG_ENDIAN), second = hbs_asc_rd(1, HBS_HASH_BIG_ENDIAN);
  return hbs_ascon_import(first, second);
}

HBS_INLINE void hbs_ascon_wipe(void) { hbs_unit_wipe(); }

#include <hbs/backend/ascon_schemes.h>

/* Nodes pass through general registers, which the compiler may spill. */
#define HBS_BACKEND_STACK_BYTES (128 + 8 * HBS_N)
#endif

#endif
