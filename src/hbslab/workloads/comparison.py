"""One request on several variants, each beside the software baseline with the same parameters and inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hbslab import progress
from hbslab.workloads import runner
from hbslab.workloads.catalog import BASELINE
from hbslab.workloads.request import Request
from hbslab.workloads.result import Result


@dataclass(frozen=True)
class Compared:
    result: Result
    baseline: Result

    @property
    def speedup(self) -> float:
        return self.baseline.cycles / self.result.cycles


def compare(
    request: Request, variants: Sequence[str], *, baseline: str = BASELINE, use_cache: bool = True
) -> list[Compared]:
    """One entry for each distinct variant, in order. All are validated before the first one runs."""
    wanted = list(dict.fromkeys(runner.validate(replace(request, variant=variant)) for variant in variants))
    baselines = {}
    for each in wanted:
        # Software takes hours on the RTL, so a baseline that was not asked for runs on Spike.
        on_spike = runner.validate(replace(request, variant=baseline, params=each.params, simulator="spike"))
        listed = replace(on_spike, simulator=each.simulator)
        baselines[each] = listed if listed in wanted else on_spike

    requests = list(dict.fromkeys([*wanted, *baselines.values()]))
    results: dict[Request, Result] = {}
    with progress.task("Comparing", len(requests)) as advance:
        for each in requests:
            results[each] = runner.run(each, use_cache=use_cache)
            advance(len(results))
    return [Compared(results[each], results[baselines[each]]) for each in wanted]
