/* Times the call that walks one whole chain, w - 1 nodes. The key's seed is loaded beforehand. */
#include <hbs/wots.h>
#include <hbs_runtime.h>

HBS_IO hbs_node pub_seed;
HBS_IO hbs_node start;
HBS_IO hbs_node finish;
HBS_IO uint32_t steps;

int main(void) {
  const unsigned count = steps;
  hbs_ctx ctx;
  hbs_adrs adrs;
  hbs_adrs_init(&adrs, 0, 0);
  hbs_adrs_select_key_pair(&adrs, 0);
  hbs_ctx_open(&ctx, &pub_seed, NULL);

  hbs_region_begin();
  hbs_wots_chain(&ctx, &adrs, &finish, &start, 0, count);
  hbs_region_end();

  hbs_ctx_close(&ctx);
  return 0;
}
