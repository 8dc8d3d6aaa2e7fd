"""Measures a whole study, and writes results.json and results.csv."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from hbslab import progress
from hbslab.paths import data_root
from hbslab.study import engine, records
from hbslab.study.definition import Study
from hbslab.study.kind import Point
from hbslab.study.output import NOT_A_PACKAGE, REPORT_FILE, RESULT_FILES, OutputFolder
from hbslab.study.points import Entry, expand
from hbslab.study.user_files import UserFiles

# Python takes any folder for a package, and pandas fails on an empty one with one of these names.
_IMPORTED_BY_PANDAS = ("bottleneck", "numexpr")
_NOT_A_PACKAGE_TEXT = """# Without this file, pandas cannot be imported from the folder above.
raise ImportError("this folder holds results of hbslab, and is no package")
"""


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    scheduler: str | None = None
    use_cache: bool = True
    only: Callable[[Point], bool] | None = None


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def count_points(count: int) -> str:
    return f"{count:,} point{'' if count == 1 else 's'}"


def describe(batch: engine.Batch) -> str:
    counts = f"{count_points(len(batch.entries))}, {len(batch.pending):,} to measure"
    if not batch.pending:
        return counts
    return f"{counts}: about {duration(batch.expected_seconds)} with {batch.slots} at a time, plus any builds"


def _header(study: Study) -> dict[str, Any]:
    notebook, built_in = study.notebook, data_root() / "analysis"
    return {
        "hbslab": version("hbslab"),
        "study": {
            "name": study.name,
            "title": study.title,
            "description": study.description,
            "extensions": [str(folder) for folder in study.extensions],
            "programs": {fields["workload"]: fields for fields in study.programs.values()},
            "notebook": notebook and (notebook.name if notebook.parent == built_in else str(notebook)),
            "covers": [asdict(cover) for cover in study.covers],
            "published": study.published,
        },
    }


def _write(study: Study, batch: engine.Batch, folder: Path) -> None:
    columns: dict[str, None] = {}
    # The heading of the CSV is known only after the last point, so its rows wait in a file.
    with TemporaryFile("w+", dir=folder) as rows:

        def noted(record: records.Record) -> records.Record:
            row = records.flatten(record)
            columns.update(dict.fromkeys(row))
            rows.write(json.dumps(row) + "\n")
            return record

        with (folder / "results.json").open("w", encoding="utf-8") as file:
            records.write_json(file, _header(study) | {"mixed": batch.mixed}, map(noted, batch.records()))
        rows.seek(0)
        with (folder / "results.csv").open("w", encoding="utf-8", newline="") as file:
            records.write_csv(file, columns, map(json.loads, rows))


def _chosen(study: Study, options: Options) -> list[Entry]:
    return [entry for entry in expand(study) if options.only is None or options.only(entry.point)]


def dry_run(study: Study, options: Options) -> engine.Batch:
    entries, files = _chosen(study, options), UserFiles(study.extensions)
    with engine.open_pool(files, options.jobs, options.scheduler) as pool:
        return engine.look_up(entries, files, pool, use_cache=options.use_cache)


def measure_study(study: Study, out: Path, options: Options) -> engine.Batch:
    """Writes the results into `out`, and removes the report of any earlier ones."""
    entries, files = _chosen(study, options), UserFiles(study.extensions)
    output = OutputFolder(out)
    with engine.open_pool(files, options.jobs, options.scheduler) as pool:
        batch = engine.look_up(entries, files, pool, use_cache=options.use_cache)
        output.claim([*RESULT_FILES, REPORT_FILE])
        progress.notice(f"{study.name}: {describe(batch)}")
        batch.measure(pool, study.name)
    with output.replacing() as draft:
        _write(study, batch, draft)
        if out.resolve().name in _IMPORTED_BY_PANDAS:
            (draft / NOT_A_PACKAGE).write_text(_NOT_A_PACKAGE_TEXT, encoding="utf-8")
    return batch
