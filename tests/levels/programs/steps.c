/* Runs the test's `steps`, each from the same state and memory, and records what each leaves. */
#include <hbs/unit_state.h>
#include <hbs_runtime.h>
#include <string.h>

enum { MEMORY_BYTES = 288 };

typedef struct {
  uint32_t rd, traps;
  hbs_unit_state state;
  uint8_t memory[MEMORY_BYTES];
} record;

/* Takes the memory's address and gives rd. The table ends with a null pointer. */
extern uint32_t (*const steps[])(uint8_t *memory);

HBS_IO record initial;
static volatile uint32_t traps;

__attribute__((interrupt("machine"), aligned(256))) static void count_illegal_instruction(void) {
  if (HBS_READ_CSR(mcause) == 2) traps++;
  __asm__ volatile("csrw mepc, %0" : : "r"(HBS_READ_CSR(mepc) + 4));
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" : : "r"(count_illegal_instruction));
  record *records = (record *)hbs_bulk;
  for (unsigned i = 0; steps[i]; i++) {
    memcpy(records[i].memory, initial.memory, MEMORY_BYTES);
    traps = 0;
    hbs_unit_restore(&initial.state);
    records[i].rd = steps[i](records[i].memory);
    hbs_unit_save(&records[i].state);
    records[i].traps = traps;
  }
  return 0;
}
