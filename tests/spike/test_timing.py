"""The costs that docs/timing.md lists. The cross-check's tests hold the model to the RTL as a whole."""

import pytest
from support.programs import run_assembly, run_c


@pytest.mark.parametrize(
    ("body", "cycles", "stalls"),
    [
        ("add a0, a1, a2; mul a0, a0, a0; lw a1, 0(a5); sw a0, 0(a5)", 4, {}),
        ("lw a0, 0(a5); addi a0, a0, 1", 3, {"use of a load's result": 1}),
        ("lw a0, 0(a5); sw a0, 4(a5)", 3, {"use of a load's result": 1}),
        ("lw a0, 2(a5); lh a0, 1(a5); sh a1, 3(a5)", 5, {"misaligned access": 2}),
        ("bne x0, x0, 1f; 1: nop", 2, {}),
        ("beq x0, x0, 1f; 1: nop", 4, {"taken branch": 2}),
        ("j 1f; 1: nop", 3, {"jump": 1}),
        ("j 1f; .half 1; 1: nop; .half 1", 5, {"jump": 2}),
        ("la a0, 1f; jr a0; 1:", 5, {"jump or CSR hazard": 1, "jump": 1}),
        ("mulh a0, a1, a2", 4, {"high multiplication": 3}),
        ("mulh a0, a1, a2; j 1f; 1:", 5, {"high multiplication": 3}),
        ("li a1, -1; divu a0, a0, a1", 4, {"division": 2}),
        ("divu a0, a0, x0", 35, {"division": 34}),
        ("li a1, -4; div a0, a0, a1", 33, {"division": 31}),
        ("fence", 6, {"pipeline flush": 5}),
    ],
)
@pytest.mark.parametrize("simulator", ["spike", "rtl"])
def test_cost(tmp_path, body, cycles, stalls, simulator):
    execution = run_assembly(tmp_path, body, simulator=simulator)
    assert (execution.cycles, execution.stalls) == (cycles, stalls)


def test_counters_show_the_model_in_the_middle_of_a_block(tmp_path):
    source = r"""int main(void) {
      uint32_t c0, c1, i0, i1, word = 0;
      __asm__ volatile("csrr %0, mcycle; mulh t0, t0, t0; lw t0, %4; add t0, t0, t0; csrr %1, mcycle;"
                       "csrr %2, minstret; nop; nop; nop; csrr %3, minstret"
                       : "=&r"(c0), "=&r"(c1), "=&r"(i0), "=&r"(i1) : "m"(word) : "t0");
      printf("%lu %lu", c1 - c0, i1 - i0);
    }"""
    # csrr 1, mulh 4, lw 2, add 1, and a cycle in which the second read waits for write-back to empty.
    assert run_c(tmp_path, source, region="program").stdout == "9 4"


def test_code_may_be_rewritten_before_a_fence_i(tmp_path):
    body = """
        li a2, 2
    1:  nop
        la a0, 1b; lw a1, 2f; sw a1, 0(a0); fence.i
        addi a2, a2, -1; bnez a2, 1b; j 3f
    2:  mulh a3, a3, a3
    3:"""
    histogram = {row.mnemonic: (row.count, row.cycles) for row in run_assembly(tmp_path, body).histogram}
    assert histogram["mulh"] == (1, 4)
