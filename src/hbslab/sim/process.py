"""Starts a simulator in a job's folder, and follows it to its end."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hbslab import progress
from hbslab.errors import ProgramError
from hbslab.sim.job import JOB_FILE, Job

_LOG = "log"


@contextmanager
def started(command: Sequence[str | Path], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """The running simulator, which finds its job through $HBSLAB_JOB. It does not outlive the block."""
    with (
        (folder / _LOG).open("wb") as log,
        subprocess.Popen(
            [str(word) for word in command],
            cwd=folder,
            env={**os.environ, "HBSLAB_JOB": JOB_FILE},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def follow(process: subprocess.Popen[bytes], job: Job, folder: Path, name: str) -> None:
    """Waits for the end, showing progress. The cycle limit bounds the wait. Raises if no report was left."""
    said: list[str] = []
    with progress.task(f"{job.variant.label} on {name}", job.expected_cycles) as advance:
        for line in process.stdout or ():
            if line.startswith(b"progress "):
                advance(int(line.split()[1]))
            else:
                said = [*said[-20:], line.decode(errors="replace")]
    if process.wait() != 0 or not (folder / "report").exists():
        log = "".join(said) + (folder / _LOG).read_text(errors="replace")[-4000:]
        raise ProgramError(f"{name} failed with the status {process.returncode}:\n{log.strip()}")
