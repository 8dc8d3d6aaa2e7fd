// Verilator's runtime in one translation unit, with its messages and its $stop led to the harness.
#include "messages.h"

#define VL_PRINTF hbs::rtl_message
#define VL_USER_STOP
#define VL_USER_FINISH

#include "verilated.cpp"
#include "verilated_dpi.cpp"
#include "verilated_threads.cpp"

void vl_stop(const char *, int, const char *) { hbs::rtl_stop(); }
void vl_finish(const char *, int, const char *) { hbs::rtl_stop(); }
