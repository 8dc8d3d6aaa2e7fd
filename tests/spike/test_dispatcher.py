"""Hot blocks run outside Spike's own loop. Nothing that a run reports may show it."""

import random
import re

import pytest
from support.programs import run_assembly

from hbslab.errors import ProgramError
from hbslab.paths import data_root
from hbslab.verify.lockstep import compare_executions

LOOP = "li a2, 12\n1: {}\naddi a2, a2, -1; bnez a2, 1b"
RANDOM_REGISTERS = ["a0", "a1", "a2", "a3", "a4", "t0", "a7"]


@pytest.mark.parametrize(
    "body",
    [
        "add a0, a5, a2; sw a2, 0(a0); lw a1, 1(a0); lw x0, 0(a5); divu a3, a1, a1",
        ".rept 700; lw a0, 4(a5); mulh a1, a0, a2; mulhu a1, a0, a2; add a0, a0, a2; sw a0, 4(a5); .endr;"
        "divu a3, a0, a0",
        "mulh a0, a2, a2; divu a0, a0, a2; csrr a1, mscratch; fence",
        "jal 2f; j 3f; 2: andi a0, a2, 1; beqz a0, 4f; 4: ret; 3:",
        "slti x0, x0, 3; nop; slti x0, x0, 1",
    ],
    ids=["now and then misaligned", "longer than the unrolled loop", "other endings", "calls", "markers"],
)
def test_a_hot_loop_agrees_with_the_rtl(tmp_path, body):
    compare_executions(*(run_assembly(tmp_path, LOOP.format(body), simulator=on) for on in ("spike", "rtl")))


def test_hot_code_may_be_rewritten_before_a_fence_i(tmp_path):
    rewrite = "li a0, 4; bne a0, a2, 3f; la a0, 1b; lw a1, 2f; sw a1, 0(a0); fence.i; j 3f"
    execution = run_assembly(tmp_path, LOOP.format(f"nop; {rewrite}; 2: mulh a3, a3, a3; 3:"))
    assert {row.mnemonic: row.count for row in execution.histogram}["mulh"] == 3


def test_a_fault_in_a_hot_loop_names_the_same_instruction_as_in_a_cold_one(tmp_path):
    def fault(in_pass):
        body = f"addi a0, a2, {in_pass - 13}; seqz a0, a0; addi a0, a0, -1; and a0, a0, a5; lw a1, 0(a0); nop"
        with pytest.raises(ProgramError, match="a load from 0x00000000") as raised:
            run_assembly(tmp_path, LOOP.format(body))
        return str(raised.value).partition("\n")[0]

    assert fault(in_pass=10) == fault(in_pass=1)


def any_instruction(row, chance):
    """Returns an instruction of that row with random operands. Accesses stay in the buffer at sp and a5."""
    rd, rs1, rs2 = (chance.choice([*RANDOM_REGISTERS, "x0"]) for _ in range(3))
    short, short2 = (chance.choice(RANDOM_REGISTERS[:5]) for _ in range(2))
    wide = chance.choice([-2048, -1, 0, 2047, chance.randrange(-2048, 2048)])
    small, shift, offset = chance.choice([-32, -1, 1, 31]), chance.randrange(1, 32), 4 * chance.randrange(32)
    forms = {
        "lui": f"{rd}, {wide % 2**20}",
        "addi andi ori xori slti sltiu": f"{chance.choice(RANDOM_REGISTERS)}, {rs1}, {wide}",
        "slli srli srai rori": f"{rd}, {rs1}, {shift}",
        "add sub mul and or xor slt sltu sll srl sra rol ror andn orn xnor": f"{rd}, {rs1}, {rs2}",
        "lw lh lhu lb lbu sw sh sb": f"{rd}, {offset + chance.randrange(4)}(a5)",
        "c.addi4spn": f"{short}, sp, {4 + 4 * chance.randrange(255)}",
        "c.addi16sp": f"sp, {16 * abs(small) - 32 or 16}; add {rd}, {rs1}, sp; mv sp, a5",
        "c.lui": f"{short}, {small % 2**20}",
        "c.li c.addi c.andi": f"{short}, {small}",
        "c.slli c.srli c.srai": f"{short}, {shift}",
        "c.mv c.add c.sub c.and c.or c.xor": f"{short}, {short2}",
        "c.lw c.sw": f"{short}, {offset}(a5)",
        "c.lwsp c.swsp": f"{short}, {offset}(sp)",
    }
    return next(f"{row} {operands}" for rows, operands in forms.items() if row in rows.split())


def test_translated_code_computes_what_the_rtl_does(tmp_path):
    table = (data_root() / "spike-ext/plugin/translator.cc").read_text()
    rows = [name.lower().replace("_", ".") for name in re.findall(r"^ +HBS_ROW\((\w+)", table, re.MULTILINE)]
    assert len(rows) > 50
    chance, lines = random.Random(0), []
    for row in chance.sample(rows * 12, 12 * len(rows)):
        # Every register goes into a sum, and one gets a new value, so that no result is lost or stays 0.
        summed = [f"add t5, t5, {each}; rori t5, t5, 5" for each in RANDOM_REGISTERS]
        value = chance.choice(["mv {}, t5", "mv {}, t5", "li {}, -1", "li {}, 0x80000000"])
        lines += [any_instruction(row, chance), *summed, value.format(chance.choice(RANDOM_REGISTERS))]
    # Each bit of the sum decides a branch, and so shows in the profile.
    shown = [f"slli t4, t5, {bit}; bgez t4, 2f; nop; 2:" for bit in range(32)]
    passes = f"li t3, 6; 1: {'; '.join(lines)}; addi t3, t3, -1; beqz t3, 2f; j 1b; 2:"
    body = f".option rvc; mv t2, sp; mv sp, a5; {passes}; mv sp, t2; {'; '.join(shown)}"
    setup = "; ".join(f"li {each}, {chance.getrandbits(32)}" for each in ("t5", *RANDOM_REGISTERS))
    compare_executions(
        *(run_assembly(tmp_path, body, "zbb", setup=setup, simulator=on) for on in ("spike", "rtl"))
    )
