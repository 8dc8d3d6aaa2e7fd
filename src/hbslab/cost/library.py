"""A standard-cell library: what its cells are, and whether it is fit to use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from statistics import fmean

from hbslab.cost import liberty
from hbslab.cost.liberty import Group, LibertyError, Table

# Truth tables.
BUFFER, INVERTER, NAND2 = 0b10, 0b01, 0b0111
DELAYS, TRANSITIONS = ("cell_rise", "cell_fall"), ("rise_transition", "fall_transition")
# Some of these compute what a buffer or a gate does, but are for the edge of a chip or of a power domain.
_NOT_FOR_LOGIC = ("dont_use", "pad_cell", "is_isolation_cell", "is_level_shifter", "always_on")
_ADVICE = "use the library's NLDM view"


@dataclass(frozen=True)
class Cell:
    name: str
    area: float
    group: Group
    inputs: Mapping[str, Group]
    outputs: Mapping[str, Group]
    flip_flop: Group | None

    @classmethod
    def of(cls, group: Group) -> "Cell":
        def pins(direction: str) -> dict[str, Group]:
            matching = [pin for pin in group.groups("pin") if pin.text("direction") == direction]
            return {name: pin for pin in matching for name in pin.arguments}

        flip_flop = next(group.groups("ff"), None)
        return cls(group.name, group.number("area"), group, pins("input"), pins("output"), flip_flop)

    @cached_property
    def storage(self) -> Group | None:
        """The group of its flip-flop or latch."""
        return next(self.group.groups("ff", "latch"), None)

    @cached_property
    def is_gate(self) -> bool:
        """Whether it has one output, which is a function of all its inputs and of nothing else."""
        if not self.inputs or len(self.outputs) != 1 or any(self.group.groups("ff", "latch", "statetable")):
            return False
        (pin,) = self.outputs.values()
        return not pin.text("three_state") and set(liberty.names_in(pin.text("function"))) == set(self.inputs)

    def computes(self, inputs: int, truth_table: int) -> bool:
        if len(self.inputs) != inputs or not self.is_gate:
            return False
        (pin,) = self.outputs.values()
        return liberty.truth_table(pin.text("function"), list(self.inputs)) == truth_table

    @cached_property
    def is_buffer(self) -> bool:
        return self.computes(1, BUFFER)

    def pins_of(self, *attributes: str) -> list[str]:
        """Returns the inputs that these attributes of the flip-flop name, such as `clocked_on`."""
        texts = [self.flip_flop.text(attribute) for attribute in attributes] if self.flip_flop else []
        return [word for word in liberty.names_in(" ".join(texts)) if word in self.inputs]

    def timing_tables(self, *kinds: str) -> list[Group]:
        """Returns its tables of these kinds, such as `cell_rise`, from all its arcs."""
        arcs = [arc for pin in self.group.groups("pin") for arc in pin.groups("timing")]
        return [table for arc in arcs for table in arc.groups(*kinds)]


@dataclass(frozen=True)
class Library:
    path: Path
    group: Group
    cells: Mapping[str, Cell]
    """The cells that synthesis may use."""
    text: str
    """The file without the other cells, so that no tool can choose one."""

    @classmethod
    def parse(cls, path: Path, text: str, dont_use: Sequence[str] = ()) -> "Library":
        """Reads and checks a library. `dont_use` has patterns for cells to leave out besides the marked."""
        group, cells = liberty.parse(text), {}
        pieces, position = [], 0
        for cell in group.groups("cell"):
            marked = any(cell.text(attribute).lower() == "true" for attribute in _NOT_FOR_LOGIC)
            if marked or any(fnmatchcase(cell.name, pattern) for pattern in dont_use):
                pieces.append(text[position : cell.span.start])
                position = cell.span.stop
            elif cell.name in cells:
                raise LibertyError(f"it defines the cell {cell.name} twice; keep one corner's")
            else:
                cells[cell.name] = Cell.of(cell)
        # ABC leaves out a cell that has this attribute, whatever its value.
        kept = re.sub(r'dont_use\s*:\s*"?(?i:false)"?[ \t]*;?', "", "".join([*pieces, text[position:]]))
        library = cls(path, group, cells, kept)
        library._check()
        return library

    @property
    def name(self) -> str:
        return self.group.name

    def _smallest(self, inputs: int, truth_table: int, what: str) -> Cell:
        matching = [cell for cell in self.cells.values() if cell.computes(inputs, truth_table)]
        cell = min(matching, key=lambda cell: cell.area, default=None)
        if cell is None or cell.area <= 0:
            raise _lacking(f"{what} with an area")
        return cell

    @cached_property
    def nand2(self) -> Cell:
        """The cell whose area is one gate equivalent."""
        return self._smallest(2, NAND2, "two-input NAND")

    @cached_property
    def inverter(self) -> Cell:
        return self._smallest(1, INVERTER, "inverter")

    @cached_property
    def buffer(self) -> Cell:
        return self._smallest(1, BUFFER, "buffer")

    @cached_property
    def templates(self) -> dict[str, Group]:
        return {group.name: group for group in self.group.groups("lu_table_template", "power_lut_template")}

    def table(self, group: Group) -> Table:
        return Table.of(group, self.templates)

    def unit(self, attribute: str) -> float:
        """Returns one of the library's units, such as `time_unit`, in seconds, farads, volts or watts."""
        return liberty.unit(self.group, attribute)

    @property
    def farads(self) -> float:
        return self.unit("capacitive_load_unit")

    def capacitance(self, cell: str, pin: str) -> float:
        """Returns the load that a pin puts on its net, in the library's unit."""
        if not (group := self.cells[cell].inputs.get(pin)):
            return 0.0
        by_edge = [*group.numbers("rise_capacitance"), *group.numbers("fall_capacitance")]
        return group.number("capacitance", fmean(by_edge or [self.group.number("default_input_pin_cap")]))

    @cached_property
    def typical_slew(self) -> float:
        """The transition time of the smallest inverter in a chain with a fan-out of four."""
        load = 4 * self.capacitance(self.inverter.name, next(iter(self.inverter.inputs)))
        tables = [self.table(each) for each in self.inverter.timing_tables(*TRANSITIONS)]
        slew = 0.0
        for _ in range(8):
            slew = fmean(table.at(load, slew) for table in tables)
        return slew

    def _check(self) -> None:
        """Refuses a library on which synthesis could only fail, or give numbers that mean nothing."""
        if "include_file" in self.group.attributes:
            raise LibertyError("it has an include_file; put that file's text in its place")
        needed = [cell.name for cell in (self.nand2, self.inverter, self.buffer)]
        if not any(cell.pins_of("clear", "preset") for cell in self.cells.values()):
            raise _lacking("flip-flop with an asynchronous reset, which the core needs")
        for name in dict.fromkeys([*needed, *self.cells]):
            cell = self.cells[name]
            advice = _ADVICE if name in needed else f"leave it out with --dont-use {name}, or {_ADVICE}"
            if (cell.is_gate or cell.flip_flop) and (fault := self._fault(cell)):
                raise LibertyError(f"{name} has {fault}; {advice}")
        self.unit("time_unit")
        self.unit("capacitive_load_unit")

    def _fault(self, cell: Cell) -> str | None:
        """Returns what keeps a gate or a flip-flop from being timed and counted, if anything does."""
        for kind in (*DELAYS, *TRANSITIONS):
            try:
                if not [self.table(each) for each in cell.timing_tables(kind)]:
                    return f"no delay tables ({kind})"
            except LibertyError as error:
                return f"a damaged table ({error})"
        checks = [arc.text("timing_type") for pin in cell.inputs.values() for arc in pin.groups("timing")]
        if cell.flip_flop and not any(kind.startswith("setup_") for kind in checks):
            return "no set-up time"
        return None if cell.area > 0 else "no area"


def _lacking(what: str) -> LibertyError:
    return LibertyError(
        f"it has no {what}; repeat --liberty for each of the library's files, and leave one such cell in use"
    )
