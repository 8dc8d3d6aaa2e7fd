"""The Verilated RTL."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hbslab import progress
from hbslab.basis import Basis
from hbslab.build.model import build_model
from hbslab.build.rtl import check_buildable, design, require_rtl
from hbslab.errors import CycleLimitError, EndlessLoopError, InputError, ProgramError, refusing_os_errors
from hbslab.isa import Variant
from hbslab.isa.cores import Core
from hbslab.sim.job import Job
from hbslab.sim.simulator import CycleSimulator, Simulator
from hbslab.sim.spike import SPIKE
from hbslab.tools import conda

MAX_WAVEFORM_CYCLES = 1_000_000
_NOTICE_SECONDS = 60
_UNPROBED_SECONDS = 5
_WAVEFORM_FILE = "waveform.vcd"


def model_command(job: Job, *, waveform: bool = False, probes: Sequence[Path] = ()) -> list[str | Path]:
    """Returns the model's command line. `probes` are further files, which bind modules into the bench."""
    variant = job.variant
    plain = design(variant, job.core, waits=job.memory.has_waits)
    system = replace(plain, bench=(*plain.bench, *probes)).system()
    model = build_model(variant.label, system, job.core.ours("rtl"), waveform=waveform)
    overlapping = [("overlaps", each.mask, each.match) for each in variant.instructions if each.overlaps]
    options = [("device", variant.device.size if variant.device else 0), *overlapping]
    return [model, *(str(word) for option in options for word in option)]


@dataclass(frozen=True)
class Rtl(CycleSimulator):
    """A `timer` is a seed and a longest interval. It interrupts a program that allows it, at random."""

    name = "rtl"
    title = "the RTL"
    cycles_per_second = 400_000
    timer: tuple[int, int] | None = None

    def command(self, job: Job) -> list[str | Path]:
        return [*model_command(job), *(["timer", *map(str, self.timer)] if self.timer else [])]

    def versions(self, core: Core) -> dict[str, str]:
        return {"verilator": conda.version("verilator"), **core.versions()}

    def basis(self, variant: Variant) -> Basis:
        require_rtl(variant)
        return Basis.RTL

    def announce_cycles(self, cycles: int) -> None:
        if (seconds := cycles / self.cycles_per_second) > _NOTICE_SECONDS:
            duration = f"{seconds / 3600:,.1f} hours" if seconds >= 5400 else f"{seconds / 60:.0f} min"
            progress.notice(f"About {cycles:,} cycles will take about {duration} on the RTL.")

    def announce(self, job: Job) -> Job:
        """Asks Spike for an unknown length, and so refuses in seconds what the RTL would run in vain."""
        check_buildable(job.variant, job.core)
        cycles = job.expected_cycles
        if cycles is None and job.max_cycles > _UNPROBED_SECONDS * self.cycles_per_second:
            try:
                cycles = SPIKE.measure(replace(job, allow_failure=True)).program_cycles
            except (EndlessLoopError, CycleLimitError):
                raise
            except ProgramError:
                pass  # Any other failure is for the RTL to find, and to report in its own terms.
        self.announce_cycles(cycles or 0)
        return replace(job, expected_cycles=cycles)


RTL = Rtl()


@dataclass(frozen=True)
class Waveform(Simulator[None]):
    """Writes a VCD file of some cycles, counted from the first instruction, even of a program that fails."""

    name = "waveform"
    title = "the RTL"
    path: Path
    first_cycle: int
    last_cycle: int

    def __post_init__(self) -> None:
        cycles = self.last_cycle - self.first_cycle + 1
        if self.first_cycle < 0 or not 1 <= cycles <= MAX_WAVEFORM_CYCLES or self.last_cycle >> 60:
            raise InputError(f"a waveform holds 1 to {MAX_WAVEFORM_CYCLES:,} cycles; give them as FIRST:LAST")

    def announce(self, job: Job) -> Job:
        RTL.announce_cycles(cycles := min(job.expected_cycles or job.max_cycles, self.last_cycle))
        return replace(job, expected_cycles=cycles)

    def command(self, job: Job) -> list[str | Path]:
        cycles = str(self.first_cycle), str(self.last_cycle)
        return [*model_command(job, waveform=True), "waveform", _WAVEFORM_FILE, *cycles]

    def read(self, job: Job, folder: Path) -> None:
        if not (folder / _WAVEFORM_FILE).exists():
            raise InputError(f"the program ends before cycle {self.first_cycle:,}; choose earlier cycles")
        with refusing_os_errors(f"cannot write the waveform {self.path}"):
            shutil.copyfile(folder / _WAVEFORM_FILE, self.path)
