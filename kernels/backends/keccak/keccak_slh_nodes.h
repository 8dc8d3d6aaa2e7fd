/* SLH-DSA's single hashes, over the level's KEC_OPEN. */
#ifndef HBS_KECCAK_SLH_NODES_H
#define HBS_KECCAK_SLH_NODES_H

#define HBS_OWN_SLH_F
HBS_INLINE void hbs_slh_f(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out, const hbs_node *in) {
  KEC_OPEN(ctx, adrs, KEC_F_WORDS);
  KEC_PUT(in, KEC_RESULT, HBS_N_WORDS);
  KEC_FINISH(KEC_F_WORDS);
  kec_store_node(out);
}

#define HBS_OWN_TREE_NODE
HBS_INLINE void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                              const hbs_node *right) {
  KEC_OPEN(ctx, adrs, KEC_H_WORDS);
  KEC_PUT(left, KEC_RESULT, HBS_N_WORDS);
  KEC_PUT(right, KEC_F_WORDS, HBS_N_WORDS);
  KEC_FINISH(KEC_H_WORDS);
  kec_store_node(out);
}

#endif
