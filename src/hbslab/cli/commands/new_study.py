"""Copy a built-in study and its notebook, to add your own designs."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hbslab.paths import fill_folder, require_empty
from hbslab.study.copies import NOTEBOOK_FILE, STUDY_FILE, study_files
from hbslab.study.definition import built_in_studies


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    original: Annotated[
        str, Option("--from", metavar="NAME", help=f"One of: {', '.join(built_in_studies())}.")
    ],
) -> None:
    """Copy a built-in study as DIR/study.toml, with the notebook that makes its report."""
    require_empty(folder)
    fill_folder(folder, study_files(original, folder.resolve().name))
    print(f"Wrote {folder / STUDY_FILE} and {folder / NOTEBOOK_FILE}. Edit them, and then:")
    for words in (["--dry-run"], []):
        print("  " + shlex.join(["hbslab", "study", str(folder / STUDY_FILE), *words]))
