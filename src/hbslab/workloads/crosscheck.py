"""Cross-checks a workload: Spike against the RTL, and both against the reference."""

from dataclasses import dataclass, replace

from hbslab.sim.lockstep import Agreement, compare_executions, lockstep
from hbslab.sim.run import Job, simulate
from hbslab.workloads import runner
from hbslab.workloads.request import Request
from hbslab.workloads.result import Result


@dataclass(frozen=True)
class CheckedWorkload:
    agreement: Agreement
    result: Result
    """The RTL's, with its output checked."""


def crosscheck_job(job: Job, *, command: str = "") -> Agreement:
    """The lockstep comparison, and then Spike as users run it, without a trace, against the same RTL run."""
    agreement = lockstep(job, command=command)
    compare_executions(simulate(job, "spike"), agreement.rtl)
    return agreement


def crosscheck_workload(request: Request, *, command: str = "") -> CheckedWorkload:
    prepared = runner.prepare(replace(request, simulator="rtl"))
    # Spike tells the true length, for the estimate of a long run.
    agreement = crosscheck_job(replace(prepared.job, expected_cycles=None), command=command)
    return CheckedWorkload(agreement, prepared.check(agreement.rtl))
