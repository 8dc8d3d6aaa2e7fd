"""Runs a study and draws its report, for the command line and for Python."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hbslab.errors import InputError
from hbslab.study.definition import load_study
from hbslab.study.execution import Options, measure_study
from hbslab.study.output import REPORT_FILE
from hbslab.study.records import read_results, results_file

RESULTS_FOLDER = Path("results")


@dataclass(frozen=True)
class StudyRun:
    """What a study's run came to. There is a line for each failed point, and for each part not drawn."""

    folder: Path
    report: Path | None
    points: int | None = None
    measured: int = 0
    failures: list[str] = field(default_factory=list)
    report_errors: list[str] = field(default_factory=list)
    mixed: list[str] = field(default_factory=list)
    """The sources that were edited while the study ran."""


def run_study(
    name: str | Path,
    out: Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    extensions: Sequence[Path] = (),
    use_cache: bool = True,
    report: bool = True,
    **overrides: str | None,
) -> StudyRun:
    """Measures a study, built-in or from a file. `Results.load(run.folder)` reads what it wrote."""
    from hbslab.analysis import render

    study = load_study(name, extensions, **overrides)
    if study.notebook and report:
        render.read_notebook(study.notebook)  # Better refused now than after a night's work.
    folder = out or RESULTS_FOLDER / study.name
    batch = measure_study(study, folder, Options(jobs, scheduler, use_cache))
    errors = render.draw_report(results_file(folder), folder, use_cache=use_cache) if report else []
    return StudyRun(
        folder,
        folder / REPORT_FILE if report else None,
        points=len(batch.entries),
        measured=len(batch.pending),
        failures=[f"{entry.point}: {error}" for entry, error in batch.failures()],
        report_errors=errors,
        mixed=batch.mixed,
    )


def redraw(name: str | Path, out: Path | None = None) -> StudyRun:
    """Draws a report again. `name` is a study, or a results.json, or the folder of one."""
    from hbslab.analysis import render

    results, notebook = results_file(Path(name)), None
    if results.suffix.lower() != ".json" or (Path(name).is_dir() and not results.exists()):
        study = load_study(name)
        results = (out or RESULTS_FOLDER / study.name) / "results.json"
        notebook = render.notebook_path(study.notebook)
        if read_results(results)["study"].get("published", []) != list(study.published):
            raise InputError(f"the published figures changed since {results} was written; leave out --redraw")
    folder = out or results.parent
    errors = render.draw_report(results, folder, notebook)
    mixed = read_results(results).get("mixed", [])
    return StudyRun(folder, folder / REPORT_FILE, report_errors=errors, mixed=mixed)
