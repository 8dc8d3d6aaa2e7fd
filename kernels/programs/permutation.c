/* Times one permutation, on a state that is already in the back end's own layout. */
#include <hbs/seam.h>
#include <hbs_runtime.h>

HBS_IO uint64_t lanes[HBS_HASH_LANES];

/* Keeps the compiler from moving work on the state across the ends of the measured region. */
HBS_INLINE void settle(hbs_perm_state *state) { __asm__ volatile("" : : "r"(state) : "memory"); }

int main(void) {
  hbs_perm_state state;
  hbs_perm_clear(&state);
  for (unsigned i = 0; i < HBS_HASH_LANES; i++) hbs_perm_xor_lane(&state, i, lanes[i]);
  settle(&state);

  hbs_region_begin();
  hbs_permute(&state, HBS_HASH_ROUNDS);
  hbs_region_end();

  settle(&state);
  for (unsigned i = 0; i < HBS_HASH_LANES; i++) lanes[i] = hbs_perm_lane(&state, i);
  return 0;
}
