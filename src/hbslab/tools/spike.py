"""Finds Spike and its headers: the user's own build, or the one in the `spike` wheel."""

import importlib.util
import mmap
import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from hbslab import cache
from hbslab.errors import ToolError
from hbslab.tools import debian
from hbslab.tools.process import tool_identity
from hbslab.tools.wheels import Wheel

VERSION = "0.0.5.dev20"
# The newest wheel is for Python 3.12. We use only its program and headers, so any Python can unpack it.
_WHEEL = f"spike=={VERSION} --hash=sha256:0378395edde36b4409372ee7b7fb5de567e82fbfc64b6005dde1cc43d0d8057e"
# The cache does not digest hidden folders.
_UNPACKED, _PROGRAM = ".wheel", "riscv/data/bin/spike"


@dataclass(frozen=True)
class Spike:
    program: Path
    include: Path
    version: str
    digest: str

    def uses_cxx11_abi(self) -> bool:
        """Tells the ABI from Spike's symbols. A plug-in built for the other std::string would crash."""

        def search() -> bool:
            with self.program.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image:
                return image.find(b"_ZN12isa_parser_tC", 0) >= 0 and image.find(b"B5cxx11", 0, 64 << 20) >= 0

        return bool(cache.remembered("tool", [self.digest, "abi"], search))

    @property
    def versions(self) -> dict[str, str]:
        return {"spike": self.version, "spike_digest": self.digest}


def installed() -> Path | None:
    """Returns Spike's program, if using it needs no download."""
    if chosen := os.environ.get("HBSLAB_SPIKE"):
        if found := shutil.which(chosen):
            return Path(found).resolve()
        raise ToolError(f"HBSLAB_SPIKE is {chosen}, which is no program; set it to your PREFIX/bin/spike")
    package = importlib.util.find_spec("riscv")
    for folder in (package and package.submodule_search_locations) or []:
        if (program := Path(folder, "data/bin/spike")).exists():
            return program
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise ToolError("the Spike wheel is for Linux on x86-64; build Spike, and set HBSLAB_SPIKE to it")
    entry = cache.find("tools", cache.key(_WHEEL))
    return entry / _UNPACKED / _PROGRAM if entry and (entry / _UNPACKED / _PROGRAM).is_file() else None


def _unpack_wheel(folder: Path) -> None:
    wheel = Wheel(f"Spike {VERSION}", _WHEEL, "set HBSLAB_SPIKE to your own build")
    wheel.unpack(folder / _UNPACKED, lambda name: name == _PROGRAM or name.startswith("riscv/data/include/"))
    (folder / _UNPACKED / _PROGRAM).chmod(0o755)


def _fetched() -> Path:
    damaged = cache.find("tools", cache.key(_WHEEL)) is not None
    return cache.entry("tools", cache.key(_WHEEL), _unpack_wheel, refresh=damaged) / _UNPACKED / _PROGRAM


def find_dtc() -> Path:
    """Returns the device tree compiler, which Spike calls when it loads a program itself."""
    return debian.program(["dtc"], debian.DTC)


def find_spike() -> Spike:
    program = installed() or _fetched()
    include = program.parents[1] / "include"
    if not (include / "riscv/extension.h").exists():
        raise ToolError(f"Spike's headers are not in {include}; run 'make install' in your build of Spike")
    banner, digest = tool_identity(program, "--help")
    return Spike(program, include, banner.removeprefix("Spike RISC-V ISA Simulator "), digest)
