"""The options that several commands share, as annotations: `def command(variant: options.Variant)`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_VARIANT_HELP = "NAME[:knob=value,...]; 'hbslab list variants' shows them."

Workload = Annotated[str, Argument(metavar="WORKLOAD", help="'hbslab list workloads' shows them.")]
Variant = Annotated[str, Option("--variant", metavar="V", help=_VARIANT_HELP)]
Variants = Annotated[list[str], Option("--variant", metavar="V", help=f"{_VARIANT_HELP} Repeat it.")]
Params = Annotated[
    str | None,
    Option(
        "--params",
        metavar="P",
        help="A parameter set with its knobs, or a hash or permutation; 'hbslab list params' shows them.",
    ),
]
Simulator = Annotated[
    str, Option("--sim", metavar="spike|rtl", help="Spike with the timing model, or the Verilated RTL.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
NoCache = Annotated[bool, Option("--no-cache", help="Run again, even if the result is cached.")]
Extensions = Annotated[
    list[Path] | None,
    Option("--extension", metavar="DIR", help="Also take the variants of this folder. May be repeated."),
]
Rows = Annotated[int, Option("--rows", metavar="N", min=1, help="Lines in each table.")]
