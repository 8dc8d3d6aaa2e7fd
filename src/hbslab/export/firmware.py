"""A case's program, linked again for a small RAM, with its inputs and with what is expected of it."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hbslab import progress
from hbslab.build.kernels import Defines
from hbslab.build.program import WARNINGS, Program, build_program
from hbslab.errors import InputError, ProgramError
from hbslab.export.ram import BOARD_BYTES, HOST_BASE, PAGE_BYTES, Layout, Needs, Ram
from hbslab.isa.generate import memory_script
from hbslab.isa.platform import RAM_BASE
from hbslab.paths import data_root
from hbslab.runs import runner
from hbslab.runs.case import Case, Target
from hbslab.runs.runner import Profile
from hbslab.runs.user_program import UserProgram
from hbslab.sim import SPIKE
from hbslab.sim.elf import Elf, read_elf
from hbslab.sim.hosting import argument_block
from hbslab.sim.job import Job, address_of, loads

_REPORTER_STACK_BYTES = 512
# A run's output has this in the place of bytes that are no UTF-8.
_NOT_TEXT = "\ufffd"


@dataclass(frozen=True)
class Firmware:
    case: Case
    measured: Profile
    """The checked run of the program as `run` links it."""
    layout: Layout
    elf: Path
    image: bytes
    """The whole RAM."""
    same_code: bool
    """Whether every instruction has the size and the offset that it had in that run."""

    @property
    def expected_console(self) -> str:
        """What the UART must start with. The last lines are those of rtl/soc/report.c."""
        execution = self.measured.execution
        lines = [execution.stdout, "exit status: 0", *["outputs: right"] * bool(execution.outputs)]
        text = "\n".join([*lines, f"cycles: {execution.cycles}\n" * self.same_code])
        return text.partition(_NOT_TEXT)[0]

    def facts(self) -> dict[str, Any]:
        return {
            "workload": self.case.workload.name,
            "cycles": self.measured.result.cycles,
            "ram_base": self.layout.base,
            "ram_size": self.layout.size,
        }


@dataclass(frozen=True)
class _Placed(Target):
    """A target that links with a memory.ld of its own."""

    script: str = ""

    def build(self, sources: Sequence[Path], kernels: Defines | None, **options: Any) -> Program:
        return super().build(sources, kernels, link_scripts={"memory.ld": self.script}, **options)


def _regions(layout: Layout) -> str:
    return memory_script(layout.base, layout.bulk, layout.stack_bottom, layout.stack_top)


def system_memory(layout: Layout) -> str:
    """Returns the system's memory.ld, in which the host interface is made of registers."""
    return f"{_regions(layout)}tohost = {HOST_BASE:#x};\nfromhost = {HOST_BASE + 8:#x};\n"


def _linked(case: Case, script: str) -> Job:
    with progress.listening(progress.Listener()):  # The compiler's warnings have been shown.
        return replace(case, target=_Placed(**vars(case.target), script=script)).build().job


def require_exportable(case: Case) -> None:
    """Raises InputError, with the reason, for a program that the system cannot run or measure."""
    if not isinstance(program := case.workload, UserProgram):
        return
    if program.is_built:
        raise InputError(
            f"{program.files[0]} is linked already, but the system has a memory map of its own; "
            "give its sources, objects or libraries"
        )
    if program.stdin or program.data_files:
        raise InputError(
            "the system has no files and no standard input; compile the data into the program, or use --args"
        )
    if program.function:
        raise InputError(
            "the system's counter knows markers, but no calls; leave out --function, "
            f"and call hbs_region_begin() and hbs_region_end() around {program.function}"
        )


def _needs(measured: Profile) -> Needs:
    job, elf = measured.job, read_elf(measured.job.elf)
    sizes = [*((place, len(data)) for place, data in job.inputs.items()), *job.outputs.items()]
    ends = [address_of(elf, place, size) + size - elf.symbols["__bulk_start"] for place, size in sizes]
    if elf.entry != RAM_BASE or measured.execution.peak_stack_bytes is None:
        raise InputError(
            "the system starts a program at the base of its RAM, with hbslab's start-up code; "
            "leave out your own _start and link script"
        )
    # A kernel may read the whole block in which a message ends.
    bulk = max([0, *ends]) + 256
    program = elf.symbols["__heap_start"] - RAM_BASE
    return Needs(program, bulk, measured.execution.peak_stack_bytes, len(argument_block(job.arguments)))


def _difference(case: Case, layout: Layout, measured: Profile) -> str | None:
    """Tries the program in a layout on Spike, and says how that differs from the run that was measured."""
    known = measured.execution
    job = replace(_linked(case, _regions(layout)), max_cycles=2 * known.program_cycles + 1000)
    try:
        tried = SPIKE.measure(job)
    except ProgramError as error:
        return f"it fails ({str(error).splitlines()[0]})"
    if (tried.stdout, tried.outputs) != (known.stdout, known.outputs):
        return "its output is not that of 'run'"
    return None if tried.cycles == known.cycles else f"it takes {tried.cycles:,} cycles, not {known.cycles:,}"


def _fitting_layout(case: Case, ram: Ram, measured: Profile) -> Layout:
    needs = _needs(measured)
    problem = f"it has no room: it needs {-(-needs.total // PAGE_BYTES) * 4:,} KiB"
    for size in (size for size in ram.sizes if size >= needs.total):
        layout = Layout(RAM_BASE, size, needs)
        if not (difference := _difference(case, layout, measured)):
            ram.require_aligned(size)
            return replace(layout, base=ram.base)
        problem = f"{difference}, so it needs more heap or hbs_bulk, or depends on its addresses"
    advice = "raise --ram-size, or leave it out" if ram.size else "the system can have no more"
    raise InputError(f"with {case.workload.name} in {ram.sizes[-1] >> 10:,} KiB of RAM, {problem}; {advice}")


def _reporter(target: Target, layout: Layout) -> Elf:
    script = f"""
        ENTRY(_start)
        MEMORY {{ page (rx) : ORIGIN = {layout.reporter:#x}, LENGTH = {PAGE_BYTES - _REPORTER_STACK_BYTES} }}
        SECTIONS {{ .text : {{ *(.text.start) *(.text* .rodata* .srodata*) }} >page }}
        __stack_top = {layout.end:#x};
        hbs_expected = {layout.expected:#x};
        hbs_host = {HOST_BASE:#x};
        tohost = hbs_host;
    """
    program = build_program(
        target.variant,
        [data_root() / "rtl/soc/report.c"],
        flags=[*WARNINGS, "-Werror"],
        toolchain=replace(target.toolchain, cflags=()),
        core=target.core,
        link_scripts={"link.ld": script},
    )
    return read_elf(program.elf)


def _expectations(job: Job, elf: Elf, measured: Profile) -> bytes:
    """Returns `hbs_expected` of rtl/soc/report.c."""
    words = [job.region == "program", len(job.outputs)]
    for place, data in measured.execution.outputs.items():
        words += [address_of(elf, place, len(data)), len(data), zlib.crc32(data)]
    return struct.pack(f"<{len(words)}I", *words)


def _shape(elf: Elf) -> list[tuple[int, int]]:
    return [(function.start - elf.entry, function.size) for function in elf.functions]


def build_firmware(case: Case, ram: Ram) -> Firmware:
    """Runs and checks a case as `run` does, and makes the content of a RAM in which it runs alike."""
    measured = runner.profile(case)
    layout = _fitting_layout(case, ram, measured)
    job = _linked(case, system_memory(layout))
    elf, image = read_elf(job.elf), bytearray(layout.size)
    parts = [*loads(job, elf), (layout.expected, _expectations(job, elf, measured))]
    parts += [(segment.address, segment.data) for segment in _reporter(case.target, layout).segments]
    for address, data in parts:
        if not layout.base <= address <= layout.end - len(data):
            raise InputError(
                f"the program has data at {address:#x}, outside the RAM; link it without addresses"
            )
        image[address - layout.base : address - layout.base + len(data)] = data
    notices = [*measured.result.notices]
    if not (same_code := _shape(elf) == _shape(read_elf(measured.job.elf))):
        notices.append(
            f"At {layout.base:#x} the linker gives some instructions another length, so the system's "
            f"cycles may differ from the {measured.result.cycles:,} of 'run', and are not compared."
        )
    if _NOT_TEXT in measured.execution.stdout:
        notices.append(
            "The program prints bytes that are no text, and the test bench compares only up to those."
        )
    if layout.size > BOARD_BYTES:
        notices.append(
            f"The system has {layout.size >> 10:,} KiB of RAM, and the ULX3S-85F {BOARD_BYTES >> 10} KiB of "
            "block RAM, so 'make sim' will work and 'make fpga' will not."
        )
    for notice in notices:
        progress.notice(notice)
    return Firmware(case, measured, layout, job.elf, bytes(image), same_code)
