"""Write a variant's headers, kernels, plug-in and RTL, for your own build."""

import re
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hbslab.cli import options
from hbslab.cli.new_folder import fill, require_empty
from hbslab.errors import InputError
from hbslab.isa import resolve_variant
from hbslab.workloads.export import export_files


def command(
    variant: options.Variant,
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A new or empty folder. Default: hbslab-VARIANT.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The same.")] = None,
    params: options.Params = None,
    extensions: options.Extensions = None,
) -> None:
    """Write a variant's headers, runtime, kernels, Spike plug-in and RTL file list, with a Makefile."""
    if folder and out:
        raise InputError("name the folder once")
    label = resolve_variant(variant, extensions or ()).label
    folder = folder or out or Path("hbslab-" + re.sub(r"\W", "-", label.replace("=", "")))
    require_empty(folder)
    files = export_files(variant, params, extensions or ())
    fill(folder, files)
    print(f"Wrote {label} to {folder}: {len(files)} files. variant.mk lists the flags and sources. Try:")
    print("  " + shlex.join(["make", "-C", str(folder), "run"]))
