/* What a power cut leaves in the page that is being programmed. */
#ifndef CARD_TEAR_H
#define CARD_TEAR_H

#include "hardware.h"

/* In the order of hbslab.workloads.card.session.TEARS. */
typedef enum {
  CARD_TEAR_BEFORE, /* the old content */
  CARD_TEAR_ERASED, /* all ones */
  CARD_TEAR_PREFIX, /* some new bytes, then old ones */
  CARD_TEAR_NOISE,  /* random bytes */
  CARD_TEAR_AFTER,  /* the new content */
  CARD_TEARS
} card_tear;

/* `salt` chooses the prefix's length and the noise. */
static inline void card_tear_page(card_page *page, const card_page *data, card_tear tear, uint32_t salt) {
  const unsigned prefix = 1 + salt * 11 % (CARD_PAGE_BYTES - 1);
  for (unsigned i = 0; i < CARD_PAGE_BYTES; i++) {
    salt = salt * 1664525 + 1013904223;
    if (tear == CARD_TEAR_ERASED) page->bytes[i] = 0xff;
    if (tear == CARD_TEAR_NOISE) page->bytes[i] = (uint8_t)(salt >> 24);
    if (tear == CARD_TEAR_AFTER || (tear == CARD_TEAR_PREFIX && i < prefix)) page->bytes[i] = data->bytes[i];
  }
}

#endif
