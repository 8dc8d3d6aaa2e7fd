"""A round of Keccak-p[1600] on bit-interleaved lanes.

The round reads each word once and writes it once. It carries the ten column parities to the next round in
registers, along with as many state words as fit.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from .block import Block, OutOfRegistersError, Value, interleave, macro

# Lane complementing: without an and-not instruction these lanes are kept inverted, which leaves chi one NOT
# a row in place of five. interleaved.h has the same list.
INVERTED_LANES = (1, 2, 8, 12, 17, 20)

# keccak.S keeps the state's address in a0, and uses t0 and t1 between rounds.
CARRYING = [*(f"s{i}" for i in range(2, 12)), "ra", "a6", "a7", "t6", "t5", "t4", "t3", "t2", "s0", "s1"]
POOL = ["a1", "a2", "a3", "a4", "a5", "t0", "t1", *CARRYING]

COLUMNS = list(product(range(5), (0, 1)))


class Word(NamedTuple):
    x: int
    y: int
    half: int
    """0 for the lane's even bits, 1 for its odd bits."""

    @property
    def offset(self) -> int:
        return 8 * (self.x + 5 * self.y) + 4 * self.half


def _rotations() -> dict[tuple[int, int], int]:
    """FIPS 202, Algorithm 2."""
    rotations, x, y = {(0, 0): 0}, 1, 0
    for t in range(24):
        rotations[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return rotations


def _round_constants() -> Iterator[int]:
    """FIPS 202, Algorithms 5 and 6."""
    register = 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = register << 1 ^ (0x171 if register & 0x80 else 0)
        yield constant


def _origin(word: Word) -> tuple[Word, int]:
    """The word that rho and pi move to `word`, and how far they rotate it left."""
    x, y = (word.x + 3 * word.y) % 5, word.x
    bits = _rotations()[x, y]
    return Word(x, y, word.half ^ bits % 2), (bits + 1 - word.half) // 2


def _is_inverted(x: int, y: int) -> bool:
    return x + 5 * y in INVERTED_LANES


def _is_inverted_after_theta(word: Word) -> bool:
    neighbours = [_is_inverted((word.x + step) % 5, y) for step in (-1, 1) for y in range(5)]
    return sum([_is_inverted(word.x, word.y), *neighbours]) % 2 == 1


def _chi_plan(y: int) -> list[tuple[str, list[tuple[int, bool]]]]:
    """For each lane of row y, "and" or "or" and its three operands as (x, whether to invert it first).

    The plan inverts the fewest words.
    """
    inverted = [_is_inverted_after_theta(_origin(Word(x, y, 0))[0]) for x in range(5)]

    def forms(x: int) -> Iterator[tuple[str, list[tuple[int, bool]]]]:
        # a ^ (~b & c) is also ~(a ^ (b | ~c)).
        for mnemonic, is_or in (("and", False), ("or", True)):
            needed = (_is_inverted(x, y) != is_or, not is_or, is_or)
            yield mnemonic, [((x + i) % 5, inverted[(x + i) % 5] != need) for i, need in enumerate(needed)]

    return list(
        min(
            product(*(forms(x) for x in range(5))),
            key=lambda plan: len({x for _, operands in plan for x, invert in operands if invert}),
        )
    )


def _chi(block: Block, row: Sequence[Value], y: int) -> Iterator[Value]:
    if block.zbb:
        for x in range(5):
            yield block.xor(block.and_not(row[(x + 2) % 5], row[(x + 1) % 5]), row[x])
        return
    operand = {(x, False): row[x] for x in range(5)}
    for mnemonic, keys in _chi_plan(y):
        for x, invert in keys:
            if (x, invert) not in operand:
                operand[x, invert] = block.invert(row[x])
        a, b, c = (operand[key] for key in keys)
        yield block.xor(block.binary(mnemonic, b, c), a)


class _Round:
    """Code from the state at \\from to the state at \\to, but for the `resident` words."""

    def __init__(self, resident: Sequence[Word], *, zbb: bool) -> None:
        self.block = Block(zbb=zbb)
        self.parity = {column: self.block.input() for column in COLUMNS}
        self.resident = {word: self.block.input() for word in resident}
        self.inputs = dict(zip([*self.parity.values(), *self.resident.values()], CARRYING, strict=False))
        self.effect: dict[tuple[int, int], Value] = {}
        for x in (0, 2, 4, 1, 3):  # In this order each step is the last to need some parity.
            rotated = self.block.rotate_right(self.parity[(x + 1) % 5, 1], -1)
            self.effect[x, 0] = self.block.xor(rotated, self.parity[(x - 1) % 5, 0])
            self.effect[x, 1] = self.block.xor(self.parity[(x + 1) % 5, 0], self.parity[(x - 1) % 5, 1])

    def half_row(self, y: int, half: int) -> Iterator[tuple[Word, Value]]:
        """Five words of the result. All loads come first, so that none is used in the next cycle."""
        block = self.block
        origins = [_origin(Word(x, y, half)) for x in range(5)]
        constants = block.load("KECCAK_CONSTANTS", "sp") if y == 0 else None
        words = [
            self.resident[word] if word in self.resident else block.load(word.offset, "\\from")
            for word, _ in origins
        ]
        constant = None if constants is None else block.load(4 * half, constants)
        row = [
            block.rotate_right(block.xor(value, self.effect[word.x, word.half]), -bits)
            for value, (word, bits) in zip(words, origins, strict=True)
        ]
        for x, value in enumerate(_chi(block, row, y)):
            yield Word(x, y, half), block.xor(value, constant) if x == 0 and constant is not None else value


def _full_round(resident: Sequence[Word], *, zbb: bool) -> list[str]:
    code = _Round(resident, zbb=zbb)
    parity: dict[tuple[int, int], Value] = {}
    kept: dict[Word, Value] = {}
    for half, y in product((0, 1), range(5)):
        for word, value in code.half_row(y, half):
            if word in resident:
                kept[word] = value
            else:
                code.block.store(value, word.offset, "\\to")
            parity[word.x, half] = code.block.xor(parity[word.x, half], value) if y else value
    carried = [*(parity[column] for column in COLUMNS), *(kept[word] for word in resident)]
    return code.block.assemble(POOL, code.inputs, dict(zip(carried, CARRYING, strict=False)))


def _first_row(resident: Sequence[Word], *, zbb: bool) -> list[str]:
    code = _Round(resident, zbb=zbb)
    for half in (0, 1):
        for word, value in code.half_row(0, half):
            code.block.store(value, word.offset, "\\to")
    return code.block.assemble(POOL, code.inputs, {})


def _enter(resident: Sequence[Word]) -> list[str]:
    block = Block(zbb=False)
    words: dict[Word, Value] = {}
    carried = []
    for x, half in COLUMNS:
        column = [Word(x, y, half) for y in range(5)]
        words |= {word: block.load(word.offset, "a0") for word in column}
        carried.append(block.xor(*(words[word] for word in column)))
    carried += [words[word] for word in resident]
    return block.assemble(POOL, {}, dict(zip(carried, CARRYING, strict=False)))


def _resident_words(*, zbb: bool) -> list[Word]:
    """Greedily, the words that can stay in registers: made late in one round and used early in the next."""
    resident: list[Word] = []
    for y, half, x in product((4, 3), (1, 0), range(5)):
        candidate = [*resident, Word(x, y, half)]
        if len(COLUMNS) + len(candidate) > len(CARRYING):
            break
        try:
            _full_round(candidate, zbb=zbb)
        except OutOfRegistersError:
            continue
        resident = candidate
    return resident


def macros(*, zbb: bool) -> list[str]:
    resident = _resident_words(zbb=zbb)
    homes = CARRYING[len(COLUMNS) :]
    leave = [f"sw {name}, {word.offset}(a0)" for word, name in zip(resident, homes, strict=False)]
    table = [".word {:#010x}, {:#010x}".format(*interleave(constant)) for constant in _round_constants()]
    return [
        *macro(
            "keccak_enter", "Fills the registers that rounds carry, from the state at a0.", _enter(resident)
        ),
        *macro("keccak_round from, to", "One round.", _full_round(resident, zbb=zbb)),
        *macro("keccak_first_row from, to", "Lanes 0 to 4 of a round.", _first_row(resident, zbb=zbb)),
        *macro("keccak_leave", "Stores the state words that rounds carry.", leave),
        *macro("keccak_constants", "The round constants.", table),
    ]
