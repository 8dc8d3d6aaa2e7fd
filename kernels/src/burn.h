/* Wipes the stack that a function has just returned from, where hash states and spilled registers lie. */
#ifndef HBS_BURN_H
#define HBS_BURN_H

#include <hbs/seam.h>

/* Defines `name()`. Call it right after a noinline function whose own arrays take `frame_bytes`, so that both
 * have their frames at the same place. */
#define HBS_DEFINE_BURN(name, frame_bytes)                                     \
  HBS_OUTLINE void name##_frame(void) {                                        \
    uint32_t frame[((frame_bytes) + HBS_BACKEND_STACK_BYTES + 127) / 64 * 16]; \
    hbs_wipe(frame, sizeof frame);                                             \
  }                                                                            \
  HBS_INLINE void name(void) {                                                 \
    if (HBS_BACKEND_STACK_BYTES > 0) name##_frame();                           \
  }

HBS_DEFINE_BURN(hbs_burn_stack, 0)

#endif
