/* The tuned driver of the couplings that take an input word by word: -tight, -fifo and -lsu.
 *
 * A coupling supplies `hbs_stream`, with hbs_stream_open, _put, _end and _get. All of it is inlined and
 * unrolled, so each word's place in the sponge is known when compiling, and a chain's value never leaves the
 * registers.
 *
 * With HBS_STREAM_FORKS, hbs_stream_resume goes on from a copy of a stream. A prefix that several inputs
 * share is then hashed once; otherwise it is sent each time. */
#ifndef HBS_COUPLINGS_TUNED_STREAM_H
#define HBS_COUPLINGS_TUNED_STREAM_H

#if defined(HBS_COUPLING_TIGHT)
#include "tight_stream.h"
#else
#include "fifo_stream.h"
#endif

/* Loads run ahead of their use, because using a word just loaded stalls the core. */
HBS_INLINE void hbs_stream_put_words(hbs_stream *stream, const uint32_t *in, unsigned count) {
  HBS_UNROLL for (unsigned i = 0; i + 1 < count; i += 2) {
    const uint32_t first = in[i], second = in[i + 1];
    hbs_stream_put(stream, first);
    hbs_stream_put(stream, second);
  }
  if (count % 2) hbs_stream_put(stream, in[count - 1]);
}

HBS_INLINE void hbs_stream_put_node(hbs_stream *stream, const hbs_node *in) {
  hbs_stream_put_words(stream, in->words, HBS_N_WORDS);
}

HBS_INLINE void hbs_stream_finish(hbs_stream *stream, hbs_node *out) {
  hbs_stream_end(stream);
  HBS_UNROLL for (unsigned i = 0; i < HBS_N_WORDS; i += 2) {
    const uint32_t first = hbs_stream_get(stream), second = hbs_stream_get(stream);
    out->words[i] = first;
    out->words[i + 1] = second;
  }
}

#if HBS_IS_XMSS
#define HBS_SEEDED_WORDS (HBS_XMSS_PREFIX / 4 + HBS_N_WORDS)

HBS_INLINE void hbs_stream_open_keyed(hbs_stream *stream, unsigned domain, const hbs_node *key) {
  hbs_stream_open(stream);
  HBS_UNROLL for (unsigned i = 1; i < HBS_XMSS_PREFIX / 4; i++) hbs_stream_put(stream, 0);
  hbs_stream_put(stream, domain << 24);
  hbs_stream_put_node(stream, key);
}
#else
#define HBS_SEEDED_WORDS HBS_N_WORDS
#endif

/* What precedes the address in XMSS's PRF, and in all of SLH-DSA's keyed hashes. */
HBS_INLINE void hbs_stream_send_seed(hbs_stream *stream, const hbs_node *pub_seed) {
#if HBS_IS_XMSS
  hbs_stream_open_keyed(stream, HBS_XMSS_DOMAIN_PRF, pub_seed);
#else
  hbs_stream_open(stream);
  hbs_stream_put_node(stream, pub_seed);
#endif
}

#if HBS_STREAM_FORKS
/* Weak, so that the files of a program share one. */
__attribute__((weak)) hbs_stream hbs_seeded_stream;

static inline void hbs_seeds_load(const hbs_ctx *ctx) {
  hbs_stream stream;
  hbs_stream_send_seed(&stream, ctx->pub_seed);
  hbs_seeded_stream = stream;
}
#else
HBS_INLINE void hbs_seeds_load(const hbs_ctx *ctx) { (void)ctx; }
#endif

/* Opens a hash of the public seed and the first `words` words of the address. */
HBS_INLINE void hbs_stream_open_addressed(hbs_stream *stream, const hbs_node *pub_seed, const hbs_adrs *adrs,
                                          unsigned words) {
#if HBS_STREAM_FORKS
  (void)pub_seed;
  hbs_stream_resume(stream, &hbs_seeded_stream, HBS_SEEDED_WORDS);
#else
  hbs_stream_send_seed(stream, pub_seed);
#endif
  hbs_stream_put_words(stream, adrs->words, words);
}

/* All that the hashes of a chain share: the seed, and the address up to its hash field. The copies let the
 * compiler keep in registers as much of it as fits. */
typedef struct {
  hbs_stream hashed;
  hbs_node pub_seed;
  hbs_adrs adrs;
} hbs_chain_prefix;

HBS_INLINE void hbs_chain_prefix_make(hbs_chain_prefix *prefix, const hbs_ctx *ctx, const hbs_adrs *adrs) {
  hbs_node_copy_words(&prefix->pub_seed, ctx->pub_seed);
  HBS_UNROLL for (unsigned i = 0; i < HBS_ADRS_HASH; i++) prefix->adrs.words[i] = adrs->words[i];
  if (HBS_STREAM_FORKS) hbs_stream_open_addressed(&prefix->hashed, ctx->pub_seed, adrs, HBS_ADRS_HASH);
}

/* `position` is the hash field as it lies in memory. */
HBS_INLINE void hbs_stream_open_step(hbs_stream *stream, const hbs_chain_prefix *prefix, uint32_t position) {
#if HBS_STREAM_FORKS
  hbs_stream_resume(stream, &prefix->hashed, HBS_SEEDED_WORDS + HBS_ADRS_HASH);
#else
  hbs_stream_open_addressed(stream, &prefix->pub_seed, &prefix->adrs, HBS_ADRS_HASH);
#endif
  hbs_stream_put(stream, position);
}

#if HBS_IS_XMSS

#define HBS_OWN_XMSS_PRF
static inline void hbs_xmss_prf(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  hbs_stream stream;
  hbs_stream_open_addressed(&stream, ctx->pub_seed, adrs, 8);
  hbs_stream_finish(&stream, out);
}

#define HBS_OWN_XMSS_F
HBS_INLINE void hbs_xmss_f(hbs_node *out, const hbs_node *key, const hbs_node *in) {
  hbs_stream stream;
  hbs_stream_open_keyed(&stream, HBS_XMSS_DOMAIN_F, key);
  hbs_stream_put_node(&stream, in);
  hbs_stream_finish(&stream, out);
}

#define HBS_OWN_XMSS_H
static inline void hbs_xmss_h(hbs_node *out, const hbs_node *key, const hbs_node *left,
                              const hbs_node *right) {
  hbs_stream stream;
  hbs_stream_open_keyed(&stream, HBS_XMSS_DOMAIN_H, key);
  hbs_stream_put_node(&stream, left);
  hbs_stream_put_node(&stream, right);
  hbs_stream_finish(&stream, out);
}

static inline void hbs_secret(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  hbs_stream stream;
  hbs_stream_open_keyed(&stream, HBS_XMSS_DOMAIN_PRF_KEYGEN, ctx->sk_seed);
  hbs_stream_put_node(&stream, ctx->pub_seed);
  hbs_stream_put_words(&stream, adrs->words, 8);
  hbs_stream_finish(&stream, out);
}

HBS_INLINE void hbs_stream_key_or_mask(hbs_node *out, const hbs_chain_prefix *prefix, uint32_t position,
                                       unsigned which) {
  hbs_stream stream;
  hbs_stream_open_step(&stream, prefix, position);
  hbs_stream_put(&stream, which << 24);
  hbs_stream_finish(&stream, out);
}

HBS_INLINE void hbs_stream_step(hbs_node *value, const hbs_chain_prefix *prefix, uint32_t position) {
  hbs_node key, mask;
  hbs_stream_key_or_mask(&mask, prefix, position, 1);
  hbs_node_xor(value, value, &mask);
  hbs_stream_key_or_mask(&key, prefix, position, 0);
  hbs_xmss_f(value, &key, value);
}

#else

#define HBS_OWN_SLH_F
static inline void hbs_slh_f(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out, const hbs_node *in) {
  hbs_stream stream;
  hbs_stream_open_addressed(&stream, ctx->pub_seed, adrs, 8);
  hbs_stream_put_node(&stream, in);
  hbs_stream_finish(&stream, out);
}

HBS_INLINE void hbs_secret(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out) {
  hbs_slh_f(ctx, adrs, out, ctx->sk_seed);
}

#define HBS_OWN_TREE_NODE
static inline void hbs_tree_node(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *left,
                                 const hbs_node *right) {
  hbs_stream stream;
  hbs_stream_open_addressed(&stream, ctx->pub_seed, adrs, 8);
  hbs_stream_put_node(&stream, left);
  hbs_stream_put_node(&stream, right);
  hbs_stream_finish(&stream, out);
}

HBS_INLINE void hbs_stream_step(hbs_node *value, const hbs_chain_prefix *prefix, uint32_t position) {
  hbs_stream stream;
  hbs_stream_open_step(&stream, prefix, position);
  hbs_stream_put_node(&stream, value);
  hbs_stream_finish(&stream, value);
}

#endif

static inline void hbs_chain(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in,
                             unsigned start, unsigned steps) {
  hbs_node value;
  hbs_node_copy_words(&value, in);
  if (steps > 0) {
    hbs_chain_prefix prefix;
    hbs_chain_prefix_make(&prefix, ctx, adrs);
    for (uint32_t position = start << 24; position != (start + steps) << 24; position += 1 << 24) {
      hbs_stream_step(&value, &prefix, position);
    }
  }
  hbs_node_copy_words(out, &value);
}

#endif
