"""Installs pinned builds of Verilator, Yosys and Clang from conda-forge into the cache, with no conda needed.

$HBSLAB_VERILATOR and $HBSLAB_YOSYS name the user's own programs instead, and $HBSLAB_CONDA_CHANNEL a mirror.
"""

import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hbslab import cache, progress
from hbslab.errors import ToolError
from hbslab.paths import cache_root
from hbslab.tools.process import tool_identity

if TYPE_CHECKING:
    from rattler import RepoDataRecord

# The cache does not digest hidden folders, which spares every look-up from reading the whole tool.
_PREFIX = ".prefix"


@dataclass(frozen=True)
class _Package:
    version: str
    program: str
    version_flag: str
    unused: frozenset[str]
    """Dependencies of scripts that we never call. Leaving them out saves over a gigabyte."""
    parts: tuple[str, ...] = ()
    """Its packages, if they are not named like the tool."""


_PACKAGES = {
    "verilator": _Package(
        "5.052", "verilator_bin", "--version", frozenset({"perl", "python", "make", "flex", "gxx_impl"})
    ),
    "yosys": _Package("0.69", "yosys", "-V", frozenset({"graphviz", "python", "python_abi"})),
    "clang": _Package(
        "22.1.0", "clang-22", "--version", frozenset({"compiler-rt22"}), ("clang-22", "lld", "llvm-tools-22")
    ),
}


def setting(name: str) -> str:
    """Returns the environment variable that names the user's own program."""
    return f"HBSLAB_{name.upper()}"


def own_program(name: str) -> Path | None:
    """Returns the user's own build of the tool, if they named one."""
    chosen = os.environ.get(setting(name))
    if not chosen:
        return None
    if not (found := shutil.which(Path(chosen).expanduser())):
        raise ToolError(f"{setting(name)} names {chosen!r}, which is not a program; correct or unset it")
    return Path(found).absolute()


def installed(name: str) -> Path | None:
    """Returns the tool's program, if using it needs no download."""
    if own := own_program(name):
        return own
    folder = cache.find("tools", _entry_key(name))
    path = folder and folder / _PREFIX / "bin" / _PACKAGES[name].program
    return path if path and path.is_file() else None


def program(name: str) -> Path:
    """Returns the program of "verilator", "yosys" or "clang", which is installed on first use."""
    if found := installed(name):
        return found
    damaged = cache.find("tools", _entry_key(name)) is not None
    folder = cache.entry("tools", _entry_key(name), lambda draft: _install(name, draft), refresh=damaged)
    return folder / _PREFIX / "bin" / _PACKAGES[name].program


def location(name: str) -> Path:
    """Returns the path that `program` gives. It installs nothing."""
    fetched = cache_root() / "tools" / _entry_key(name) / _PREFIX / "bin" / _PACKAGES[name].program
    return own_program(name) or fetched


def version(name: str) -> str:
    """Returns the version that `program` gives, for cache keys and provenance. It installs nothing."""
    if own := own_program(name):
        return "{} ({})".format(*tool_identity(own, _PACKAGES[name].version_flag))
    return f"{name.capitalize()} {_PACKAGES[name].version}"


def pinned_version(name: str) -> str:
    return _PACKAGES[name].version


def _entry_key(name: str) -> str:
    return cache.key(name, _PACKAGES[name].version, platform.system(), platform.machine())


def _needed(name: str, solution: list["RepoDataRecord"]) -> list["RepoDataRecord"]:
    """Returns the part of a solved environment that the tool's program itself needs."""
    records = {record.name.normalized: record for record in solution}
    needed, waiting = {}, [*(_PACKAGES[name].parts or [name])]
    while waiting:
        package = waiting.pop()
        unused = package.partition("_linux")[0] in _PACKAGES[name].unused
        if package in records and package not in needed and not unused:
            needed[package] = records[package]
            waiting += [dependency.split()[0] for dependency in records[package].depends]
    return list(needed.values())


def _install(name: str, folder: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    downloads = folder / ".downloads"
    wanted = [f"{part} =={_PACKAGES[name].version}" for part in _PACKAGES[name].parts or [name]]

    async def fetch() -> None:
        solution = await rattler.solve(
            [os.environ.get("HBSLAB_CONDA_CHANNEL", "conda-forge")],
            wanted,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            _needed(name, solution), folder / _PREFIX, cache_dir=downloads / "packages", show_progress=False
        )

    try:
        # A thread of its own, because a notebook already runs an event loop in this one.
        with progress.task(f"Installing {version(name)} from conda-forge"), ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, fetch()).result()
    except Exception as error:  # Rattler's errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise ToolError(
            f"cannot install {version(name)} from conda-forge ({cause}); "
            f"check the network, or set {setting(name)} to your own {name}"
        ) from None
    shutil.rmtree(downloads)
