"""A round of the Ascon permutation on bit-interleaved lanes, all in registers."""

from collections import defaultdict
from collections.abc import Sequence

from .block import Block, Value, interleave, macro

# Every lane's odd bits are kept rotated left by this much. Of the linear layer's 20 rotations, one then
# vanishes and two become one. interleaved.h has the same figure.
ODD_ROTATION = 4

ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))

# Lane i is in STATE[2i] and STATE[2i + 1]. None of these has to be saved; ascon.S keeps the address in a0.
STATE = ["a2", "a3", "a4", "a5", "a6", "a7", "t3", "t4", "t5", "t6"]
POOL = [*STATE, "a1", "t0", "t1", "t2"]


def _substitute(block: Block, words: Sequence[Value], constant: str) -> list[Value]:
    """The S-box in 15 operations, or 16 without and-not.

    Lane 2 is kept inverted: that saves a NOT here, and adding the round constant undoes it for free.
    """
    x0, x1, x2, x3, x4 = words
    x2 = block.immediate("xori", x2, f"~\\{constant}")
    x04, x34 = block.xor(x0, x4), block.xor(x3, x4)
    x23, y0_term = block.xor(x3, x2), block.xor(x2, x04)
    x12 = block.xor(x2, x1)
    y2 = block.xor(block.binary("and", x4, x34), x12)
    y3 = block.xor(block.binary("or", x0, x34), x12)
    y1 = block.xor(block.binary("or", x23, x12), x04)
    y0 = block.xor(block.binary("or", y0_term, x1), x34)
    y4 = block.xor(block.and_not(x1, x04), x34)
    return [y0, y1, y2, y3, y4]


def _diffuse(block: Block, lane: Sequence[Value], rotations: Sequence[int], half: int) -> Value:
    """One half of lane ^ (lane >>> a) ^ (lane >>> b). Words that rotate alike are XORed first."""
    by_rotation: dict[int, list[Value]] = defaultdict(list)
    for bits in (0, *rotations):
        source = half ^ bits % 2
        by_rotation[((bits + half) // 2 + ODD_ROTATION * (source - half)) % 32].append(lane[source])
    total: Value | None = None
    for bits, words in sorted(by_rotation.items(), reverse=True):
        term = block.rotate_right(block.xor(*words), bits)
        total = term if total is None else block.xor(total, term)
    assert total is not None
    return total


def _round(*, zbb: bool) -> list[str]:
    block = Block(zbb=zbb)
    state = [block.input() for _ in STATE]
    halves = [_substitute(block, state[0::2], "even"), _substitute(block, state[1::2], "odd")]
    results = [
        _diffuse(block, lane, rotations, half)
        for lane, rotations in zip(zip(*halves, strict=True), ROTATIONS, strict=True)
        for half in (0, 1)
    ]
    return block.assemble(POOL, dict(zip(state, STATE, strict=True)), dict(zip(results, STATE, strict=True)))


def _calls(rounds: range) -> list[str]:
    constants = (interleave(0xF0 - 0x0F * index) for index in rounds)
    return [f"ascon_round {even:#04x}, {odd << ODD_ROTATION:#04x}" for even, odd in constants]


def macros(*, zbb: bool) -> list[str]:
    moves = [f"\\move {name}, {4 * index}(a0)" for index, name in enumerate(STATE)]
    return [
        *macro("ascon_state move", "Loads or stores the state at a0.", moves),
        *macro("ascon_round even, odd", "One round, with the halves of its constant.", _round(zbb=zbb)),
        *macro("ascon_first_four_rounds", "What Ascon-p[12] has more than Ascon-p[8].", _calls(range(4))),
        *macro("ascon_last_eight_rounds", "Ascon-p[8].", _calls(range(4, 12))),
    ]
