"""Points that run a workload or a user's program: as `hbslab run` does, in lockstep, or for its energy."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hbslab import cache
from hbslab.errors import UnsupportedError
from hbslab.runs import result as labels
from hbslab.runs import runner
from hbslab.runs.built_in import WORKLOADS
from hbslab.runs.request import CHOICES
from hbslab.runs.result import Result
from hbslab.schemes import parse_params
from hbslab.schemes.inputs import INPUTS, MAX_MESSAGE_BYTES, MAX_OUTPUT_BYTES
from hbslab.schemes.slh.parameters import INTERFACES, PRE_HASH_CHOICES
from hbslab.sim import RTL, SPIKE
from hbslab.study import kind
from hbslab.study.kind import Axis, Kind, Point

# Longer outputs, such as signatures, are stored as their digest: they would be most of results.json.
LONGEST_OUTPUT_DIGITS = 256
OVERHEAD_SECONDS = 0.1
_GUESSED_PROGRAM_CYCLES = 10_000_000


def stored(result: Result) -> dict[str, Any]:
    """Returns a run's result as a study keeps it, without what its point says."""
    in_point = ("schema", "workload", "variant", "params", "simulator", *CHOICES)
    record = {name: value for name, value in result.to_json().items() if name not in in_point}
    record["outputs"] = dict(result.outputs)
    for name, value in result.outputs.items():
        if isinstance(value, str) and name != "stdout" and len(value) > LONGEST_OUTPUT_DIGITS:
            del record["outputs"][name]
            record["outputs"][f"{name}_sha256"] = hashlib.sha256(bytes.fromhex(value)).hexdigest()
    return record


class Run(Kind):
    axes: tuple[Axis, ...] = (
        kind.WORKLOADS,
        kind.VARIANTS,
        kind.PARAMS,
        kind.SIMULATORS,
        *kind.TARGET,
        kind.SCHEDULES,
        kind.INDEXES,
        kind.MESSAGE_BYTES,
        Axis("output_bytes", "output_bytes", int, minimum=1, maximum=MAX_OUTPUT_BYTES),
        Axis("seeds", "seed", bytes),
        Axis("messages", "message", bytes),
        Axis("contexts", "context", bytes),
        Axis("hedged", "hedged", bool),
        Axis("interfaces", "interface", choices=INTERFACES),
        Axis("pre_hashes", "pre_hash", choices=PRE_HASH_CHOICES),
        Axis("chunk_bytes", "chunk_bytes", int, maximum=MAX_MESSAGE_BYTES),
        kind.SAMPLES,
    )

    def normalise(self, point: Point) -> Point | None:
        if point.program:  # Its own table names its parameters, if it has any.
            values = {**point.values, "params": point.program.get("params")}
            taken: tuple[str, ...] = ()
        else:
            workload, values = WORKLOADS[point["workload"]], dict(point.values)
            if point["params"] and not workload.takes(parse_params(point["params"])):
                return None
            taken = (*workload.operation.inputs, "sample")
        used = {name: value for name, value in values.items() if name not in INPUTS or name in taken}
        kept = {name: value for name, value in used.items() if value is not None or name == "params"}
        return replace(point, values=kept)

    def complete(self, point: Point) -> Point:
        case = point.case()
        filled = case.request().to_json() | case.target.names()
        filled.pop("max_cycles", None)  # That is the program's own limit, and no axis.
        values = {**point.values, **filled}
        return replace(point, values={a.column: values[a.column] for a in self.axes if a.column in values})

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        result = runner.run(case := point.case())
        notes = [label for label in result.labels if label not in (labels.RTL, labels.TIMING_MODEL)]
        return stored(result) | {"basis": case.target.basis.key, "notes": "; ".join(notes + result.notices)}

    def cycles(self, point: Point) -> int:
        case = point.case()
        return case.workload.rough_cycles(case) or _GUESSED_PROGRAM_CYCLES

    def seconds(self, point: Point) -> float:
        return OVERHEAD_SECONDS + self.cycles(point) / point.target().simulator.cycles_per_second


class Lockstep(Run):
    """Runs on Spike and the RTL at once. Any difference makes a failed point."""

    axes = tuple(axis for axis in Run.axes if axis is not kind.SIMULATORS)

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.verify.lockstep import crosscheck_case

        case = point.case().on(RTL)

        def compare() -> dict[str, object]:
            agreement, result = crosscheck_case(case)
            return {
                "basis": case.target.basis.key,
                "cycles": result.cycles,
                "background_cycles": result.background_cycles,
                "valid": result.outputs.get("valid"),
                "instructions_compared": agreement.instructions,
            }

        job = case.build().job
        parts = [case.request().to_json(), SPIKE.key(job), RTL.key(job)]
        return dict(cache.measured_value("lockstep", parts, compare))

    def tools(self, point: Point) -> Mapping[str, str]:
        return replace(point.target(), simulator=RTL).tools()

    def seconds(self, point: Point) -> float:
        return 1 + self.cycles(point) / RTL.cycles_per_second


class Crosscheck(Lockstep):
    """A lockstep run for surveys. What is too long runs on Spike alone, and what cannot run is left out."""

    axes = (*Lockstep.axes, Axis("max_cycles", "max_cycles", int, default=20_000_000, minimum=1))

    def normalise(self, point: Point) -> Point | None:
        normal = super().normalise(point)
        try:
            return normal if normal and normal.case() else None
        except UnsupportedError:
            return None

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        model = runner.run(case := point.case())
        on_spike = {"spike_cycles": model.cycles, "spike_instructions": model.instructions}
        on_spike |= {"valid": not model.rejected} if "valid" in model.outputs else {}
        if model.cycles + model.background_cycles > point["max_cycles"]:
            return {**on_spike, "compared": False, "basis": case.target.basis.key}
        return {**on_spike, **super().measure(point, fresh=fresh), "compared": True}

    def cycles(self, point: Point) -> int:
        return min(super().cycles(point), int(point["max_cycles"]))


class Energy(Run):
    """Estimates the energy on the variant's netlist, as `hbslab energy` does."""

    axes = (
        *Lockstep.axes,
        kind.LIBRARIES,
        kind.CLOCK_GATING,
        Axis("slices", "slice", int, minimum=1),
        Axis("reaches", "reach", int, minimum=1),
        Axis("access_pj", "access_pj"),
    )

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.cost.energy import measure_energy

        return measure_energy(
            point.case(),
            point.library(),
            point["slice"],
            reach=point["reach"],
            clock_gating=bool(point["clock_gating"]),
            access_pj=point["access_pj"],
        )

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.cost.synthesis import tool_versions

        return {**super().tools(point), **tool_versions(point.target(), ("cells",), point.library())}

    def seconds(self, point: Point) -> float:
        return 20.0


KINDS = {"run": Run(), "lockstep": Lockstep(), "crosscheck": Crosscheck(), "energy": Energy()}
