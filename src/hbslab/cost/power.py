"""What a library says of its cells' power: the energy inside a cell for one toggle of a pin, and leakage.

The tables of different supplies (`related_pg_pin`) add up. Those of different conditions (`when`) are
weighted by how often each holds, if all of a cell's states are equally likely and no reset is active.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean

from hbslab.cost import liberty
from hbslab.cost.liberty import Group, LibertyError, Table
from hbslab.cost.library import Cell, Library

State = dict[str, bool]
_EDGES = ("rise_power", "fall_power")


def _function(pin: Group) -> str:
    return pin.text("function") or pin.text("state_function")


def _settled(cell: Cell, free: State) -> State:
    """Adds the values that follow from the inputs and the stored bits."""
    values = dict(free)
    if (storage := cell.storage) and len(storage.arguments) > 1:
        values[storage.arguments[1]] = not values[storage.name]
    functions = {name: _function(pin) for name, pin in cell.outputs.items() if name not in free}
    return values | {name: liberty.evaluate(text, values) for name, text in functions.items()}


def _states(cell: Cell) -> Iterator[State]:
    """Yields the values of the inputs and the stored bits that the cell can have while the design runs."""
    storage = cell.storage
    conditions = [each.text("when") for group in cell.group.children for each in (group, *group.children)]
    mentioned = liberty.names_in(" ".join([*map(_function, cell.outputs.values()), *conditions]))
    derived = [name for name, pin in cell.outputs.items() if _function(pin)]
    stored, inverse = (storage.arguments[:1], storage.arguments[1:]) if storage else ([], [])
    names = [*cell.inputs, *stored, *mentioned, *(name for name in cell.outputs if name not in derived)]
    free = [name for name in dict.fromkeys(names) if name not in (*derived, *inverse)]
    resets = [storage.text(name, "0") for name in ("clear", "preset")] if storage else []
    for values in product((False, True), repeat=len(free)):
        state = dict(zip(free, values, strict=True))
        if not any(liberty.evaluate(reset, state) for reset in resets):
            yield state


def _by_supply(groups: Iterable[Group]) -> list[list[Group]]:
    found = defaultdict(list)
    for group in groups:
        found[group.text("related_pg_pin")].append(group)
    return list(found.values())


def _holding(groups: Sequence[Group], *states: State) -> list[Group]:
    """Returns the groups whose condition holds in all these states, or else those that have none."""
    conditional = [group for group in groups if group.text("when")]
    met = [each for each in conditional if all(liberty.evaluate(each.text("when"), s) for s in states)]
    return met or [group for group in groups if not group.text("when")]


def _gate_pins(cell: Cell, role: str) -> list[str]:
    """Returns a clock gate's inputs of a role: clock, enable or test."""
    return [name for name, each in cell.inputs.items() if each.text(f"clock_gate_{role}_pin")]


def _cases_of_input(cell: Cell, pin: str, groups: Sequence[Group]) -> list[list[Group]]:
    """Returns the groups that apply to a toggle in each state. Where none does, the output's tables count."""
    toggles = [(_settled(cell, each), _settled(cell, each | {pin: not each[pin]})) for each in _states(cell)]
    if pin in _gate_pins(cell, "clock"):  # The gate is closed. Its output pays for the open cycles.
        low = [*_gate_pins(cell, "enable"), *_gate_pins(cell, "test"), *cell.outputs]
        toggles = [
            pair for pair in toggles if not any(state[name] for state in pair for name in low)
        ] or toggles
    return [_holding(groups, *pair) for pair in toggles]


def _cases_of_output(cell: Cell, pin: str, groups: Sequence[Group]) -> list[list[Group]]:
    """Returns the groups that apply to each way in which one input can make the output toggle."""
    storage = cell.storage
    causes = [storage.text(name) for name in ("clocked_on", "enable", "data_in")] if storage else []
    cases = []
    for source in liberty.names_in(" ".join(causes)) or cell.inputs:
        related = [each for each in groups if source in each.text("related_pin", source).split()]
        for state in _states(cell) if related else ():
            before, after = _settled(cell, state), _settled(cell, state | {source: not state[source]})
            is_open = all(state[name] for name in _gate_pins(cell, "enable"))
            if is_open and (pin in state or storage or before[pin] != after[pin]):
                cases.append(_holding(related, before) or _holding(related, after))
    return [case for case in cases if case] or [list(groups)]


def _require_tables(cell: Cell) -> None:
    """Refuses a cell whose energy would count as none. One without inputs never toggles."""
    pins = [*cell.outputs.values(), *cell.inputs.values()]
    if cell.inputs and not any(any(pin.groups("internal_power")) for pin in pins):
        raise LibertyError(
            f"{cell.name} has no internal_power; leave it out with --dont-use {cell.name}, "
            "or use a view with power"
        )


class Power:
    """A library's energies and leakage, in its own units."""

    def __init__(self, library: Library) -> None:
        has_tables = any(any(pin.groups("internal_power")) for pin in library.nand2.outputs.values())
        if not has_tables or not library.group.number("nom_voltage"):
            raise LibertyError(
                "it lacks internal_power or nom_voltage, which energy needs; use a view with power"
            )
        self.library = library
        self._weighted: dict[tuple[str, str], list[tuple[float, Table, str]]] = {}

    @property
    def joules(self) -> float:
        """Liberty's unit of energy."""
        return self.library.farads * self.library.unit("voltage_unit") ** 2

    def _tables(self, cell: Cell, pin: str) -> Iterator[tuple[float, Table, str]]:
        """Yields each table's weight in a mean toggle, and the pin whose transition time it takes."""
        is_input = pin in cell.inputs
        groups = (cell.inputs[pin] if is_input else cell.outputs[pin]).groups("internal_power")
        for of_supply, edge in product(_by_supply(groups), _EDGES):
            if not (with_edge := [group for group in of_supply if any(group.groups(edge, "power"))]):
                continue
            cases = (_cases_of_input if is_input else _cases_of_output)(cell, pin, with_edge)
            for group in with_edge:
                share = fmean(1 / len(case) if any(each is group for each in case) else 0 for case in cases)
                table = [*group.groups(edge), *group.groups("power")][0]
                source = pin if is_input else group.text("related_pin").partition(" ")[0]
                if share:
                    yield share / len(_EDGES), self.library.table(table), source

    def internal_energy(self, cell: str, pin: str, load: float, slew: float | Mapping[str, float]) -> float:
        """Returns the mean energy inside a cell for one toggle of a pin.

        `slew` is the transition time at the cell's inputs: one for all, or one for each.
        """
        found = self.library.cells[cell]
        if (cell, pin) not in self._weighted:
            _require_tables(found)
            self._weighted[cell, pin] = list(self._tables(found, pin))
        energy = sum(
            weight * table.at(load, slew.get(source, 0.0) if isinstance(slew, Mapping) else slew)
            for weight, table, source in self._weighted[cell, pin]
        )
        # Each toggle of a gate's clock was charged as if the gate were closed, this one too.
        clocks = _gate_pins(found, "clock") if pin in found.outputs else []
        return energy - sum(self.internal_energy(cell, clock, 0.0, slew) for clock in clocks)

    def leakage(self, name: str) -> float:
        """Returns a cell's mean leakage. `cell_leakage_power` stands for the states that no group covers."""
        cell = self.library.cells[name]
        usual = cell.group.number(
            "cell_leakage_power", self.library.group.number("default_cell_leakage_power")
        )
        supplies = _by_supply(cell.group.groups("leakage_power"))

        def in_state(state: State) -> float:
            found = [groups for of_supply in supplies if (groups := _holding(of_supply, state))]
            return sum(fmean(each.number("value") for each in groups) for groups in found) if found else usual

        return fmean(in_state(_settled(cell, state)) for state in _states(cell)) if supplies else usual
