"""The delay from each input of each gate to its output, by the library's tables.

As in static timing analysis, transition times pass from gate to gate, and of several arcs the slowest counts.
A net's load is that of its pins and of the library's wire-load model, and the clock is ideal.
"""

import math
from collections import Counter, defaultdict
from functools import cache as remembered
from functools import partial
from typing import NamedTuple

import numpy as np

from hbslab.cost.clock_gating import clock_nets
from hbslab.cost.liberty import Group, LibertyError, Table
from hbslab.cost.library import DELAYS, TRANSITIONS, Library
from hbslab.cost.netlist import Gate, Netlist, input_nets

Edges = tuple[float, float]
"""A time for a rising and for a falling edge, in the library's unit."""

_SLEW_STEP = 1.04  # Transition times are rounded to its powers, so that most look-ups are repeats.
_CAUSES = {"positive_unate": ((0,), (1,)), "negative_unate": ((1,), (0,))}
_ASYNCHRONOUS = ("clear", "preset")


class _Arc(NamedTuple):
    delay: Edges
    slew: Edges


def _lengths(model: Group) -> list[tuple[float, float]]:
    try:
        return [(float(pins), float(length)) for pins, length, *_ in model.repeated.get("fanout_length", ())]
    except ValueError:
        raise LibertyError(f"a fanout_length in wire_load ({model.name}) is not two numbers") from None


def wire_capacitance(library: Library, pins: int) -> float:
    """Returns the load of a wire to so many inputs, if the library names a `default_wire_load`."""
    chosen = library.group.text("default_wire_load")
    model = next((each for each in library.group.groups("wire_load") if each.name == chosen), None)
    if not model or not (points := sorted(_lengths(model))):
        return 0.0
    counts, lengths = zip(*points, strict=True)
    beyond = pins - min(max(pins, counts[0]), counts[-1])
    length = float(np.interp(pins, counts, lengths)) + beyond * model.number("slope")
    return max(length, 0) * model.number("capacitance")


def net_loads(netlist: Netlist, library: Library) -> dict[str, float]:
    """Returns the capacitance on each net. The clock's have no wires, since layout makes their tree."""
    capacitance, wire = remembered(library.capacitance), remembered(partial(wire_capacitance, library))
    fan_outs = Counter(input_nets(netlist.gates, library))
    loads = defaultdict(float, {net: wire(pins) for net, pins in fan_outs.items()})
    loads.update((net, 0.0) for net in clock_nets(netlist, library) if net in loads)
    for cell, pins in netlist.gates:
        for pin, net in pins.items():
            loads[net] += capacitance(cell, pin)
    return loads


def _rounded(slew: float) -> float:
    return _SLEW_STEP ** round(math.log(slew, _SLEW_STEP)) if slew > 0 else 0.0


class Delays:
    """Times the gates of a netlist, each after those that drive it."""

    def __init__(self, netlist: Netlist, library: Library) -> None:
        self._library, self._loads = library, net_loads(netlist, library)
        self._slews: dict[str, Edges] = {}
        self._at_port = (library.typical_slew, library.typical_slew)
        self._arc, self._tables = remembered(self._look_up), remembered(self._tables_of)

    def _tables_of(self, cell: str, output: str, pin: str, kind: str) -> list[tuple[Table, tuple[int, ...]]]:
        """Returns the tables of one kind, each with the input's edges that lead to it."""
        edge = int(kind in (DELAYS[1], TRANSITIONS[1]))
        return [
            (self._library.table(table), _CAUSES.get(arc.text("timing_sense"), ((0, 1), (0, 1)))[edge])
            for arc in self._library.cells[cell].outputs[output].groups("timing")
            if pin in arc.text("related_pin").split() and arc.text("timing_type") not in _ASYNCHRONOUS
            for table in arc.groups(kind)
        ]

    def _look_up(self, cell: str, output: str, pin: str, load: float, slews: Edges) -> _Arc:
        def times(kind: str) -> list[float]:
            tables = self._tables(cell, output, pin, kind)
            return [table.at(load, slews[edge]) for table, edges in tables for edge in edges] or [0.0]

        rise, fall = (max(times(kind)) for kind in DELAYS)
        rising, falling = (_rounded(max(times(kind))) for kind in TRANSITIONS)
        return _Arc((rise, fall), (rising, falling))

    def through(self, gate: Gate, output: str, inputs: list[str]) -> list[Edges]:
        """Returns the delay from each of these pins to an output. For a flip-flop, name its clock pin."""
        cell, pins = gate
        load, usual = self._loads[pins[output]], self._at_port
        if self._library.cells[cell].flip_flop:
            usual = (0.0, 0.0)
        arcs = [self._arc(cell, output, pin, load, self._slews.get(pins[pin], usual)) for pin in inputs]
        if arcs:
            self._slews[pins[output]] = max(arc.slew[0] for arc in arcs), max(arc.slew[1] for arc in arcs)
        return [arc.delay for arc in arcs]
