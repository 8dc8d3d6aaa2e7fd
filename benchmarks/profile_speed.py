"""The full profile's speed beside plain Spike's on the same programs, and its memory. `--long`: 10^10."""

import os
import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab.sim.job import Job, write_job
from hbslab.sim.process import started
from hbslab.sim.report import read_report
from hbslab.sim.spike import MACHINE_OPTIONS, spike_command
from hbslab.tools.spike import find_spike
from hbslab.workloads.user_program import UserProgram, prepare_program

SOURCE = Path(__file__).parent / "programs/profile_speed.c"
KINDS = ("hashes", "sorting", "calls", "loop")
LEAST_RATIO = 0.6
MOST_MEGABYTES = 500
REPEATS = 3


def job_for(kind: str, rounds: int) -> Job:
    request = UserProgram([SOURCE], "base", defines=[f"KIND={kind}", f"ROUNDS={rounds}"])
    return prepare_program(request).job


def usage_of(command: list[str | Path], folder: Path) -> resource.struct_rusage:
    with started(command, folder) as process:
        assert process.stdout is not None
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed: {(folder / 'log').read_text()}")
    return usage


def measure(job: Job, repeats: int) -> tuple[int, float, float, float]:
    """Instructions, the least CPU seconds of plain Spike and of the profile, and the profile's megabytes."""
    plain_command = [find_spike().program, *MACHINE_OPTIONS, job.elf]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_job(job, folder)
        runs = [
            (usage_of(plain_command, folder), usage_of(spike_command(job), folder)) for _ in range(repeats)
        ]
        instructions = read_report(job, folder, "spike").instructions
    plain, profiled = (
        min(each.ru_utime + each.ru_stime for each in side) for side in zip(*runs, strict=True)
    )
    return instructions, plain, profiled, max(usage.ru_maxrss for _, usage in runs) / 1024


def main() -> int:
    wanted, repeats = (10**10, 1) if "--long" in sys.argv else (5 * 10**8, REPEATS)
    missed = False
    print(f"{'':8} {'instructions':>15} {'plain, M/s':>11} {'profile, M/s':>13} {'ratio':>6} {'MB':>5}")
    for kind in [kind for kind in KINDS if kind in sys.argv] or KINDS:
        per_round = measure(job_for(kind, 10), 1)[0] // 10
        instructions, plain, profiled, megabytes = measure(
            job_for(kind, wanted * 101 // 100 // per_round + 1), repeats
        )
        rates = f"{instructions / plain / 1e6:11.0f} {instructions / profiled / 1e6:13.0f}"
        print(f"{kind:8} {instructions:15,} {rates} {plain / profiled:6.2f} {megabytes:5.0f}", flush=True)
        missed |= plain / profiled < LEAST_RATIO or megabytes > MOST_MEGABYTES
    print(f"Targets: a ratio of {LEAST_RATIO} or more, in under {MOST_MEGABYTES} MB.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
