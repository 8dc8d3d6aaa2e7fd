/* Loads and stores of every size at every offset, which the core splits at word boundaries. */
#include <stdint.h>
#include <stdio.h>

static _Alignas(4) uint8_t bytes[260];

int main(void) {
  for (unsigned offset = 0; offset < 256; offset++) {
    uint32_t word = offset * 0x01030507u, half;
    __asm__ volatile("sw %0, 0(%2); lhu %1, 1(%2); sh %1, 1(%2); lw %0, 0(%2)"
                     : "+&r"(word), "=&r"(half)
                     : "r"(bytes + offset)
                     : "memory");
    if (word != offset * 0x01030507u || half != (word >> 8 & 0xffff)) return 1;
  }
  puts("ok");
  return 0;
}
