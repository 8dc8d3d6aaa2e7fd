/* Damaged SLH-DSA signatures, public keys and contexts. Usage: fuzz_slh ROUNDS */
#include <hbs/slh.h>

#include "fuzzing.h"

int main(int argc, char **argv) {
  CHECK(argc == 2);
  static hbs_slh_signature signature, damaged;
  hbs_slh_seed seed;
  hbs_slh_key key;
  fill_randomly(&seed, sizeof seed);
  hbs_slh_keygen(&key, &seed);
  void *message_block, *context_block;
  const uint8_t *message = tight_buffer(&message_block, 333), *context = tight_buffer(&context_block, 255);
  CHECK(hbs_slh_sign(&key, &signature, message, 333, context, 255, NULL));
  CHECK(hbs_slh_verify(&key.public_key, &signature, message, 333, context, 255));

  for (int round = atoi(argv[1]); round > 0; round--) {
    hbs_slh_public_key public_key = key.public_key;
    size_t bytes = 333, context_bytes = 255;
    damaged = signature;
    if (round % 4 == 0) mutate(&damaged, sizeof damaged);
    if (round % 4 == 1) mutate(&public_key, sizeof public_key);
    if (round % 4 == 2) bytes = random_below(333);
    if (round % 4 == 3) context_bytes = (256 + random_below(511)) % 512; /* any but 255 */
    CHECK(!hbs_slh_verify(&public_key, &damaged, message, bytes, context, context_bytes));
  }
  free(message_block);
  free(context_block);
  puts("clean");
  return 0;
}
