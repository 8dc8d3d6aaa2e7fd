"""Runs Verilator on a variant's simulated system, to lint it or to translate it into C++."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab.build.staging import Staged
from hbslab.errors import ProgramError
from hbslab.tools import conda
from hbslab.tools.process import run_tool

TOP = "hbs_system"


def settings() -> dict[str, str]:
    """Returns the environment variables with which Verilator finds its own files."""
    root = conda.location("verilator").parents[1] / "share/verilator"
    return {} if conda.own_program("verilator") else {"VERILATOR_ROOT": str(root)}


def _environment() -> dict[str, str]:
    return {**os.environ, **settings()}


def include_folder() -> Path:
    """Returns the folder of Verilator's runtime."""
    root = run_tool([conda.program("verilator"), "--getenv", "VERILATOR_ROOT"], env=_environment())
    return Path(root.stdout.strip()) / "include"


def verilate(system: Staged, folder: Path, options: Sequence[str]) -> str:
    """Runs Verilator in `folder`, and returns its warnings. Its messages name the original files."""
    system.write(folder)
    includes = [f"-I{name}" for name in system.include_dirs]
    arguments = ["--top-module", TOP, "--relative-includes", "--quiet", *includes, *options, *system.sources]
    program = conda.program("verilator")
    done = run_tool([program, *arguments], cwd=folder, env=_environment(), timeout=3600, check=False)
    messages = system.with_original_names(done.stderr.strip())
    if done.returncode != 0:
        first_error = messages[max(messages.find("%Error"), 0) :] if "-Wno-fatal" in options else messages
        raise ProgramError(f"Verilator refused the RTL:\n{first_error}")
    return messages


def lint(system: Staged) -> None:
    """Raises ProgramError with every warning of -Wall that concerns a file of ours."""
    with TemporaryDirectory(prefix="hbslab-") as folder:
        verilate(system, Path(folder), ["--lint-only", "-Wall", "--assert"])
