/* Four kinds of work that stress the profiler differently. KIND chooses one, and ROUNDS its length. */
#include <hbs/seam.h>
#include <stdlib.h>

static volatile uint32_t seed = 1;
static uint32_t words[4096];

/* Long blocks. */
static inline void hashes(void) {
  for (int i = 0; i < 50; i++) hbs_hash(words, 32, words, 96);
}

/* Short blocks, unpredictable branches and indirect calls. */
static int compare(const void *a, const void *b) {
  const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
  return (left > right) - (left < right);
}

static inline void sorting(void) {
  for (int i = 0; i < 2048; i++) words[i] = seed = seed * 1664525 + 1013904223;
  qsort(words, 2048, sizeof *words, compare);
}

/* Little but calls and returns. */
__attribute__((noinline)) static uint32_t fibonacci(uint32_t n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static inline void calls(void) { words[0] = fibonacci(22 + (seed & 1)); }

/* One short loop with a load and a store. */
static inline void loop(void) {
  for (uint32_t i = 0; i < 100000; i++) seed = (seed >> 3 ^ i) + 7;
}

int main(void) {
  for (uint32_t round = 0; round < ROUNDS; round++) KIND();
  return 0;
}
