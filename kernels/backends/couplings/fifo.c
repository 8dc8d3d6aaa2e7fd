/* The general driver of the -fifo and -lsu variants. It never polls: the device holds an access until its
 * FIFO is ready. */
#if defined(HBS_COUPLING_FIFO)

#include "device.h"
#include "general.h"

static hbs_partial_word partial;

HBS_INLINE void end_and_read(uint8_t *out, size_t out_bytes, uint32_t tail, unsigned tail_bytes) {
  (&HBS_DEVICE_END0)[tail_bytes] = tail;
  hbs_bytes_out(out, &HBS_DEVICE_OUTPUT, HBS_SAME_ADDRESS, out_bytes);
}

void hbs_general_hash(void *out, size_t out_bytes, const void *in, size_t in_bytes) {
  HBS_DEVICE_START = HBS_DEVICE_FUNCTION_CODE;
  hbs_words_in(&HBS_DEVICE_INPUT, HBS_SAME_ADDRESS, in, in_bytes);
  end_and_read(out, out_bytes, hbs_tail_word(in, in_bytes), in_bytes % 4);
}

void hbs_general_open(void) {
  HBS_DEVICE_START = HBS_DEVICE_FUNCTION_CODE;
  partial.bytes = 0;
}

static void write_words(const uint8_t *in, size_t bytes) {
  hbs_words_in(&HBS_DEVICE_INPUT, HBS_SAME_ADDRESS, in, bytes);
}

void hbs_general_absorb(const void *in, size_t bytes) { hbs_gather(&partial, in, bytes, write_words); }

void hbs_general_finish(void *out, size_t bytes) { end_and_read(out, bytes, partial.word, partial.bytes); }

/* Starting clears the sponge. The FIFOs' slots have no reset, so a public hash is pushed through all of them.
 */
void hbs_general_wipe(void) {
  partial.word = 0;
  HBS_DEVICE_START = HBS_DEVICE_FUNCTION_CODE;
  HBS_UNROLL for (unsigned slot = 0; slot < HBS_KNOB_IN_DEPTH; slot++) HBS_DEVICE_INPUT = 0;
  HBS_DEVICE_END0 = 0;
  HBS_UNROLL for (unsigned slot = 0; slot < HBS_KNOB_OUT_DEPTH; slot++)(void) HBS_DEVICE_OUTPUT;
}

#endif
