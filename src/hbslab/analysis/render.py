"""Executes a study's notebook on its results, and makes one self-contained page of it."""

import html
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
from markdown_it import MarkdownIt

from hbslab import cache, progress
from hbslab.errors import InputError, ProgramError, refusing_os_errors
from hbslab.paths import data_root, package_root
from hbslab.study.kind import Point
from hbslab.study.output import NOT_A_PACKAGE, REPORT_FILE, RESULT_FILES, OutputFolder
from hbslab.study.records import Record, is_rejection, leaves, mixed_warning, read_results
from hbslab.study.user_files import source_digest

# Set while a notebook is executed: the results to read, and the folder to draw into.
RESULTS_VARIABLE = "HBSLAB_REPORT_RESULTS"
FOLDER_VARIABLE = "HBSLAB_REPORT_FOLDER"
DEFAULT_NOTEBOOK = "default.ipynb"
HIDDEN_TAG = "remove-cell"  # Jupyter Book's name for a cell that runs, and is not on the page.
CELL_SECONDS = 3600
KERNEL_START_SECONDS = 300
LONGEST_SOCKET_FOLDER = 80  # A socket's path is limited; beyond this the kernel listens on loopback.
MOST_FAILURES_SHOWN = 20
_LIBRARIES = ("matplotlib", "numpy", "pandas", "markdown-it-py")


def markdown_html(text: str) -> str:
    """Renders Markdown. Tags in it stay text, and it can load no image from elsewhere."""
    rendered: str = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(text)
    return rendered


def fill_template(name: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template(name).render(**values)


def rejection_note(records: Iterable[Record]) -> str:
    """Returns the sentence that names a study's rejected signatures, or nothing if it has none."""
    if not (points := [Point(each["kind"], each["point"]) for each in records if is_rejection(each)]):
        return ""
    more = f", and at {len(points) - 1:,} more of the study's points" if points[1:] else ""
    return f"The signature was rejected at {points[0]}{more}."


def notebook_path(name: str | Path | None) -> Path:
    """Finds a notebook. results.json names a built-in one by its file name, and others by their path."""
    return data_root() / "analysis" / (name or DEFAULT_NOTEBOOK)


def read_notebook(path: Path) -> Any:
    import nbformat

    try:
        with refusing_os_errors(f"cannot read the notebook {path}"):
            return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        advice = f"start from a copy of {notebook_path(None)}"
        raise InputError(f"{path} is no Jupyter notebook; {advice}") from None


def _execute(notebook: Any, folder: Path, variables: dict[str, str]) -> None:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError

    with TemporaryDirectory(prefix="hbslab-") as scratch:
        over_socket = {"transport": "ipc", "ip": f"{scratch}/kernel"}
        # With no folders to search, "python3" is this interpreter, whatever kernels the user has installed.
        manager = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            **(over_socket if len(scratch) < LONGEST_SOCKET_FOLDER else {}),
            connection_file=f"{scratch}/kernel.json",
        )
        client = NotebookClient(
            notebook,
            km=manager,
            allow_errors=True,
            timeout=CELL_SECONDS,
            startup_timeout=KERNEL_START_SECONDS,
            shutdown_kernel="immediate",
            resources={"metadata": {"path": str(folder)}},
        )
        environment = os.environ | variables | {"IPYTHONDIR": scratch}
        try:
            # NotebookClient.execute would take Ctrl-C for itself, and turn it into an error.
            with client.setup_kernel(env=environment, cleanup_kc=True, stdout=DEVNULL, stderr=DEVNULL):
                for position, cell in enumerate(notebook.cells):
                    client.execute_cell(cell, position)
        except (RuntimeError, CellTimeoutError) as error:
            cause = str(error).partition("\n")[0]
            raise ProgramError(
                f"the notebook did not finish: {cause}; the results are kept, try --redraw"
            ) from None


def _output_html(output: Any) -> str:
    if output.output_type == "error":
        problem = html.escape(f"{output.ename}: {output.evalue}")
        return f'<div class="gap"><p>This part could not be drawn.</p><pre>{problem}</pre></div>'
    if output.output_type == "stream":
        return f"<pre>{html.escape(output.text)}</pre>" if output.name == "stdout" else ""
    data = output.data
    if "text/html" in data:
        return str(data["text/html"])
    if "image/png" in data:
        encoded = html.escape(data["image/png"].strip())
        return f'<p><img alt="A figure" src="data:image/png;base64,{encoded}"></p>'
    if "text/markdown" in data:
        return markdown_html(data["text/markdown"])
    return f"<pre>{html.escape(data.get('text/plain', ''))}</pre>"


def section_of(cell: Any) -> str | None:
    """Returns the name of the section that a cell belongs to, which is its tag."""
    return next((tag for tag in cell.metadata.get("tags", ()) if tag != HIDDEN_TAG), None)


def _outputs(cell: Any) -> list[Any]:
    hidden = HIDDEN_TAG in cell.metadata.get("tags", ())
    return [output for output in cell.get("outputs", ()) if not hidden or output.output_type == "error"]


def _is_idle(cells: list[Any]) -> bool:
    """Returns whether these cells hold a section of a report that added nothing."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    is_section = any(section_of(cell) or cell.source.endswith("(report)") for cell in code)
    return is_section and not any(map(_outputs, code))


def _cells_html(notebook: Any) -> Iterator[str]:
    """Yields the HTML of each cell. A section that added nothing is left out, with its heading."""
    parts: list[list[Any]] = [[]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            parts.append([])
        parts[-1].append(cell)
    for cell in (cell for cells in parts if not _is_idle(cells) for cell in cells):
        yield from map(_output_html, _outputs(cell))
        if cell.cell_type == "markdown" and HIDDEN_TAG not in cell.metadata.get("tags", ()):
            yield markdown_html(cell.source)


def _page(document: dict[str, Any], notebook: Any) -> str:
    points, numbers = document["points"], count(1)
    body = re.sub("<h2>", lambda _: f'<h2 id="section-{next(numbers)}">', "\n".join(_cells_html(notebook)))
    headings = re.findall(r'<h2 id="section-\d+">(.*?)</h2>', body, re.DOTALL)
    provenance = {pair: None for point in points for pair in leaves(point["provenance"].get("study", {}))}
    failures: dict[str, list[Point]] = {}
    for point in points:
        if point["error"] is not None:
            failures.setdefault(point["error"], []).append(Point(point["kind"], point["point"]))
    return fill_template(
        "report.html",
        title=document["study"]["title"],
        description=markdown_html(document["study"]["description"]),
        headings=[html.unescape(re.sub("<.*?>", "", heading)) for heading in headings],
        mixed=document.get("mixed") and mixed_warning(document["mixed"]),
        failures=failures,
        rejections=rejection_note(points),
        most_failures=MOST_FAILURES_SHOWN,
        points=len(points),
        body=body,
        version=document["hbslab"],
        provenance=[(name.removeprefix("tools."), value) for name, value in provenance if value],
    )


def _draw(results: Path, path: Path, folder: Path) -> list[str]:
    notebook = read_notebook(path)
    variables = {RESULTS_VARIABLE: str(results.resolve()), FOLDER_VARIABLE: str(folder.resolve())}
    _execute(notebook, path.parent, variables)
    (folder / REPORT_FILE).write_text(_page(read_results(results), notebook), encoding="utf-8")
    return [
        f"{section_of(cell) or cell.source.strip().splitlines()[-1]}: {output.ename}: {output.evalue}"
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "error"
    ]


def _draw_once(results: Path, path: Path, folder: Path) -> list[str]:
    """Draws a built-in notebook, or copies what it drew before. It reads nothing but what the key holds."""
    published = sorted((data_root() / "experiments" / "published").glob("*.toml"))
    code = [package_root() / "analysis", source_digest(), *map(version, _LIBRARIES)]
    key = cache.key(results, path, published, code)
    if drawn := cache.find("report", key):
        shutil.copytree(drawn, folder, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        return []
    if not (errors := _draw(results, path, folder)):
        cache.entry("report", key, lambda entry: shutil.copytree(folder, entry, dirs_exist_ok=True))
    return errors


def draw_report(
    results: Path, out: Path, notebook_file: Path | None = None, *, use_cache: bool = False
) -> list[str]:
    """Writes report.html and the files beside it into `out`. Returns the errors of the cells that failed."""
    path = notebook_file or notebook_path(read_results(results)["study"]["notebook"])
    draw = _draw_once if use_cache and path.parent == notebook_path(None).parent else _draw
    output = OutputFolder(out)
    output.claim([REPORT_FILE])
    with progress.task("Drawing the report"), output.replacing(keep=[*RESULT_FILES, NOT_A_PACKAGE]) as draft:
        return draw(results, path, draft)
