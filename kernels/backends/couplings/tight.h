/* Where the -tight variants keep the state, for C and for assembly.
 *
 * The first words are held in general registers, and Keccak's others lie in the file. The ABI owns the
 * general registers between calls, so a hash that is left open keeps its held words in memory. Ascon v1.2's
 * lane 0 is held in memory order, which at.round reverses. */
#ifndef HBS_COUPLINGS_TIGHT_H
#define HBS_COUPLINGS_TIGHT_H

#include <hbs/hash_params.h>
#include <hbs_variant.h>

#define HBS_TIGHT_RATE_WORDS (HBS_HASH_RATE / 4)

#if HBS_HASH_IS_KECCAK
#define HBS_TIGHT_HELD_WORDS 18
#define HBS_TIGHT_FILE_WORDS 32
#define HBS_TIGHT_STEPS (24 / HBS_KNOB_ROUNDS)
#else
#define HBS_TIGHT_HELD_WORDS 10
#define HBS_TIGHT_FILE_WORDS 0
#define HBS_TIGHT_STEPS (12 / HBS_KNOB_ROUNDS)
#endif

/* The first step of a permutation of so many rounds. */
#define HBS_TIGHT_FIRST_STEP(rounds) (HBS_TIGHT_STEPS - (rounds) / HBS_KNOB_ROUNDS)

#ifndef __ASSEMBLER__

#include <hbs/util.h>

typedef struct {
  uint32_t words[HBS_TIGHT_HELD_WORDS];
} hbs_tight_held;

/* The open hash of the general driver, and the state that every hash starts from. */
extern hbs_tight_held hbs_tight_open_hash;
extern const hbs_tight_held hbs_tight_initial;

/* Ends the open hash with `in`. If out_bytes is HBS_TIGHT_STAY_OPEN, it only absorbs `in`, which is whole
 * blocks. */
#define HBS_TIGHT_STAY_OPEN ((size_t)-1)
void hbs_tight_continue(void *out, size_t out_bytes, const void *in, size_t in_bytes);

/* The instructions have no intrinsics that suit a state in fixed registers, so they are used as assembler
 * macros. */
#define HBS_TIGHT_ASM(text) ".ifndef .Ltight\n.set .Ltight, 1\n.include \"hbs_macros.inc\"\n.endif\n" text

#if HBS_HASH_IS_KECCAK

/* All that a context switch adds to the general registers. */
void hbs_tight_save_file(uint32_t words[HBS_TIGHT_FILE_WORDS]);
void hbs_tight_restore_file(const uint32_t words[HBS_TIGHT_FILE_WORDS]);

/* One instruction each, if `index` is known when compiling. */
HBS_INLINE uint32_t hbs_tight_get(unsigned index) {
  if (__builtin_constant_p(index)) {
    uint32_t word;
    __asm__ volatile(HBS_TIGHT_ASM("kt.get %0, %1") : "=r"(word) : "i"(index));
    return word;
  }
  uint32_t file[HBS_TIGHT_FILE_WORDS];
  hbs_tight_save_file(file);
  return file[index];
}

void hbs_tight_put_anywhere(unsigned index, uint32_t word);

HBS_INLINE void hbs_tight_put(unsigned index, uint32_t word) {
  if (__builtin_constant_p(index)) {
    __asm__ volatile(HBS_TIGHT_ASM("kt.put %z0, %1") : : "rJ"(word), "i"(index));
  } else {
    hbs_tight_put_anywhere(index, word);
  }
}

#define HBS_TIGHT_ROUND "kt.round .Lstep"
/* clang-format off */
#define HBS_TIGHT_EACH_LANE(X) \
  X(0, "x14") X(1, "x16") X(2, "x18") X(3, "x20") X(4, "x22") X(5, "x24") X(6, "x26") X(7, "x28") X(8, "x30")
/* clang-format on */
#define HBS_TIGHT_LANE_OPERANDS                                                                           \
  "+r"(lane0), "+r"(lane1), "+r"(lane2), "+r"(lane3), "+r"(lane4), "+r"(lane5), "+r"(lane6), "+r"(lane7), \
      "+r"(lane8)

#else

#define HBS_TIGHT_ROUND "at.round .Lstep, %[big_endian]"
#define HBS_TIGHT_EACH_LANE(X) X(0, "x12") X(1, "x14") X(2, "x16") X(3, "x28") X(4, "x30")
#define HBS_TIGHT_LANE_OPERANDS "+r"(lane0), "+r"(lane1), "+r"(lane2), "+r"(lane3), "+r"(lane4)

/* Converts between the value of lane 0 and the way in which it is held. */
#define HBS_TIGHT_LANE0(lane) (HBS_HASH_BIG_ENDIAN ? __builtin_bswap64(lane) : (lane))

#endif

#if HBS_HASH_IS_KECCAK
#define HBS_TIGHT_INITIAL \
  {                       \
    { 0 }                 \
  }
#else
#define HBS_TIGHT_HALVES(lane) (uint32_t)(lane), (uint32_t)((lane) >> 32)
#define HBS_TIGHT_INITIAL                                                                      \
  {                                                                                            \
    {                                                                                          \
      HBS_TIGHT_HALVES(HBS_TIGHT_LANE0(HBS_ASCON_INIT_0)), HBS_TIGHT_HALVES(HBS_ASCON_INIT_1), \
          HBS_TIGHT_HALVES(HBS_ASCON_INIT_2), HBS_TIGHT_HALVES(HBS_ASCON_INIT_3),              \
          HBS_TIGHT_HALVES(HBS_ASCON_INIT_4)                                                   \
    }                                                                                          \
  }
#endif

#define HBS_TIGHT_BIND(i, name) \
  register uint64_t lane##i __asm__(name) = held->words[2 * i] | (uint64_t)held->words[2 * i + 1] << 32;
#define HBS_TIGHT_RELEASE(i, name)        \
  held->words[2 * i] = (uint32_t)lane##i; \
  held->words[2 * i + 1] = (uint32_t)(lane##i >> 32);

/* The two nops keep the spacing rule, whatever the compiler puts next. */
#define HBS_TIGHT_ROUNDS(rounds)                                                                         \
  __asm__ volatile(HBS_TIGHT_ASM(".set .Lstep, %[first]\n.rept %[count]\n" HBS_TIGHT_ROUND               \
                                 "\n.set .Lstep, .Lstep + 1\n.endr\nnop\nnop")                           \
                   : HBS_TIGHT_LANE_OPERANDS                                                             \
                   : [first] "n"(HBS_TIGHT_FIRST_STEP(rounds)), [count] "n"((rounds) / HBS_KNOB_ROUNDS), \
                     [big_endian] "n"(HBS_HASH_BIG_ENDIAN))

/* Binds the held words to their registers in pairs, since an asm statement may have only 30 operands. */
HBS_INLINE void hbs_tight_permute(hbs_tight_held *held, unsigned rounds) {
  HBS_TIGHT_EACH_LANE(HBS_TIGHT_BIND)
  if (HBS_HASH_BLOCK_ROUNDS == HBS_HASH_ROUNDS || rounds == HBS_HASH_ROUNDS) {
    HBS_TIGHT_ROUNDS(HBS_HASH_ROUNDS);
  } else {
    HBS_TIGHT_ROUNDS(HBS_HASH_BLOCK_ROUNDS);
  }
  HBS_TIGHT_EACH_LANE(HBS_TIGHT_RELEASE)
}

#endif
#endif
