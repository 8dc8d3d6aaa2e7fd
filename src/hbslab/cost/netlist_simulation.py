"""Runs a synthesised netlist with the simulator in rtl/gatesim/, and counts what costs energy."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from hbslab import cache
from hbslab.build.compilation import compile_object, link
from hbslab.cost.circuit import Circuit
from hbslab.cost.recording import windows_text
from hbslab.errors import CheckError
from hbslab.paths import data_root
from hbslab.sim.job import Job, Place
from hbslab.sim.simulator import Simulator
from hbslab.tools.compilers import host_cxx
from hbslab.tools.process import compiler_identity, run_tool

_SOURCES = data_root() / "rtl/gatesim"
_LONGEST_SECONDS = 1e6
_FLAGS = ("-std=c++20", "-O2", "-Wall", "-Wextra", "-Werror")


class Accesses(NamedTuple):
    """Words of 32 bits that were asked of the memories."""

    fetch: int = 0
    read: int = 0
    write: int = 0


class Glitches(NamedTuple):
    """The energy of the toggles that only delays cause, in the unit of the circuit's energies."""

    energy: float = 0.0
    standard_error: float = 0.0
    cycles: int = 0
    """The size of the sample that was simulated with delays."""


@dataclass(frozen=True)
class Activity:
    cycles: int
    """The cycles in which toggles were counted."""
    program_cycles: int
    toggles: Mapping[str, int]
    outputs: Mapping[Place, bytes]
    stdout: str
    glitches: Glitches = field(default_factory=Glitches)
    accesses: Accesses = field(default_factory=Accesses)


def _program() -> Path:
    extension = data_root() / "spike-ext"
    sources = [_SOURCES / "main.cc", *(extension / f"host/{name}.cc" for name in ("job", "htif", "services"))]
    flags = [*_FLAGS, f"-I{extension}", f"-I{extension / 'include'}"]

    def build(folder: Path) -> None:
        objects = [compile_object(host_cxx(), flags, each) for each in sources]
        link(host_cxx(), objects, [], folder / "gatesim")

    return cache.derived("gatesim", [compiler_identity(host_cxx())], build) / "gatesim"


def _read_activity(circuit: Circuit, folder: Path) -> Activity:
    totals, sample, counts = map(str.split, (folder / "report").read_text().splitlines())
    cycles, program_cycles, *accesses = map(int, totals)
    glitches = Glitches(float(sample[0]), math.sqrt(float(sample[1])), int(sample[2]))
    toggles = dict(zip(circuit.numbers, map(int, counts), strict=True))
    return Activity(cycles, program_cycles, toggles, {}, "", glitches, Accesses(*accesses))


def replay(circuit: Circuit, folder: Path) -> Activity:
    """Runs the recording in this folder, and raises CheckError if the netlist does not give its outputs."""
    (folder / "circuit").write_text(circuit.text)
    done = run_tool([_program()], cwd=folder, check=False, timeout=_LONGEST_SECONDS)
    if done.returncode != 0:
        raise CheckError(done.stderr.strip() or f"the netlist failed with the status {done.returncode}")
    return _read_activity(circuit, folder)


@dataclass(frozen=True)
class NetlistSimulator(Simulator[Activity]):
    """Runs a whole program, and measures some `windows` of its cycles."""

    name = "netlist"
    title = "the netlist"
    circuit: Circuit
    windows: Sequence[range]

    def command(self, job: Job) -> list[str | Path]:
        return [_program(), str(job.core.boot_cycles)]

    def write(self, job: Job, folder: Path, trace: str | None = None) -> None:
        super().write(job, folder)
        (folder / "circuit").write_text(self.circuit.text)
        (folder / "windows").write_text(windows_text(self.windows))

    def read(self, job: Job, folder: Path) -> Activity:
        return replace(
            _read_activity(self.circuit, folder),
            outputs={place: (folder / f"out{n}").read_bytes() for n, place in enumerate(job.outputs)},
            stdout=(folder / "console").read_bytes().decode(errors="replace"),
        )
