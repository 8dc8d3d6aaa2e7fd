"""A job for a simulator, and the job file that spike-ext/host/job.h reads."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hbslab.errors import InputError, unknown_name
from hbslab.isa import Variant
from hbslab.isa.cores import DEFAULT_CORE, Core
from hbslab.isa.memory import IDEAL, Memory
from hbslab.isa.platform import DEVICE_BASE, RAM_BASE, RAM_BYTES, STACK_TOP
from hbslab.sim import hosting
from hbslab.sim.elf import Elf, read_elf
from hbslab.tools.toolchain import GCC, Toolchain

JOB_FILE = "job"
STANDARD_INPUT = "/dev/stdin"
DEFAULT_MAX_CYCLES = 30_000_000_000

Place = str | tuple[str, int]
"""A symbol, or a symbol and an offset from it."""


@dataclass(frozen=True)
class Job:
    elf: Path
    variant: Variant
    inputs: Mapping[Place, bytes] = field(default_factory=dict)
    outputs: Mapping[Place, int] = field(default_factory=dict)
    """How many bytes to read back from each place."""
    max_cycles: int = DEFAULT_MAX_CYCLES
    region: Literal["markers", "program", "function"] = "markers"
    function: str | None = None
    """The measured function, if the region is "function"."""
    expected_cycles: int | None = None
    """A guess, for progress bars and estimates only."""
    allow_failure: bool = False
    """Whether a non-zero exit status is a result rather than an error."""
    roomy_stack: bool = False
    """Whether the stack may grow into hbs_bulk, if the program has no use for that."""
    limit_advice: str = ""
    """What the user can do if the run reaches `max_cycles`."""
    trace_costs: bool = False
    """Whether a trace of it also says why each instruction took its time."""
    core: Core = DEFAULT_CORE
    memory: Memory = IDEAL
    toolchain: Toolchain = GCC
    """It disassembles the program."""
    arguments: tuple[str, ...] = ()
    """The program's argv, from its own name on."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What the program may read, by the names that it opens. One of them may be STANDARD_INPUT."""


def stack_range(job: Job, elf: Elf) -> range:
    """Returns the addresses that are watched for the stack's peak. Without our runtime there are none."""
    if "hbs_fatal_trap" not in elf.symbols:
        return range(0)
    roomy = job.roomy_stack and "hbs_bulk" not in elf.symbols
    return range(elf.symbols["__bulk_start" if roomy else "__stack_bottom"], elf.symbols["__stack_top"])


def address_of(elf: Elf, place: Place, size: int) -> int:
    """Returns the address of a place, which must have room for so many bytes."""
    symbol, offset = (place, 0) if isinstance(place, str) else place
    if symbol not in elf.symbols:
        raise unknown_name("symbol", symbol, elf.symbols)
    address = elf.symbols[symbol] + offset
    room = elf.symbol_sizes[symbol] - offset if elf.symbol_sizes[symbol] else RAM_BASE + RAM_BYTES - address
    if size > room:
        raise InputError(f"{size} bytes do not fit into {symbol}, which has room for {room}")
    return address


def loads(job: Job, elf: Elf) -> list[tuple[int, bytes]]:
    """Returns what is in memory at the start, by address: the arguments, the program and its inputs."""
    top = STACK_TOP if elf.has_loader else elf.symbols.get("__stack_top", STACK_TOP)
    starts_as_process = elf.has_loader or "hbs_fatal_trap" in elf.symbols
    loaded = [(top, hosting.argument_block(job.arguments, top))] if starts_as_process else []
    loaded += [(segment.address, segment.data) for segment in elf.segments]
    return loaded + [(address_of(elf, place, len(data)), data) for place, data in job.inputs.items()]


def _region_lines(job: Job, elf: Elf) -> list[str]:
    if job.region != "function":
        return ["measure_markers"] if job.region == "markers" else []
    starts = {function.name: function.start for function in elf.functions}
    if job.function not in starts:
        error = unknown_name("function", str(job.function), starts)
        raise InputError(f"{error} (an inlined function has no code of its own: mark it noipa)")
    return [f"measure_function {starts[job.function]}"]


def _memory_lines(job: Job, elf: Elf) -> list[str]:
    memory, flash = job.memory, elf.flash
    if not memory.has_flash:
        return [f"sram {memory.wait}"] if memory.has_waits else []
    if not flash:
        raise InputError(
            f"{job.elf} has its code in writable sections, so nothing of it can lie in flash; link it "
            "without -N, or give its link script the symbols __flash_start and __flash_end"
        )
    return [f"flash {memory.wait} {memory.line} {memory.cache} {flash.start} {len(flash)}"]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _check_start(job: Job, elf: Elf) -> None:
    core = job.core
    if elf.has_loader and not core.has_machine_mode:
        raise InputError(
            f"{job.elf} has no tohost, so it needs a loader and a trap handler, which the {core.title} "
            "cannot run; give its sources, or link it with the runtime of 'hbslab export'"
        )
    if core.reset_address not in (None, elf.entry):
        raise InputError(
            f"the program starts at {elf.entry:#x}, and the {core.title} at {core.reset_address:#x}; "
            "put _start first, in the section .text.start"
        )


def _host_lines(job: Job, elf: Elf) -> list[str]:
    """Returns the lines about the program's memory, and about how it reaches the host."""
    if job.variant.device and any(DEVICE_BASE in each for each in elf.memory):
        raise InputError(
            f"{job.elf} is linked beside the device of {job.variant.name} at {DEVICE_BASE:#x}; "
            f"link it to {RAM_BASE:#x}, as the link script of 'hbslab export' does"
        )
    lines = [f"memory {each.start} {len(each)}" for each in elf.memory]
    lines += [f"{name} {elf.symbols[name]} 8" for name in ("tohost", "fromhost") if name in elf.symbols]
    lines.append(f"heap {elf.heap.start} {len(elf.heap)}")
    if "hbs_fatal_trap" in elf.symbols:
        lines.append(f"fatal_handler {elf.symbols['hbs_fatal_trap']} 0")
    elif elf.has_loader:
        lines.append(f"fatal_handler {hosting.HANDLER} 1")
    elif elf.entry == 0:
        lines.append("fatal_handler 0 0")  # The trap vector is 0 until a program sets it.
    # picolibc's start-up code makes up an argv[0] of its own.
    names_itself = any(b"program-name\0" in segment.data for segment in elf.segments)
    return [*lines, f"command_line {_quoted(' '.join(job.arguments[names_itself:]))}"]


def write_job(job: Job, folder: Path, *, trace: str | None = None) -> None:
    """Writes the job file and its inputs into the folder in which the simulator will run.

    `trace` names a file or pipe in the folder.
    """
    elf = read_elf(job.elf)
    _check_start(job, elf)
    stack = stack_range(job, elf)
    lines = [f"entry {elf.entry}", f"stack {stack.start} {len(stack)}", *_host_lines(job, elf)]
    lines += [f"max_cycles {job.max_cycles}", *_region_lines(job, elf), *_memory_lines(job, elf)]
    lines += [f"function {function.start} {function.size}" for function in elf.functions]
    if trace:
        lines += [f"trace {trace}", *["trace_costs"] * job.trace_costs]
    for number, (name, data) in enumerate(job.files.items()):
        (folder / f"file{number}").write_bytes(data)
        lines.append(f"file {_quoted(name)} file{number}")
    for number, (address, data) in enumerate(loads(job, elf)):
        (folder / f"in{number}").write_bytes(data)
        lines.append(f"load {address} {len(data)} in{number}")
    for number, (place, size) in enumerate(job.outputs.items()):
        lines.append(f"dump {address_of(elf, place, size)} {size} out{number}")
    (folder / JOB_FILE).write_bytes(os.fsencode("\n".join(lines) + "\n"))
