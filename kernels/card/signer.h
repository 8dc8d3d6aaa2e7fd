/* The card's key, and the one signature that may be waiting to be read. */
#ifndef CARD_SIGNER_H
#define CARD_SIGNER_H

#include <hbs/xmss.h>

#define CARD_MESSAGE_BYTES 32

/* Call it first after a reset. */
void card_signer_reset(void);

bool card_has_key(void);
bool card_is_exhausted(void);
const hbs_xmss_public_key *card_public_key(void);

/* Only on a card without a key. */
void card_generate_key(void);

/* Makes the next authentication path, unless it is there. A waiting signature stays readable. */
void card_prepare(void);

/* Uses up the next index, durably, and makes its signature the waiting one. The card must be prepared. */
void card_sign(const uint8_t message[CARD_MESSAGE_BYTES]);

size_t card_unread_bytes(void);
/* Computes and sends the waiting signature's next bytes, of which there must be so many. */
void card_send_signature(size_t bytes);

#endif
