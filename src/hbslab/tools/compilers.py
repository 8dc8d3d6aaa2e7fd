"""The RISC-V cross compiler with its binutils, and the host's compilers."""

import os
import shutil
from functools import cache
from pathlib import Path

from hbslab.errors import ToolError
from hbslab.tools.process import run_tool


def _find(name: str, package: str, setting: str) -> Path:
    if found := shutil.which(name):
        return Path(found)
    raise ToolError(f"{name} is missing; run 'sudo apt-get install {package}', or set {setting}")


def riscv_tool(name: str = "gcc") -> Path:
    """gcc, objdump, addr2line and so on. $HBSLAB_RISCV_PREFIX chooses another toolchain."""
    prefix = os.environ.get("HBSLAB_RISCV_PREFIX") or "riscv64-unknown-elf-"
    return _find(prefix + name, "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf", "HBSLAB_RISCV_PREFIX")


def host_cc() -> Path:
    return _find(os.environ.get("HBSLAB_CC") or "gcc", "gcc", "HBSLAB_CC")


def host_cxx() -> Path:
    return _find(os.environ.get("HBSLAB_CXX") or "g++", "g++", "HBSLAB_CXX")


@cache
def tool_version(tool: Path) -> str:
    """The first line of its --version."""
    return run_tool([tool, "--version"], timeout=60).stdout.partition("\n")[0]


@cache
def _c_library_version(gcc: Path) -> str:
    done = run_tool(
        [gcc, "--specs=picolibc.specs", "-E", "-dM", "-include", "picolibc.h", "-xc", os.devnull], check=False
    )
    for line in done.stdout.splitlines():
        if line.startswith(("#define __PICOLIBC_VERSION__ ", "#define _PICOLIBC_VERSION ")):
            return "picolibc " + line.split()[2].strip('"')
    raise ToolError(f"{gcc.name} finds no picolibc; run 'sudo apt-get install picolibc-riscv64-unknown-elf'")


def riscv_versions() -> dict[str, str]:
    """The versions of everything that turns C into an ELF file."""
    gcc = riscv_tool()
    return {
        "gcc": tool_version(gcc),
        "binutils": tool_version(riscv_tool("ld")),
        "libc": _c_library_version(gcc),
    }
