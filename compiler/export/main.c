/* Hashes three bytes with the variant's back end, if it has one, and prints the cycles that this took. */
#include <hbs_runtime.h>
#include <stdio.h>

#ifdef HBS_HASH
#include <hbs/seam.h>
#endif

int main(void) {
  uint8_t digest[16] = {0};
  const uint64_t start = hbs_cycles();
#ifdef HBS_HASH
  hbs_hash(digest, sizeof digest, "abc", 3);
#endif
  const uint64_t cycles = hbs_cycles() - start;
  for (unsigned i = 0; i < sizeof digest; i++) printf("%02x", digest[i]);
  printf(" in %lu cycles\n", (unsigned long)cycles);
  return 0;
}
