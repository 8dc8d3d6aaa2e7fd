/* The general hash function of the -tight variants. The state stays in its registers from the first block to the
 * last.
 *
 * A word's register is fixed in each instruction, so a partial block is a jump into an unrolled sequence that runs
 * from the last word down to the first.
 *
 *   a0, a1   output, and its bytes to come        t0, t1   even and odd words on their way
 *   s0, s1   input, and its bytes to come         t2       scratch
 *
 * Every `rounds` is followed by two instructions that read none of the state's registers. */
#if defined(HBS_COUPLING_TIGHT)

#include "tight.h"
#include "hbs_macros.inc"

#define RATE HBS_HASH_RATE
#define RATE_WORDS HBS_TIGHT_RATE_WORDS
#define HELD HBS_TIGHT_HELD_WORDS

#if HBS_HASH_IS_KECCAK
#define HELD_REGISTERS x14, x15, x16, x17, x18, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, x31
#define SAVED_REGISTERS s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define FRAME 48
#else
#define HELD_REGISTERS x12, x13, x14, x15, x16, x17, x28, x29, x30, x31
#define SAVED_REGISTERS s0, s1
#define FRAME 16
#endif

.macro function name
  .section .text.\name, "ax", @progbits
  .globl \name
  .type \name, @function
  .balign 4
\name:
.endm

/* Loads or stores the registers at consecutive words. */
.macro move_all op, base, registers:vararg
  .set .Loffset, 0
  .irp register, \registers
    \op \register, .Loffset(\base)
    .set .Loffset, .Loffset + 4
  .endr
.endm

/* Expands `action REGISTER, arguments` with the register of a held word. */
.macro with_held word, action, arguments:vararg
  .set .Lindex, 0
  .irp register, HELD_REGISTERS
    .if .Lindex == (\word)
      \action \register, \arguments
    .endif
    .set .Lindex, .Lindex + 1
  .endr
.endm

/* Expands `action OWN, OTHER` for word .Lword, with the temporary of its parity and the other. */
.macro with_temporaries action
  .if .Lword % 2
    \action t1, t0
  .else
    \action t0, t1
  .endif
.endm

/* Expands `action` for each word .Lword of the rate, from the last down. With a `table`, lists where each begins. */
.macro each_word_down action, table
  .set .Lword, RATE_WORDS
  .rept RATE_WORDS
    .set .Lword, .Lword - 1
    .ifnb \table
      entry \table
    .endif
    with_temporaries \action
  .endr
.endm

.macro entry table
9:
  .pushsection .rodata.\table, "a", @progbits
  .ifndef \table
    .balign 4
\table:
  .endif
  .word 9b
  .popsection
.endm

/* Jumps to the entry that lies t2 bytes before entry `last` of a table. */
.macro jump_by_t2 table, last
  neg t2, t2
  lui s1, %hi(\table + 4 * (\last))
  add t2, t2, s1
  lw t2, %lo(\table + 4 * (\last))(t2)
  jr t2
.endm

.macro rounds count
  .set .Lstep, HBS_TIGHT_FIRST_STEP(\count)
  .rept \count / HBS_KNOB_ROUNDS
#if HBS_HASH_IS_KECCAK
    kt.round .Lstep
#else
    at.round .Lstep, HBS_HASH_BIG_ENDIAN
#endif
    .set .Lstep, .Lstep + 1
  .endr
.endm

.macro xor_into register, value
  xor \register, \register, \value
.endm

.macro copy_from register, to
  mv \to, \register
.endm

/* XORs `own` into the word. The next word is loaded first, so that nothing waits for a result. */
.macro absorb_word own, other
  .if .Lword >= HELD
    kt.get t2, .Lword - HELD
  .endif
  .if .Lword > 0
    lw \other, 4 * (.Lword - 1)(s0)
  .endif
  .if .Lword >= HELD
    xor t2, t2, \own
    kt.put t2, .Lword - HELD
  .else
    with_held .Lword, xor_into, \own
  .endif
.endm

.macro read_word word, to
  .if (\word) >= HELD
    kt.get \to, (\word) - HELD
  .else
    with_held \word, copy_from, \to
  .endif
.endm

/* Stores the word, which is in `own` already if it is one of the file's. */
.macro squeeze_word_of_block own, other
  .if .Lword > HELD
    kt.get \other, .Lword - 1 - HELD
  .endif
  .if .Lword >= HELD
    sw \own, 4 * .Lword(a0)
  .else
    with_held .Lword, sw, 4 * .Lword(a0)
  .endif
.endm

.macro squeeze_word own, other
  .if .Lword >= HELD
    kt.get t0, .Lword - HELD
    sw t0, 4 * .Lword(a0)
  .else
    with_held .Lword, sw, 4 * .Lword(a0)
  .endif
.endm

.macro read_tail_word own, other
  read_word .Lword, t0
  j .Lstore_tail
.endm

.macro enter
  addi sp, sp, -FRAME
  move_all sw, sp, SAVED_REGISTERS
  mv s0, a2
  mv s1, a3
.endm

.macro leave
  move_all lw, sp, SAVED_REGISTERS
  addi sp, sp, FRAME
  ret
.endm

/* Absorbs all whole blocks. */
.macro absorb_blocks
  li t2, RATE
  bltu s1, t2, 2f
  .balign 4
1:
  lw t1, RATE - 4(s0)
  each_word_down absorb_word
  rounds HBS_HASH_BLOCK_ROUNDS
  addi s0, s0, RATE
  addi s1, s1, -RATE
#if HBS_TIGHT_FILE_WORDS
  li t2, RATE
#endif
  bgeu s1, t2, 1b
2:
.endm

function hbs_general_hash
  enter
#if HBS_HASH_IS_KECCAK
  .irp register, HELD_REGISTERS
    li \register, 0
  .endr
  .set .Lword, 0
  .rept HBS_TIGHT_FILE_WORDS
    kt.put zero, .Lword
    .set .Lword, .Lword + 1
  .endr
#else
  la t0, hbs_tight_initial
  move_all lw, t0, HELD_REGISTERS
#endif
  absorb_blocks

.Llast_block:
  /* The last word has the input's last 0 to 3 bytes, and then the pad. */
  li t0, HBS_HASH_PAD
  andi t2, s1, 3
  bnez t2, .Lload_tail
.Ltail_loaded:
  mv t1, t0
  mv t2, s1
  jump_by_t2 .Labsorb_entries, RATE_WORDS - 1
  each_word_down absorb_word, .Labsorb_entries
#if HBS_HASH_PAD_LAST
  kt.get t2, RATE_WORDS - 1 - HELD
  li t0, HBS_HASH_PAD_LAST << 24
  xor t2, t2, t0
  kt.put t2, RATE_WORDS - 1 - HELD
#endif
  rounds HBS_HASH_ROUNDS
  li t2, RATE
  bltu t2, a1, .Lsqueeze_block

.Llast_output:
  andi s0, a1, 3
  andi t2, a1, -4
  bnez s0, .Lread_tail
.Ltail_stored:
  jump_by_t2 .Lsqueeze_entries, RATE_WORDS
  each_word_down squeeze_word, .Lsqueeze_entries
  entry .Lsqueeze_entries
  leave

  .balign 4
.Lsqueeze_block:
#if HBS_TIGHT_FILE_WORDS
  read_word (RATE_WORDS - 1), t1
#endif
  each_word_down squeeze_word_of_block
  rounds HBS_HASH_BLOCK_ROUNDS
  addi a0, a0, RATE
  addi a1, a1, -RATE
  bltu t2, a1, .Lsqueeze_block
  j .Llast_output

.Lload_tail:
  addi s1, s1, -1
  add t1, s0, s1
  lbu t1, 0(t1)
  slli t0, t0, 8
  andi t2, s1, 3
  or t0, t0, t1
  bnez t2, .Lload_tail
  j .Ltail_loaded

.Lread_tail:
  jump_by_t2 .Ltail_entries, RATE_WORDS - 1
  each_word_down read_tail_word, .Ltail_entries
.Lstore_tail:
  andi t2, a1, -4
  add t1, a0, t2
1:
  sb t0, 0(t1)
  srli t0, t0, 8
  addi t1, t1, 1
  addi s0, s0, -1
  bnez s0, 1b
  j .Ltail_stored
  .size hbs_general_hash, . - hbs_general_hash

function hbs_tight_continue
  enter
  la t0, hbs_tight_open_hash
  move_all lw, t0, HELD_REGISTERS
  absorb_blocks
  bltz a1, 1f
  j .Llast_block
1:
  la t0, hbs_tight_open_hash
  move_all sw, t0, HELD_REGISTERS
  leave
  .size hbs_tight_continue, . - hbs_tight_continue

#if HBS_TIGHT_FILE_WORDS
function hbs_tight_save_file
  .set .Lword, 0
  .rept HBS_TIGHT_FILE_WORDS / 2
    kt.get t0, .Lword
    kt.get t1, .Lword + 1
    sw t0, 4 * .Lword(a0)
    sw t1, 4 * .Lword + 4(a0)
    .set .Lword, .Lword + 2
  .endr
  ret
  .size hbs_tight_save_file, . - hbs_tight_save_file

function hbs_tight_restore_file
  .set .Lword, 0
  .rept HBS_TIGHT_FILE_WORDS / 2
    lw t0, 4 * .Lword(a0)
    lw t1, 4 * .Lword + 4(a0)
    kt.put t0, .Lword
    kt.put t1, .Lword + 1
    .set .Lword, .Lword + 2
  .endr
  ret
  .size hbs_tight_restore_file, . - hbs_tight_restore_file
#endif

#endif
