/* The card's commands: those of Kagermeier's Table 4.1, as ISO 7816-4 APDUs. docs/card.md describes them. */
#include "hardware.h"
#include "signer.h"

enum { CARD_CLASS = 0x80, HEADER_BYTES = 4, FRAGMENT_BYTES = 255 };

enum {
  SIGN_EXT = 0xa0,
  SIGN = 0xa1,
  GET_SIG = 0xa2,
  SIGN_ONLY_EXT = 0xa3,
  SIGN_ONLY = 0xa4,
  AUTH_ONLY = 0xa5,
  INIT_PK = 0xaa
};

enum {
  SW_OK = 0x9000,
  SW_WRONG_LENGTH = 0x6700,
  SW_KEY_NOT_USABLE = 0x6984,
  SW_CONDITIONS_NOT_SATISFIED = 0x6985,
  SW_WRONG_P1_P2 = 0x6a86,
  SW_UNKNOWN_INSTRUCTION = 0x6d00,
  SW_UNKNOWN_CLASS = 0x6e00
};

/* The longest command that can be valid: extended Lc, a message, extended Le. */
#define LONGEST_COMMAND (HEADER_BYTES + 3 + CARD_MESSAGE_BYTES + 2)

_Static_assert(HBS_XMSS_SIGNATURE_BYTES <= UINT16_MAX, "a response holds at most 65,535 bytes");

/* Set by the two-step commands. A reset clears it, and the card then prepares when it next signs, because the
 * reader cannot know how far a command got before the power failed. */
static bool awaits_auth_only;

/* The data field, if the body is one of ISO 7816-4's forms, short or extended, with `wanted` bytes of data.
 * Le is accepted and not used, since each command has one length of response. */
static const uint8_t *data_field(const uint8_t *body, size_t bytes, size_t wanted) {
  if (wanted == 0) return bytes <= 1 || (bytes == 3 && body[0] == 0) ? body : NULL;
  if ((bytes == 1 + wanted || bytes == 2 + wanted) && body[0] == wanted) return body + 1;
  if ((bytes == 3 + wanted || bytes == 5 + wanted) && body[0] == 0 && body[1] == 0 && body[2] == wanted) {
    return body + 3;
  }
  return NULL;
}

static uint16_t init_pk(void) {
  if (!card_has_key()) card_generate_key();
  card_send(card_public_key(), sizeof(hbs_xmss_public_key));
  return SW_OK;
}

static uint16_t sign(uint8_t instruction, const uint8_t *message) {
  if (!card_has_key()) return SW_CONDITIONS_NOT_SATISFIED;
  if (card_is_exhausted()) return SW_KEY_NOT_USABLE;
  if (awaits_auth_only) return SW_CONDITIONS_NOT_SATISFIED;
  card_prepare();
  card_sign(message);
  if (card_unread_bytes() == 0) return SW_KEY_NOT_USABLE;

  if (instruction == SIGN_EXT || instruction == SIGN_ONLY_EXT) {
    card_send_signature(HBS_XMSS_SIGNATURE_BYTES);
  } else {
    static const uint8_t size[2] = {HBS_XMSS_SIGNATURE_BYTES >> 8, HBS_XMSS_SIGNATURE_BYTES & 0xff};
    card_send(size, sizeof size);
  }
  awaits_auth_only = instruction == SIGN_ONLY || instruction == SIGN_ONLY_EXT;
  if (!awaits_auth_only) card_prepare();
  return SW_OK;
}

static uint16_t get_sig(void) {
  const size_t unread = card_unread_bytes();
  if (unread == 0) return SW_CONDITIONS_NOT_SATISFIED;
  card_send_signature(unread < FRAGMENT_BYTES ? unread : FRAGMENT_BYTES);
  return SW_OK;
}

static uint16_t auth_only(void) {
  if (!card_has_key()) return SW_CONDITIONS_NOT_SATISFIED;
  card_prepare();
  awaits_auth_only = false;
  return SW_OK;
}

/* `command` holds the first LONGEST_COMMAND of its `bytes`. */
static uint16_t execute(const uint8_t *command, size_t bytes) {
  if (bytes < HEADER_BYTES) return SW_WRONG_LENGTH;
  if (command[0] != CARD_CLASS) return SW_UNKNOWN_CLASS;
  const uint8_t instruction = command[1];
  if ((instruction < SIGN_EXT || instruction > AUTH_ONLY) && instruction != INIT_PK) {
    return SW_UNKNOWN_INSTRUCTION;
  }
  if (command[2] != 0 || command[3] != 0) return SW_WRONG_P1_P2;
  const bool signs = instruction != INIT_PK && instruction != GET_SIG && instruction != AUTH_ONLY;
  const uint8_t *data =
      data_field(command + HEADER_BYTES, bytes - HEADER_BYTES, signs ? CARD_MESSAGE_BYTES : 0);
  if (data == NULL) return SW_WRONG_LENGTH;
  switch (instruction) {
    case INIT_PK:
      return init_pk();
    case GET_SIG:
      return get_sig();
    case AUTH_ONLY:
      return auth_only();
    default:
      return sign(instruction, data);
  }
}

void card_run(void) {
  awaits_auth_only = false;
  card_signer_reset();
  uint8_t command[LONGEST_COMMAND];
  size_t bytes;
  while (card_receive(command, sizeof command, &bytes)) card_send_status(execute(command, bytes));
}
