"""Synthesis with replicated rounds against flat synthesis, and the time that one variant takes."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from hbslab import cache
from hbslab.cost import fpga
from hbslab.cost.design import Design
from hbslab.cost.library_files import load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.synthesis import cost_record, design_of
from hbslab.cost.timing import critical_path
from hbslab.isa import resolve_variant
from hbslab.paths import data_root
from hbslab.runs.case import Target

STACK = (
    *sorted((data_root() / "rtl" / "keccak").glob("hbs_keccak_round*.sv")),
    Path(__file__).with_name("round_stack.sv"),
)
ROUNDS = (1, 2, 3, 4)
DEEP_IN_FRONT = "keccak-chain:rounds=3"
ON_XILINX = ("ascon-tight", "ascon-lsu", "keccak-tight", "keccak-buf", "keccak-buf:rounds=3")
LARGEST = "keccak-chain"
TARGET_SECONDS = 240


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def area_and_period(design: Design) -> tuple[float, float]:
    library = load_library()
    result = mapped(design, library.path)
    period = critical_path(design.name, result, library.path).period_ns
    return result.figures.area / library.nand2.area / 1e3, period


def compare_with_flat(design: Design) -> None:
    area, period = area_and_period(design)
    flat_area, flat_period = area_and_period(replace(design, replicate=False))
    print(
        f"{design.name}: {area:.1f}, {flat_area:.1f} kGE, {area / flat_area - 1:+.1%};"
        f" {period:.2f}, {flat_period:.2f} ns, {period / flat_period - 1:+.1%}",
        flush=True,
    )


def compare_luts_with_flat(design: Design) -> None:
    luts, flat_luts = (fpga.resources(each).luts for each in (design, replace(design, replicate=False)))
    print(f"{design.name}: {luts:,}, {flat_luts:,} LUTs, {luts / flat_luts - 1:+.1%}", flush=True)


def main() -> int:
    print("Replicated, flat, difference")
    for rounds in ROUNDS:
        compare_with_flat(Design(f"State and {rounds} rounds", "round_stack", STACK, {"Rounds": rounds}))
    compare_with_flat(design_of(Target(resolve_variant(DEEP_IN_FRONT))))
    for spec in ON_XILINX:
        compare_luts_with_flat(design_of(Target(resolve_variant(spec))))
    started = cpu_seconds()
    for name in ("base", LARGEST):
        with cache.bypassed():
            cost_record(Target(resolve_variant(name)))
    seconds = cpu_seconds() - started
    verdict = "" if seconds <= TARGET_SECONDS else " MISSED"
    print(f"{LARGEST} and base, both flows: {seconds:.0f} s of CPU (target: {TARGET_SECONDS}){verdict}")
    return int(bool(verdict))


if __name__ == "__main__":
    sys.exit(main())
