/* The host's back end, for preparing keys and for tests. It is `base-ref`, but that XMSS on Keccak makes
 * eight chains or tree nodes at a time, in vector registers. */
#ifndef HBS_BACKEND_H
#define HBS_BACKEND_H

#define HBS_BACKEND_STACK_BYTES 16384

#if HBS_HASH_IS_SHA2
#define HBS_SHA2_PLAIN
#include <hbs/backend/sha2.h>
#else
#include <hbs/backend/lanes.h>
#include <hbs/backend/sponge.h>
#endif

#if HBS_IS_XMSS && HBS_HASH_IS_KECCAK
#define HBS_HOST_BATCHES
void hbs_batch_chains(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node out[HBS_LEN]);
void hbs_batch_level(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in, unsigned height,
                     uint32_t first, unsigned count);

#define HBS_OWN_CHAINS_KEYGEN
HBS_INLINE void hbs_chains_keygen(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node out[HBS_LEN]) {
  hbs_batch_chains(ctx, adrs, out);
}

#define HBS_OWN_TREE_LEVEL
HBS_INLINE void hbs_tree_level(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                               unsigned height, uint32_t first, unsigned count) {
  hbs_batch_level(ctx, adrs, out, in, height, first, count);
}
#endif

#endif
