#include "../burn.h"
#include "trees.h"

/* The parts of H_msg's output (FIPS 205, Algorithm 19). */
enum {
  FORS_BYTES = (HBS_FORS_K * HBS_FORS_A + 7) / 8,
  TREE_BITS = HBS_H - HBS_TREE_H,
  TREE_BYTES = (TREE_BITS + 7) / 8,
  LEAF_BYTES = (HBS_TREE_H + 7) / 8,
  DIGEST_BYTES = FORS_BYTES + TREE_BYTES + LEAF_BYTES
};
_Static_assert(TREE_BITS >= 1 && TREE_BITS <= 64, "the tree's number fits 64 bits");

/* M', which is hashed in pieces so that the message is never copied. */
typedef struct {
  bool pure; /* whether 0 || |context| || context comes first */
  const uint8_t *context;
  size_t context_bytes;
  const uint8_t *message;
  size_t bytes;
} framed_message;

/* Where the digest points. */
typedef struct {
  _Alignas(4) uint8_t digest[DIGEST_BYTES];
  uint64_t tree;
  uint32_t leaf;
} position;

HBS_INLINE void finish_message(hbs_hash_state *state, const framed_message *framed, void *out, size_t bytes) {
  if (framed->pure) {
    const uint8_t prefix[2] = {0, (uint8_t)framed->context_bytes};
    hbs_hash_absorb(state, prefix, sizeof prefix);
    if (framed->context_bytes > 0) hbs_hash_absorb(state, framed->context, framed->context_bytes);
  }
  hbs_hash_absorb(state, framed->message, framed->bytes);
  hbs_hash_finish(state, out, bytes);
}

static HBS_NOINLINE void prf_msg(hbs_node *r, const hbs_node *sk_prf, const hbs_node *opt_rand,
                                 const framed_message *framed) {
  hbs_hash_state state;
  hbs_hash_init(&state);
  hbs_hash_absorb_words(&state, sk_prf->words, HBS_N_WORDS);
  hbs_hash_absorb_words(&state, opt_rand->words, HBS_N_WORDS);
  finish_message(&state, framed, r, HBS_N);
}

static uint64_t to_int(const uint8_t *bytes, unsigned count) {
  uint64_t value = 0;
  for (unsigned i = 0; i < count; i++) value = value << 8 | bytes[i];
  return value;
}

static HBS_NOINLINE void h_msg(position *at, const hbs_node *r, const hbs_slh_public_key *public_key,
                               const framed_message *framed) {
  hbs_hash_state state;
  hbs_hash_init(&state);
  hbs_hash_absorb_words(&state, r->words, HBS_N_WORDS);
  hbs_hash_absorb_words(&state, public_key->pub_seed.words, HBS_N_WORDS);
  hbs_hash_absorb_words(&state, public_key->root.words, HBS_N_WORDS);
  finish_message(&state, framed, at->digest, DIGEST_BYTES);
  at->tree = to_int(&at->digest[FORS_BYTES], TREE_BYTES) & UINT64_MAX >> (64 - TREE_BITS);
  at->leaf = to_int(&at->digest[FORS_BYTES + TREE_BYTES], LEAF_BYTES) % (1u << HBS_TREE_H);
}

HBS_INLINE void move_up(position *at) {
  at->leaf = at->tree % (1u << HBS_TREE_H);
  at->tree >>= HBS_TREE_H;
}

void hbs_slh_keygen(hbs_slh_key *key, const hbs_slh_seed *seed) {
  hbs_node_copy(&key->sk_seed, &seed->sk_seed);
  hbs_node_copy(&key->sk_prf, &seed->sk_prf);
  hbs_node_copy(&key->public_key.pub_seed, &seed->pub_seed);
  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_ctx_open(&ctx, &key->public_key.pub_seed, &key->sk_seed);
  hbs_adrs_init(&adrs, HBS_D - 1, 0);
  hbs_slh_tree_root(&ctx, &adrs, &key->public_key.root);
  hbs_ctx_close(&ctx);
}

static void sign(const hbs_slh_key *key, hbs_slh_signature *signature, const framed_message *framed,
                 const hbs_node *addrnd) {
  const hbs_node *pub_seed = &key->public_key.pub_seed;
  prf_msg(&signature->r, &key->sk_prf, addrnd != NULL ? addrnd : pub_seed, framed);
  hbs_burn_stack();
  position at;
  h_msg(&at, &signature->r, &key->public_key, framed);

  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_node node;
  hbs_ctx_open(&ctx, pub_seed, &key->sk_seed);
  hbs_adrs_init(&adrs, 0, at.tree);
  hbs_fors_sign(&ctx, &adrs, signature->fors, &node, at.digest, at.leaf);
  for (unsigned layer = 0; layer < HBS_D; layer++, move_up(&at)) {
    hbs_adrs_init(&adrs, layer, at.tree);
    hbs_slh_tree_sign(&ctx, &adrs, &signature->layers[layer], &node, at.leaf);
  }
  hbs_ctx_close(&ctx);
}

static bool verify(const hbs_slh_public_key *public_key, const hbs_slh_signature *signature,
                   const framed_message *framed) {
  position at;
  h_msg(&at, &signature->r, public_key, framed);

  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_node node;
  hbs_ctx_open(&ctx, &public_key->pub_seed, NULL);
  hbs_adrs_init(&adrs, 0, at.tree);
  hbs_fors_public_key(&ctx, &adrs, signature->fors, &node, at.digest, at.leaf);
  for (unsigned layer = 0; layer < HBS_D; layer++, move_up(&at)) {
    hbs_adrs_init(&adrs, layer, at.tree);
    hbs_root_from_signature(&ctx, &adrs, &node, &signature->layers[layer], at.leaf);
  }
  hbs_ctx_close(&ctx);
  return hbs_node_equal(&node, &public_key->root);
}

bool hbs_slh_sign(const hbs_slh_key *key, hbs_slh_signature *signature, const uint8_t *message, size_t bytes,
                  const uint8_t *context, size_t context_bytes, const hbs_node *addrnd) {
  if (context_bytes > HBS_SLH_MAX_CONTEXT) return false;
  sign(key, signature, &(framed_message){true, context, context_bytes, message, bytes}, addrnd);
  return true;
}

bool hbs_slh_verify(const hbs_slh_public_key *public_key, const hbs_slh_signature *signature,
                    const uint8_t *message, size_t bytes, const uint8_t *context, size_t context_bytes) {
  return context_bytes <= HBS_SLH_MAX_CONTEXT &&
         verify(public_key, signature, &(framed_message){true, context, context_bytes, message, bytes});
}

void hbs_slh_sign_internal(const hbs_slh_key *key, hbs_slh_signature *signature, const uint8_t *message,
                           size_t bytes, const hbs_node *addrnd) {
  sign(key, signature, &(framed_message){false, NULL, 0, message, bytes}, addrnd);
}

bool hbs_slh_verify_internal(const hbs_slh_public_key *public_key, const hbs_slh_signature *signature,
                             const uint8_t *message, size_t bytes) {
  return verify(public_key, signature, &(framed_message){false, NULL, 0, message, bytes});
}
