/* A signature is larger than the RAM, so it never exists as a whole. Its one-time signature is computed chain
 * by chain as it is sent, and the rest is read from the key's state. */
#include "signer.h"

#include "journal.h"
#include "memory.h"

enum { FIRST_CHAIN = 1, FIRST_STORED = FIRST_CHAIN + HBS_LEN }; /* among a signature's nodes; r is node 0 */

static hbs_xmss_key *const key = &card_nvm.key;

static struct {
  uint64_t index;
  size_t unread;
  hbs_node sk_seed; /* The key's own is wiped as soon as the last index is taken. */
  hbs_digits digits;
  hbs_node node; /* r, then the chain last computed: a fragment may end inside it */
} waiting;

bool card_has_key(void) { return card_nvm.marker == CARD_HAS_KEY; }

bool card_is_exhausted(void) { return key->index >= card_nvm.end || key->index >> HBS_H != 0; }

const hbs_xmss_public_key *card_public_key(void) { return &card_nvm.public_key; }

size_t card_unread_bytes(void) { return waiting.unread; }

/* Outside any transaction, so that the journal keeps no copy. The next reset finishes a wipe that is cut. */
static void wipe_exhausted_key(void) {
  if (!card_has_key() || !card_is_exhausted()) return;
  hbs_store_clear(&key->sk_seed, sizeof key->sk_seed + sizeof key->sk_prf);
}

void card_signer_reset(void) {
  hbs_wipe(&waiting, sizeof waiting);
  card_recover();
  wipe_exhausted_key();
}

/* Needs no transaction: until the marker is written the card has no key, and starts over. */
void card_generate_key(void) {
  hbs_xmss_seed seed;
  card_random(&seed, sizeof seed);
  hbs_xmss_keygen(key, &seed);
  hbs_wipe(&seed, sizeof seed);
  hbs_store_write(&card_nvm.public_key, &key->public_key, sizeof key->public_key);
  const uint64_t end = (uint64_t)1 << HBS_H;
  const uint32_t marker = CARD_HAS_KEY;
  hbs_store_write(&card_nvm.end, &end, sizeof end);
  hbs_store_write(&card_nvm.marker, &marker, sizeof marker);
}

/* The stored nodes are a path, then for each upper layer a one-time signature and a path. */
static const hbs_node *node_in_state(unsigned number) {
  const unsigned layer = (number + HBS_LEN) / (HBS_LEN + HBS_TREE_H);
  const unsigned within = (number + HBS_LEN) % (HBS_LEN + HBS_TREE_H);
  if (HBS_D > 1 && within < HBS_LEN) return &key->state.root_signatures[layer - 1][within];
  return &hbs_xmss_path(key, layer)[within - HBS_LEN];
}

static void fill_outbox(void) {
  enum { WORDS = CARD_STORED_NODES * HBS_N_WORDS, PAGE_WORDS = CARD_PAGE_BYTES / 4 };
  card_page page = {0};
  unsigned word = 0;
  for (unsigned number = 0; number < CARD_STORED_NODES; number++) {
    const hbs_node *node = node_in_state(number);
    for (unsigned i = 0; i < HBS_N_WORDS; i++, word++) {
      page.words[word % PAGE_WORDS] = node->words[i];
      if (word % PAGE_WORDS == PAGE_WORDS - 1 || word == WORDS - 1) {
        hbs_store_write(&card_nvm.outbox[word / PAGE_WORDS], &page, sizeof page);
      }
    }
  }
}

void card_prepare(void) {
  if (card_is_exhausted() || key->prepared == key->index) return;
  if (waiting.unread > 0) fill_outbox();
  card_begin();
  hbs_xmss_prepare(key);
  card_commit();
}

void card_sign(const uint8_t message[CARD_MESSAGE_BYTES]) {
  hbs_node digest;
  hbs_wipe(&waiting, sizeof waiting);
  card_begin();
  const hbs_xmss_status status =
      hbs_xmss_take_index(key, &waiting.node, &digest, message, CARD_MESSAGE_BYTES);
  card_commit();
  if (status != HBS_XMSS_OK) return;
  waiting.index = key->prepared;
  waiting.unread = HBS_XMSS_SIGNATURE_BYTES;
  waiting.sk_seed = key->sk_seed;
  hbs_wots_digits(&waiting.digits, &digest);
  wipe_exhausted_key();
}

static const hbs_node *stored_node(unsigned number) {
  if (key->prepared == waiting.index) return node_in_state(number);
  return (const hbs_node *)card_nvm.outbox + number;
}

void card_send_signature(size_t bytes) {
  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_ctx_open(&ctx, &card_nvm.public_key.pub_seed, &waiting.sk_seed);
  hbs_adrs_init(&adrs, 0, waiting.index >> HBS_TREE_H);
  hbs_adrs_select_key_pair(&adrs, waiting.index % (1u << HBS_TREE_H));

  size_t offset = HBS_XMSS_SIGNATURE_BYTES - waiting.unread;
  const size_t end = offset + bytes;
  for (; offset < HBS_XMSS_INDEX_BYTES && offset < end; offset++) {
    const uint8_t byte = (uint8_t)(waiting.index >> 8 * (HBS_XMSS_INDEX_BYTES - 1 - offset));
    card_send(&byte, 1);
  }
  while (offset < end) {
    const unsigned number = (offset - HBS_XMSS_INDEX_BYTES) / HBS_N;
    const size_t within = (offset - HBS_XMSS_INDEX_BYTES) % HBS_N;
    if (within == 0 && number >= FIRST_CHAIN && number < FIRST_STORED) {
      hbs_wots_node(&ctx, &adrs, &waiting.node, number - FIRST_CHAIN,
                    waiting.digits.at[number - FIRST_CHAIN]);
    }
    const hbs_node *node = number < FIRST_STORED ? &waiting.node : stored_node(number - FIRST_STORED);
    const size_t taken = end - offset < HBS_N - within ? end - offset : HBS_N - within;
    card_send(&node->bytes[within], taken);
    offset += taken;
  }
  hbs_ctx_close(&ctx);
  waiting.unread -= bytes;
  if (waiting.unread == 0) hbs_wipe(&waiting, sizeof waiting);
}
