#include <hbs/seam.h>

#ifdef HBS_HOST_BATCHES

enum { WAYS = 8, PREFIX_WORDS = HBS_XMSS_PREFIX / 4, RATE_WORDS = HBS_HASH_RATE / 4 };

/* A lane of each state. In an input or a node it holds just one 32-bit word of each. */
typedef uint64_t hbs_lane __attribute__((vector_size(8 * WAYS), aligned(64)));
#include <hbs/backend/rounds.h>

/* The library is cached by its sources, so it must run on any processor of this architecture. */
#ifdef __x86_64__
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

#ifdef HBS_COUNT
#define TALLY(counter, amount) ((void)(hbs_counted.counter += (amount)))
#else
#define TALLY(counter, amount) ((void)(amount))
#endif

/* One hash input for each way: prefix || key || data. */
typedef struct {
  hbs_lane words[PREFIX_WORDS + 3 * HBS_N_WORDS + 8];
} input;
enum { KEY = PREFIX_WORDS, DATA = KEY + HBS_N_WORDS };

HBS_INLINE void broadcast(hbs_lane *out, const uint32_t *words, unsigned count) {
  for (unsigned i = 0; i < count; i++) out[i] = (hbs_lane){0} + words[i];
}

HBS_INLINE void start_input(input *in, unsigned domain, const hbs_node *key) {
  const uint32_t prefix[PREFIX_WORDS] = {[PREFIX_WORDS - 1] = domain << 24};
  broadcast(in->words, prefix, PREFIX_WORDS);
  if (key != NULL) broadcast(&in->words[KEY], key->words, HBS_N_WORDS);
}

/* Only the first `used` ways count as work. */
FOR_EACH_PROCESSOR static void hash(hbs_lane out[HBS_N_WORDS], const input *in, unsigned data_words,
                                    unsigned used) {
  hbs_lane state[25];
  HBS_UNROLL for (unsigned i = 0; i < 25; i++) state[i] = (hbs_lane){0};
  const hbs_lane *next = in->words;
  for (unsigned left = DATA + data_words;; left -= RATE_WORDS, next += RATE_WORDS) {
    for (unsigned i = 0; i < left && i < RATE_WORDS; i++) state[i / 2] ^= next[i] << i % 2 * 32;
    if (left < RATE_WORDS) {
      state[left / 2] ^= (uint64_t)HBS_HASH_PAD << left % 2 * 32;
      state[RATE_WORDS / 2 - 1] ^= (uint64_t)HBS_HASH_PAD_LAST << 56;
    }
    hbs_apply_rounds(state, HBS_HASH_ROUNDS);
    TALLY(permutations, used);
    if (left < RATE_WORDS) break;
  }
  HBS_UNROLL for (unsigned i = 0; i < HBS_N_WORDS; i++) out[i] = state[i / 2] >> i % 2 * 32 & UINT32_MAX;
  TALLY(hashes, used);
}

/* F or H of the `count` nodes in `values`, into the first of them. `prf` holds the seed and the address. */
HBS_INLINE void keyed_hash(input *prf, input *keyed, hbs_lane *values, unsigned count, unsigned used) {
  for (unsigned which = 0; which <= count; which++) {
    prf->words[DATA + HBS_ADRS_KEY_AND_MASK] = (hbs_lane){0} + (which << 24);
    hash(&keyed->words[KEY + which * HBS_N_WORDS], prf, 8, used);
  }
  for (unsigned i = 0; i < count * HBS_N_WORDS; i++) keyed->words[DATA + i] ^= values[i];
  hash(values, keyed, count * HBS_N_WORDS, used);
}

HBS_INLINE void number_ways(hbs_lane *field, uint32_t first) {
  for (unsigned way = 0; way < WAYS; way++) (*field)[way] = hbs_swap32(first + way);
}

HBS_INLINE void scatter(hbs_node *out, const hbs_lane values[HBS_N_WORDS], unsigned used) {
  for (unsigned way = 0; way < used; way++) {
    for (unsigned i = 0; i < HBS_N_WORDS; i++) out[way].words[i] = (uint32_t)values[i][way];
  }
}

FOR_EACH_PROCESSOR static void make_chains(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out,
                                           unsigned first, unsigned used) {
  input prf, keyed;
  hbs_lane values[HBS_N_WORDS];
  start_input(&keyed, HBS_XMSS_DOMAIN_PRF_KEYGEN, ctx->sk_seed);
  broadcast(&keyed.words[DATA], ctx->pub_seed->words, HBS_N_WORDS);
  broadcast(&keyed.words[DATA + HBS_N_WORDS], adrs->words, 8);
  number_ways(&keyed.words[DATA + HBS_N_WORDS + HBS_ADRS_CHAIN], first);
  hash(values, &keyed, HBS_N_WORDS + 8, used);
  TALLY(secrets, used);

  start_input(&keyed, HBS_XMSS_DOMAIN_F, NULL);
  start_input(&prf, HBS_XMSS_DOMAIN_PRF, ctx->pub_seed);
  broadcast(&prf.words[DATA], adrs->words, 8);
  number_ways(&prf.words[DATA + HBS_ADRS_CHAIN], first);
  for (unsigned position = 0; position < HBS_W - 1; position++) {
    prf.words[DATA + HBS_ADRS_HASH] = (hbs_lane){0} + (position << 24);
    keyed_hash(&prf, &keyed, values, 1, used);
    TALLY(chain_steps, used);
  }
  scatter(out, values, used);
}

FOR_EACH_PROCESSOR static void make_parents(const hbs_ctx *ctx, const hbs_adrs *adrs, hbs_node *out,
                                            const hbs_node *in, uint32_t first, unsigned used) {
  input prf, keyed;
  hbs_lane values[2 * HBS_N_WORDS] = {0};
  for (unsigned way = 0; way < used; way++) {
    const hbs_word *children = (const hbs_word *)&in[2 * way];
    for (unsigned i = 0; i < 2 * HBS_N_WORDS; i++) values[i][way] = children[i];
  }
  start_input(&keyed, HBS_XMSS_DOMAIN_H, NULL);
  start_input(&prf, HBS_XMSS_DOMAIN_PRF, ctx->pub_seed);
  broadcast(&prf.words[DATA], adrs->words, 8);
  number_ways(&prf.words[DATA + HBS_ADRS_INDEX], first);
  keyed_hash(&prf, &keyed, values, 2, used);
  TALLY(tree_nodes, used);
  scatter(out, values, used);
}

HBS_INLINE unsigned ways_for(unsigned left) { return left < WAYS ? left : WAYS; }

void hbs_batch_chains(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node out[HBS_LEN]) {
  hbs_adrs_retype(adrs, HBS_TYPE_WOTS_HASH);
  for (unsigned i = 0; i < HBS_LEN; i += WAYS) make_chains(ctx, adrs, &out[i], i, ways_for(HBS_LEN - i));
}

void hbs_batch_level(const hbs_ctx *ctx, hbs_adrs *adrs, hbs_node *out, const hbs_node *in, unsigned height,
                     uint32_t first, unsigned count) {
  hbs_adrs_select_node(adrs, height, first);
  for (unsigned i = 0; i < count; i += WAYS) {
    make_parents(ctx, adrs, &out[i], &in[2 * i], first + i, ways_for(count - i));
  }
}

#endif
