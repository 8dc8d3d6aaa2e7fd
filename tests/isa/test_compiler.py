"""Intrinsics, assembler macros and the runtime, with stock GCC."""

import pytest
from support.programs import run_assembly, run_c, write
from support.scaffold import scaffold

from hbslab.build.program import build_program
from hbslab.errors import InputError
from hbslab.isa import resolve_variant

# The stores are dead, and the calls alike, unless the intrinsics tell GCC what they touch.
INTRINSICS = """
static uint32_t total(uint32_t seed) {
  uint16_t halves[4] __attribute__((aligned(4))) = {seed, 0, 2, 0};
  hbs_demo_swap(0);
  hbs_demo_sum(halves, 2);
  halves[2] = 40;
  hbs_demo_sum(halves, 2);
  return hbs_demo_swap(0);
}
int main(void) { printf("%lu %lu %lx", total(1), total(3), hbs_demo_ror(hbs_demo_ror(0x12345678, 4), 8)); }
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O3", "-Os", "-O2 -flto", "-O0 -std=c11 -pedantic"])
def test_intrinsics_at_every_level_of_optimisation(tmp_path, flags):
    strict = [*flags.split(), "-Wall", "-Wextra", "-Werror"]
    execution = run_c(
        tmp_path, INTRINSICS, "demo", extensions=[scaffold(tmp_path)], flags=strict, region="program"
    )
    assert execution.stdout == "44 48 67812345"


def test_an_immediate_out_of_range_does_not_compile(tmp_path):
    folder = scaffold(tmp_path)
    with pytest.raises(InputError, match=r"demo\.sum needs count from 1 to 16"):
        run_c(tmp_path, "int a[20]; int main(void) { hbs_demo_sum(a, 17); }", "demo", extensions=[folder])
    with pytest.raises(InputError, match="count must be 1 to 16"):
        run_assembly(tmp_path, "demo.sum a5, 0", "demo", extensions=[folder])


def test_macros_may_be_included_twice(tmp_path):
    execution = run_assembly(
        tmp_path, "demo.sum a5, 3", "demo", setup='.include "hbs_macros.inc"', extensions=[scaffold(tmp_path)]
    )
    assert [(row.mnemonic, row.cycles) for row in execution.histogram] == [("demo.sum", 5)]


def test_memcpy_and_memset_at_every_alignment_and_length(tmp_path):
    source = """#include <string.h>
    unsigned char from[64] __attribute__((aligned(4))), to[64] __attribute__((aligned(4)));
    int differs(int at, int size, int source) {
      for (int i = 0; i < 64; i++) {
        const int inside = i >= at && i < at + size;
        if (to[i] != (!inside ? 0 : source < 0 ? 0xa7 : from[source + i - at])) return 1;
        ((volatile unsigned char *)to)[i] = 0;
      }
      return 0;
    }
    int main(void) {
      int wrong = 0;
      for (int i = 0; i < 64; i++) from[i] = i + 1;
      for (int at = 0; at < 4; at++) for (int size = 0; size < 42; size++) {
        wrong += memset(to + at, 0x1a7, size) != to + at || differs(at, size, -1);
        for (int source = 0; source < 4; source++)
          wrong += memcpy(to + at, from + source, size) != to + at || differs(at, size, source);
      }
      hbs_region_begin(); memcpy(to, from, 64); hbs_region_end();
      printf("%d", wrong);
    }"""
    execution = run_c(tmp_path, source, flags=["-fno-builtin"])
    assert execution.stdout == "0"
    assert execution.cycles < 2 * 64


def test_the_c_library_has_a_heap_errno_and_constructors(tmp_path):
    source = """#include <errno.h>
    #include <math.h>
    #include <stdlib.h>
    int ready; _Thread_local int local = 5, zero;
    __attribute__((constructor)) void early(void) { ready = 1; }
    int main(void) {
      void *volatile small = malloc(1 << 20), *volatile huge = malloc(1 << 30);
      volatile double two = 2;
      printf("%d %d %d %d %d %d %.3f %lld", ready, !!small, !!huge, errno == ENOMEM, local, zero,
             sqrt(two), 1ll << 40);
    }"""
    assert run_c(tmp_path, source, region="program").stdout == "1 1 0 1 5 0 1.414 1099511627776"


def test_a_changed_header_anywhere_changes_the_program(tmp_path):
    source = write(tmp_path, "src/main.c", '#include "../far away/value.h"\nint main(void) { return VALUE; }')

    def build(value):
        write(tmp_path, "far away/value.h", f"#define VALUE {value}\n")
        return build_program(resolve_variant("base"), [source])

    first, second, third, again = build(1), build(2), build(3), build(1)
    assert len({each.elf.read_bytes() for each in (first, second, third)}) == 3
    assert (again.key, again.elf) == (first.key, first.elf)


def test_a_file_that_the_assembler_includes_counts_too(tmp_path):
    source = write(tmp_path, "main.S", f'.globl main\nmain: .include "{tmp_path}/far/body.txt"\nret\n')
    images = set()
    for body in ("li a0, 0", "li a0, 1"):
        write(tmp_path, "far/body.txt", body + "\n")
        images.add(build_program(resolve_variant("base"), [source]).elf.read_bytes())
    assert len(images) == 2
