"""A netlist in the form that rtl/gatesim/circuit.h reads: truth tables with delays, flip-flops and ports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache as remembered

from hbslab.cost import liberty
from hbslab.cost.clock_gating import gate_pins
from hbslab.cost.delays import Delays, Edges
from hbslab.cost.library import INVERTER, Cell, Library
from hbslab.cost.netlist import CLOCK, INVERSE, ONE, Gate, Netlist
from hbslab.errors import InputError

_MOST_INPUTS = 6  # A truth table is one 64-bit word.
_TICKS_PER_SECOND = 1e14
_STORED, _NEXT, _GAP = "_stored", "_next", "$gap"
INSTANCE = "u_cpu."
"""The start of a register's name, as the bench of every core sees it."""


def port_name(signal: str) -> str:
    """Returns the simulator's name for a port. Those of the memory macro are sram.req_i and so on."""
    return re.sub(r".*\.", "sram.", signal)


def buses(bits: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Takes names such as `data_o[3]`, each with its net, and returns each signal's nets from bit 0 on."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for name, net in bits:
        signal, bit = name.removesuffix("]").rsplit("[", 1) if name.endswith("]") else (name, "0")
        found[signal][int(bit)] = net
    return {name: [nets.get(bit, _GAP) for bit in range(max(nets) + 1)] for name, nets in found.items()}


def _functions(cell: Cell) -> dict[str, str]:
    """Returns the function of each output, and of the next value of a bit that the cell stores."""
    if pins := gate_pins(cell):
        following = f"{pins.clock} & {_STORED} | !{pins.clock} & {pins.enable}"
        return {pins.gated: f"{pins.clock} & {_STORED}", _NEXT: following}
    functions = {name: pin.text("function") for name, pin in cell.outputs.items()}
    if not (storage := cell.storage):
        return functions
    following = storage.text("next_state")
    if opening := storage.text("enable"):
        following = f"({opening}) & ({storage.text('data_in')}) | !({opening}) & {_STORED}"
    # Reset spans an edge, so it may act there.
    if preset := storage.text("preset"):
        following = f"({preset}) | ({following})"
    if clear := storage.text("clear"):
        following = f"!({clear}) & ({following})"
    names = dict(zip(storage.arguments, (_STORED, f"(!{_STORED})"), strict=False))
    functions[_NEXT] = following
    return {pin: re.sub(r"\w+", lambda word: names.get(word[0], word[0]), f) for pin, f in functions.items()}


class Circuit:
    """`energies` has the energy of one toggle of each net that carries data."""

    def __init__(self, netlist: Netlist, library: Library, energies: Mapping[str, float]) -> None:
        self.netlist, self._library = netlist, library
        self._delays, self._tabulated = Delays(netlist, library), remembered(self._tabulate)
        self._ticks = library.unit("time_unit") * _TICKS_PER_SECOND
        self.numbers: dict[str, int] = defaultdict(lambda: len(self.numbers))
        """The number of each net."""

        clocked = {f"state {number}": gate for number, gate in enumerate(netlist.clocked(library))}
        flip_flops = {state: gate for state, gate in clocked.items() if library.cells[gate.cell].flip_flop}
        sources = len(
            [self.numbers[net] for net in dict.fromkeys([ONE, CLOCK, *netlist.inputs, *flip_flops])]
        )
        timed = [line for state, gate in flip_flops.items() for line in self._outputs(gate, state)]
        timed += [line for gate in netlist.logic(library) for line in self._outputs(gate)]
        ideal = [line for state, gate in clocked.items() for line in self._insides(gate, state)]

        ports = buses(({name: name for name in [ONE, *netlist.inputs]} | netlist.outputs).items())
        registers = buses(self._register(gate, state) for state, gate in flip_flops.items())
        self.registers = list(dict.fromkeys(name.removeprefix(INVERSE) for name in registers))
        """The registers by their names in the RTL."""
        named = {port_name(name): nets for name, nets in ports.items()} | registers
        listed = [f"port {name} {len(nets)} {self._numbered(nets)}" for name, nets in named.items()]
        head = f"{len(self.numbers)} {sources} {self.numbers[CLOCK]} {len(timed)}"
        per_net = " ".join(f"{energies.get(net, 0):.7g}" for net in self.numbers)
        self.text = "\n".join([head, per_net, *timed, *ideal, *listed, ""])

    def _numbered(self, nets: Iterable[str]) -> str:
        return " ".join(str(self.numbers[net]) for net in nets)

    def _tabulate(self, cell: str) -> dict[str, tuple[list[str], int]]:
        """Returns each of a cell's functions as its operands and its truth table."""
        tables = {}
        for output, function in _functions(self._library.cells[cell]).items():
            if len(operands := liberty.names_in(function)) > _MOST_INPUTS:
                raise InputError(f"cannot simulate {cell}, which has over six inputs; add --dont-use {cell}")
            tables[output] = operands, liberty.truth_table(function, operands)
        return tables

    def _line(self, output: str, table: int, nets: Sequence[str], delays: Sequence[Edges] = ()) -> str:
        numbers, ticks = self.numbers, self._ticks
        pins = [
            f"{numbers[net]} {max(round(rise * ticks), 1)} {max(round(fall * ticks), 1)}"
            for net, (rise, fall) in zip(nets, delays or [(0, 0)] * len(nets), strict=True)
        ]
        return f"gate {numbers[output]} {table} {len(nets)} {' '.join(pins)}"

    def _outputs(self, gate: Gate, state: str = "") -> Iterator[str]:
        """Yields the timed gates behind the outputs of a combinational cell, or of a flip-flop."""
        for output, (operands, table) in self._tabulated(gate.cell).items():
            if output in gate.pins:
                causes = self._library.cells[gate.cell].pins_of("clocked_on")[:1] if state else operands
                nets = [state] if state else [gate.pins[pin] for pin in operands]
                yield self._line(gate.pins[output], table, nets, self._delays.through(gate, output, causes))

    def _insides(self, gate: Gate, state: str) -> Iterator[str]:
        """Yields what has no delay: a flip-flop's next state, or a cell of a clock gate."""
        cell, tables = self._library.cells[gate.cell], self._tabulated(gate.cell)
        nets = gate.pins | {_STORED: state, _NEXT: f"next {state}" if cell.flip_flop else state}
        for output in (_NEXT, *(() if cell.flip_flop else cell.outputs)):
            if output in tables and output in nets:
                operands, table = tables[output]
                yield self._line(nets[output], table, [nets[pin] for pin in operands])
        if cell.flip_flop:
            clock = gate.pins[cell.pins_of("clocked_on")[0]]
            has_reset = bool(cell.pins_of("clear", "preset"))
            yield f"flop {self._numbered([clock, state, nets[_NEXT]])} {has_reset:d}"

    def _register(self, gate: Gate, state: str) -> tuple[str, str]:
        """Returns the RTL's name for a stored bit, after a mark if the two are inverse, and the bit's net."""
        tables = self._tabulated(gate.cell)
        output = next(pin for pin in tables if pin in gate.pins)
        name = gate.pins[output]
        inverted = name.startswith(INVERSE) != (tables[output][1] == INVERTER)
        return INVERSE * inverted + INSTANCE + name.removeprefix(INVERSE), state
