/* Signed, unsigned and 64-bit division, by divisors of every size. */
#include <stdint.h>
#include <stdio.h>

int main(void) {
  uint32_t seed = 1;
  for (int i = 0; i < 600; i++) {
    seed = seed * 1664525 + 1013904223;
    volatile int32_t top = (int32_t)(seed >> 1), bottom = (int32_t)(seed * 31) >> i % 32 | 1;
    if (top / bottom * bottom + top % bottom != top) return 1;
    volatile uint64_t wide = (uint64_t)seed * seed, narrow = (uint32_t)bottom;
    if (wide / narrow * narrow + wide % narrow != wide) return 2;
  }
  puts("ok");
  return 0;
}
