"""The sections of analysis/default.ipynb as functions, and the cases into which it splits any study."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from hbslab.analysis.figures import DEFAULT_FLAGS
from hbslab.analysis.notebooks import sections
from hbslab.analysis.results import CASE_AXES, SIZE_AXES, Results, table_axes, varied

__getattr__ = sections("default")


@dataclass(frozen=True)
class Case:
    """Runs that differ only in their variant and their inputs. `where` selects them from the results."""

    name: str
    title: str
    where: dict[str, Any]
    rows: pd.DataFrame

    def at_largest(self, sizes: Iterable[str] = SIZE_AXES) -> "Case":
        """Narrows the case to the largest value of these sizes, since a mean over sizes would say nothing."""
        rows, where, title = self.rows, dict(self.where), self.title
        for axis in varied(rows, sizes):
            where[axis] = int(rows[axis].max())
            rows, title = rows[rows[axis] == where[axis]], f"{title}, {axis} = {where[axis]}"
        return Case(self.name, title, where, rows)


def _worded(axis: str, value: object) -> str:
    if axis == "cflags":
        return str(value or DEFAULT_FLAGS)
    if axis == "chunk_bytes":
        return f"pieces of {value:.0f} bytes" if value else "whole"
    if axis == "pre_hash":
        return "no pre-hash" if value == "none" else f"pre-hash {value}"
    return ("hedged" if value else "deterministic") if axis == "hedged" else str(value)


def cases(results: Results, together: str = "", **where: Any) -> list[Case]:
    """Splits the runs along every axis that keeps them apart, but for the one that is shown `together`."""
    runs, found = results.frame(kind="run", **where), []
    axes = [axis for axis in CASE_AXES if axis in table_axes(runs) and axis != together]
    for number, (values, rows) in enumerate(runs.groupby(axes, sort=False, dropna=False), start=1):
        own = {axis: value for axis, value in zip(axes, values, strict=True) if pd.notna(value)}
        title = ", ".join(_worded(axis, value) for axis, value in own.items())
        name = re.sub(r"[^a-z0-9]+", "-", f"{number} {title}".lower()).strip("-")[:100]
        found.append(Case(name, title, where | own | {"kind": "run"}, rows))
    return found
