"""The stored form of a study's results: results.json, and its flat view results.csv."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO, TypedDict

from hbslab.errors import InputError, refusing_os_errors

SCHEMA = 1
LEADING_COLUMNS = ("workload", "variant", "params", "cycles")
_STUDY_KEYS = ("name", "title", "description", "extensions", "notebook")


class Record(TypedDict):
    group: str
    kind: str
    point: dict[str, Any]
    knobs: dict[str, Any]
    result: dict[str, Any]
    error: str | None
    provenance: dict[str, Any]


def leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the values of nested objects, under dotted names."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def is_rejection(record: Record) -> bool:
    """Returns whether the point is a verification that rejected its signature."""
    result = record["result"]
    return result.get("outputs", result).get("valid") is False


def flatten(record: Record) -> dict[str, Any]:
    """Returns the single values of a record: one row of results.csv."""
    row = {"group": record["group"], "kind": record["kind"], **record["point"]}
    if variant := row.get("variant"):
        row["variant_name"] = variant.partition(":")[0]
    row.update(leaves(record["knobs"], "knobs."))
    for name, value in leaves(record["result"]):
        if not isinstance(value, list) and row.get(name) is None:
            row[name] = value
    if is_rejection(record):
        row["rejected"] = True
    return row | {"ok": record["error"] is None, "error": record["error"]}


def write_json(file: TextIO, header: Mapping[str, Any], records: Iterable[Record]) -> None:
    """Writes one point a line, holding only one in memory."""
    file.write(json.dumps({"schema": SCHEMA, **header}, indent=1).removesuffix("\n}") + ',\n "points": [')
    for position, record in enumerate(records):
        file.write((",\n" if position else "\n") + json.dumps(record, separators=(",", ":")))
    file.write("\n]}\n")


def csv_cell(value: object) -> object:
    """Keeps a spreadsheet from taking text for a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def write_csv(file: TextIO, columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> None:
    writer = csv.DictWriter(file, list(dict.fromkeys([*LEADING_COLUMNS, *columns])), lineterminator="\n")
    writer.writerow({name: csv_cell(name) for name in writer.fieldnames})
    writer.writerows({name: csv_cell(value) for name, value in row.items()} for row in rows)


def mixed_warning(sources: Sequence[str]) -> str:
    """Says what an edit during a study means for its results."""
    return (
        f"{', '.join(sources[:5])} changed while the study ran, so its results may mix two versions; "
        "run the study again (a notebook needs a restart if hbslab's own code changed)"
    )


def results_file(path: Path) -> Path:
    return path / "results.json" if path.is_dir() else path


def read_json(path: Path) -> dict[str, Any]:
    """Reads the results of a study or of one run."""
    try:
        with refusing_os_errors(f"cannot read {path}", "'hbslab study' writes results.json"):
            document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); give the results.json of a study") from None
    if not isinstance(document, dict) or "schema" not in document:
        raise InputError(f"{path} holds no results of hbslab; give the results.json of a study")
    if document["schema"] != SCHEMA:
        raise InputError(
            f"{path} has schema {document['schema']!r}, and this hbslab reads {SCHEMA}; update it"
        )
    return document


def check_results(document: Mapping[str, Any], path: Path) -> None:
    def has(table: object, keys: Iterable[str]) -> bool:
        return isinstance(table, dict) and all(key in table for key in keys)

    points = document.get("points")
    whole = has(document, ["hbslab"]) and has(document.get("study"), _STUDY_KEYS) and isinstance(points, list)
    if not whole or not all(has(point, Record.__annotations__) for point in points or ()):
        raise InputError(f"{path} is not the whole results.json of a study; run 'hbslab study' again")


def read_results(path: Path) -> dict[str, Any]:
    """Reads a study's results.json, or the one in a folder."""
    document = read_json(results_file(path))
    check_results(document, results_file(path))
    return document
