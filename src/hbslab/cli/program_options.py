"""The options that build and measure a user's own program, for every command that takes one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from hbslab.cli.option_groups import with_group
from hbslab.errors import InputError, nearest_names
from hbslab.sim.job import DEFAULT_MAX_CYCLES
from hbslab.workloads.catalog import WORKLOADS
from hbslab.workloads.user_program import UserProgram


@dataclass(frozen=True)
class ProgramOptions:
    include: Annotated[
        list[Path] | None,
        Option("-I", "--include", metavar="DIR", help="A folder of headers. May be repeated."),
    ] = None
    define: Annotated[
        list[str] | None, Option("-D", "--define", metavar="NAME[=VALUE]", help="A macro. May be repeated.")
    ] = None
    cflags: Annotated[str, Option(metavar="FLAGS", help="Further flags for GCC, after -O2 -g.")] = ""
    region: Annotated[
        str | None, Option(metavar="program|markers", help="What to measure: the markers, if there are any.")
    ] = None
    function: Annotated[
        str | None, Option(metavar="NAME", help="Measure this function, with its callees.")
    ] = None
    max_cycles: Annotated[int, Option(metavar="N", help="Stop a program that runs longer.")] = (
        DEFAULT_MAX_CYCLES
    )

    def workload_in(self, words: list[str]) -> str | None:
        """The workload that the arguments name, or None if they are files."""
        name = words[0].strip().lower()
        if len(words) > 1 or Path(words[0]).is_file() or (name not in WORKLOADS and set(name) & set("./")):
            return None
        if name not in WORKLOADS:
            raise InputError(
                f"{words[0]!r} is neither a file nor a workload; {nearest_names(name, WORKLOADS)}"
            )
        if self != ProgramOptions():
            raise InputError(
                f"{name} is a workload; options such as -D and --function are for your own program"
            )
        return name

    def request(
        self, files: list[str], variant: str, params: str | None, extensions: list[Path] | None
    ) -> UserProgram:
        return UserProgram(
            [Path(file) for file in files],
            variant,
            extensions=extensions or (),
            include_dirs=self.include or (),
            defines=self.define or (),
            flags=self.cflags,
            params=params,
            region=self.region,
            function=self.function,
            max_cycles=self.max_cycles,
        )


def with_program_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's parameter `program: ProgramOptions` by an option for each of its fields."""
    return with_group("program", ProgramOptions, command)
