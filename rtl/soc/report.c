/* Runs after the program has ended, and prints how it ended, whether its outputs are right, and its cycles.
 * It is linked apart, into the last page of RAM, so that the program keeps the addresses that were measured.
 */
#include <stdbool.h>
#include <stdint.h>

/* The registers of hbs_host.sv. */
extern volatile struct {
  uint32_t to_host[2], from_host[2], console, ending, detail, marked;
  uint64_t program_cycles, region_cycles;
} hbs_host;

enum { BY_EXIT, BY_FAULT, BY_HALT, BY_CALL };

/* What the export expects, just below this page. All zeros ask for the exit status 0 and nothing more. */
extern const struct {
  uint32_t ignores_markers, count;
  struct {
    const uint8_t *bytes;
    uint32_t size, crc;
  } outputs[];
} hbs_expected;

static void print(const char *text) {
  while (*text) hbs_host.console = (uint8_t)*text++;
}

/* It divides by subtracting, since the library's division of 64 bits would fill half of the page. */
static void print_number(uint64_t number, unsigned base) {
  uint64_t powers[16];
  powers[0] = 1;
  int place = 0;
  for (; powers[place] * base <= number; place++) powers[place + 1] = powers[place] * base;
  for (; place >= 0; place--) {
    unsigned digit = 0;
    for (; number >= powers[place]; number -= powers[place]) digit++;
    hbs_host.console = "0123456789abcdef"[digit];
  }
}

static uint32_t crc32(const uint8_t *bytes, uint32_t size) {
  uint32_t crc = ~0u;
  while (size--) {
    crc ^= *bytes++;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc;
}

static bool outputs_are_right(void) {
  for (uint32_t i = 0; i < hbs_expected.count; i++) {
    const uint32_t crc = crc32(hbs_expected.outputs[i].bytes, hbs_expected.outputs[i].size);
    if (crc != hbs_expected.outputs[i].crc) return false;
  }
  return true;
}

static bool report(void) {
  const uint32_t ending = hbs_host.ending, detail = hbs_host.detail;
  if (ending == BY_HALT) {
    print("\nstopped by a trap");
  } else if (ending == BY_FAULT) {
    print("\nstopped by an access outside the memory map, at 0x");
    print_number(detail, 16);
  } else if (ending == BY_CALL) {
    print("\nstopped by a system call other than write, number ");
    print_number(detail, 10);
  } else {
    print((int32_t)detail < 0 ? "\nexit status: -" : "\nexit status: ");
    print_number((int32_t)detail < 0 ? -detail : detail, 10);
  }
  const bool right = outputs_are_right(), marked = hbs_host.marked && !hbs_expected.ignores_markers;
  if (hbs_expected.count) print(right ? "\noutputs: right" : "\noutputs: wrong");
  print("\ncycles: ");
  print_number(marked ? hbs_host.region_cycles : hbs_host.program_cycles, 10);
  print("\n");
  return ending == BY_EXIT && detail == 0 && right;
}

__attribute__((used)) static void report_and_exit(void) {
  hbs_host.to_host[0] = report() ? 1 : 3;
  for (;;) {
  }
}

__attribute__((naked, section(".text.start"))) void _start(void) {
  __asm__("la sp, __stack_top\n\tj report_and_exit");
}
