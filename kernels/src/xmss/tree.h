/* Where the traversal gets the nodes of one Merkle tree from. */
#ifndef HBS_XMSS_TREE_H
#define HBS_XMSS_TREE_H

#include <hbs/xmss.h>

typedef struct hbs_known_tree hbs_known_tree;

typedef struct {
  const hbs_ctx *ctx;
  hbs_adrs adrs;
#ifdef HBS_KNOWN_TREES
  const hbs_known_tree *known; /* If not NULL, nodes are looked up: the host replays a key's life that way. */
#endif
} hbs_tree;

#ifdef HBS_KNOWN_TREES
void hbs_known_node(const hbs_known_tree *known, hbs_node *out, unsigned height, uint32_t index);
#endif

HBS_INLINE void hbs_tree_open(hbs_tree *tree, const hbs_ctx *ctx, unsigned layer, uint64_t number) {
  tree->ctx = ctx;
  hbs_adrs_init(&tree->adrs, layer, number);
#ifdef HBS_KNOWN_TREES
  tree->known = NULL;
#endif
}

void hbs_tree_leaf(hbs_tree *tree, hbs_node *out, uint32_t index);
/* `out` may be either child. */
void hbs_tree_parent(hbs_tree *tree, hbs_node *out, const hbs_node *left, const hbs_node *right,
                     unsigned height, uint32_t index);

/* The same leaf in pieces, and with little stack. Start with `partial->chains` = 0. */
void hbs_tree_leaf_extend(hbs_tree *tree, hbs_partial_leaf *partial, uint32_t index, unsigned chains);
void hbs_tree_leaf_finish(hbs_tree *tree, hbs_partial_leaf *partial, hbs_node *out, uint32_t index);

/* Loops, because RV32IMC has neither instruction and the arguments are small. */
HBS_INLINE unsigned hbs_count_ones(uint32_t x) {
  unsigned count = 0;
  for (; x != 0; x &= x - 1) count++;
  return count;
}

HBS_INLINE unsigned hbs_trailing_ones(uint32_t x) {
  unsigned count = 0;
  for (; x & 1; x >>= 1) count++;
  return count;
}

#endif
