/* Derives one secret, closes the key, and copies out what software can still read of the hardware. */
#include <hbs/seam.h>
#include <hbs/wots.h>
#include <hbs_runtime.h>

#if defined(HBS_COUPLING_TIGHT)
#include "tight.h"
#endif

HBS_IO hbs_node pub_seed, sk_seed, secret;
HBS_IO uint32_t before[1024], after[1024];

static void copy_out(uint32_t *words) {
#if defined(HBS_COUPLING_TIGHT)
  hbs_tight_save_file(words);
#else
  for (unsigned i = 0; i < 1024; i++) words[i] = (&HBS_DEVICE_BUFFER)[i];
#endif
}

int main(void) {
  hbs_ctx ctx;
  hbs_adrs adrs = {0};
  hbs_ctx_open(&ctx, &pub_seed, &sk_seed);
  hbs_secret(&ctx, &adrs, &secret);
  copy_out(before);
  hbs_ctx_close(&ctx);
  copy_out(after);
  return 0;
}
