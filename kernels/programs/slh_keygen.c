/* Times SLH-DSA key generation. */
#include <hbs/slh.h>
#include <hbs_runtime.h>

HBS_IO hbs_slh_seed seed;
HBS_IO hbs_slh_key key;

int main(void) {
  hbs_region_begin();
  hbs_slh_keygen(&key, &seed);
  hbs_region_end();
  return 0;
}
