/* The C library's qsort, and an insertion sort of half-words. */
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 200 };
static int words[kCount];
static short halves[kCount];

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  for (int i = 0; i < kCount; i++) halves[i] = (short)(words[i] = (i * 7919 + 13) % 1009);
  qsort(words, kCount, sizeof *words, ascending);
  for (int i = 1; i < kCount; i++) {
    const short moved = halves[i];
    int place = i;
    for (; place > 0 && halves[place - 1] > moved; place--) halves[place] = halves[place - 1];
    halves[place] = moved;
  }
  for (int i = 0; i < kCount; i++) {
    if (words[i] != halves[i]) return 1;
  }
  puts("ok");
  return 0;
}
