"""Place and route on a Lattice ECP5, by Yosys and nextpnr: the one flow whose clock includes wires."""

import json
import re
import statistics
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from hbslab import cache, progress
from hbslab.cost.design import Design
from hbslab.cost.fpga import flattening_outer_rounds
from hbslab.cost.workspace import SynthesisError, Workspace, workspace, yosys_version
from hbslab.errors import ProgramError
from hbslab.tools import nextpnr
from hbslab.tools.process import run_tool

DEVICE = "LFE5U-85F-6BG381"
DEFAULT_SEEDS, MAX_SEEDS = 3, 100

_NETLIST = "netlist.json"
_PINS = ("clk_i", "rst_ni")
# Storage stays in flip-flops, as for Xilinx. Wide LUTs would cost up to eight LUT4s for one XOR.
_SYNTHESISE = "synth_lattice -family ecp5 -nobram -nolutram -nowidelut -noflatten -run :check"
# No design reaches this clock, so placement always works on the longest paths.
_OPTIONS = ("--85k", "--package", "CABGA381", "--speed", "6", "--freq", "500", "--timing-allow-fail")
# The default placer packs a Keccak round too tightly for its wires, and the default router is far slower.
_ALGORITHMS = ("--placer", "static", "--router", "router2")
# From a pin that the placer chooses, the clock may not reach the global network. This one is the ULX3S's.
_CLOCK_PIN = 'LOCATE COMP "clk_i" SITE "G2";\n'
_RESOURCES = {"TRELLIS_COMB": "LUTs", "TRELLIS_FF": "flip-flops", "MULT18X18D": "multipliers"}
_USED = re.compile(r"^Info:\s+(\w+):\s+(\d+)/\s*(\d+)\s+\d+%$", re.MULTILINE)
_NO_ROOM = re.compile(r"legal placement|[Uu]nable to place|Failed to (expand region|route|find a route)")
_TIMEOUT_SECONDS = 4 * 3600


class DoesNotFitError(ProgramError):
    """The design needs more of the FPGA than there is."""


@dataclass(frozen=True)
class Packed:
    """A design in the ECP5's cells. Its resources leave out the flip-flops that stand in for its ports."""

    netlist: Path
    luts: int
    flip_flops: int
    dsps: int
    has_macro: bool


@dataclass(frozen=True)
class Routed:
    fmax_mhz: float
    wire_share: float
    """The part of the critical path's delay that is routing."""


@dataclass(frozen=True)
class Ecp5Cost:
    """The cost on an ECP5, after place and route."""

    ecp5_device: str
    fmax_mhz: float
    """The median over the seeds."""
    fmax_min_mhz: float
    fmax_max_mhz: float
    seeds: int
    wire_share: float
    ecp5_luts: int
    ecp5_flip_flops: int
    ecp5_dsps: int
    ecp5_added_luts: int
    ecp5_added_flip_flops: int
    excludes_sram: bool


def _register_ports(module: dict[str, Any]) -> int:
    """Puts a flip-flop in the place of each bit of a port, and returns their number.

    The design has more ports than the package has pins, and a path to a pin would not be timed.
    """
    ports, cells = module["ports"], module["cells"]
    nets = [bit for each in module["netnames"].values() for bit in each["bits"] if isinstance(bit, int)]
    fresh, before = count(max(nets) + 1), len(cells)
    for name in [name for name in ports if name not in _PINS]:
        port = ports.pop(name)
        for index, bit in enumerate(port["bits"]):
            if isinstance(bit, str):  # A constant
                continue
            # An input's flip-flop feeds itself, so that nothing but its loads draws it anywhere.
            held = bit if port["direction"] == "input" else next(fresh)
            cells[f"port.{name}[{index}]"] = {
                "type": "TRELLIS_FF",
                "parameters": {"GSR": "DISABLED", "CEMUX": "1 ", "CLKMUX": "CLK", "REGSET": "RESET"},
                "port_directions": {"CLK": "input", "DI": "input", "Q": "output"},
                "connections": {"CLK": ports["clk_i"]["bits"], "DI": [bit], "Q": [held]},
            }
    return len(cells) - before


def _nextpnr(work: Workspace, *options: str) -> dict[str, int]:
    """Runs nextpnr on the workspace's netlist, and returns how many cells of each kind that uses."""
    nextpnr.fetch()
    work.write("pins.lpf", _CLOCK_PIN)
    files = ["--json", _NETLIST, "--lpf", "pins.lpf", "--lpf-allow-unconstrained"]
    command = [*nextpnr.command(nextpnr.PLACER), *_OPTIONS, *files, *options]
    done = run_tool(command, cwd=work.folder, timeout=_TIMEOUT_SECONDS, check=False)
    work.write("nextpnr.log", log := done.stdout + done.stderr)
    used = {kind: (int(needed), int(present)) for kind, needed, present in _USED.findall(log)}
    error = re.search(r"^ERROR: (.*)", log, re.MULTILINE)
    problems = [
        f"it needs {needed:,} {_RESOURCES.get(kind, kind)}, and there are {present:,}"
        for kind, (needed, present) in used.items()
        if needed > present
    ]
    if problems := problems or ([error[1]] if error and _NO_ROOM.search(error[1]) else []):
        raise DoesNotFitError(
            f"{work.subject} does not fit the {DEVICE}, the largest ECP5: {'; '.join(problems)}; "
            "lower its knobs, or use '--flow fpga', which places nothing"
        )
    if done.returncode != 0 or not used:
        reason = error[1] if error else f"it ended with status {done.returncode}"
        raise SynthesisError(f"nextpnr failed on {work.subject}: {reason} (log: {work.folder}/nextpnr.log)")
    return {kind: needed for kind, (needed, _) in used.items()}


def _pack(design: Design, folder: Path) -> None:
    with workspace(design.name) as work, progress.task(f"Mapping {design.name} to the ECP5"):
        script = [*work.reading(design), *flattening_outer_rounds(design, work)]
        script += ["read_rtlil -overwrite rounds.il"] * bool(design.rounds)
        script += [f"{_SYNTHESISE} -top {design.top}", "flatten", "opt_clean", "blackbox =A:whitebox"]
        work.yosys("ecp5", [*script, "write_json mapped.json"], "mapped.json")
        top = json.loads(work.read("mapped.json"))["modules"][design.top]
        added = _register_ports(top)
        work.write(_NETLIST, netlist := json.dumps({"modules": {design.top: top}}))
        used = _nextpnr(work, "--pack-only")
        luts, flip_flops, dsps = (used[kind] for kind in _RESOURCES)
        (folder / _NETLIST).write_text(netlist)
        (folder / "resources.json").write_text(
            json.dumps([luts, flip_flops - added, dsps, work.found_macro()])
        )


def versions() -> dict[str, str]:
    return {"yosys": yosys_version(), "nextpnr": nextpnr.version()}


def packed(design: Design) -> Packed:
    """Synthesises a design, or raises DoesNotFitError before any placement."""
    folder = cache.measured("ecp5", [design.key, versions()], lambda draft: _pack(design, draft))
    return Packed(folder / _NETLIST, *json.loads((folder / "resources.json").read_text()))


def routed(design: Design, seed: int) -> Routed:
    """Places and routes a design. Each seed gives another placement, and always the same one."""

    def measure() -> list[float]:
        with workspace(design.name) as work, progress.task(f"Placing and routing {design.name}, seed {seed}"):
            work.write(_NETLIST, packed(design).netlist.read_text())
            _nextpnr(work, "--seed", str(seed), *_ALGORITHMS, "--report", "report.json")
            report = json.loads(work.read("report.json"))
        if len(report["fmax"]) != 1:
            raise ProgramError(f"{design.name} has {len(report['fmax'])} clocks with paths; use clk_i alone")
        ((clock, reached),) = report["fmax"].items()
        paths = [each for each in report["critical_paths"] if clock in each["from"] and clock in each["to"]]
        steps = max((each["path"] for each in paths), key=lambda path: sum(step["delay"] for step in path))
        wires = sum(step["delay"] for step in steps if step["type"] == "routing")
        return [reached["achieved"], wires / sum(step["delay"] for step in steps)]

    return Routed(*cache.measured_value("ecp5", [design.key, versions(), seed], measure))


def ecp5_cost(design: Design, plain_core: Design, seeds: int = DEFAULT_SEEDS) -> Ecp5Cost:
    """Returns the design's resources, and its clock over the seeds from 1 on."""
    whole = packed(design)
    with cache.bypassed(False):
        core = packed(plain_core)
    trials = [routed(design, seed) for seed in range(1, seeds + 1)]
    clocks = [each.fmax_mhz for each in trials]
    return Ecp5Cost(
        ecp5_device=DEVICE,
        fmax_mhz=round(statistics.median(clocks), 2),
        fmax_min_mhz=round(min(clocks), 2),
        fmax_max_mhz=round(max(clocks), 2),
        seeds=seeds,
        wire_share=round(statistics.median(each.wire_share for each in trials), 3),
        ecp5_luts=whole.luts,
        ecp5_flip_flops=whole.flip_flops,
        ecp5_dsps=whole.dsps,
        ecp5_added_luts=whole.luts - core.luts,
        ecp5_added_flip_flops=whole.flip_flops - core.flip_flops,
        excludes_sram=whole.has_macro,
    )
