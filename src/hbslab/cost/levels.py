"""The cells as ABC's mapper sees them: each with its area, its function, and a delay of one or two levels.

With one level for every cell, the mapper takes a chain of slow wide gates for as good as one of NANDs. With
the cells' true delays it computes both polarities of every XOR, which adds a twelfth to the core's area.
"""

from statistics import fmean

from hbslab.cost import liberty
from hbslab.cost.library import DELAYS, Cell, Library

_FAN_OUT, _MOST_INPUTS = 2, 6
_XOR, _XNOR = 0b0110, 0b1001


def _delay(cell: Cell, library: Library) -> float:
    """Returns the mean over its inputs of the slowest rise and the slowest fall, under a light load."""
    load = _FAN_OUT * fmean(library.capacitance(library.nand2.name, pin) for pin in library.nand2.inputs)
    slowest: dict[tuple[str, str], float] = {}
    for arc in next(iter(cell.outputs.values())).groups("timing"):
        for table in arc.groups(*DELAYS):
            edge = arc.text("related_pin"), table.kind
            slowest[edge] = max(slowest.get(edge, 0), library.table(table).at(load, library.typical_slew))
    return fmean(slowest.values())


def cell_levels(library: Library) -> dict[str, int]:
    """Returns the smallest cell of each function. One that is slower than two NANDs has two levels."""
    smallest: dict[tuple[int, int], Cell] = {}
    for cell in sorted(library.cells.values(), key=lambda cell: cell.area):
        if cell.is_gate and len(cell.inputs) <= _MOST_INPUTS:
            (output,) = cell.outputs.values()
            function = len(cell.inputs), liberty.truth_table(output.text("function"), list(cell.inputs))
            smallest.setdefault(function, cell)
    slow = 2 * _delay(library.nand2, library)
    return {
        cell.name: 1 if function in ((2, _XOR), (2, _XNOR)) or _delay(cell, library) <= slow else 2
        for function, cell in smallest.items()
    }


def genlib(library: Library) -> str:
    """Returns these cells in the mapper's format."""
    lines = ["GATE _const0_ 0 z=CONST0;", "GATE _const1_ 0 z=CONST1;"]
    for name, levels in cell_levels(library).items():
        cell = library.cells[name]
        ((output, pin),) = cell.outputs.items()
        lines.append(f"GATE {name} {cell.area} {output}={pin.text('function')};")
        lines += [f" PIN {pin} UNKNOWN 1 999 {levels} 0 {levels} 0" for pin in cell.inputs]
    return "\n".join([*lines, ""])
