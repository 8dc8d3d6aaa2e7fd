/* `base-ref`: plain portable C on 64-bit lanes, under the generic sponge and every default of the seam. It is
 * the kind of baseline that published speed-ups are measured against, and is left untuned on purpose. */
#ifndef HBS_BACKEND_H
#define HBS_BACKEND_H

#define HBS_BACKEND_STACK_BYTES 1536

#if HBS_HASH_IS_SHA2
#define HBS_SHA2_PLAIN
#include <hbs/backend/sha2.h>
#else
#include <hbs/backend/lanes.h>
#include <hbs/backend/sponge.h>
#endif

#endif
