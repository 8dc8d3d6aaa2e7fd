/* One-time signatures, as XMSS and SLH-DSA share them (RFC 8391, section 3; FIPS 205, section 5).
 *
 * Functions that take a `ctx` run between hbs_ctx_open and hbs_ctx_close. `adrs` names a tree
 * (hbs_adrs_init), and keeps it. */
#ifndef HBS_WOTS_H
#define HBS_WOTS_H

#include <hbs/node.h>

/* Hands the seeds to the back end, and takes them back. `sk_seed` is NULL for verifying. */
void hbs_ctx_open(hbs_ctx *ctx, const hbs_node *pub_seed, const hbs_node *sk_seed);
void hbs_ctx_close(const hbs_ctx *ctx);

void hbs_wots_digits(hbs_digits *digits, const hbs_node *message);

/* One chain, as hbs_chain in hbs/seam.h: `adrs` also names a key pair and a chain. */
void hbs_wots_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in, unsigned start,
                    unsigned steps);

/* The node at `position` of a chain, from its secret: `adrs` also names a key pair, and keeps it. */
void hbs_wots_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, unsigned chain, unsigned position);

/* The compressed public key of a key pair: a leaf of the tree. */
void hbs_wots_leaf(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *leaf, uint32_t key_pair);

void hbs_wots_sign(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node signature[HBS_LEN], const hbs_node *message,
                   uint32_t key_pair);

/* `leaf` may be `message`. */
void hbs_wots_leaf_from_signature(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *leaf,
                                  const hbs_node signature[HBS_LEN], const hbs_node *message,
                                  uint32_t key_pair);

/* What one tree adds to a signature. */
typedef struct {
  hbs_node wots[HBS_LEN];
  hbs_node path[HBS_TREE_H];
} hbs_tree_signature;

/* Turns `node` from a signed message into the root of the tree that signed it. */
void hbs_root_from_signature(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *node,
                             const hbs_tree_signature *signature, uint32_t key_pair);

#endif
