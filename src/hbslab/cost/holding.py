"""Finds when a register keeps its value, if its RTL has no enable.

The units select their next state with AND-OR logic, `q <= (q & {32{keep}}) | (bus & {32{write}})`, in which
synthesis sees no enable. This module follows the logic from each flip-flop's output back to its input, and
collects the values that the other nets must have for the bit to pass unchanged. Each step is read off a truth
table, so a condition is always sufficient. The heuristics only choose among such conditions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache as remembered
from itertools import product
from typing import NamedTuple

from hbslab.cost.netlist import TruthTables

Literal = tuple[str, bool]
"""A net, and a value of it."""
_Cube = tuple[tuple[int, bool], ...]
"""The values of some of a table's operands, by their positions."""

_LONGEST_LOOP = 10
_DEEPEST_CAUSE = 6
_FEWEST_FLIP_FLOPS = 8
_COST_OF_DEPTH = 1.1  # A net further from the register says less exactly when it changes.


class Register(NamedTuple):
    data: str
    output: str
    inverted: bool
    """Whether the output is the inverse of what was clocked in."""


@remembered
def _cubes(values: tuple[bool, ...], passing: int | None, wanted: bool) -> list[_Cube]:
    """Returns the least sets of operand values under which a table gives `wanted`.

    With `passing`, it must give that operand's value instead, inverted if `wanted` is true.
    """
    positions = [each for each in range(len(values).bit_length() - 1) if each != passing]
    choices = product((None, False, True), repeat=len(positions))
    cubes = [
        tuple((at, v) for at, v in zip(positions, each, strict=True) if v is not None) for each in choices
    ]
    found: list[_Cube] = []
    for cube in sorted(cubes, key=len):
        rows = [row for row in range(len(values)) if all(row >> at & 1 == value for at, value in cube)]
        holds = all(values[row] == wanted ^ (passing is not None and row >> passing & 1) for row in rows)
        if holds and not any(set(smaller) <= set(cube) for smaller in found):
            found.append(cube)
    return found


class _Loop(NamedTuple):
    selects: frozenset[Literal]
    """What lets the bit through AND gates and multiplexers. The bits of a word share these."""
    silent: frozenset[Literal]
    """The other operands of OR and XOR gates, which must be 0. Each bit has its own."""


def _loop(register: Register, tables: TruthTables) -> _Loop | None:
    """Returns the conditions of the shortest way on which a register's bit comes back to it."""
    reached = {(register.data, False): _Loop(frozenset(), frozenset())}
    level = list(reached)
    for _ in range(_LONGEST_LOOP):
        following = []
        for net, inverted in (each for each in level if each[0] in tables):
            operands, values = tables.function(net)
            for position, inverts in product(range(len(operands)), (False, True)):
                step, cubes = (operands[position], inverted ^ inverts), _cubes(values, position, inverts)
                if step in reached or not cubes:
                    continue
                selects, silent = reached[net, inverted]
                needed = frozenset((operands[at], value) for at, value in cubes[0])
                merges = len(operands) == 2 and not any(value for _, value in needed)
                reached[step] = _Loop(selects, silent | needed) if merges else _Loop(selects | needed, silent)
                following.append(step)
        if found := reached.get((register.output, register.inverted)):
            return found
        level = following
    return None


def _cone(nets: set[str], tables: TruthTables) -> set[str]:
    cone = set(nets)
    for _ in range(_DEEPEST_CAUSE):
        nets = {operand for net in nets if net in tables for operand in tables.function(net)[0]} - cone
        cone |= nets
    return cone


def _common_causes(loops: Sequence[_Loop], tables: TruthTables) -> set[Literal]:
    """Returns a few values that silence every bit's other sources: their selects, rather than their data."""
    users = Counter(net for loop in loops for net in _cone({net for net, _ in loop.silent}, tables))

    @remembered
    def cheapest(net: str, value: bool, depth: int) -> tuple[float, frozenset[Literal]]:
        options = [(1 / users[net], frozenset([(net, value)]))]
        if net in tables and depth < _DEEPEST_CAUSE:
            operands, values = tables.function(net)
            for cube in _cubes(values, None, value):
                parts = [cheapest(operands[at], needed, depth + 1) for at, needed in cube]
                literals = frozenset(literal for _, part in parts for literal in part)
                options.append((_COST_OF_DEPTH * sum(cost for cost, _ in parts), literals))
        return min(options, key=lambda option: option[0])

    return {cause for loop in loops for net, value in loop.silent for cause in cheapest(net, value, 0)[1]}


def hold_conditions(
    registers: Sequence[Register], tables: TruthTables
) -> Iterator[tuple[list[Literal], list[Register]]]:
    """Yields groups of registers, each after the values which together make all of them keep their bits."""
    groups: dict[frozenset[Literal], dict[Register, _Loop]] = defaultdict(dict)
    for register in registers:
        if (loop := _loop(register, tables)) and loop.selects:
            groups[loop.selects][register] = loop
    for selects, loops in groups.items():
        if len(loops) >= _FEWEST_FLIP_FLOPS:
            condition = selects | _common_causes(list(loops.values()), tables)
            # More terms than this mean that data is among them, and cost more than they save.
            if len(condition) == len(dict(condition)) and len(condition) <= len(loops) // 2:
                yield sorted(condition), list(loops)
