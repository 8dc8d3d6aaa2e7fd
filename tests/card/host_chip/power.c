#include <hbs_runtime.h>

_Alignas(8) uint8_t hbs_bulk[1 << 20];
jmp_buf power_cut;

void power_up(void) {
  if (setjmp(power_cut) == 0) chip_main();
}
