"""Points that estimate a workload's energy on the variant's netlist, as `hbslab energy` does."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from hbslab.study import kind
from hbslab.study.kind import Axis, Point
from hbslab.study.kinds.run import Run, request_of
from hbslab.study.kinds.synth import LIBRARIES, liberty_of

_OWN_AXES = (LIBRARIES, Axis("slices", "slice", int, minimum=1))


def _as_run(point: Point) -> Point:
    own = [axis.column for axis in _OWN_AXES]
    return replace(point, values={name: value for name, value in point.values.items() if name not in own})


class Energy(Run):
    axes = (*(axis for axis in Run.axes if axis != kind.SIMULATORS), *_OWN_AXES)

    def complete(self, point: Point) -> Point:
        return replace(point, values={**point.values, **super().complete(_as_run(point)).values})

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.workloads.energy import DEFAULT_SLICE_CYCLES, measure_energy

        cycles = point["slice"] or DEFAULT_SLICE_CYCLES
        result = measure_energy(request_of(_as_run(point)), liberty_of(point), cycles, use_cache=not fresh)
        return {name: value for name, value in asdict(result).items() if name != "params"} | {
            "basis": "energy"
        }

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.cost.synthesis import tool_versions

        return {**super().tools(point), **tool_versions(("cells",), liberty_of(point))}

    def seconds(self, point: Point) -> float:
        return 20.0


KIND = Energy()
