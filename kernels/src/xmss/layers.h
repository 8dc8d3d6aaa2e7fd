/* The traversal of all layers. What is done when depends on the index alone. */
#ifndef HBS_XMSS_LAYERS_H
#define HBS_XMSS_LAYERS_H

#include "bds.h"

#define HBS_XMSS_INDEXES ((uint64_t)1 << HBS_H)

/* For each of its leaves a layer has these chores, of one leaf each: the treehash updates, then one leaf of
 * its next tree. */
#define HBS_LAYER_CHORES (HBS_BDS_UPDATES + 1)

/* Where an index lies in a layer. */
typedef struct {
  unsigned layer;
  uint64_t tree;
  uint32_t leaf;
} hbs_place;

HBS_INLINE hbs_place hbs_place_of(uint64_t index, unsigned layer) {
  const uint64_t position = index >> HBS_TREE_H * layer;
  return (hbs_place){layer, HBS_D > 1 ? position >> HBS_TREE_H : 0, position % HBS_TREE_LEAVES};
}

HBS_INLINE unsigned hbs_tree_slot(unsigned layer, uint64_t tree) { return 2 * layer + tree % 2; }

HBS_INLINE bool hbs_has_next_tree(hbs_place place) {
  return HBS_D > 1 && (place.tree + 1) >> HBS_TREE_H * (HBS_D - 1 - place.layer) == 0;
}

/* An upper layer stays at a leaf for many signatures, and does one chore after each of a run of them. The
 * runs of different layers follow one another. This is how many chores are done when `index` is prepared. */
HBS_INLINE unsigned hbs_upper_chores_done(uint64_t index, unsigned layer) {
  const uint64_t at_leaf = index & (((uint64_t)1 << HBS_TREE_H * layer) - 1);
  const unsigned start = (layer - 1) * HBS_LAYER_CHORES;
  if (at_leaf <= start) return 0;
  return at_leaf - start < HBS_LAYER_CHORES ? (unsigned)(at_leaf - start) : HBS_LAYER_CHORES;
}

/* Signs the root of the tree at `place` with the layer above. */
void hbs_layers_sign_root(hbs_xmss_state *state, const hbs_ctx *ctx, hbs_place place, const hbs_node *root);

/* Builds the first tree of every layer into a zeroed state, and returns the top root. */
const hbs_node *hbs_layers_start(hbs_xmss_state *state, const hbs_ctx *ctx);

/* Turns the state of `index`, which is not the last, into that of the next. */
void hbs_layers_advance(hbs_xmss_state *state, const hbs_ctx *ctx, uint64_t index);

#endif
