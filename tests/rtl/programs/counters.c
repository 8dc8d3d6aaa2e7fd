/* A matrix product that times itself: mcycle must read the same on both simulators. */
#include <hbs_runtime.h>
#include <stdint.h>
#include <stdio.h>

enum { kSize = 12 };
static volatile int32_t left[kSize][kSize], right[kSize][kSize];

int main(void) {
  for (int i = 0; i < kSize * kSize; i++) {
    left[i / kSize][i % kSize] = i * 1000003;
    right[i / kSize][i % kSize] = i / kSize == i % kSize;
  }
  for (int row = 0; row < kSize; row++) {
    const uint64_t before = hbs_cycles();
    for (int column = 0; column < kSize; column++) {
      int64_t sum = 0;
      for (int k = 0; k < kSize; k++) sum += (int64_t)left[row][k] * right[k][column];
      if (sum != left[row][column]) return 1;
    }
    if (hbs_cycles() - before < 6 * kSize * kSize) return 2;
  }
  puts("ok");
  return 0;
}
