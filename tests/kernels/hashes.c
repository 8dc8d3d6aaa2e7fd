/* Hashes each case twice: whole, and in pieces. The message is at the start of hbs_bulk, and the digests
 * follow one another from `digests_at`, so that they meet every alignment. */
#include <hbs/seam.h>
#include <hbs_runtime.h>

HBS_IO struct { uint32_t offset, bytes, out_bytes, piece_bytes; } cases[256];
HBS_IO uint32_t case_count;
HBS_IO uint32_t digests_at;

int main(void) {
  uint8_t *out = hbs_bulk + digests_at;
  for (unsigned i = 0; i < case_count; i++) {
    const uint8_t *in = hbs_bulk + cases[i].offset;
    const size_t out_bytes = cases[i].out_bytes;

    /* The later digest is written first, so that a write past the end of the earlier one shows. */
    hbs_hash_state state;
    hbs_hash_init(&state);
    for (size_t done = 0, piece; done < cases[i].bytes; done += piece) {
      piece = cases[i].piece_bytes < cases[i].bytes - done ? cases[i].piece_bytes : cases[i].bytes - done;
      hbs_hash_absorb(&state, in + done, piece);
      hbs_hash_absorb(&state, in, 0);
    }
    hbs_hash_finish(&state, out + out_bytes, out_bytes);
    hbs_hash(out, out_bytes, in, cases[i].bytes);
    out += 2 * out_bytes;
  }
  return 0;
}
