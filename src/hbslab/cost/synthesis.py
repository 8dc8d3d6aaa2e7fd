"""The cost of core plus extension, and the extension's share: the difference from the plain core."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from hbslab import cache
from hbslab.basis import Basis
from hbslab.build import rtl
from hbslab.cost import ecp5, fpga
from hbslab.cost.design import Design
from hbslab.cost.library_files import default_liberty, liberty_file, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.timing import CriticalPath, critical_path
from hbslab.cost.workspace import sta_version, yosys_version
from hbslab.isa import resolve_variant
from hbslab.runs.case import BASELINE, Target

FLOWS = ("cells", "fpga")
"""Those that run by default. The flow "ecp5" takes minutes, so it runs on request only."""


@dataclass(frozen=True)
class CellCost:
    """The cost on standard cells, before layout. A gate equivalent (GE) is the smallest NAND2's area."""

    library: str
    area_um2: float
    area_ge: int
    cells: int
    period_ns: float
    core_ge: int
    core_period_ns: float
    added_ge: int
    state_ge: int
    """The added flip-flops."""
    round_ge: int
    """The instances of round modules."""
    control_ge: int
    """All other logic: multiplexers, sequencing, decoding, the memory port."""
    excludes_sram: bool
    clock_gates: int
    gated_flip_flops: int
    critical_path: CriticalPath


@dataclass(frozen=True)
class FpgaCost:
    """The cost on Xilinx 7, before placement."""

    luts: int
    flip_flops: int
    dsps: int
    added_luts: int
    added_flip_flops: int
    excludes_sram: bool


def design_of(target: Target, clock_gating: bool = False) -> Design:
    """Returns core and extension, from the very files that are simulated."""
    simulated = rtl.design(target.variant, target.core)
    return Design(target.variant.label, simulated.top, simulated.files, clock_gating=clock_gating)


def _plain_core(target: Target, clock_gating: bool = False) -> Design:
    return design_of(replace(target, variant=resolve_variant(BASELINE)), clock_gating)


def clock_hz(target: Target) -> float:
    """Returns the variant's own clock. It is synthesised, unless the cache has it."""
    library = default_liberty()
    return 1e9 / critical_path(target.variant.label, mapped(design_of(target), library), library).period_ns


def cell_cost(target: Target, liberty: Path | None = None, clock_gating: bool = False) -> CellCost:
    library = load_library(liberty)
    whole = mapped(design_of(target, clock_gating), library.path)
    path = critical_path(target.variant.label, whole, library.path)
    with cache.bypassed(False):  # Every variant needs the plain core, which `base` measures again.
        core = mapped(_plain_core(target, clock_gating), library.path)
        core_path = critical_path(BASELINE, core, library.path)

    def gate_equivalents(area: float) -> int:
        return round(area / library.nand2.area)

    ours, plain = whole.figures, core.figures
    added = gate_equivalents(ours.area) - gate_equivalents(plain.area)
    state = gate_equivalents(ours.flip_flop_area - plain.flip_flop_area)
    rounds = gate_equivalents(ours.round_area)
    return CellCost(
        library=library.name,
        area_um2=round(ours.area, 2),
        area_ge=gate_equivalents(ours.area),
        cells=ours.cells,
        period_ns=path.period_ns,
        core_ge=gate_equivalents(plain.area),
        core_period_ns=core_path.period_ns,
        added_ge=added,
        state_ge=state,
        round_ge=rounds,
        control_ge=added - state - rounds,
        excludes_sram=ours.has_macro,
        clock_gates=ours.clock_gates,
        gated_flip_flops=ours.gated_flip_flops,
        critical_path=path,
    )


def fpga_cost(target: Target) -> FpgaCost:
    whole = fpga.resources(design_of(target))
    with cache.bypassed(False):
        core = fpga.resources(_plain_core(target))
    return FpgaCost(
        luts=whole.luts,
        flip_flops=whole.flip_flops,
        dsps=whole.dsps,
        added_luts=whole.luts - core.luts,
        added_flip_flops=whole.flip_flops - core.flip_flops,
        excludes_sram=whole.has_macro,
    )


def tool_versions(target: Target, flows: tuple[str, ...], liberty: Path | None) -> dict[str, str]:
    """Returns the versions of the outside tools and files that the figures depend on."""
    versions = {"yosys": yosys_version(), **target.core.versions()}
    if "cells" in flows:
        versions |= {"opensta": sta_version(), "liberty_sha256": cache.file_digest(liberty_file(liberty))}
    return versions | (ecp5.versions() if "ecp5" in flows else {})


def cost_record(
    target: Target,
    flows: tuple[str, ...] = FLOWS,
    liberty: Path | None = None,
    clock_gating: bool = False,
    *,
    seeds: int | None = None,
) -> dict[str, Any]:
    """Returns the figures of these flows as JSON values."""
    provenance = {
        "tools": tool_versions(target, flows, liberty),
        "design": design_of(target, clock_gating).key,
    }
    record: dict[str, Any] = {"basis": Basis.SYNTHESIS.key}
    if "cells" in flows:
        record |= asdict(cell_cost(target, liberty, clock_gating))
        provenance["timing_report"] = record["critical_path"].pop("report")
    if "fpga" in flows:
        record |= asdict(fpga_cost(target))
    if "ecp5" in flows:
        record |= asdict(ecp5.ecp5_cost(design_of(target), _plain_core(target), seeds or ecp5.DEFAULT_SEEDS))
    return record | {"provenance": provenance}


def netlist_verilog(target: Target, liberty: Path | None = None, clock_gating: bool = False) -> str:
    """Returns the netlist that was timed, as structural Verilog."""
    design = design_of(target, clock_gating)
    return mapped(design, liberty_file(liberty)).netlist.to_verilog(design.top)
