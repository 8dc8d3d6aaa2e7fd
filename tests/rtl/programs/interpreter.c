/* A stack machine, whose switch becomes a jump table. */
#include <stdio.h>

enum { kPush, kAdd, kSubtract, kCopy, kSwap, kOver, kJumpIfNotZero, kDrop, kHalt };

/* The sum of 1 to 120. */
static volatile signed char code[] = {kPush, 0, kPush,     120,   kSwap,          kOver, kAdd,  kSwap,
                                      kPush, 1, kSubtract, kCopy, kJumpIfNotZero, 4,     kDrop, kHalt};

int main(void) {
  int stack[8] = {0}, *top = stack;
  for (int pc = 0;;) {
    const int old = *top;
    switch (code[pc++]) {
      case kPush:
        *++top = code[pc++];
        break;
      case kAdd:
        *--top += old;
        break;
      case kSubtract:
        *--top -= old;
        break;
      case kCopy:
        *++top = old;
        break;
      case kSwap:
        top[0] = top[-1];
        top[-1] = old;
        break;
      case kOver:
        top[1] = top[-1];
        top++;
        break;
      case kJumpIfNotZero:
        top--;
        pc = old ? code[pc] : pc + 1;
        break;
      case kDrop:
        top--;
        break;
      default:
        puts(old == 120 * 121 / 2 ? "ok" : "wrong");
        return 0;
    }
  }
}
