"""Points that run a workload, as `hbslab run` does."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hbslab.study import kind
from hbslab.study.kind import Axis, Kind, Point
from hbslab.workloads import result as labels
from hbslab.workloads.catalog import WORKLOADS
from hbslab.workloads.params import parse_params
from hbslab.workloads.request import INPUTS, MAX_OUTPUT_BYTES, Request
from hbslab.workloads.result import Result
from hbslab.workloads.validation import validate

# Longer outputs, such as signatures, are stored as their digest: they would be most of results.json.
LONGEST_OUTPUT_DIGITS = 256
# Rough rates on one core, for a first estimate.
CYCLES_PER_SECOND = {"spike": 1e8, "rtl": 3e5}
OVERHEAD_SECONDS = 0.1


def request_of(point: Point) -> Request:
    return Request.from_json({**point.values, "extensions": point.extensions})


def basis_of(result: Result) -> str:
    if result.simulator == "rtl":
        return "rtl"
    return "unverified" if labels.UNVERIFIED in result.labels else "model"


def stored(result: Result) -> dict[str, Any]:
    """A run's result as a study keeps it."""
    record = result.to_json()
    for name in ("schema", "workload", "variant", "params", "simulator"):
        del record[name]
    record["outputs"] = dict(result.outputs)
    for name, value in result.outputs.items():
        if isinstance(value, str) and name != "stdout" and len(value) > LONGEST_OUTPUT_DIGITS:
            del record["outputs"][name]
            record["outputs"][f"{name}_sha256"] = hashlib.sha256(bytes.fromhex(value)).hexdigest()
    record["basis"] = basis_of(result)
    record["notes"] = "; ".join(
        label for label in result.labels if label not in (labels.RTL, labels.TIMING_MODEL)
    )
    return record


class Run(Kind):
    axes: tuple[Axis, ...] = (
        kind.WORKLOADS,
        kind.VARIANTS,
        kind.PARAMS,
        kind.SIMULATORS,
        kind.SCHEDULES,
        kind.INDEXES,
        kind.MESSAGE_BYTES,
        Axis("output_bytes", "output_bytes", int, minimum=1, maximum=MAX_OUTPUT_BYTES),
        Axis("seeds", "seed", bytes),
        Axis("messages", "message", bytes),
        Axis("contexts", "context", bytes),
        Axis("hedged", "hedged", bool),
        Axis("interfaces", "interface", choices=("pure", "internal")),
        kind.SAMPLES,
    )

    def normalise(self, point: Point) -> Point | None:
        workload = WORKLOADS[point["workload"]]
        if point["params"] and not isinstance(parse_params(point["params"]), workload.takes):
            return None
        used = {
            name: value
            for name, value in point.values.items()
            if name not in INPUTS or name in workload.inputs
        }
        given = {name: value for name, value in used.items() if value is not None or name == "params"}
        return replace(point, values=given)

    def complete(self, point: Point) -> Point:
        filled = validate(request_of(point)).to_json()
        values = {**point.values, **filled}
        return replace(point, values={a.column: values[a.column] for a in self.axes if a.column in values})

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.workloads.runner import run

        return stored(run(request_of(point), use_cache=not fresh))

    def seconds(self, point: Point) -> float:
        from hbslab.workloads.runner import expected_cycles

        return OVERHEAD_SECONDS + expected_cycles(request_of(point)) / CYCLES_PER_SECOND[point["simulator"]]


KIND = Run()
