"""Points that run a workload on Spike and on the RTL in lockstep. A difference makes a failed point."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hbslab import cache
from hbslab.isa import resolve_variant
from hbslab.paths import package_root
from hbslab.study import kind
from hbslab.study.kind import Axis, Point
from hbslab.study.kinds.run import CYCLES_PER_SECOND, OVERHEAD_SECONDS, Run
from hbslab.workloads import catalog
from hbslab.workloads.params import parse_params
from hbslab.workloads.request import Request

_FILE = "point.json"
_COMPARING_CODE = ("sim/lockstep.py", "sim/trace.py", "workloads/crosscheck.py", "study/kinds/crosscheck.py")
_LIMIT = Axis("max_cycles", "max_cycles", int, default=20_000_000, minimum=1)


def _request(point: Point) -> Request:
    values = {name: value for name, value in point.values.items() if name != _LIMIT.column}
    return Request.from_json({**values, "extensions": point.extensions})


def _compare(request: Request) -> dict[str, int]:
    from hbslab.workloads.crosscheck import crosscheck_workload

    command = f"hbslab crosscheck {request.workload} --variant {request.variant} --params {request.params}"
    agreement = crosscheck_workload(request, command=command).agreement
    return {
        "cycles": agreement.rtl.cycles,
        "instructions": agreement.rtl.instructions,
        "compared_instructions": agreement.instructions,
        "compared_cycles": agreement.rtl.program_cycles,
    }


class Crosscheck(Run):
    """A workload that takes more than `max_cycles` runs on Spike alone."""

    axes = (*(axis for axis in Run.axes if axis is not kind.SIMULATORS), _LIMIT)

    def normalise(self, point: Point) -> Point | None:
        """Also leaves out what the variant cannot run, such as a bare permutation on a bus device."""
        variant = resolve_variant(point["variant"], point.extensions)
        workload = catalog.WORKLOADS[point["workload"]]
        params = (
            parse_params(point["params"]) if point["params"] else catalog.default_params(workload, variant)
        )
        return None if catalog.obstacle(params, variant) else super().normalise(point)

    def complete(self, point: Point) -> Point:
        from hbslab.workloads.validation import validate

        values = {**point.values, **validate(_request(point)).to_json()}
        return Point(
            point.kind,
            {a.column: values[a.column] for a in self.axes if a.column in values},
            point.extensions,
        )

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.sim.run import simulator_key
        from hbslab.workloads import runner

        request = _request(point)
        model = runner.run(request, use_cache=not fresh)
        on_spike = {"spike_cycles": model.cycles, "spike_instructions": model.instructions}
        if model.cycles + model.background_cycles > point[_LIMIT.column]:
            return {**on_spike, "compared": False, "basis": "model"}

        def store(folder: Path) -> None:
            (folder / _FILE).write_text(json.dumps(_compare(request)))

        prepared = runner.prepare(request)
        simulators = [simulator_key(prepared.job.variant, name) for name in ("spike", "rtl")]
        checks = [package_root() / name for name in _COMPARING_CODE]
        key = cache.key(request.to_json(), prepared.program.key, prepared.job.inputs, simulators, checks)
        on_rtl = json.loads((cache.entry("crosscheck", key, store, refresh=fresh) / _FILE).read_bytes())
        return {**on_spike, **on_rtl, "compared": True, "basis": "rtl"}

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.study.provenance import simulation_tools

        return simulation_tools(rtl=True)

    def seconds(self, point: Point) -> float:
        from hbslab.workloads.runner import expected_cycles

        cycles = expected_cycles(_request(point))
        return (
            OVERHEAD_SECONDS
            + cycles / CYCLES_PER_SECOND["rtl" if cycles <= point[_LIMIT.column] else "spike"]
        )


KIND = Crosscheck()
