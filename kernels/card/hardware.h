/* What the card's firmware needs from its chip. simulated.c is the chip that hbslab gives it. */
#ifndef CARD_HARDWARE_H
#define CARD_HARDWARE_H

#include <hbs/util.h>

#define CARD_PAGE_BYTES 64
#define CARD_PAGES(bytes) (((bytes) + CARD_PAGE_BYTES - 1) / CARD_PAGE_BYTES)

typedef union {
  uint32_t words[CARD_PAGE_BYTES / 4];
  uint8_t bytes[CARD_PAGE_BYTES];
} __attribute__((may_alias)) card_page;

/* Non-volatile memory is read like RAM and written a page at a time. If the power fails meanwhile, that page
 * may hold anything, and all others are unharmed. */
void card_program(card_page *page, const card_page *data);

/* Waits for a command, and keeps its first `room` bytes. False when the reader powers the card down. */
bool card_receive(uint8_t *command, size_t room, size_t *bytes);
void card_send(const void *data, size_t bytes);
/* Ends the response. */
void card_send_status(uint16_t status);

void card_random(void *out, size_t bytes);

/* The firmware, from reset to power-down. */
void card_run(void);

#endif
