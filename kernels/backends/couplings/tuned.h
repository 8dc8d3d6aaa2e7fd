/* driver=tuned: the schemes' inputs, whose lengths are fixed, go to the hardware word by word from where they
 * lie. Messages go to the general driver in pieces. */
#ifndef HBS_COUPLINGS_TUNED_H
#define HBS_COUPLINGS_TUNED_H

#include "general.h"

/* The general driver holds the open hash. */
struct hbs_hash_state {
  char unused;
};

HBS_INLINE void hbs_hash_init(hbs_hash_state *state) {
  (void)state;
  hbs_general_open();
}

HBS_INLINE void hbs_hash_absorb(hbs_hash_state *state, const void *in, size_t bytes) {
  (void)state;
  hbs_general_absorb(in, bytes);
}

HBS_INLINE void hbs_hash_finish(hbs_hash_state *state, void *out, size_t bytes) {
  (void)state;
  hbs_general_finish(out, bytes);
}

#if HBS_HAS_SCHEME
#define HBS_OWN_SEEDS
#define HBS_OWN_SECRET
#define HBS_OWN_CHAIN

#if defined(HBS_COUPLING_SRAM)
#include "tuned_sram.h"
#else
#include "tuned_stream.h"
#endif

static inline void hbs_seeds_unload(const hbs_ctx *ctx) {
  if (ctx->sk_seed) hbs_general_wipe();
}
#endif

#endif
