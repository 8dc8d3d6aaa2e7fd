/* The general driver of the -sram variants: fill the buffer, start, poll the status, read the buffer. What is
 * longer than the buffer takes several commands. */
#if defined(HBS_COUPLING_SRAM)

#include "sram.h"

#include "general.h"

static struct {
  hbs_partial_word partial;
  size_t filled;    /* bytes in the buffer */
  uint32_t control; /* whether the next command resumes */
} open_hash;

HBS_INLINE void run(uint32_t control) {
  HBS_DEVICE_CONTROL = control;
  while (HBS_DEVICE_STATUS) {
  }
}

/* Ends the input with the first `filled` bytes of the buffer. */
HBS_INLINE void end_and_read(uint8_t *out, size_t out_bytes, size_t filled, uint32_t control) {
  HBS_DEVICE_INPUT = hbs_sram_span(0, filled);
  for (;; out += HBS_SRAM_BYTES, out_bytes -= HBS_SRAM_BYTES, control |= HBS_SRAM_RESUME) {
    const size_t bytes = out_bytes < HBS_SRAM_BYTES ? out_bytes : HBS_SRAM_BYTES;
    HBS_DEVICE_OUTPUT = hbs_sram_span(0, (bytes + 3) & -4);
    run(control);
    hbs_bytes_out(out, HBS_SRAM, HBS_NEXT_ADDRESS, bytes);
    if (bytes == out_bytes) return;
  }
}

static HBS_NOINLINE void hash_long_input(void *out, size_t out_bytes, const void *in, size_t in_bytes) {
  hbs_general_open();
  hbs_general_absorb(in, in_bytes);
  hbs_general_finish(out, out_bytes);
}

void hbs_general_hash(void *out, size_t out_bytes, const void *in, size_t in_bytes) {
  if (in_bytes > HBS_SRAM_BYTES) {
    hash_long_input(out, out_bytes, in, in_bytes);
    return;
  }
  HBS_DEVICE_FUNCTION = HBS_DEVICE_FUNCTION_CODE;
  hbs_words_in(HBS_SRAM, HBS_NEXT_ADDRESS, in, in_bytes);
  if (in_bytes % 4) HBS_SRAM[in_bytes / 4] = hbs_tail_word(in, in_bytes);
  end_and_read(out, out_bytes, in_bytes, HBS_SRAM_START);
}

void hbs_general_open(void) {
  HBS_DEVICE_FUNCTION = HBS_DEVICE_FUNCTION_CODE;
  open_hash.partial.bytes = 0;
  open_hash.filled = 0;
  open_hash.control = HBS_SRAM_START;
}

/* Leaves room for one more word. */
static void write_words(const uint8_t *in, size_t bytes) {
  while (bytes > 0) {
    const size_t room = HBS_SRAM_BYTES - open_hash.filled, taken = bytes < room ? bytes : room;
    hbs_words_in(HBS_SRAM + open_hash.filled / 4, HBS_NEXT_ADDRESS, in, taken);
    in += taken;
    bytes -= taken;
    open_hash.filled += taken;
    if (taken == room) {
      HBS_DEVICE_INPUT = hbs_sram_span(0, HBS_SRAM_BYTES);
      run(open_hash.control | HBS_SRAM_MORE);
      open_hash.filled = 0;
      open_hash.control |= HBS_SRAM_RESUME;
    }
  }
}

void hbs_general_absorb(const void *in, size_t bytes) {
  hbs_gather(&open_hash.partial, in, bytes, write_words);
}

void hbs_general_finish(void *out, size_t bytes) {
  if (open_hash.partial.bytes) HBS_SRAM[open_hash.filled / 4] = open_hash.partial.word;
  end_and_read(out, bytes, open_hash.filled + open_hash.partial.bytes, open_hash.control);
}

/* A new hash clears the sponge, and its public output overwrites the buffer faster than the bus could. */
void hbs_general_wipe(void) {
  open_hash.partial.word = 0;
  HBS_DEVICE_INPUT = hbs_sram_span(0, 0);
  HBS_DEVICE_OUTPUT = hbs_sram_span(0, 4 * HBS_SRAM_SECRET_WORDS);
  run(HBS_SRAM_START);
}

#endif
