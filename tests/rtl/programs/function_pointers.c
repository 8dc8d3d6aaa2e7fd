/* Calls through a table, and tail calls through an argument. */
#include <stdio.h>

typedef unsigned (*step_fn)(unsigned);

static unsigned halve(unsigned n) { return n / 2; }
static unsigned triple(unsigned n) { return 3 * n + 1; }
static step_fn volatile steps[] = {halve, triple};

__attribute__((noinline)) static unsigned apply(step_fn step, unsigned n) { return step(n); }

int main(void) {
  unsigned longest = 0;
  for (unsigned start = 1; start < 100; start++) {
    unsigned length = 0;
    for (unsigned n = start; n != 1; length++) n = length % 2 ? steps[n % 2](n) : apply(steps[n % 2], n);
    if (length > longest) longest = length;
  }
  puts(longest == 118 ? "ok" : "wrong");
  return 0;
}
