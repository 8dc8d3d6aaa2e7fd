"""Runs Yosys, ABC and OpenSTA in a scratch folder, which is kept only if one of them fails."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbslab.cost.design import Design
from hbslab.cost.library import Library
from hbslab.errors import ProgramError
from hbslab.tools import conda, debian
from hbslab.tools.process import run_tool, tool_identity

LIBERTY = "cells.lib"
_TIMEOUT_SECONDS = 3600
_UNROLL_LIMIT = 1_000_000
_ERROR_LINE = re.compile(
    r"^(?!ABC:)(?:(?:.*?: )?(?:ERROR|[Ee]rror)\b|.*has failed|Cannot open).*", re.MULTILINE
)


class SynthesisError(ProgramError):
    """A synthesis tool failed. The message has its first error, and the place of its log."""


def sta_program() -> Path:
    return debian.program(["sta"], debian.OPENSTA, ", or put your own on the PATH")


def yosys_version() -> str:
    return conda.version("yosys")


def sta_version() -> str:
    return "{} ({})".format(*tool_identity(sta_program(), "-version"))


@dataclass(frozen=True)
class Workspace:
    """Tools see only the plain file names in `folder`, so no user's path has to be quoted in a script."""

    subject: str
    folder: Path

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def use_library(self, library: Library) -> None:
        self.write(LIBERTY, library.text)

    def _run(self, step: str, command: Sequence[str | Path], script: Sequence[str], product: str) -> None:
        self.write(f"{step}.script", "\n".join([*script, ""]))
        done = run_tool([*command, f"{step}.script"], cwd=self.folder, timeout=_TIMEOUT_SECONDS, check=False)
        log = done.stdout + done.stderr
        self.write(f"{step}.log", log)
        # ABC and OpenSTA report errors with status 0.
        error = _ERROR_LINE.search(log)
        if done.returncode == 0 and not error and (self.folder / product).is_file():
            return
        reason = error[0].strip() if error else f"it ended with status {done.returncode} and no result"
        raise SynthesisError(
            f"{Path(command[0]).name} failed on {self.subject}: {reason} (log: {self.folder / step}.log)"
        )

    def yosys(self, step: str, script: Sequence[str], product: str) -> None:
        self._run(step, [conda.program("yosys"), "-s"], script, product)

    def abc(self, step: str, script: Sequence[str], product: str) -> None:
        self._run(step, [conda.program("yosys").with_name("yosys-abc"), "-s", "-f"], script, product)

    def sta(self, step: str, script: Sequence[str], product: str) -> None:
        self._run(step, [sta_program(), "-no_init", "-no_splash", "-exit"], script, product)

    def reading(self, design: Design) -> list[str]:
        """Returns Yosys commands that read a design, flat but for its rounds. Only registers keep names."""
        arguments = [f"--top {design.top}", f"--unroll-limit {_UNROLL_LIMIT}"]
        arguments += ["--ignore-assertions", "--ignore-initial", "--ignore-timing"]
        arguments += [f"--blackboxed-module {name}" for name in [*design.rounds, *design.macros]]
        arguments += [f"-G {name}={value}" for name, value in design.parameters.items()]
        design.staged.write(self.folder)
        arguments += [*(f"-I {name}" for name in design.staged.include_dirs)]
        arguments += [f'"{name}"' for name in design.staged.sources]
        self.write("sources.f", "\n".join([*arguments, ""]))
        return [
            "read_slang -f sources.f",
            "setattr -unset init",
            # Slang hands a black box its local parameters, which later passes refuse.
            *(
                f"setparam -unset {parameter} t:{name}"
                for name, module in design.rounds.items()
                for parameter in module.local_parameters
            ),
            "rename -hide w:* t:$*dff* t:$*latch* %u %co1:+[Q] %d c:* %d",
            "opt_clean",
            f"tee -q -o macros.txt select -list t:{design.macros[0]}" if design.macros else "",
            *(f"expose -evert t:{name}" for name in design.macros),
        ]

    def found_macro(self) -> bool:
        """Returns whether the design that was read holds a memory macro."""
        return (self.folder / "macros.txt").is_file() and bool(self.read("macros.txt").strip())


@contextmanager
def workspace(subject: str) -> Iterator[Workspace]:
    folder = Path(tempfile.mkdtemp(prefix="hbslab-synth-"))
    keep = False
    try:
        yield Workspace(subject, folder)
    except SynthesisError:
        keep = True
        raise
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
