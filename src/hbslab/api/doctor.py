"""Finds out whether the tools that a command needs are there, and fetches those that need no root."""

import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from hbslab.cost import library_files, workspace
from hbslab.errors import HbslabError, ToolError
from hbslab.isa.cores import CORES, DEFAULT_CORE, Core
from hbslab.parsing import choose
from hbslab.paths import cache_root
from hbslab.sim import RTL, SIMULATORS
from hbslab.tools import compilers, conda, debian, nextpnr, spike
from hbslab.tools.process import tool_version
from hbslab.tools.toolchain import CLANG, GCC, Toolchain, parse_toolchain

PROGRAMS, HARDWARE, SYNTHESIS, EXPORTS = "programs", "RTL", "synthesis", "exports"
_EVERYTHING = (PROGRAMS, HARDWARE, SYNTHESIS, EXPORTS)
# It is large, and no default needs it, so it is checked only on request.
PLACEMENT = "place and route"
_COMMANDS = {
    **dict.fromkeys(("run", "profile", "compare", "card"), (PROGRAMS,)),
    "crosscheck": (PROGRAMS, HARDWARE),
    "synth": (SYNTHESIS,),
    "latency": (PROGRAMS, SYNTHESIS),
    **dict.fromkeys(("energy", "study", "reproduce"), (PROGRAMS, HARDWARE, SYNTHESIS)),
    "export": (PROGRAMS, EXPORTS),
    # The targets of an export's Makefile
    "sim": (HARDWARE,),
    "fpga": (PLACEMENT,),
}
_LATER = "; hbslab fetches it on first use"


@dataclass(frozen=True)
class _Tool:
    name: str
    needed_for: tuple[str, ...]
    check: Callable[[], str]
    """Returns its version, or raises with what to do. It downloads nothing."""
    fetch: Callable[[], object] = lambda: None


def _debian_program(name: str, use: str, find: Callable[[], Path], bundle: debian.Bundle, flag: str) -> _Tool:
    def fetch() -> None:
        try:
            find()
        except ToolError:
            bundle.fetched()

    return _Tool(name, (use,), lambda: tool_version(find(), flag), fetch)


def _conda_version(name: str) -> str:
    version, tested = conda.version(name), conda.pinned_version(name)
    if not conda.own_program(name):
        return version + ("" if conda.installed(name) else _LATER)
    found = re.search(r"(\d+)\.(\d+)", version)
    if not found or [*map(int, found.groups())] < [*map(int, tested.split(".")[:2])]:
        return f"{version}, which is older than the tested {tested}; unset {conda.setting(name)} if it fails"
    return version


def _conda_program(name: str, *uses: str) -> _Tool:
    return _Tool(name.capitalize(), uses, partial(_conda_version, name), partial(conda.program, name))


def _compiler(toolchain: Toolchain) -> str:
    if toolchain == CLANG and not conda.installed("clang"):
        return _conda_version("clang")
    return tool_version(toolchain.checked_compiler())


def _c_library(toolchain: Toolchain) -> str:
    if found := toolchain.installed_library():
        return f"{found.version}, of {found.compiler}"
    if not GCC.is_installed():
        GCC.compiler()
    return _from_debian("Debian's picolibc")


def _from_debian(name: str) -> str:
    debian.require_mirror(name)
    return name + _LATER


def _cache() -> str:
    root = cache_root()
    try:
        root.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=root).close()
    except OSError as error:
        advice = "set HBSLAB_CACHE to a writable folder"
        raise ToolError(f"cannot write to {root}: {error.strerror}; {advice}") from None
    return f"{root}, {shutil.disk_usage(root).free / 1e9:,.1f} GB free"


def _core(core: Core) -> _Tool:
    return _Tool(core.title, (HARDWARE, SYNTHESIS, EXPORTS), lambda: core.versions()[core.name])


def _tools(toolchain: Toolchain, cores: Iterable[Core]) -> list[_Tool]:
    def fetch_compiler() -> None:
        if toolchain == GCC and not GCC.is_installed():
            debian.RISCV_GCC.fetched()
        toolchain.compiler()

    def spike_version() -> str:
        return spike.find_spike().version if spike.installed() else spike.VERSION + _LATER

    def cells() -> str:
        return str(library_files.installed_liberty() or _from_debian("osu018"))

    return [
        _Tool("cache", _EVERYTHING, _cache),
        _Tool(f"RISC-V {toolchain.title}", (PROGRAMS,), partial(_compiler, toolchain), fetch_compiler),
        _Tool("C library", (PROGRAMS,), partial(_c_library, toolchain), toolchain.library),
        _Tool("host C compiler", (PROGRAMS,), lambda: tool_version(compilers.host_cc())),
        _Tool("host C++ compiler", (PROGRAMS,), lambda: tool_version(compilers.checked_host_cxx())),
        _Tool("Spike", (PROGRAMS,), spike_version, spike.find_spike),
        *map(_core, cores),
        _conda_program("verilator", HARDWARE),
        _conda_program("yosys", SYNTHESIS, PLACEMENT),
        _Tool(
            "nextpnr", (PLACEMENT,), lambda: nextpnr.version() + _LATER * nextpnr.is_missing(), nextpnr.fetch
        ),
        _debian_program("OpenSTA", SYNTHESIS, workspace.sta_program, debian.OPENSTA, "-version"),
        _Tool("cell library", (SYNTHESIS,), cells, library_files.default_liberty),
        _Tool("make", (EXPORTS,), lambda: tool_version(compilers.find_program("make", "make", "PATH"))),
        _debian_program("device tree compiler", EXPORTS, spike.find_dtc, debian.DTC, "--version"),
    ]


def diagnose(
    command: str | None = None,
    *,
    simulator: str = "spike",
    compiler: str = "gcc",
    core: str = DEFAULT_CORE.name,
    fetch: bool = False,
) -> list[dict[str, Any]]:
    """Returns a record for each tool that a command needs, or that any does."""
    uses = {*(_COMMANDS[choose("command", command, _COMMANDS)] if command else _EVERYTHING)}
    uses |= {HARDWARE} if choose("simulator", simulator, SIMULATORS) == RTL.name else set()
    chosen = CORES[choose("core", core, CORES)]
    tools = _tools(parse_toolchain(compiler), [chosen] if command else CORES.values())
    records = []
    for tool in (each for each in tools if uses.intersection(each.needed_for)):
        try:
            if fetch:
                tool.fetch()
            ok, detail = True, tool.check()
        except HbslabError as error:
            ok, detail = False, str(error)
        needed_for = "everything" if tool.needed_for == _EVERYTHING else ", ".join(tool.needed_for)
        records.append({"name": tool.name, "needed_for": needed_for, "ok": ok, "detail": detail})
    return records
