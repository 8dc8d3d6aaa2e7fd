"""Points that run a workload on Spike and the RTL in lockstep. Any difference makes a failed point."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hbslab import cache
from hbslab.paths import package_root
from hbslab.study import kind
from hbslab.study.kind import Point
from hbslab.study.kinds.run import CYCLES_PER_SECOND, Run, request_of

_FILE = "agreement.json"


class Lockstep(Run):
    axes = tuple(axis for axis in Run.axes if axis is not kind.SIMULATORS)

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.sim.run import simulator_key
        from hbslab.workloads import crosscheck, runner

        request = request_of(point)
        job = runner.prepare(request).job

        def compare(folder: Path) -> None:
            checked = crosscheck.crosscheck_workload(request)
            record = {
                "basis": "rtl",
                "cycles": checked.result.cycles,
                "background_cycles": checked.result.background_cycles,
                "instructions_compared": checked.agreement.instructions,
            }
            (folder / _FILE).write_text(json.dumps(record))

        simulators = [simulator_key(job.variant, "spike"), simulator_key(job.variant, "rtl")]
        checks = [package_root() / name for name in ("sim/lockstep.py", "reference", "workloads/plans")]
        key = cache.key(job.elf, job.inputs, simulators, checks, Path(__file__), Path(crosscheck.__file__))
        record: dict[str, Any] = json.loads(
            (cache.entry("lockstep", key, compare, refresh=fresh) / _FILE).read_bytes()
        )
        return record

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.study.provenance import simulation_tools

        return {**simulation_tools(rtl=False), **simulation_tools(rtl=True)}

    def seconds(self, point: Point) -> float:
        from hbslab.workloads.runner import expected_cycles

        return 1 + expected_cycles(request_of(point)) / CYCLES_PER_SECOND["rtl"]


KIND = Lockstep()
