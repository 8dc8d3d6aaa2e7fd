"""Self and total cycles, under recursion, tail calls and other ways to leave a function."""

from support.programs import run_c

NOINLINE = "#define APART __attribute__((noinline, noipa))\n"


def functions(execution):
    assert sum(row.self_cycles for row in execution.functions) == execution.cycles
    assert sum(path.self_cycles for path in execution.paths) == execution.cycles
    assert execution.instructions + sum(execution.stalls.values()) == execution.cycles
    return {row.name: row for row in execution.functions}


def test_recursion_counts_each_cycle_once(tmp_path):
    source = """APART int odd(int n); APART int even(int n) { return n ? 1 + odd(n - 1) : 0; }
      int odd(int n) { return n ? 1 + even(n - 1) : 0; }
      int main(void) { hbs_region_begin(); even(10); hbs_region_end(); }"""
    rows = functions(run_c(tmp_path, NOINLINE + source))
    assert (rows["even"].calls, rows["odd"].calls) == (6, 5)
    assert rows["even"].total_cycles == rows["even"].self_cycles + rows["odd"].self_cycles
    assert rows["odd"].self_cycles < rows["odd"].total_cycles < rows["even"].total_cycles


def test_a_tail_call_is_part_of_its_caller(tmp_path):
    source = """volatile int sink; APART void leaf(void) { for (int i = 0; i < 50; i++) sink = i; }
      APART void middle(void) { sink = 1; leaf(); } APART void after(void) { sink = 2; }
      int main(void) { hbs_region_begin(); middle(); after(); hbs_region_end(); }"""
    execution = run_c(tmp_path, NOINLINE + source)
    rows = functions(execution)
    assert "jalr" not in {cost.mnemonic for cost in execution.costs if cost.function == "middle"}
    assert rows["middle"].total_cycles == rows["middle"].self_cycles + rows["leaf"].total_cycles
    assert {(edge.caller, edge.callee) for edge in execution.edges} == {
        ("main", "middle"),
        ("middle", "leaf"),
        ("main", "after"),
    }


def test_a_ring_of_tail_calls_longer_than_any_stack(tmp_path):
    source = """APART int pong(int n); APART int ping(int n) { return n ? pong(n - 1) : 0; }
      int pong(int n) { return n ? ping(n - 1) : 0; }
      int main(void) { hbs_region_begin(); ping(3000000); hbs_region_end(); }"""
    rows = functions(run_c(tmp_path, NOINLINE + source))
    assert (rows["ping"].calls, rows["pong"].calls) == (1_500_001, 1_500_000)
    assert rows["ping"].total_cycles == rows["ping"].self_cycles + rows["pong"].self_cycles


def test_longjmp_ends_the_frames_that_it_skips(tmp_path):
    source = """#include <setjmp.h>
      jmp_buf back; volatile int sink; APART void deep(void) { longjmp(back, 1); }
      APART void later(void) { for (int i = 0; i < 1000; i++) sink = i; }
      int main(void) { hbs_region_begin(); if (!setjmp(back)) deep(); later(); hbs_region_end(); }"""
    rows = functions(run_c(tmp_path, NOINLINE + source))
    assert rows["deep"].total_cycles == rows["deep"].self_cycles + rows["longjmp"].self_cycles


def test_a_function_as_the_region_is_its_total_in_the_whole_program(tmp_path):
    source = """volatile int sink; APART void leaf(void) { sink = 1; }
      APART void work(int n) { if (n) work(n - 1); leaf(); sink = n; }
      int main(void) { leaf(); work(3); leaf(); work(0); }"""
    whole = functions(run_c(tmp_path, NOINLINE + source, region="program"))
    part = run_c(tmp_path, NOINLINE + source, region="function", function="work")
    assert part.cycles == whole["work"].total_cycles
    assert {name: row.calls for name, row in functions(part).items()} == {"work": 5, "leaf": 5}


def test_spans_and_background_work_are_kept_apart(tmp_path):
    source = """int main(void) { for (int i = 0; i < 2; i++) {
        hbs_region_begin(); __asm__ volatile("nop; nop; nop");
        hbs_background_begin(); __asm__ volatile("mulh t0, t0, t0" ::: "t0"); hbs_region_end(); } }"""
    execution = run_c(tmp_path, source, flags=["-O1"])
    assert [(span.background, span.cycles) for span in execution.spans] == [(False, 3), (True, 4)] * 2
    assert (execution.cycles, execution.background_cycles) == (6, 8)
