"""Measures stored results again, past every cache of results, and says what differs."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hbslab.errors import InputError
from hbslab.study import engine
from hbslab.study.kind import Point
from hbslab.study.points import Entry
from hbslab.study.records import Record, check_results, leaves, read_json, results_file
from hbslab.study.user_files import UserFiles
from hbslab.workloads.request import Request

_ABSENT = "(absent)"
_NAMING_KEYS = ("mnemonic", "name", "caller", "callee")


@dataclass(frozen=True)
class Difference:
    point: str
    field: str
    stored: Any
    now: Any


@dataclass
class Reproduction:
    """`changes` are differences in sources, tools and flags. Alone, they do not fail a reproduction."""

    points: int
    differences: list[Difference] = field(default_factory=list)
    changes: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    skipped: int = 0

    def compare(self, point: str, stored: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        self.differences += [Difference(point, *found) for found in _differences(stored, now, "")]

    def note_changes(self, stored: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        before, after = dict(leaves(stored)), dict(leaves(now))
        for name in before | after:
            if before.get(name) != after.get(name):
                self.changes.setdefault(name, (before.get(name), after.get(name)))


def _by_name(entries: Sequence[Any]) -> dict[str, Any]:
    """A list's entries under their names, so that one new row does not make all later ones differ."""
    names = [
        " ".join(str(entry[key]) for key in _NAMING_KEYS if key in entry) if isinstance(entry, dict) else ""
        for entry in entries
    ]
    if not all(names) or len(set(names)) < len(names):
        names = [str(position) for position in range(len(entries))]
    return dict(zip(names, entries, strict=True))


def _differences(stored: Any, now: Any, name: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(stored, list) and isinstance(now, list):
        stored, now = _by_name(stored), _by_name(now)
    if isinstance(stored, dict) and isinstance(now, dict):
        for key in stored | now:
            yield from _differences(
                stored.get(key, _ABSENT), now.get(key, _ABSENT), f"{name}.{key}".lstrip(".")
            )
    elif stored != now and json.dumps(stored) != json.dumps(now):  # NaN differs from itself.
        yield name, stored, now


def _as_stored(value: Mapping[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(value)))


def _extensions(recorded: Sequence[str], given: Sequence[Path]) -> tuple[Path, ...]:
    folders = tuple(Path(folder).expanduser().resolve() for folder in given or recorded)
    if missing := [folder for folder in folders if not folder.exists()]:
        raise InputError(f"the results need the extension {missing[0]}; say where it is with --extension DIR")
    return folders


def _reproduce_run(stored: dict[str, Any], path: Path, extensions: Sequence[Path]) -> Reproduction:
    from hbslab.workloads.runner import run

    provenance = stored.pop("provenance", None)
    inputs = provenance.get("inputs") if isinstance(provenance, dict) else None
    if not isinstance(inputs, dict):
        raise InputError(
            f"{path} does not record a workload's inputs; give the JSON of 'hbslab run' or a study"
        )
    request = Request.from_json(
        inputs | {"extensions": _extensions(inputs.get("extensions", ()), extensions)}
    )
    now = _as_stored(run(request, use_cache=False).to_json())
    reproduction = Reproduction(points=1)
    reproduction.note_changes(provenance, now.pop("provenance"))
    reproduction.compare(f"{request.workload} {request.variant}", stored, now)
    return reproduction


def reproduce(
    path: Path, *, jobs: int | None = None, scheduler: str | None = None, extensions: Sequence[Path] = ()
) -> Reproduction:
    """`path` is a study's results.json or its folder, or what `hbslab run --json` printed."""
    path = results_file(path)
    document = read_json(path)
    if "workload" in document:
        return _reproduce_run(document, path, extensions)
    check_results(document, path)
    folders = _extensions(document["study"]["extensions"], extensions)
    records: list[Record] = [record for record in document["points"] if record["error"] is None]
    if not records:
        raise InputError(
            f"every point of {path} failed, so there is nothing to reproduce; run the study again"
        )
    entries = [Entry(record["group"], Point(record["kind"], record["point"], folders)) for record in records]
    reproduction = Reproduction(len(records), skipped=len(document["points"]) - len(records))
    files = UserFiles(folders)
    with engine.open_pool(files, jobs, scheduler) as pool:
        plan = engine.plan(entries, files, pool, fresh=True)
        waiting: dict[str | None, list[tuple[Entry, Record]]] = {}
        for key, entry, record in zip(plan.keys, entries, records, strict=True):
            waiting.setdefault(key, []).append((entry, record))
        for outcome in plan.outcomes(pool, "Reproducing"):
            for entry, record in waiting[outcome.key]:
                if outcome.error is not None:
                    reproduction.differences.append(
                        Difference(str(entry.point), "error", None, outcome.error)
                    )
                    continue
                now = _as_stored(plan.record(entry, outcome.key, outcome.result, None))
                reproduction.compare(str(entry.point), record["result"], now["result"])
                reproduction.note_changes(record["provenance"], now["provenance"])
    reproduction.differences.sort(key=lambda difference: difference.point)
    return reproduction
