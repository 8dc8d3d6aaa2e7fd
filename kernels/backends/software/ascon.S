/* The Ascon permutation on the layout of interleaved.h:
 *
 *   void hbs_ascon_permute12(hbs_perm_state *state);
 *   void hbs_ascon_permute8(hbs_perm_state *state);
 *
 * Neither touches the stack. */
#include <hbs/hash_params.h>

#if HBS_HASH_IS_ASCON

#ifdef __riscv_zbb
#include "generated/ascon_zbb.inc"
#else
#include "generated/ascon_base.inc"
#endif

.macro permutation name, rounds
  .section .text.\name, "ax"
  .globl \name
  .type \name, @function
  .balign 4
\name:
  ascon_state lw
  .if \rounds == 12
  ascon_first_four_rounds
  .endif
  ascon_last_eight_rounds
  ascon_state sw
  ret
  .size \name, . - \name
.endm

  permutation hbs_ascon_permute12, 12
  permutation hbs_ascon_permute8, 8

#endif
