"""Straight-line RV32 code over values that are each assigned once, and its register allocation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NewType

Value = NewType("Value", int)


class OutOfRegistersError(Exception):
    """The block needs more registers than it was given. Nothing is ever spilled."""


@dataclass(frozen=True)
class _Instruction:
    template: str
    """Assembly with {0} for the result, and {1} and {2} for the sources."""
    result: Value | None
    sources: tuple[Value, ...]


class Block:
    """Instructions stay in the order in which they are added: the caller does the scheduling."""

    def __init__(self, *, zbb: bool) -> None:
        self.zbb = zbb
        self._instructions: list[_Instruction] = []
        self._numbers = count()

    def input(self) -> Value:
        """A value that is in a register when the block starts."""
        return Value(next(self._numbers))

    def _compute(self, template: str, *sources: Value) -> Value:
        result = Value(next(self._numbers))
        self._instructions.append(_Instruction(template, result, sources))
        return result

    def binary(self, mnemonic: str, left: Value, right: Value) -> Value:
        return self._compute(f"{mnemonic} {{0}}, {{1}}, {{2}}", left, right)

    def immediate(self, mnemonic: str, source: Value, constant: int | str) -> Value:
        return self._compute(f"{mnemonic} {{0}}, {{1}}, {constant}", source)

    def xor(self, first: Value, *others: Value) -> Value:
        for other in others:
            first = self.binary("xor", first, other)
        return first

    def invert(self, value: Value) -> Value:
        return self._compute("not {0}, {1}", value)

    def and_not(self, value: Value, inverted: Value) -> Value:
        if self.zbb:
            return self.binary("andn", value, inverted)
        return self.binary("and", value, self.invert(inverted))

    def rotate_right(self, value: Value, bits: int) -> Value:
        bits %= 32
        if bits == 0:
            return value
        if self.zbb:
            return self.immediate("rori", value, bits)
        return self.binary(
            "or", self.immediate("slli", value, 32 - bits), self.immediate("srli", value, bits)
        )

    def load(self, offset: int | str, base: str | Value) -> Value:
        if isinstance(base, str):
            return self._compute(f"lw {{0}}, {offset}({base})")
        return self._compute(f"lw {{0}}, {offset}({{1}})", base)

    def store(self, value: Value, offset: int, base: str) -> None:
        self._instructions.append(_Instruction(f"sw {{1}}, {offset}({base})", None, (value,)))

    def assemble(
        self, pool: Sequence[str], inputs: Mapping[Value, str], outputs: Mapping[Value, str]
    ) -> list[str]:
        """The code, with `inputs` and `outputs` in the registers that they name and all else in `pool`."""
        registers = self._allocate(pool, inputs, outputs)
        return [
            each.template.format(
                None if each.result is None else registers[each.result],
                *(registers[source] for source in each.sources),
            )
            for each in self._instructions
        ]

    def _allocate(
        self, pool: Sequence[str], inputs: Mapping[Value, str], outputs: Mapping[Value, str]
    ) -> dict[Value, str]:
        """Linear scan. An output's register is lent out until the output is made, so a loop needs no moves.

        Each value takes the free register that is due back soonest after the value's last use.
        """
        last_use: dict[Value, float] = {}
        due = dict.fromkeys(pool, math.inf)
        for time, each in enumerate(self._instructions):
            last_use |= dict.fromkeys(each.sources, time)
            if each.result is not None and each.result in outputs:
                due[outputs[each.result]] = time
        last_use |= dict.fromkeys(outputs, math.inf)

        registers = dict(inputs)
        busy_until = dict.fromkeys(pool, -1.0) | {name: last_use.get(v, -1) for v, name in inputs.items()}
        for time, each in enumerate(self._instructions):
            if (value := each.result) is None:
                continue
            wanted = [outputs[value]] if value in outputs else [r for r in pool if due[r] >= last_use[value]]
            free = [name for name in wanted if busy_until[name] <= time]
            if not free:
                raise OutOfRegistersError(each.template)
            # On a tie, overwriting a source gives the compressed form.
            sources = [registers[source] for source in each.sources]
            registers[value] = min(free, key=lambda name: (due[name], name not in sources))
            busy_until[registers[value]] = last_use[value]
        return registers


def macro(heading: str, comment: str, lines: Sequence[str]) -> list[str]:
    return [f"/* {comment} */", f".macro {heading}", *(f"  {line}" for line in lines), ".endm", ""]


def interleave(lane: int) -> tuple[int, int]:
    """A lane's even bits and its odd bits."""
    even, odd = (sum((lane >> (2 * i + half) & 1) << i for i in range(32)) for half in (0, 1))
    return even, odd
