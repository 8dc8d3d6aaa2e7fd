"""Runs Verilator on a variant's simulated system, to lint it or to translate it into C++."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab.build.rtl import Design
from hbslab.errors import ProgramError
from hbslab.paths import data_root
from hbslab.tools import conda
from hbslab.tools.process import run_tool

TOP = "hbs_system"


def system_files() -> tuple[Path, Path]:
    folder = data_root() / "rtl" / "system"
    return folder / "waivers.vlt", folder / f"{TOP}.sv"


def _environment() -> dict[str, str]:
    if conda.own_program("verilator"):
        return dict(os.environ)
    return {
        **os.environ,
        "VERILATOR_ROOT": str(conda.program("verilator").parents[1] / "share" / "verilator"),
    }


def include_folder() -> Path:
    """Where Verilator's runtime is."""
    root = run_tool([conda.program("verilator"), "--getenv", "VERILATOR_ROOT"], env=_environment())
    return Path(root.stdout.strip()) / "include"


def _stage(design: Design, folder: Path) -> dict[str, Path]:
    """Copies the sources to plain relative names, since Verilator splits at spaces and expands '$'."""
    waivers, system = system_files()
    own = (waivers, *design.own, system, *design.headers)
    places = {parent: index for index, parent in enumerate(dict.fromkeys(path.parent for path in own))}
    staged = {f"core/{path.name}": path for path in design.core}
    for path in own:
        staged[f"own{places[path.parent]}/{'_'.join(path.name.replace('$', ' ').split())}"] = path
    for name, path in staged.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)
    return staged


def verilate(design: Design, folder: Path, options: Sequence[str]) -> str:
    """Runs Verilator in `folder`, and returns its warnings. Its messages name the original files."""
    staged = _stage(design, folder)
    sources = sorted(
        (name for name in staged if not name.endswith(".svh")), key=lambda name: ".vlt" not in name
    )
    arguments = ["--top-module", TOP, "--relative-includes", "--quiet", *options, *sources]
    done = run_tool(
        [conda.program("verilator"), *arguments], cwd=folder, env=_environment(), timeout=3600, check=False
    )
    messages = done.stderr.strip()
    for name, path in staged.items():
        messages = messages.replace(f" {name}:", f" {path}:")
    if done.returncode != 0:
        first_error = messages[max(messages.find("%Error"), 0) :] if "-Wno-fatal" in options else messages
        raise ProgramError(f"Verilator refused the RTL:\n{first_error}")
    return messages


def lint(design: Design) -> None:
    """Raises ProgramError with every warning of -Wall that concerns a file of ours."""
    with TemporaryDirectory(prefix="hbslab-") as folder:
        verilate(design, Path(folder), ["--lint-only", "-Wall", "--assert"])
