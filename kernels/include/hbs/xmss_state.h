/* The traversal state of an XMSS key. It holds only public nodes. docs/traversal.md explains the schedule. */
#ifndef HBS_XMSS_STATE_H
#define HBS_XMSS_STATE_H

#include <hbs/node.h>

#define HBS_BDS_TREEHASHES (HBS_TREE_H - HBS_BDS_K)
#define HBS_BDS_RETAINED ((1 << HBS_BDS_K) - HBS_BDS_K - 1)

/* Bits in a count of chains: the most subtrees that an unfinished L-tree can have. */
#define HBS_LTREE_STACK (HBS_LEN < 32 ? 5 : HBS_LEN < 64 ? 6 : HBS_LEN < 128 ? 7 : HBS_LEN < 256 ? 8 : 9)

/* A leaf whose first chains have been computed and folded into subtrees of its L-tree. */
typedef struct {
  uint32_t chains;
  hbs_node stack[HBS_LTREE_STACK];
} hbs_partial_leaf;

/* One tree under the traversal of Buchmann, Dahmen and Schneider (2008), in their names. An array that the
 * parameters do not need has the length 0. */
typedef struct {
  hbs_node auth[HBS_TREE_H];
  hbs_node keep[HBS_TREE_H / 2];
  hbs_node treehash[HBS_BDS_TREEHASHES]; /* each level's next right node, once finished */
  hbs_node retain[HBS_BDS_RETAINED];     /* all later right nodes of the top k levels, top level first */
  hbs_node stack[HBS_TREE_H];            /* shared by the treehash instances; before that, builds the tree */
  uint32_t stack_size;
  uint32_t next_leaf[HBS_BDS_TREEHASHES]; /* of each treehash instance; 0 when it has finished */
  hbs_partial_leaf left_leaf[HBS_BDS_BALANCED];
} hbs_bds;

typedef struct {
  /* Two for each layer but the top: its even and its odd trees. While one signs, the other is built. */
  hbs_bds trees[2 * HBS_D - 1];
  /* The signature, by the layer above, on the root of each lower layer's signing tree. */
  hbs_node root_signatures[HBS_D - 1][HBS_LEN];
} hbs_xmss_state;

#endif
