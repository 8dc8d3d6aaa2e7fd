"""Published figures, from experiments/published/ or a study's own files. They never feed into ours."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, count
from typing import Any

import pandas as pd

from hbslab.analysis.results import Results
from hbslab.errors import unknown_name
from hbslab.paths import data_root
from hbslab.schemes import parse_params
from hbslab.study.published import (
    ALTERNATIVES,
    CLASSES,
    COST_KEYS,
    NUMBER_KEYS,
    STEPS,
    TEXT_KEYS,
    Source,
    Table,
)

__all__ = ["PAULS_CYCLES_PER_US", "Source", "Table", "figures", "source", "sources", "table", "unread"]

PAULS_CYCLES_PER_US = 1000  # Pauls et al. give times, at 1 GHz.
NODE = "xmss-chain"
_WORDS = ["design", "source", "own", "variant", "params", "workload", "schedule", "library", "area_note"]
_NUMBERS = [
    "cycles",
    *(f"classes.{name}" for name in CLASSES),
    "area_ge",
    "added_ge",
    "period_ns",
    "energy_nj",
]


@cache
def sources() -> dict[str, Source]:
    files = sorted((data_root() / "experiments" / "published").glob("*.toml"))
    return {file.stem: Source(**tomllib.loads(file.read_text(encoding="utf-8"))) for file in files}


def source(name: str) -> Source:
    if name not in sources():
        raise unknown_name("published source", name, sources())
    return sources()[name]


def table(name: str, table_name: str) -> pd.DataFrame:
    tables = source(name).tables
    if table_name not in tables:
        raise unknown_name(f"table of {name}", table_name, tables)
    return pd.DataFrame(tables[table_name].rows)


def _own_sources(results: Results) -> list[Source]:
    return [Source(**content) for content in results.document["study"].get("published", ())]


def _rows(paper: Source) -> Iterator[dict[str, Any]]:
    """Yields each row with its design's name. A row without a parameter set gives its cost to the others."""
    rows, shared = [], dict[str, dict[str, Any]]()
    for name, each in paper.tables.items():
        for row in each.rows:
            design = ", ".join(filter(None, [paper.label, row.get("design", row.get("level"))]))
            is_node = name == "node" and "cycles" in row and "workload" not in row
            rows.append({**row, "design": design} | ({"node": row["cycles"]} if is_node else {}))
            if "params" not in row:
                shared.setdefault(design, {}).update(
                    {key: row[key] for key in (*COST_KEYS, "library", "area_note") if key in row}
                )
    for row in rows:
        stated = {key for pair in ALTERNATIVES if row.keys() & set(pair) for key in pair}
        yield {key: value for key, value in shared.get(row["design"], {}).items() if key not in stated} | row


def _period_ns(row: Mapping[str, Any]) -> float | None:
    return 1e3 / row["clock_mhz"] if "clock_mhz" in row else row.get("period_ns")


def _cycles(row: Mapping[str, Any]) -> dict[str, float]:
    """Returns a row's cycles by workload. Those of a chain are per node."""
    found = {row["workload"]: row["cycles"]} if {"workload", "cycles"} <= row.keys() else {}
    for step in STEPS if "params" in row else ():
        workload = f"{parse_params(row['params']).family}-{step}"
        if step in row:
            found[workload] = row[step]
        elif f"{step}_us" in row and (period := _period_ns(row)):
            found[workload] = row[f"{step}_us"] * 1e3 / period
    return found | ({NODE: row["node"]} if "node" in row else {})


def _kept_apart(papers: Iterable[Source], taken: set[str]) -> Iterator[dict[str, Any]]:
    """Numbers a design whose name another source has, or that did a work twice, so that no two are mixed."""
    for paper in papers:
        done = defaultdict[str, set[object]](set)
        for row in _rows(paper):
            works = {(workload, row.get("params"), row.get("schedule")) for workload in _cycles(row)}
            names = chain([row["design"]], (f"{row['design']} ({number})" for number in count(2)))
            name = next(name for name in names if name not in taken and not works & done[name])
            done[name] |= works
            yield row | {"design": name, "source": paper.label, "own": True}
        taken = taken | set(done)


def figures(results: Results) -> pd.DataFrame:
    """Returns a row for each published design and workload, from our files and from the study's `own`."""
    rows: list[dict[str, Any]]
    rows = [row | {"source": each.label, "own": False} for each in sources().values() for row in _rows(each)]
    rows += _kept_apart(_own_sources(results), {row["design"] for row in rows})
    found = []
    for row in rows:
        cost = {f"{part}_ge": row.get(f"{part}_kge", float("nan")) * 1e3 for part in ("area", "added")}
        design = {**row, **cost, "period_ns": _period_ns(row)}
        node = {"energy_nj": row.get("node_nj")} | {f"classes.{name}": row.get(name) for name in CLASSES}
        for workload, cycles in _cycles(row).items():
            found.append(
                design | {"workload": workload, "cycles": cycles} | (node if workload == NODE else {})
            )
    return pd.DataFrame(found, columns=[*_WORDS, *_NUMBERS]).astype(dict.fromkeys(_NUMBERS, float))


def unread(results: Results) -> list[str]:
    """Returns a sentence for each thing in the study's own files that `figures` can make nothing of."""
    problems = []
    for paper in _own_sources(results):
        rows = list(_rows(paper))
        if keys := {key for row in rows for key in row} - {*NUMBER_KEYS, *TEXT_KEYS}:
            problems.append(
                f"{paper.label} has keys that no built-in report reads: {', '.join(sorted(keys))}."
            )
        placed = {row["design"] for row in rows if _cycles(row)}
        for row in rows:
            times = any(f"{step}_us" in row for step in STEPS)
            timed = times or row.keys() & {*STEPS, "cycles"}
            if (not _cycles(row) and (timed or row["design"] not in placed)) or (
                times and not _period_ns(row)
            ):
                problems.append(
                    f"A row of {row['design']} is not shown. It needs params, and one of node, "
                    f"{', '.join(STEPS)} in cycles; a time needs clock_mhz."
                )
    return list(dict.fromkeys(problems))
