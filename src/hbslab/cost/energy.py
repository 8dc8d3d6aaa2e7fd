"""Energy from a netlist's toggles and the library's capacitances and energies."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache as remembered
from pathlib import Path
from typing import Any

from hbslab import cache, progress
from hbslab.basis import Basis
from hbslab.cost.library import Library
from hbslab.cost.library_files import blaming, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.netlist import Netlist
from hbslab.cost.netlist_simulation import Activity, NetlistSimulator
from hbslab.cost.power import Power
from hbslab.cost.synthesis import design_of
from hbslab.cost.timing import CLOCK, critical_path
from hbslab.errors import CheckError, InputError
from hbslab.runs import runner
from hbslab.runs.case import Case
from hbslab.sim import SPIKE
from hbslab.sim.execution import Execution
from hbslab.sim.job import Job

DEFAULT_SLICE_CYCLES = 100_000
_CELL_CYCLES_PER_SECOND = 4e8
_WORTH_A_NOTICE_SECONDS = 60
_NANO = 1e9


@dataclass(frozen=True)
class Energy:
    """The parts of an energy, in nanojoules."""

    switching: float
    """The energy that charges the input pins of cells."""
    internal: float
    """The energy inside cells."""
    clock: float
    """The energy at the clock pins of all flip-flops, in every cycle."""
    leakage: float

    @property
    def total(self) -> float:
        return self.switching + self.internal + self.clock + self.leakage


def _estimate(netlist: Netlist, library: Library, activity: Activity, period_ns: float) -> Energy:
    power, capacitance = Power(library), remembered(library.capacitance)
    half_v_squared = library.group.number("nom_voltage") ** 2 / 2

    @remembered
    def internal_per_toggle(cell: str, pin: str, load: float) -> float:
        return power.internal_energy(cell, pin, load, library.typical_slew)

    loads: dict[str, float] = defaultdict(float)
    for cell, pins in netlist.gates:
        for pin, net in pins.items():
            loads[net] += capacitance(cell, pin)

    switching = internal = clock = 0.0
    for cell, pins in netlist.gates:
        for pin, net in pins.items():
            charge = capacitance(cell, pin) * half_v_squared
            inside = internal_per_toggle(cell, pin, loads[net] if pin in library.cells[cell].outputs else 0.0)
            if net == CLOCK:
                clock += 2 * activity.cycles * (charge + inside)
            else:
                switching += activity.toggles.get(net, 0) * charge
                internal += activity.toggles.get(net, 0) * inside
    scale = power.joules * _NANO
    of_cell = remembered(power.leakage)
    watts = sum(of_cell(gate.cell) for gate in netlist.gates) * library.unit("leakage_power_unit")
    leakage = watts * activity.cycles * period_ns
    return Energy(switching * scale, internal * scale, clock * scale, leakage)


def estimate_energy(netlist: Netlist, library: Library, activity: Activity, period_ns: float) -> Energy:
    with blaming(f"file {library.path}"):
        return _estimate(netlist, library, activity, period_ns)


def _first_cycles(model: Execution, count: int) -> list[range]:
    """Returns the windows that hold so many cycles from the start of the measured region."""
    windows = []
    for span in model.spans:
        if count and not span.background:
            windows.append(range(span.start, span.start + min(span.cycles, count)))
            count -= len(windows[-1])
    return windows


def _run_on_netlist(job: Job, model: Execution, netlist: Netlist, library: Library, cycles: int) -> Activity:
    windows, whole, label = _first_cycles(model, cycles), cycles >= model.cycles, job.variant.label
    length = model.program_cycles if whole else windows[-1].stop
    if (seconds := length * len(netlist.gates) / _CELL_CYCLES_PER_SECOND) > _WORTH_A_NOTICE_SECONDS:
        progress.notice(f"The netlist simulation may take about {seconds / 60:.0f} min.")
    simulator = NetlistSimulator(netlist, library, windows, stops_early=not whole)
    activity = simulator.run(replace(job, max_cycles=2 * model.program_cycles, expected_cycles=None))
    if whole and (activity.outputs, activity.stdout) != (model.outputs, model.stdout):
        raise CheckError(f"the netlist of {label} gives another output than the reference")
    # The netlist ends when the last store reaches the bus, and Spike when that store starts.
    if activity.program_cycles - length not in (job.core.store_cycles if whole else [0]):
        raise CheckError(
            f"the netlist of {label} takes {activity.program_cycles:,} cycles, and Spike {length:,}"
        )
    return activity


def measure_energy(
    case: Case, liberty_file: Path | None = None, slice_cycles: int | None = None
) -> dict[str, Any]:
    """Simulates the measured region on the netlist, or its first `slice_cycles` if it is longer."""
    case.target.memory.require_ideal("energy", "the netlist has no way to stall its unit")
    most = DEFAULT_SLICE_CYCLES if slice_cycles is None else slice_cycles
    if most < 1:
        raise InputError(f"the slice must have at least 1 cycle, not {most}")
    library = load_library(liberty_file)
    with blaming(f"file {library.path}"):
        Power(library)
    model = runner.profile(case)
    for notice in model.result.notices:
        progress.notice(notice)
    with cache.bypassed(False):  # Here the netlist is a build.
        design = mapped(design_of(case.target), library.path)
        period = critical_path(case.target.variant.label, design, library.path).period_ns

    def measure() -> dict[str, Any]:
        netlist, cycles = design.netlist, model.execution.cycles
        activity = _run_on_netlist(model.job, model.execution, netlist, library, most)
        energy = estimate_energy(netlist, library, activity, period)
        parts = {"energy": energy.total, **asdict(energy)}
        return {
            "basis": Basis.ENERGY.key,
            "library": library.name,
            "cycles": cycles,
            "simulated_cycles": activity.cycles,
            "netlist_checked": activity.cycles == cycles,
            "period_ns": period,
            **{f"{name}_nj": round(part * cycles / activity.cycles, 4) for name, part in parts.items()},
            "power_mw": round(1e3 * energy.total / (activity.cycles * period), 3),
        }

    parts = [design.file, library.path, period, SPIKE.key(model.job), most]
    return {**cache.measured_value("energy", parts, measure), "valid": model.result.outputs.get("valid")}
