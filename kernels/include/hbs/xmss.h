/* XMSS and XMSS^MT (RFC 8391), with the key derivation of SP 800-208. Nothing here uses a heap.
 *
 * Signing is two steps. hbs_xmss_sign uses up the next index; hbs_xmss_prepare then makes the following
 * authentication path, and can wait until the signature has left. Messages have any alignment. */
#ifndef HBS_XMSS_H
#define HBS_XMSS_H

#include <hbs/wots.h>
#include <hbs/xmss_state.h>

typedef struct {
  hbs_node sk_seed, sk_prf, pub_seed;
} hbs_xmss_seed;

typedef struct {
  hbs_node root, pub_seed;
} hbs_xmss_public_key;

/* The secret key with its traversal state. It holds no pointers, and is the same bytes on host and target. A
 * damaged one makes wrong signatures, or none, but no access outside itself. */
typedef struct {
  uint64_t index;    /* the next to sign with; 2^h once the key is used up */
  uint64_t prepared; /* the index that `state` is for */
  hbs_node sk_seed, sk_prf;
  hbs_xmss_public_key public_key;
  hbs_xmss_state state;
} hbs_xmss_key;

/* A signature, placed so that its nodes are aligned. On the wire it is the HBS_XMSS_SIGNATURE_BYTES that
 * start HBS_XMSS_SIGNATURE_OFFSET bytes into it. */
#define HBS_XMSS_SIGNATURE_OFFSET ((4 - HBS_XMSS_INDEX_BYTES % 4) % 4)
#define HBS_XMSS_SIGNATURE_BYTES (HBS_XMSS_INDEX_BYTES + HBS_N * (1 + HBS_D * HBS_LEN + HBS_H))
typedef struct {
  uint8_t index[HBS_XMSS_SIGNATURE_OFFSET + HBS_XMSS_INDEX_BYTES];
  hbs_node r;
  hbs_tree_signature layers[HBS_D];
} hbs_xmss_signature;

typedef enum {
  HBS_XMSS_OK,
  HBS_XMSS_EXHAUSTED,   /* every index has been used */
  HBS_XMSS_NOT_PREPARED /* hbs_xmss_prepare, or hbs_xmss_precompute, has not run for this index */
} hbs_xmss_status;

/* Leaves the key prepared for index 0. */
void hbs_xmss_keygen(hbs_xmss_key *key, const hbs_xmss_seed *seed);

/* The caller must make `key->index` durable before the signature leaves. */
hbs_xmss_status hbs_xmss_sign(hbs_xmss_key *key, hbs_xmss_signature *signature, const uint8_t *message,
                              size_t bytes);

/* Does nothing if the key is prepared. Once the last index is used, it wipes the key's secrets. */
void hbs_xmss_prepare(hbs_xmss_key *key);

bool hbs_xmss_verify(const hbs_xmss_public_key *public_key, const hbs_xmss_signature *signature,
                     const uint8_t *message, size_t bytes);

/* Takes a signature from the wire, at any alignment. False if its size is wrong. */
bool hbs_xmss_read_signature(hbs_xmss_signature *signature, const uint8_t *wire, size_t bytes);

/* ---- The schedule `precomputed`: all that the next signature needs besides its message. Secret. */
typedef struct {
  uint64_t ready_for; /* the index plus one; 0 for none */
  hbs_node r;
  hbs_node chains[HBS_LEN][HBS_W];
} hbs_xmss_table;

/* Fills the table for the next index, and overwrites the last index's nodes. Call it after hbs_xmss_prepare.
 */
hbs_xmss_status hbs_xmss_precompute(const hbs_xmss_key *key, hbs_xmss_table *table);
hbs_xmss_status hbs_xmss_sign_precomputed(hbs_xmss_key *key, const hbs_xmss_table *table,
                                          hbs_xmss_signature *signature, const uint8_t *message,
                                          size_t bytes);

/* ---- The halves of signing and verifying. Passing the second half another digest than the first half made
 * times any Winternitz digits, with all other work unchanged. */

/* Takes the next index, fills in the signature's index and r, and hashes the message. `table` may be NULL. */
hbs_xmss_status hbs_xmss_sign_begin(hbs_xmss_key *key, const hbs_xmss_table *table,
                                    hbs_xmss_signature *signature, hbs_node *digest, const uint8_t *message,
                                    size_t bytes);
/* Only once for each hbs_xmss_sign_begin that returned HBS_XMSS_OK, and before hbs_xmss_prepare. */
void hbs_xmss_sign_finish(const hbs_xmss_key *key, const hbs_xmss_table *table, hbs_xmss_signature *signature,
                          const hbs_node *digest);
void hbs_xmss_verify_begin(const hbs_xmss_public_key *public_key, const hbs_xmss_signature *signature,
                           hbs_node *digest, const uint8_t *message, size_t bytes);
bool hbs_xmss_verify_finish(const hbs_xmss_public_key *public_key, const hbs_xmss_signature *signature,
                            const hbs_node *digest);

/* ---- For a signer that cannot hold a whole signature, and builds it with hbs_wots_node. */

/* As hbs_xmss_sign_begin. The index taken is `key->prepared`. */
hbs_xmss_status hbs_xmss_take_index(hbs_xmss_key *key, hbs_node *r, hbs_node *digest, const uint8_t *message,
                                    size_t bytes);
/* A layer's HBS_TREE_H path nodes for the index `key->prepared`. */
const hbs_node *hbs_xmss_path(const hbs_xmss_key *key, unsigned layer);

#if HBS_XMSS_STORED
/* The program defines these, and the library changes a key through them alone. Later reads see the change. */
void hbs_store_write(void *destination, const void *source, size_t bytes);
void hbs_store_clear(void *destination, size_t bytes);
#endif

#endif
