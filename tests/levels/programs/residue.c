/* Makes a chain node and a one-time signature, and copies out what that left in the stack, static data and
 * unit. */
#include <hbs/seam.h>
#include <hbs/wots.h>
#include <hbs_runtime.h>
#include <string.h>

enum { STACK_BYTES = 16384 };

extern uint8_t __bss_start[], __bss_end[], __stack_top[];

HBS_IO hbs_node sk_seed, pub_seed, node, signature[HBS_LEN];

static HBS_NOINLINE void use_the_key(void) {
  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_ctx_open(&ctx, &pub_seed, &sk_seed);
  hbs_adrs_init(&adrs, 0, 0);
  hbs_adrs_select_key_pair(&adrs, 0);
  hbs_wots_node(&ctx, &adrs, &node, 3, 1);
  hbs_wots_sign(&ctx, &adrs, signature, &pub_seed, 1);
  hbs_ctx_close(&ctx);
}

int main(void) {
  use_the_key();
  memcpy(hbs_bulk, (const void *)((uintptr_t)__stack_top - STACK_BYTES), STACK_BYTES);
  memcpy(hbs_bulk + STACK_BYTES, __bss_start, (size_t)(__bss_end - __bss_start));
#ifdef HBS_UNIT_STATE_H
  hbs_unit_save((hbs_unit_state *)(hbs_bulk + 2 * STACK_BYTES));
#endif
  return 0;
}
