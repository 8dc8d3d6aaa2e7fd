"""A flat netlist of library cells, and its forms in BLIF and Verilog."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache as remembered
from typing import NamedTuple

from hbslab.cost.library import Library
from hbslab.errors import CheckError

ZERO, ONE, CLOCK = "$false", "$true", "clk_i"
INVERSE = "!"
"""It starts the name of a flip-flop's output that is the inverse of a register's bit."""
_CONSTANTS = (ZERO, ONE, "$undef")
_ABC_CONSTANTS = {"_const0_": ZERO, "_const1_": ONE}


class Gate(NamedTuple):
    cell: str
    pins: dict[str, str]
    """The net on each pin."""

    @classmethod
    def from_blif(cls, words: list[str]) -> "Gate":
        """Reads the words of a .gate or .subckt line."""
        return cls(words[1], dict(word.split("=", 1) for word in words[2:]))

    def renamed(self, names: Mapping[str, str], prefix: str = "") -> "Gate":
        """Returns the gate with its nets renamed. Those that `names` lacks get the prefix."""
        return Gate(self.cell, {pin: names.get(net) or prefix + net for pin, net in self.pins.items()})


def _is_clocked(gate: Gate, library: Library) -> bool:
    return bool(library.cells[gate.cell].storage) or CLOCK in gate.pins.values()


@dataclass
class Netlist:
    inputs: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    """The net behind each output port, which may be an input or a constant."""
    gates: list[Gate] = field(default_factory=list)

    @classmethod
    def from_blif(cls, text: str) -> "Netlist":
        netlist = cls()
        aliases = {}
        for words in filter(None, map(str.split, text.replace("\\\n", " ").splitlines())):
            if words[0] == ".inputs":
                netlist.inputs += words[1:]
            elif words[0] == ".outputs":
                netlist.outputs.update((name, name) for name in words[1:])
            elif words[0] == ".barbuf":
                aliases[words[2]] = words[1]
            elif words[0] == ".gate":
                gate = Gate.from_blif(words)
                if gate.cell in _ABC_CONSTANTS:
                    aliases.update(dict.fromkeys(gate.pins.values(), _ABC_CONSTANTS[gate.cell]))
                else:
                    netlist.gates.append(gate)
        return netlist.joined(aliases)

    def to_blif(self) -> str:
        lines = [".model netlist", " ".join([".inputs", *self.inputs]), " ".join([".outputs", *self.outputs])]
        lines += [f".gate {cell} " + " ".join(map("=".join, pins.items())) for cell, pins in self.gates]
        lines += [f".barbuf {net} {port}" for port, net in self.outputs.items() if net != port]
        return "\n".join([*lines, ".end", ""])

    def joined(self, aliases: Mapping[str, str]) -> "Netlist":
        """Returns the netlist with each net in `aliases` replaced by the one that drives it."""
        sources = {}
        for net, source in aliases.items():
            for _ in range(len(aliases)):
                if source not in aliases:
                    break
                source = aliases[source]
            sources[net] = source
        outputs = {port: sources.get(net, net) for port, net in self.outputs.items()}
        return Netlist(self.inputs, outputs, [gate.renamed(sources) for gate in self.gates])

    def without_buffers(self, library: Library) -> "Netlist":
        aliases, gates = {}, []
        for gate in self.gates:
            cell = library.cells[gate.cell]
            if cell.is_buffer:
                aliases[gate.pins[next(iter(cell.outputs))]] = gate.pins[next(iter(cell.inputs))]
            else:
                gates.append(gate)
        return Netlist(self.inputs, self.outputs, gates).joined(aliases)

    def flip_flops(self, library: Library) -> list[Gate]:
        return [gate for gate in self.gates if library.cells[gate.cell].flip_flop]

    def clocked(self, library: Library) -> list[Gate]:
        """Returns the flip-flops, and the cells of their clock gates. All other gates are logic."""
        return [gate for gate in self.gates if _is_clocked(gate, library)]

    def logic(self, library: Library) -> list[Gate]:
        """Returns the combinational gates that reach an output or a flip-flop, in topological order."""
        drivers = {
            gate.pins[pin]: gate
            for gate in self.gates
            if not _is_clocked(gate, library)
            for pin in library.cells[gate.cell].outputs
            if pin in gate.pins
        }
        ends = [*self.outputs.values(), *input_nets(self.clocked(library), library)]
        ordered: list[Gate] = []
        finished: dict[int, bool] = {}
        stack = [(net, False) for net in reversed(ends)]
        while stack:
            net, returning = stack.pop()
            gate = drivers.get(net)
            if gate is None or finished.get(id(gate)):
                continue
            if returning:
                ordered.append(gate)
            elif id(gate) in finished:
                raise CheckError("the design has a combinational loop through its round logic")
            else:
                stack.append((net, True))
                stack += [(gate.pins[pin], False) for pin in library.cells[gate.cell].inputs]
            finished[id(gate)] = returning
        return ordered

    def arrivals(self, library: Library, levels: Mapping[str, int] | None = None) -> dict[str, int]:
        """Returns the longest path's length to each gate's output. A cell counts as 1, or its `levels`."""
        depth: dict[str, int] = {}
        for gate in self.logic(library):
            deepest = max(depth.get(net, 0) for net in input_nets([gate], library))
            depth |= dict.fromkeys(output_nets([gate], library), deepest + (levels or {}).get(gate.cell, 1))
        return depth

    def to_verilog(self, module: str) -> str:
        """Returns structural Verilog with one-bit ports. Gate i is the instance `gi`."""
        ports = {port: verilog_name(port) for port in [*self.inputs, *self.outputs]}
        names = {ZERO: "1'b0", ONE: "1'b1"} | {port: ports[port] for port in self.inputs}
        nets = dict.fromkeys(net for gate in self.gates for net in gate.pins.values())
        wires = {net: f"n{number}" for number, net in enumerate(nets) if net not in names}
        names |= wires
        lines = [f"module {module} (", ",\n".join(f"  {name}" for name in ports.values()), ");"]
        lines += [f"  input {ports[port]};" for port in self.inputs]
        lines += [f"  output {ports[port]};" for port in self.outputs]
        lines += [f"  wire {wire};" for wire in wires.values()]
        for number, (cell, pins) in enumerate(self.gates):
            connections = ", ".join(f".{pin}({names[net]})" for pin, net in pins.items())
            lines.append(f"  {cell} g{number} ({connections});")
        lines += [f"  assign {ports[port]} = {names[net]};" for port, net in self.outputs.items()]
        return "\n".join([*lines, "endmodule", ""])


@dataclass
class TruthTables:
    """Logic that is not yet mapped to cells, as a BLIF file gives it."""

    _lines: dict[str, list[str]] = field(default_factory=dict)
    """Each table's `.names` line and rows, by the net that it drives."""

    def add(self, line: str) -> None:
        """Takes the next line of the file that belongs to a table."""
        if line.startswith(".names"):
            self._lines[line.split()[-1]] = [line]
        elif line:
            self._lines[next(reversed(self._lines))].append(line)

    def __contains__(self, net: str) -> bool:
        """Returns whether one of the tables computes the net."""
        return net in self._lines and net not in _CONSTANTS

    def _operands(self, net: str) -> list[str]:
        return self._lines[net][0].split()[1:-1]

    def function(self, net: str) -> tuple[list[str], tuple[bool, ...]]:
        """Returns a table's operands, and its value in each row. The first operand is a row's lowest bit."""
        operands = self._operands(net)
        return operands, _values(len(operands), tuple(self._lines[net][1:]))

    def inverses(self) -> dict[str, str]:
        """Returns the output of each inverter, by its input."""
        return {self._operands(net)[0]: net for net, lines in self._lines.items() if lines[1:] == ["0 1"]}

    @property
    def reads(self) -> list[str]:
        return [operand for net in self._lines for operand in self._operands(net)]

    def split(self, nets: Iterable[str]) -> tuple["TruthTables", "TruthTables"]:
        """Returns the tables on which these nets depend, and the others. Both have the constants."""
        cone: set[str] = set()
        waiting = list(nets)
        while waiting:
            net = waiting.pop()
            if net in self and net not in cone:
                cone.add(net)
                waiting += self._operands(net)
        inside = {net: lines for net, lines in self._lines.items() if net in cone or net in _CONSTANTS}
        outside = {net: lines for net, lines in self._lines.items() if net not in cone}
        return TruthTables(inside), TruthTables(outside)

    def to_blif(
        self, inputs: Sequence[str], outputs: Sequence[str], arrivals: Mapping[str, int] | None = None
    ) -> str:
        """Returns the tables as a BLIF model. `arrivals` says how many levels late an input is."""
        lines = [".model logic", " ".join([".inputs", *inputs]), " ".join([".outputs", *outputs])]
        lines += [f".input_arrival {net} {late} {late}" for net, late in (arrivals or {}).items()]
        lines += [line for table in self._lines.values() for line in table]
        return "\n".join([*lines, ".end", ""])


@remembered
def _values(width: int, cover: tuple[str, ...]) -> tuple[bool, ...]:
    """Spells out a BLIF cover, whose lines list either the rows that give 1 or those that give 0."""
    gives = not any(line.endswith("0") for line in cover)
    rows = ([str(row >> bit & 1) for bit in range(width)] for row in range(1 << width))
    return tuple(
        gives
        == any(all(wanted in ("-", bit) for wanted, bit in zip(line, row, strict=False)) for line in cover)
        for row in rows
    )


def name_inverted_bits(flip_flops: Iterable[Gate], tables: TruthTables, library: Library) -> None:
    """Names a flip-flop's output after its register, where Yosys has put an inverter between the two."""
    inverses = tables.inverses()
    for cell, pins in flip_flops:
        for pin, net in pins.items():
            if pin in library.cells[cell].outputs and net.startswith("$") and net in inverses:
                pins[pin] = INVERSE + inverses[net]
                tables.add(f".names {pins[pin]} {net}")
                tables.add("1 1")


def verilog_name(port: str) -> str:
    """Spells a port such as `data_o[3]` as data_o_3."""
    return re.sub(r"\W", "_", port.removesuffix("]"))


def input_nets(gates: Iterable[Gate], library: Library) -> list[str]:
    return [net for cell, pins in gates for pin, net in pins.items() if pin in library.cells[cell].inputs]


def output_nets(gates: Iterable[Gate], library: Library) -> list[str]:
    return [net for cell, pins in gates for pin, net in pins.items() if pin in library.cells[cell].outputs]


def area(gates: Iterable[Gate], library: Library) -> float:
    """Returns their area. A latch without one, as in osu018, counts as the smallest flip-flop."""
    latch = min(cell.area for cell in library.cells.values() if cell.flip_flop)
    cells = (library.cells[gate.cell] for gate in gates)
    return sum(cell.area or latch * bool(cell.storage) for cell in cells)
