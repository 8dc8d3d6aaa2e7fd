/* The card's non-volatile memory. All zeros is a blank card. hbslab.workloads.card.image mirrors the offsets
 * that are asserted below, and its format number must change with this layout or with hbs_xmss_key. */
#ifndef CARD_MEMORY_H
#define CARD_MEMORY_H

#include <hbs/xmss.h>

#include "hardware.h"

#define CARD_HAS_KEY 0x3159454b /* "KEY1" */

/* The key starts so late in a page that its two indexes end it. Its secrets then share no page with anything
 * that changes, and are never copied into the journal. */
#define CARD_KEY_LEAD (CARD_PAGE_BYTES - offsetof(hbs_xmss_key, sk_seed))
#define CARD_KEY_PAGES CARD_PAGES(CARD_KEY_LEAD + sizeof(hbs_xmss_key))

/* A signature's nodes that come from the key's state: all that follow the lowest one-time signature. */
#define CARD_STORED_NODES (HBS_H + (HBS_D - 1) * HBS_LEN)

#define CARD_COMMIT_PAGES 32

typedef struct {
  card_page old_content;
  card_page tag; /* written second */
} card_journal_entry;

typedef struct {
  union {
    struct {
      uint32_t marker; /* CARD_HAS_KEY, written once and after all the rest */
      uint64_t end;    /* the first index that is not this card's */
    };
    card_page identity_page;
  };
  union {
    hbs_xmss_public_key public_key; /* outlives the wiping of the key's pages */
    card_page public_key_pages[2];
  };
  union {
    struct {
      uint8_t lead[CARD_KEY_LEAD];
      hbs_xmss_key key;
    };
    card_page key_pages[CARD_KEY_PAGES];
  };
  /* The stored nodes of a signature that was still unread when the state moved on. */
  card_page outbox[CARD_PAGES(CARD_STORED_NODES * HBS_N)];
  card_page commits[CARD_COMMIT_PAGES];
  card_journal_entry journal[CARD_KEY_PAGES]; /* enough for a transaction that changes the whole key */
} card_memory;

_Static_assert(offsetof(card_memory, end) == 8, "mirrored in Python");
_Static_assert(offsetof(card_memory, public_key) == 64, "mirrored in Python");
_Static_assert(offsetof(card_memory, key) == 240, "mirrored in Python");

extern card_memory card_nvm;

#endif
