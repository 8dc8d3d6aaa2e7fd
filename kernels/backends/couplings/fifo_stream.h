/* The word stream of tuned_stream.h on the -fifo and -lsu variants. */
#ifndef HBS_COUPLINGS_FIFO_STREAM_H
#define HBS_COUPLINGS_FIFO_STREAM_H

#include "device.h"

#define HBS_STREAM_FORKS 0

/* The device holds everything. */
typedef struct {
  char unused;
} hbs_stream;

HBS_INLINE void hbs_stream_open(hbs_stream *stream) {
  *stream = (hbs_stream){0};
  HBS_DEVICE_START = HBS_DEVICE_FUNCTION_CODE;
}

HBS_INLINE void hbs_stream_put(hbs_stream *stream, uint32_t word) {
  (void)stream;
  HBS_DEVICE_INPUT = word;
}

HBS_INLINE void hbs_stream_end(hbs_stream *stream) {
  (void)stream;
  HBS_DEVICE_END0 = 0;
}

HBS_INLINE uint32_t hbs_stream_get(hbs_stream *stream) {
  (void)stream;
  return HBS_DEVICE_OUTPUT;
}

#endif
