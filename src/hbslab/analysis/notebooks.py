"""Runs the sections of the notebooks in analysis/ as functions, and keeps outputs out of the stored files.

python -m hbslab.analysis.notebooks [NAME...] [--check]
"""

import argparse
import json
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hbslab.analysis.render import notebook_path, read_notebook, section_of
from hbslab.paths import data_root, fill_folder, stale_files

if TYPE_CHECKING:
    from hbslab.analysis.report import Report

_METADATA = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


@cache
def _code_cells(name: str) -> list[tuple[str | None, str]]:
    cells = read_notebook(notebook_path(f"{name}.ipynb")).cells
    return [(section_of(cell), cell.source) for cell in cells if cell.cell_type == "code"]


def section_names(name: str) -> list[str]:
    """Returns the sections of a built-in notebook, in its order."""
    return list(dict.fromkeys(section for section, _ in _code_cells(name) if section))


def run_sections(name: str, report: "Report", chosen: Collection[str]) -> dict[str, Any]:
    """Runs these sections of a built-in notebook, and the cells that all share. Returns their variables."""
    from hbslab.analysis.report import IN_PROGRESS

    variables: dict[str, Any] = {"__name__": "__main__"}
    token = IN_PROGRESS.set(report)
    try:
        for section, source in _code_cells(name):
            if section is None or section in chosen:
                exec(compile(source, f"<{name}.ipynb, {section or 'a shared cell'}>", "exec"), variables)
    finally:
        IN_PROGRESS.reset(token)
    return variables


def sections(name: str) -> Callable[[str], Any]:
    """Returns a module's `__getattr__`, which offers each section of a notebook as a function of a report."""

    def function(section: str) -> Callable[["Report"], None]:
        def add_to(report: "Report") -> None:
            run_sections(name, report, [section])

        add_to.__name__ = add_to.__qualname__ = section
        return add_to

    def attribute(wanted: str) -> Any:
        if wanted == "SECTIONS":
            return tuple(map(function, section_names(name)))
        if wanted.startswith("_") or wanted not in section_names(name):
            raise AttributeError(f"{name}.ipynb has no section {wanted!r}")
        return function(wanted)

    return attribute


def stored_text(path: Path) -> str:
    """Returns a notebook without what running it leaves behind."""
    notebook = json.loads(path.read_bytes()) | {"metadata": _METADATA}
    for cell in notebook["cells"]:
        cell["metadata"] = {"tags": tags} if (tags := cell["metadata"].get("tags")) else {}
        if cell["cell_type"] == "code":
            cell.update(execution_count=None, outputs=[])
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="studies; all by default")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if one is stale")
    options = parser.parse_args()
    chosen = {name.replace("_", "-") for name in options.names}
    texts = {
        path.name: stored_text(path)
        if path.stem in chosen or not chosen
        else path.read_text(encoding="utf-8")
        for path in (data_root() / "analysis").glob("*.ipynb")
    }
    if not options.check:
        fill_folder(data_root() / "analysis", texts)
    elif stale := stale_files(data_root() / "analysis", texts):
        parser.exit(1, f"not as they are stored: {', '.join(stale)}; run 'make generate'\n")


if __name__ == "__main__":
    main()
