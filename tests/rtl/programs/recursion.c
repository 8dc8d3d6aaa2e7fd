/* Deep, branching and mutual recursion, left by longjmp. */
#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;
static volatile unsigned depth = 301;

static unsigned ackermann(unsigned m, unsigned n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

__attribute__((noinline)) static unsigned is_odd(unsigned n);
__attribute__((noinline)) static unsigned is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
static unsigned is_odd(unsigned n) {
  if (n == 0 && depth % 2) longjmp(escape, 1);
  return n == 0 ? 0 : is_even(n - 1);
}

int main(void) {
  if (ackermann(depth / 100, 3) != 61) return 1;
  if (setjmp(escape) == 0) return 2 + (int)is_even(depth);
  puts("ok");
  return 0;
}
