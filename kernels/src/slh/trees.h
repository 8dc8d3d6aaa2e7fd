/* The two kinds of tree in SLH-DSA. `adrs` names a layer and a tree (hbs_adrs_init), and keeps them. */
#ifndef HBS_SLH_TREES_H
#define HBS_SLH_TREES_H

#include <hbs/slh.h>

/* FIPS 205, Algorithm 9, for the root. */
void hbs_slh_tree_root(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *root);

/* Algorithm 10. Turns `node` from the message into the tree's root. */
void hbs_slh_tree_sign(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_tree_signature *signature, hbs_node *node,
                       uint32_t key_pair);

/* Algorithm 16, which also gives the public key that Algorithm 17 would. */
void hbs_fors_sign(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_fors_opening signature[HBS_FORS_K],
                   hbs_node *public_key, const uint8_t *digest, uint32_t key_pair);

/* Algorithm 17. */
void hbs_fors_public_key(const hbs_ctx *ctx, hbs_adrs *adrs, const hbs_fors_opening signature[HBS_FORS_K],
                         hbs_node *public_key, const uint8_t *digest, uint32_t key_pair);

#endif
