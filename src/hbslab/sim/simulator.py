"""The one way in which a job runs, whether on Spike, on the RTL or on a netlist."""

import os
import pickle
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Generic, TypeVar

from hbslab import cache, progress
from hbslab.basis import Basis
from hbslab.errors import ProgramError
from hbslab.isa import Variant
from hbslab.isa.cores import Core
from hbslab.sim.elf import read_elf
from hbslab.sim.execution import Execution
from hbslab.sim.job import JOB_FILE, Job, write_job
from hbslab.sim.report import read_report

Outcome = TypeVar("Outcome")
_LOG = "log"


class Simulator(ABC, Generic[Outcome]):
    """A program that finds a job in its folder, and leaves its findings there."""

    name: ClassVar[str]
    title: ClassVar[str]

    @abstractmethod
    def command(self, job: Job) -> list[str | Path]:
        """Returns its command line, and builds it if need be."""

    @abstractmethod
    def read(self, job: Job, folder: Path) -> Outcome:
        """Reads what it has left, and raises a kind of ProgramError if the program did not end well."""

    def announce(self, job: Job) -> Job:
        """Warns of a long run, and returns the job with its expected length, if that is known."""
        return job

    def write(self, job: Job, folder: Path, trace: str | None = None) -> None:
        write_job(job, folder, trace=trace)

    @contextmanager
    def started(self, job: Job, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
        """Yields the running process, which does not outlive the block."""
        command, environment = [*map(str, self.command(job))], {**os.environ, "HBSLAB_JOB": JOB_FILE}
        with (
            (folder / _LOG).open("wb") as log,
            subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def wait(self, process: subprocess.Popen[bytes], job: Job, folder: Path) -> None:
        """Waits for the end, and shows progress. The job's limit of cycles bounds the wait."""
        said: list[str] = []
        with progress.task(f"{job.variant.label} on {self.title}", job.expected_cycles) as advance:
            for line in process.stdout or ():
                if line.startswith(b"progress "):
                    advance(int(line.split()[1]))
                else:
                    said = [*said[-20:], line.decode(errors="replace")]
        if process.wait() != 0 or not (folder / "report").exists():
            log = "".join(said) + (folder / _LOG).read_text(errors="replace")[-4000:]
            raise ProgramError(f"{self.title} failed with the status {process.returncode}:\n{log.strip()}")

    def run(self, job: Job) -> Outcome:
        job = self.announce(job)
        with TemporaryDirectory(prefix="hbslab-") as scratch:
            self.write(job, folder := Path(scratch))
            with self.started(job, folder) as process:
                self.wait(process, job, folder)
            return self.read(job, folder)

    def key(self, job: Job) -> str:
        """Returns a digest of the job and of the built simulator. Debug information does not count."""
        classes = [(each.mnemonic, each.instruction_class) for each in job.variant.instructions]
        settings = replace(
            job, elf=Path(), expected_cycles=None, inputs={}, files={}, toolchain=Job.toolchain
        )
        described = {name: repr(value) for name, value in vars(settings).items() if name != "variant"}
        program = repr(replace(read_elf(job.elf), path=Path()))
        return cache.key(self.command(job), program, [*job.inputs.items()], job.files, described, classes)


class CycleSimulator(Simulator[Execution]):
    """A simulator that gives every instruction's cycles. Users choose among these."""

    cycles_per_second: ClassVar[float]
    """Its speed, for estimates only. The scripts in benchmarks/ measure it."""

    @abstractmethod
    def versions(self, core: Core) -> dict[str, str]:
        """Returns the versions of the outside tools that it consists of."""

    @abstractmethod
    def basis(self, variant: Variant) -> Basis:
        """Returns what kind of number its cycles are, or raises UnsupportedError."""

    def read(self, job: Job, folder: Path) -> Execution:
        return read_report(job, folder, self.name)

    def measure(self, job: Job) -> Execution:
        """Runs the job, unless the cache has its execution."""
        made: list[Execution] = []

        def produce(draft: Path) -> None:
            made.append(self.run(job))
            (draft / "execution").write_bytes(pickle.dumps(made[0]))

        folder = cache.measured("execution", self.key(job), produce, module=type(self).__module__)
        execution: Execution = made[0] if made else pickle.loads((folder / "execution").read_bytes())
        return execution
