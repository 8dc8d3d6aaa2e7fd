"""Energy from a netlist's toggles and the library's capacitances and energies."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache as remembered
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from hbslab import cache, progress
from hbslab.basis import Basis
from hbslab.cost.circuit import Circuit
from hbslab.cost.clock_gating import clock_nets
from hbslab.cost.delays import net_loads
from hbslab.cost.library import Library
from hbslab.cost.library_files import blaming, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.netlist import CLOCK, Netlist
from hbslab.cost.netlist_simulation import Accesses, Activity, NetlistSimulator, replay
from hbslab.cost.power import Power
from hbslab.cost.recording import Recorder
from hbslab.cost.slices import choose_windows
from hbslab.cost.synthesis import design_of
from hbslab.cost.timing import critical_path
from hbslab.errors import CheckError, InputError
from hbslab.parsing import choose, split_knobs
from hbslab.runs import runner
from hbslab.runs.case import Case, Target
from hbslab.sim import SPIKE
from hbslab.sim.execution import Execution
from hbslab.sim.job import Job

DEFAULT_SLICE_CYCLES = 100_000
DEFAULT_REACH_CYCLES = 100_000_000
_MOST_SKIPPED_ON_NETLIST = 100_000  # They take less time than building the RTL's model.
_CELL_CYCLES_PER_SECOND = 4e8
_WORTH_A_NOTICE_SECONDS = 60
_NANO = 1e9

AccessEnergy = float | str | Mapping[str, float]


@dataclass(frozen=True)
class Energy:
    """The parts of an energy, in nanojoules."""

    switching: float
    """The energy that charges the input pins of cells, for the toggles that change a net's final value."""
    internal: float
    """The energy inside cells for the same toggles."""
    glitch: float
    """Both of these, for the toggles that are taken back within their cycle."""
    clock: float
    """Both of these, at the clock pins of flip-flops and in the clock gates."""
    leakage: float

    @property
    def total(self) -> float:
        return self.switching + self.internal + self.glitch + self.clock + self.leakage


class ToggleEnergies(NamedTuple):
    """The nanojoules of one toggle of each net. The clock's nets are in the last alone."""

    switching: dict[str, float]
    internal: dict[str, float]
    clock: dict[str, float]

    @property
    def of_data(self) -> dict[str, float]:
        return {net: energy + self.internal[net] for net, energy in self.switching.items()}


def toggle_energies(netlist: Netlist, library: Library) -> ToggleEnergies:
    power, loads, clocks = Power(library), net_loads(netlist, library), clock_nets(netlist, library)
    scale, inside = power.joules * _NANO, remembered(power.internal_energy)
    half_v_squared = library.group.number("nom_voltage") ** 2 / 2
    # The tree behind a clock gate is left out like the rest of it, so the gate sees just its first buffer.
    root = library.capacitance(library.buffer.name, next(iter(library.buffer.inputs)))
    driven = loads | dict.fromkeys(clocks, root)
    internal: dict[str, float] = defaultdict(float)
    for cell, pins in netlist.gates:
        outputs = library.cells[cell].outputs
        for pin, net in pins.items():
            internal[net] += scale * inside(
                cell, pin, driven[net] if pin in outputs else 0.0, library.typical_slew
            )
    switching = {net: scale * load * half_v_squared for net, load in loads.items()}
    clock = {net: switching.pop(net) + internal.pop(net) for net in clocks if net in loads}
    return ToggleEnergies(switching, internal, clock)


def estimate_energy(
    netlist: Netlist,
    library: Library,
    activity: Activity,
    period_ns: float,
    per_toggle: ToggleEnergies | None = None,
) -> Energy:
    """Returns the energy of the cycles that were simulated. `per_toggle` saves working that out again."""
    toggles = {**activity.toggles, CLOCK: 2 * activity.cycles}
    switching, internal, clock = (
        sum(toggles.get(net, 0) * energy for net, energy in part.items())
        for part in per_toggle or toggle_energies(netlist, library)
    )
    of_cell = remembered(Power(library).leakage)
    watts = sum(of_cell(gate.cell) for gate in netlist.gates) * library.unit("leakage_power_unit")
    return Energy(switching, internal, activity.glitches.energy, clock, watts * activity.cycles * period_ns)


def access_energies(given: AccessEnergy) -> dict[str, float]:
    """Returns the picojoules of each kind of access, from one number or from `fetch=A,read=B,write=C`."""
    if isinstance(given, str) and "=" in given:
        named: Mapping[str, Any] = split_knobs(f":{given}", "energies of --access-pj")[1]
    else:
        named = given if isinstance(given, Mapping) else dict.fromkeys(Accesses._fields, given)
    energies = {}
    for kind, value in named.items():
        try:
            energy = float(value)
        except (TypeError, ValueError):
            energy = math.nan
        if not 0 <= energy < math.inf:
            raise InputError(f"--access-pj takes picojoules, such as 2.5, and not {value!r}")
        energies[choose("kind of access", kind, Accesses._fields)] = energy
    if missing := [kind for kind in Accesses._fields if kind not in energies]:
        raise InputError(
            f"--access-pj lacks {missing[0]}; write fetch=PJ,read=PJ,write=PJ, or one number for all"
        )
    return energies


def _announce(cycles: int, circuit: Circuit) -> None:
    if (seconds := cycles * len(circuit.netlist.gates) / _CELL_CYCLES_PER_SECOND) > _WORTH_A_NOTICE_SECONDS:
        progress.notice(f"The netlist simulation may take about {seconds / 60:.0f} min.")


def _run_on_netlist(job: Job, model: Execution, circuit: Circuit, windows: Sequence[range]) -> Activity:
    """Runs the whole program on the netlist, which must give Spike's output in Spike's cycles."""
    length, label = model.program_cycles, job.variant.label
    _announce(length, circuit)
    activity = NetlistSimulator(circuit, windows).run(
        replace(job, max_cycles=2 * length, expected_cycles=None)
    )
    if (activity.outputs, activity.stdout) != (model.outputs, model.stdout):
        raise CheckError(f"the netlist of {label} gives another output than the reference")
    # The netlist ends when the last store reaches the bus, and Spike when that store starts.
    if activity.program_cycles - length not in job.core.store_cycles:
        raise CheckError(
            f"the netlist of {label} takes {activity.program_cycles:,} cycles, and Spike {length:,}"
        )
    return activity


def _run_beside_rtl(job: Job, circuit: Circuit, windows: Sequence[range]) -> Activity:
    """Runs the program on the RTL, and the windows alone on the netlist, whose ports must do the same."""
    _announce(wanted := sum(map(len, windows)), circuit)
    with TemporaryDirectory(prefix="hbslab-") as scratch:
        Recorder(circuit, windows, Path(scratch)).run(job)
        with progress.task(f"{job.variant.label} on the netlist"):
            activity = replay(circuit, Path(scratch))
    if activity.cycles != wanted:
        raise CheckError(f"the RTL of {job.variant.label} ends sooner than Spike; run 'hbslab crosscheck'")
    return activity


def _require_support(target: Target) -> None:
    if any(instruction.memory for instruction in target.variant.instructions):
        reason = f"the netlist has no way to stall the memory port of {target.variant.name}"
        target.memory.require_ideal("energy", reason)


def measure_energy(
    case: Case,
    liberty_file: Path | None = None,
    slice_cycles: int | None = None,
    *,
    reach: int | None = None,
    clock_gating: bool = False,
    access_pj: AccessEnergy | None = None,
) -> dict[str, Any]:
    """Simulates the measured region on the netlist, or `slice_cycles` out of its first `reach` cycles."""
    _require_support(case.target)
    most = DEFAULT_SLICE_CYCLES if slice_cycles is None else slice_cycles
    reach = DEFAULT_REACH_CYCLES if reach is None else reach
    for name, count in (("slice", most), ("reach", reach)):
        if count < 1:
            raise InputError(f"the {name} must have at least 1 cycle, not {count}")
    per_access = None if access_pj is None else access_energies(access_pj)
    library = load_library(liberty_file)
    with blaming(f"file {library.path}"):
        Power(library)
    model = runner.profile(case)
    execution, cycles = model.execution, model.execution.cycles
    for notice in model.result.notices:
        progress.notice(notice)
    if (sampled := min(cycles, max(reach, most))) < cycles:
        progress.notice(f"The slice lies in the first {sampled:,} of {cycles:,} cycles; --reach widens that.")
    with cache.bypassed(False):  # Here the netlist is a build.
        design = mapped(design_of(case.target, clock_gating), library.path)
        period = critical_path(case.target.variant.label, design, library.path).period_ns

    def measure() -> dict[str, Any]:
        spans = [
            range(each.start, each.start + each.cycles) for each in execution.spans if not each.background
        ]
        netlist, windows = design.netlist, choose_windows(spans, most, sampled)
        with blaming(f"file {library.path}"):
            per_toggle = toggle_energies(netlist, library)
            circuit = Circuit(netlist, library, per_toggle.of_data)
        is_short = cycles <= most or execution.program_cycles <= most + _MOST_SKIPPED_ON_NETLIST
        if alone := is_short and not case.target.memory.has_waits:
            activity = _run_on_netlist(model.job, execution, circuit, windows)
        else:
            activity = _run_beside_rtl(model.job, circuit, windows)
        energy, scale = (
            estimate_energy(netlist, library, activity, period, per_toggle),
            cycles / activity.cycles,
        )
        parts = {"energy": energy.total, **asdict(energy), "glitch_error": activity.glitches.standard_error}
        fetches, reads, writes = (round(count * scale) for count in activity.accesses)
        return {
            "basis": Basis.ENERGY.key,
            "library": library.name,
            "cycles": cycles,
            "simulated_cycles": activity.cycles,
            "windows": len(windows),
            "reached_cycles": sampled,
            "glitch_cycles": activity.glitches.cycles,
            "netlist_checked": alone and activity.cycles == cycles,
            "period_ns": period,
            **{f"{name}_nj": round(part * scale, 4) for name, part in parts.items()},
            "power_mw": round(1e3 * energy.total / (activity.cycles * period), 3),
            "memory_fetches": fetches,
            "memory_reads": reads,
            "memory_writes": writes,
            "memory_accesses": fetches + reads + writes,
        }

    parts = [design.file, library.path, period, SPIKE.key(model.job), most, sampled]
    found = cache.measured_value("energy", parts, measure)
    counts = Accesses(found["memory_fetches"], found["memory_reads"], found["memory_writes"])._asdict()
    memory = per_access and round(sum(counts[kind] * per_access[kind] for kind in counts) / 1e3, 4)
    return {**found, "memory_nj": memory, "valid": model.result.outputs.get("valid")}
