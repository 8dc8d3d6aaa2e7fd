/* The traversal state of an XMSS key. */
#ifndef HBS_XMSS_STATE_H
#define HBS_XMSS_STATE_H

#include <hbs/wots.h>

typedef struct {
  hbs_tree_signature layers[HBS_D];
} hbs_xmss_state;

#endif
