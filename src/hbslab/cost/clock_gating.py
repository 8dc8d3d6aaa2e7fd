"""Gates the clocks of registers while they hold their value. docs/energy.md explains the rules.

Yosys finds the registers that have an enable, and `holding` those that keep their value through AND-OR logic.
Each group gets the library's clock gate, or else a latch and an AND gate.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hbslab.cost import liberty
from hbslab.cost.holding import Register, hold_conditions
from hbslab.cost.library import BUFFER, INVERTER, Cell, Library
from hbslab.cost.netlist import CLOCK, ZERO, Gate, Netlist, TruthTables, output_nets
from hbslab.errors import InputError

_FEWEST_FLIP_FLOPS = 4  # A gate's own clock pins take about as much energy as two of them.
_PLACEHOLDER = "hbs_clock_gate"
_PREFIX = "clock_gate/"
_AND2 = 0b1000

YOSYS_COMMANDS = (
    # A synchronous reset must open the gate, so it becomes a part of the enable.
    *("dffunmap -srst-only", "opt_dff -nosdff", "opt_merge", "opt_clean"),
    f"clockgate -min_net_size {_FEWEST_FLIP_FLOPS} -pos {_PLACEHOLDER} enable:clock:gated",
)


class GatePins(NamedTuple):
    """The pins of an integrated clock gate."""

    clock: str
    enable: str
    gated: str


def gate_pins(cell: Cell) -> GatePins | None:
    """Returns its pins, if it is a clock gate for rising edges with a latch of its own."""
    if not cell.group.text("clock_gating_integrated_cell").startswith("latch_posedge"):
        return None
    pins = {**cell.inputs, **cell.outputs}
    found = [
        next((name for name, pin in pins.items() if pin.text(f"clock_gate_{role}_pin") == "true"), "")
        for role in ("clock", "enable", "out")
    ]
    return GatePins(*found) if all(found) else None


class _Latch(NamedTuple):
    """A latch without a reset, and its pins."""

    cell: Cell
    clock: str
    on_high: bool
    data: str
    output: str


def _as_latch(cell: Cell) -> _Latch | None:
    if not cell.storage or cell.flip_flop or len(cell.inputs) != 2:
        return None
    opening, data = cell.storage.text("enable"), liberty.names_in(cell.storage.text("data_in"))
    if len(clock := liberty.names_in(opening)) != 1 or len(data) != 1:
        return None
    output = next((pin for pin in cell.outputs if _follows(cell, pin, "data_in")), None)
    on_high = liberty.truth_table(opening, clock) == BUFFER
    return _Latch(cell, clock[0], on_high, data[0], output) if output else None


def _follows(cell: Cell, output: str, data: str) -> bool:
    """Returns whether the output takes the data pin's value, and not its inverse."""
    assert cell.storage
    stored = liberty.evaluate(cell.storage.text(data), dict.fromkeys(cell.inputs, True))
    state = dict(zip(cell.storage.arguments, (stored, not stored), strict=False))
    return liberty.evaluate(cell.outputs[output].text("function"), state)


def _smallest(cells: Iterable[Cell]) -> Cell | None:
    return min(cells, key=lambda cell: cell.area, default=None)


def _maker(library: Library) -> Callable[[str, str], list[Gate]]:
    """Returns a function that builds a gate from the nets of its enable and of its gated clock."""
    cells = library.cells.values()
    if (integrated := _smallest(filter(gate_pins, cells))) and (pins := gate_pins(integrated)):
        tied = dict.fromkeys(integrated.inputs, ZERO) | {pins.clock: CLOCK}
        return lambda enable, gated: [Gate(integrated.name, tied | {pins.enable: enable, pins.gated: gated})]

    latches = list(filter(None, map(_as_latch, cells)))
    and2 = _smallest(cell for cell in cells if cell.computes(2, _AND2))
    if not latches or not and2:
        raise InputError(
            f"{library.name} has no clock gate (clock_gating_integrated_cell), nor a plain latch and a "
            "two-input AND to build one; add the file that has them with --liberty, or drop --clock-gating"
        )
    latch = min(latches, key=lambda each: (each.on_high, each.cell.area))

    def logic(cell: Cell, *nets: str) -> Gate:
        return Gate(cell.name, dict(zip([*cell.inputs, *cell.outputs], nets, strict=True)))

    def build(enable: str, gated: str) -> list[Gate]:
        opening, held = f"{gated}/low" if latch.on_high else CLOCK, f"{gated}/enable"
        return [
            *[logic(library.inverter, CLOCK, opening)] * latch.on_high,
            Gate(latch.cell.name, {latch.clock: opening, latch.data: enable, latch.output: held}),
            logic(and2, CLOCK, held, gated),
        ]

    return build


def require_gates(library: Library) -> None:
    """Refuses a library from which no clock gate can be built."""
    _maker(library)


def _clock_pin(gate: Gate, library: Library) -> str:
    """Returns the clock pin of a flip-flop for rising edges, and nothing for any other instance."""
    cell = library.cells.get(gate.cell)
    if not cell or not cell.flip_flop or len(pins := cell.pins_of("clocked_on")) != 1:
        return ""
    return pins[0] if liberty.truth_table(cell.flip_flop.text("clocked_on"), pins) != INVERTER else ""


def _register(gate: Gate, library: Library) -> Register | None:
    cell = library.cells[gate.cell]
    data, outputs = cell.pins_of("next_state"), [pin for pin in cell.outputs if pin in gate.pins]
    if len(data) != 1 or not outputs:
        return None
    return Register(gate.pins[data[0]], gate.pins[outputs[0]], not _follows(cell, outputs[0], "next_state"))


def insert_gates(instances: Sequence[Gate], tables: TruthTables, library: Library) -> list[Gate]:
    """Returns the instances with real cells for Yosys's gates, and with gates for the AND-OR registers.

    It adds the logic of the new enables to `tables`.
    """
    marked = [gate.pins for gate in instances if gate.cell == _PLACEHOLDER]
    if any(pins["clock"] != CLOCK for pins in marked):
        raise InputError("the design has a clock of its own, which hbslab cannot gate; drop --clock-gating")
    clocks = {pins["gated"]: f"{_PREFIX}{number}" for number, pins in enumerate(marked)}
    enables = {clocks[pins["gated"]]: pins["enable"] for pins in marked}
    kept = [gate.renamed(clocks) for gate in instances if gate.cell != _PLACEHOLDER]

    free = (gate for gate in kept if gate.pins.get(_clock_pin(gate, library)) == CLOCK)
    registers = {register: gate for gate in free if (register := _register(gate, library))}
    for condition, members in hold_conditions(list(registers), tables):
        gated = f"{_PREFIX}{len(enables)}"
        enables[gated] = f"{gated}/changes"
        tables.add(" ".join([".names", *(net for net, _ in condition), enables[gated]]))
        tables.add("".join(str(int(value)) for _, value in condition) + " 0")
        for gate in map(registers.__getitem__, members):
            gate.pins[_clock_pin(gate, library)] = gated
    build = _maker(library)
    return [*kept, *(cell for gated, enable in enables.items() for cell in build(enable, gated))]


def gated_clocks(netlist: Netlist, library: Library) -> list[str]:
    """Returns the clock net of each flip-flop that has a gate."""
    nets = (gate.pins.get(_clock_pin(gate, library), "") for gate in netlist.flip_flops(library))
    return [net for net in nets if net.startswith(_PREFIX)]


def clock_nets(netlist: Netlist, library: Library) -> list[str]:
    """Returns the clock, and the nets inside and behind its gates."""
    gates = [gate for gate in netlist.clocked(library) if not library.cells[gate.cell].flip_flop]
    return [CLOCK, *output_nets(gates, library)]


def with_ideal_clock(netlist: Netlist, library: Library) -> Netlist:
    """Returns the netlist as it is timed: every flip-flop on the one clock, and one in place of each latch.

    So an enable must meet a set-up time like any data. Each gate keeps its number.
    """
    if not (clocks := dict.fromkeys(gated_clocks(netlist, library), CLOCK)):
        return netlist
    model = next(gate for gate in netlist.flip_flops(library) if clocks.keys() & gate.pins.values())
    kind = library.cells[model.cell]
    data, stored = kind.pins_of("next_state")[0], next(iter(kind.outputs))
    wiring = {pin: clocks.get(net, net) for pin, net in model.pins.items() if pin in kind.inputs}

    def timed(gate: Gate) -> Gate:
        cell = library.cells[gate.cell]
        if cell.flip_flop:
            return gate.renamed(clocks)
        if pins := gate_pins(cell):
            enable, output = gate.pins[pins.enable], gate.pins[pins.gated]
        elif latch := _as_latch(cell):
            enable, output = gate.pins[latch.data], gate.pins[latch.output]
        elif any(net in clocks for net in gate.pins.values()):
            return gate.renamed({CLOCK: ZERO})  # Or OpenSTA would check the AND gate against the clock too.
        else:
            return gate
        return Gate(model.cell, wiring | {data: enable, stored: output})

    return Netlist(netlist.inputs, netlist.outputs, list(map(timed, netlist.gates)))
