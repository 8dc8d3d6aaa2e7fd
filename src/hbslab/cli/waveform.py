"""The options that ask for a waveform of an RTL run."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hbslab.errors import InputError

if TYPE_CHECKING:
    from hbslab.sim.rtl import Waveform

DEFAULT_CYCLES = "0:9999"

File = Annotated[
    Path | None, Option("--waveform", metavar="FILE", help="Also write the RTL's signals to this VCD file.")
]
Cycles = Annotated[
    str | None,
    Option(
        "--cycles",
        metavar="FIRST:LAST",
        help=f"The waveform's cycles, from the program's first instruction. Default: {DEFAULT_CYCLES}.",
    ),
]


def waveform_of(
    file: Path | None, cycles: str | None, simulator: str, sources: Sequence[str] = ()
) -> "Waveform | None":
    if file is None:
        if cycles is not None:
            raise InputError("--cycles chooses the cycles of a waveform; add --waveform FILE")
        return None
    if simulator.strip().lower() != "rtl":
        raise InputError("only the RTL has a waveform; add --sim rtl")
    if file.is_file() and file.resolve() in (Path(source).resolve() for source in sources):
        raise InputError(f"{file} is one of the inputs; name another file to write")
    found = re.fullmatch(r"(\d{1,18})(?::|-|\.\.)(\d{1,18})", re.sub(r"[\s,_]", "", cycles or DEFAULT_CYCLES))
    if not found:
        raise InputError(f"--cycles {cycles!r} is no range; write FIRST:LAST, such as 1000:2000")
    from hbslab.sim.rtl import Waveform

    return Waveform(file, int(found[1]), int(found[2]))
