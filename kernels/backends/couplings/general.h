/* The general driver, which every coupling implements: fifo.c, sram.c, and tight.c with tight_sponge.S.
 *
 * Inputs and outputs have any length and any alignment. One hash is open at a time. */
#ifndef HBS_COUPLINGS_GENERAL_H
#define HBS_COUPLINGS_GENERAL_H

#include <hbs/params.h>
#include <hbs/util.h>

/* A whole hash. */
void hbs_general_hash(void *out, size_t out_bytes, const void *in, size_t in_bytes);

/* A hash whose input comes in pieces. */
void hbs_general_open(void);
void hbs_general_absorb(const void *in, size_t bytes);
void hbs_general_finish(void *out, size_t bytes);

/* Overwrites what the hardware and the driver hold of earlier hashes. */
void hbs_general_wipe(void);

#endif
