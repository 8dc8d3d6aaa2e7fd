/* Stands in for the target's runtime, so that kernels/card/simulated.c runs on the host. */
#ifndef HBS_RUNTIME_H
#define HBS_RUNTIME_H

#include <setjmp.h>
#include <stdint.h>
#include <unistd.h>

#define HBS_IO
#define hbs_region_begin()
#define hbs_region_end()
#define hbs_cycles() 0

extern uint8_t hbs_bulk[];
extern jmp_buf power_cut;
#define _exit(status) longjmp(power_cut, 1)
#define main chip_main
int main(void);

#endif
