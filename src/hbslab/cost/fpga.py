"""Look-up tables and flip-flops on a Xilinx 7-series FPGA, by Yosys, before placement."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hbslab import cache, progress
from hbslab.cost.design import Design
from hbslab.cost.workshop import workshop, yosys_version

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


def _synthesise(design: Design, folder: Path) -> None:
    with workshop(design.name) as shop, progress.task(f"Mapping {design.name} to Xilinx 7"):
        script = [*shop.reading(design), *_SYNTHESISE, "tee -q -o cells.json stat -json"]
        shop.yosys("xilinx", script, "cells.json")
        cells = Counter(
            json.loads(shop.read("cells.json"))["modules"][f"\\{design.top}"]["num_cells_by_type"]
        )
        has_macro = shop.found_macro()

    def count(pattern: str) -> int:
        return sum(number for cell, number in cells.items() if re.fullmatch(pattern, cell))

    luts, dsps = count(r"LUT\d|INV"), count(r"DSP48E1")
    for name, module in design.rounds.items():
        if cells[name]:
            one = resources(module)
            luts, dsps = luts + cells[name] * one.luts, dsps + cells[name] * one.dsps
    (folder / "resources.json").write_text(json.dumps([luts, count(r"FD\w+"), dsps, has_macro]))


def resources(design: Design, *, refresh: bool = False) -> Resources:
    key = cache.key(design.key, Path(__file__), Path(__file__).with_name("workshop.py"), yosys_version())
    folder = cache.entry("fpga", key, lambda draft: _synthesise(design, draft), refresh=refresh)
    return Resources(*json.loads((folder / "resources.json").read_text()))
