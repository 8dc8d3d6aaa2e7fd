"""Look-up tables and flip-flops on a Xilinx 7-series FPGA, by Yosys, before placement."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hbslab import cache, progress
from hbslab.cost.design import Design
from hbslab.cost.workspace import Workspace, workspace, yosys_version

# Storage stays in flip-flops, so that two figures say everything that an extension adds.
# The script's first step is left out, because it spends seconds on primitives that are never inferred.
_SYNTHESISE = (
    "read_verilog -lib -specify +/xilinx/cells_sim.v",
    "synth_xilinx -family xc7 -noiopad -noclkbuf -nobram -nolutram -nosrl -run prepare:check",
)


@dataclass(frozen=True)
class Resources:
    luts: int
    flip_flops: int
    dsps: int
    has_macro: bool


def _read_alone(module: Design) -> str:
    with workspace(module.name) as work:
        work.yosys("read", [*work.reading(module), "write_rtlil module.il"], "module.il")
        return work.read("module.il")


def flattening_outer_rounds(design: Design, work: Workspace) -> list[str]:
    """Returns the Yosys commands that leave only those rounds apart that lie between two others.

    The ends of a stack share many LUTs with the multiplexers around it, so they must be mapped together.
    The rounds inside share few, and ABC stalls on a flat stack of four.
    """
    if not design.rounds:
        return []
    work.write("rounds.il", "".join(map(_read_alone, design.rounds.values())))
    finding = [
        # Selections follow whole wires, and one array may hold every stage.
        "splitnets",
        f"select -set rounds {' '.join(f't:{name}' for name in design.rounds)}",
        "select -set behind @rounds %co1 @rounds %d %coe* %co1",
        "select -set in_front @rounds %ci1 @rounds %d %cie* %ci1",
        "select -write outer.txt @rounds @behind @in_front %i %d",
    ]
    # This runs apart, because splitnets orders wires by chance, and the number of LUTs follows the order.
    work.yosys("rounds", [*work.reading(design), *finding], "outer.txt")
    return ["select -read outer.txt", "techmap -map rounds.il", "select -clear"]


def _synthesise(design: Design, folder: Path) -> None:
    with workspace(design.name) as work, progress.task(f"Mapping {design.name} to Xilinx 7"):
        script = [*work.reading(design), *flattening_outer_rounds(design, work), *_SYNTHESISE]
        work.yosys("xilinx", [*script, "tee -q -o cells.json stat -json"], "cells.json")
        modules = json.loads(work.read("cells.json"))["modules"]
        cells = Counter(modules[f"\\{design.top}"]["num_cells_by_type"])
        has_macro = work.found_macro()

    def count(pattern: str) -> int:
        return sum(number for cell, number in cells.items() if re.fullmatch(pattern, cell))

    luts, dsps = count(r"LUT\d|INV"), count(r"DSP48E1")
    for name, module in design.rounds.items():
        if cells[name]:
            with cache.bypassed(False):
                one = resources(module)
            luts, dsps = luts + cells[name] * one.luts, dsps + cells[name] * one.dsps
    (folder / "resources.json").write_text(json.dumps([luts, count(r"FD\w+"), dsps, has_macro]))


def resources(design: Design) -> Resources:
    parts = [design.key, yosys_version()]
    folder = cache.measured("fpga", parts, lambda draft: _synthesise(design, draft))
    return Resources(*json.loads((folder / "resources.json").read_text()))
