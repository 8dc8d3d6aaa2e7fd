/* Keccak-p[1600] with HBS_HASH_ROUNDS rounds, on the layout of interleaved.h:
 *
 *   void hbs_keccak_permute(hbs_perm_state *state, bool first_row_only);
 *
 * Rounds go from the state to a copy on the stack and back. That copy is left there. */
#include <hbs/hash_params.h>

#if HBS_HASH_IS_KECCAK

/* The stack frame, after the 200 bytes of the copy. Rounds need every register, so the loop lives here too. */
#define KECCAK_CONSTANTS 200 /* address of the next round's constant */
#define LAST_ROUND 204       /* its value in the last round */
#define SHORT_CUT 208        /* the same if only the first row is wanted, else 0 */
#define SAVED 212
#define FRAME 272

#ifdef __riscv_zbb
#include "generated/keccak_zbb.inc"
#else
#include "generated/keccak_base.inc"
#endif

.macro callee_saved move
  \move ra, SAVED(sp)
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  \move s\i, SAVED + 4 + 4 * \i(sp)
  .endr
.endm

  .section .text.hbs_keccak_permute, "ax"
  .globl hbs_keccak_permute
  .type hbs_keccak_permute, @function
  .balign 4
hbs_keccak_permute:
  addi sp, sp, -FRAME
  callee_saved sw
  la t0, constants + 8 * (24 - HBS_HASH_ROUNDS)
  addi t1, t0, 8 * (HBS_HASH_ROUNDS - 1)
  mul a1, a1, t1
  sw t0, KECCAK_CONSTANTS(sp)
  sw t1, LAST_ROUND(sp)
  sw a1, SHORT_CUT(sp)
  keccak_enter

  .balign 4
.Ltwo_rounds:
  keccak_round a0, sp
  lw t0, KECCAK_CONSTANTS(sp)
  lw t1, SHORT_CUT(sp)
  addi t0, t0, 8
  sw t0, KECCAK_CONSTANTS(sp)
  beq t0, t1, .Lfirst_row
  keccak_round sp, a0
  lw t0, KECCAK_CONSTANTS(sp)
  lw t1, LAST_ROUND(sp)
  addi t0, t0, 8
  sw t0, KECCAK_CONSTANTS(sp)
  bgeu t1, t0, .Ltwo_rounds
  keccak_leave

.Lreturn:
  callee_saved lw
  addi sp, sp, FRAME
  ret

.Lfirst_row:
  keccak_first_row sp, a0
  j .Lreturn
  .size hbs_keccak_permute, . - hbs_keccak_permute

  .section .rodata.hbs_keccak_constants, "a"
  .balign 4
constants:
  keccak_constants

#endif
