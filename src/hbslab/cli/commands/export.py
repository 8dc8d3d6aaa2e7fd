"""Write a variant's headers, kernels, plug-in and RTL, and a system to simulate or load."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hbslab import api
from hbslab.cli import options
from hbslab.errors import InputError

_SYSTEM = {
    "workload": options.optional(
        list[str],
        "--workload",
        "W",
        "The system's firmware: a workload, or a source file. Repeat it for more.",
    ),
    "ram_base": options.optional(str, "--ram-base", "ADDRESS", "Where its RAM lies. Default: 0x80000000."),
    "ram_size": options.optional(
        str, "--ram-size", "BYTES", "Such as 128KiB. Default: what the firmware needs."
    ),
}


@options.taking(_SYSTEM, options.CASE)
def command(
    variant: options.Variant,
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A new or empty folder. Default: hbslab-VARIANT.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The same.")] = None,
    **given: Any,
) -> None:
    """Write a variant's headers, runtime, kernels, Spike plug-in and RTL, and a complete system."""
    if folder and out:
        raise InputError("name the folder once")
    done = api.export(variant, folder or out, **given)
    wrote = f"Wrote {done.variant} to {done.folder}: {len(done.files)} files."
    print(f"{wrote} variant.mk lists the flags and sources. Try:")
    targets = {"run": "the example main.c, on Spike"}
    if "cycles" in done.to_json():
        targets["sim"] = f"{done.workload} on the system, with {done.ram_size >> 10:,} KiB of RAM"
        targets["fpga"] = "its bitstream for the ULX3S-85F"
    for target, meaning in targets.items():
        print(f"  make -C {shlex.quote(str(done.folder))} {target:4}  # {meaning}")
