/* Times one hash. The message lies at the start of hbs_bulk, and the digest goes `digest_offset` bytes in. */
#include <hbs/seam.h>
#include <hbs_runtime.h>

HBS_IO uint32_t message_bytes;
HBS_IO uint32_t digest_bytes;
HBS_IO uint32_t digest_offset;

/* Not specialised either, so that the back end cannot rely on an alignment that a caller would not know. */
__attribute__((noipa)) static void hash(void *out, size_t out_bytes, const void *in, size_t in_bytes) {
  hbs_hash(out, out_bytes, in, in_bytes);
}

int main(void) {
  const size_t in_bytes = message_bytes, out_bytes = digest_bytes;
  uint8_t *const digest = hbs_bulk + digest_offset;

  hbs_region_begin();
  hash(digest, out_bytes, hbs_bulk, in_bytes);
  hbs_region_end();
  return 0;
}
