"""Measure a study's points, and write its figures, tables and report."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from hbslab import progress
from hbslab.analysis import pipeline
from hbslab.cli import options
from hbslab.cli.output import print_json, print_table
from hbslab.errors import InputError
from hbslab.study import execution
from hbslab.study.definition import Study, built_in_studies, load_study

MOST_FAILURES_PRINTED = 20

Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Points at a time; by default one per core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]


def _dry_run(study: Study, chosen: execution.Options, as_json: bool) -> Any:
    plan = execution.dry_run(study, chosen)
    rows = []
    for entry, key in zip(plan.entries, plan.keys, strict=True):
        seconds = plan.pending.get(key or "")
        state = f"fails: {entry.refusal}" if entry.refusal else "cached" if seconds is None else "to measure"
        rows.append((entry, state, seconds))
    if not as_json:
        table = [(entry.group, entry.point, seconds, state) for entry, state, seconds in rows]
        print_table(study.title, ["group", "point", ">expected s", "state"], table)
        print(execution.describe(plan))
    points = [
        {
            "group": entry.group,
            "kind": entry.point.kind,
            **entry.point.values,
            "state": state,
            "seconds": seconds,
        }
        for entry, state, seconds in rows
    ]
    return {"expected_seconds": plan.expected_seconds, "points": points}


def _print_run(run: pipeline.StudyRun, as_json: bool) -> None:
    for line in run.failures[:MOST_FAILURES_PRINTED]:
        progress.notice(f"failed: {line}")
    for line in run.report_errors:
        progress.notice(f"not drawn: {line}")
    if as_json:
        return
    if run.points is not None:
        failed = f", {len(run.failures):,} failed" if run.failures else ""
        points = execution.count_points(run.points)
        print(f"{points} ({run.measured:,} measured now{failed}): {run.folder / 'results.csv'}")
    if run.report:
        print(f"Report: {run.report}")


def command(
    name: Annotated[
        str,
        Argument(
            metavar="NAME|FILE.toml", help=f"A study file, 'all', or one of: {', '.join(built_in_studies())}."
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The output folder; results/NAME by default.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the points and the expected time.")] = False,
    redraw: Annotated[
        bool, Option("--redraw", help="Only draw the report again. NAME may then be a results.json.")
    ] = False,
    no_report: Annotated[
        bool, Option("--no-report", help="Only write results.json and results.csv.")
    ] = False,
    simulator: Annotated[
        str | None, Option("--sim", metavar="spike|rtl", help="Run every point on this simulator.")
    ] = None,
    no_cache: options.NoCache = False,
    extensions: options.Extensions = None,
    as_json: options.Json = False,
) -> None:
    """Measure a study's points, and write its figures, tables and report.

    'all' runs every built-in study, and writes index.html beside their folders.
    """
    if redraw and (dry_run or no_report or no_cache or simulator):
        raise InputError("--redraw measures nothing; leave out --dry-run, --no-report, --no-cache and --sim")
    everything = name.lower() == "all" and not Path(name).is_file()
    root = out or pipeline.RESULTS_FOLDER
    folders = {each: root / each for each in built_in_studies()} if everything else {name: out}
    printed, failed = {}, False
    for each, folder in folders.items():
        if dry_run:
            study = load_study(each, extensions or (), simulator)
            printed[each] = _dry_run(study, execution.Options(jobs, scheduler, no_cache), as_json)
            continue
        if redraw:
            run = pipeline.redraw(each, folder)
        else:
            run = pipeline.run_study(
                each,
                folder,
                jobs=jobs,
                scheduler=scheduler,
                simulator=simulator,
                extensions=extensions or (),
                use_cache=not no_cache,
                report=not no_report,
            )
        printed[each] = asdict(run) | {"folder": str(run.folder), "report": run.report and str(run.report)}
        failed = failed or bool(run.failures or run.report_errors)
        _print_run(run, as_json)
        if everything and not no_report:
            from hbslab.analysis.index import write_index

            progress.notice(f"Index: {write_index(root)}")
    if as_json:
        print_json({"schema": 1, **({"studies": printed} if everything else printed[name])})
    if failed:
        raise Exit(1)
