/* The word stream of tuned_stream.h on the -tight variants: a sponge whose held words the compiler keeps in
 * their registers, and whose position it works out. */
#ifndef HBS_COUPLINGS_TIGHT_STREAM_H
#define HBS_COUPLINGS_TIGHT_STREAM_H

#include "tight_permutation.h"

/* Keccak's prefixes end within the first block, so that there is nothing to gain. */
#define HBS_STREAM_FORKS (HBS_TIGHT_FILE_WORDS == 0)

typedef struct {
  hbs_tight_held held;
  unsigned at;    /* the next word of the rate */
  unsigned valid; /* words from here on stand for zero: the file has not been cleared there yet */
} hbs_stream;

HBS_INLINE void hbs_stream_open(hbs_stream *stream) {
  *stream = (hbs_stream){.held = HBS_TIGHT_INITIAL, .at = 0, .valid = HBS_TIGHT_HELD_WORDS};
}

/* Goes on from a stream in memory. The compiler cannot know that it has taken `words` words, and is told. */
HBS_INLINE void hbs_stream_resume(hbs_stream *stream, const hbs_stream *saved, unsigned words) {
  HBS_UNROLL for (unsigned i = 0; i < HBS_TIGHT_HELD_WORDS; i++) stream->held.words[i] = saved->held.words[i];
  stream->at = words % HBS_TIGHT_RATE_WORDS;
  stream->valid = HBS_TIGHT_HELD_WORDS;
}

/* Makes every word before `end` valid. */
HBS_INLINE void hbs_stream_clear_up_to(hbs_stream *stream, unsigned end) {
  HBS_UNROLL for (unsigned i = HBS_TIGHT_HELD_WORDS; i < HBS_TIGHT_HELD_WORDS + HBS_TIGHT_FILE_WORDS; i++) {
    if (i >= stream->valid && i < end) hbs_tight_set_word(&stream->held, i, 0);
  }
  if (stream->valid < end) stream->valid = end;
}

/* `index` is at most `valid`. */
HBS_INLINE void hbs_stream_xor(hbs_stream *stream, unsigned index, uint32_t word) {
  if (HBS_TIGHT_FILE_WORDS == 0) {
    /* With no variable index, the compiler breaks the stream up into registers early enough. */
    stream->held.words[0] ^= index == 0 ? word : 0;
    stream->held.words[1] ^= index == 0 ? 0 : word;
    return;
  }
  if (index < stream->valid) {
    word ^= hbs_tight_word(&stream->held, index);
  } else {
    stream->valid++;
  }
  hbs_tight_set_word(&stream->held, index, word);
}

HBS_INLINE void hbs_stream_permute(hbs_stream *stream, unsigned rounds) {
  hbs_stream_clear_up_to(stream, HBS_TIGHT_HELD_WORDS + HBS_TIGHT_FILE_WORDS);
  hbs_tight_permute(&stream->held, rounds);
  stream->at = 0;
}

HBS_INLINE void hbs_stream_put(hbs_stream *stream, uint32_t word) {
  hbs_stream_xor(stream, stream->at, word);
  if (++stream->at == HBS_TIGHT_RATE_WORDS) hbs_stream_permute(stream, HBS_HASH_BLOCK_ROUNDS);
}

HBS_INLINE void hbs_stream_end(hbs_stream *stream) {
  hbs_stream_xor(stream, stream->at, HBS_HASH_PAD);
  if (HBS_HASH_PAD_LAST) {
    hbs_stream_clear_up_to(stream, HBS_TIGHT_RATE_WORDS - 1);
    hbs_stream_xor(stream, HBS_TIGHT_RATE_WORDS - 1, (uint32_t)HBS_HASH_PAD_LAST << 24);
  }
  hbs_stream_permute(stream, HBS_HASH_ROUNDS);
}

HBS_INLINE uint32_t hbs_stream_get(hbs_stream *stream) {
  /* A node is shorter than Keccak's rate. */
  if (HBS_HASH_IS_KECCAK) return hbs_tight_word(&stream->held, stream->at++);
  if (stream->at == HBS_TIGHT_RATE_WORDS) hbs_stream_permute(stream, HBS_HASH_BLOCK_ROUNDS);
  return stream->at++ == 0 ? stream->held.words[0] : stream->held.words[1];
}

#endif
