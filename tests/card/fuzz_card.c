/* Random APDUs, on a sound card and then on one whose memory is damaged. Usage: fuzz_card SESSIONS */
#include "../kernels/fuzzing.h"
#include "memory.h"

card_memory card_nvm;
static unsigned commands_left, answers[2];
static size_t sent;

void card_program(card_page *page, const card_page *data) { *page = *data; }

void card_random(void *out, size_t bytes) { fill_randomly(out, bytes); }

void card_send(const void *data, size_t bytes) {
  static uint8_t response[HBS_XMSS_SIGNATURE_BYTES];
  memcpy(&response[sent], data, bytes);
  sent += bytes;
}

void card_send_status(uint16_t status) {
  CHECK(status == 0x9000 || (status >> 12 == 6 && sent == 0));
  answers[status == 0x9000]++;
  sent = 0;
}

bool card_receive(uint8_t *command, size_t room, size_t *bytes) {
  if (commands_left-- == 0) return false;
  static const uint8_t instructions[] = {0xa0, 0xa1, 0xa2, 0xa2, 0xa2, 0xa3, 0xa4, 0xa5, 0xa5, 0xaa};
  uint8_t apdu[300];
  fill_randomly(apdu, sizeof apdu);
  const uint8_t instruction = instructions[random_below(sizeof instructions)];
  const bool extended = random_below(2);
  memcpy(apdu, (uint8_t[]){0x80, instruction, 0, 0, extended ? 0 : 32, 0, 32}, 7);
  *bytes = instruction == 0xa2 || instruction >= 0xa5 ? 4 : extended ? 39 : 37;
  if (random_below(3) == 0) mutate(apdu, *bytes);
  if (random_below(3) == 0) *bytes = random_below(random_below(2) ? 45 : sizeof apdu);
  memcpy(command, apdu, *bytes < room ? *bytes : room);
  return true;
}

static void session(void) {
  commands_left = 40;
  card_run();
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  static card_memory sound;
  for (int round = atoi(argv[1]); round > 0; round--) {
    if (card_nvm.key.index >> HBS_H && random_below(2)) memset(&card_nvm, 0, sizeof card_nvm);
    session();
    sound = card_nvm;
    const size_t start = random_below(2) ? offsetof(card_memory, key) : random_below(sizeof card_nvm);
    mutate((uint8_t *)&card_nvm + start, sizeof card_nvm - start);
    session();
    card_nvm = sound;
  }
  CHECK(answers[0] > 0 && answers[1] > 0);
  puts("clean");
  return 0;
}
