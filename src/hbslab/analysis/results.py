"""A study's results as DataFrames."""

import html
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from hbslab.analysis.tables import GAP, Latex
from hbslab.basis import Basis
from hbslab.runs.request import CHOICES, Request
from hbslab.study.records import Record, flatten, is_rejection, mixed_warning, read_results

_MAIN_VALUES = ("cycles", "area_ge", "period_ns", "energy_nj", "rejected", "error")
_ALWAYS = ("cycles",)
_IF_EMPTY = ("group", "kind", "workload", "variant", "params", "cycles", "ok")
MODES = ("hedged", "interface", "pre_hash", "chunk_bytes")
# Runs compare across variants where these are equal. Means are taken over the other axes.
CASE_AXES = ("group", "workload", "params", "schedule", *MODES, "simulator", *CHOICES)
SIZE_AXES = {"message_bytes": "Message (bytes)", "output_bytes": "Output (bytes)"}


def varied(rows: pd.DataFrame, columns: Iterable[str]) -> list[str]:
    """Returns those of the columns that have more than one value."""
    return [column for column in columns if column in rows and rows[column].nunique() > 1]


def flagged(rows: pd.DataFrame, column: str) -> "pd.Series[bool]":
    """Returns in which rows a column is true. The column may be absent."""
    return rows.reindex(columns=[column])[column].eq(True)


def rejected(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Returns which rows hold a rejected signature. The column exists only where some row does."""
    return flagged(rows, "rejected")


def is_unverified(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Returns which rows have cycles that no RTL stands behind."""
    return flagged(rows, "unverified") | rows.reindex(columns=["basis"])["basis"].eq(Basis.UNVERIFIED.key)


def labelled(rows: pd.DataFrame, column: str) -> "pd.Series[Any]":
    """Returns a column of names, with "(rejected)" or "(unverified)" after those that are."""
    marks = zip(rows[column], rejected(rows), is_unverified(rows), strict=True)
    names = [
        (name if isinstance(name, Latex) else str(name)) + " (rejected)" * no + " (unverified)" * unsure
        if no or unsure
        else name
        for name, no, unsure in marks
    ]
    return pd.Series(names, rows.index, dtype=object)


def unusual_choices(runs: pd.DataFrame) -> list[str]:
    """Returns which of flags, compiler, core and memory are not always the default, and so need naming."""
    usual = Request()
    return [name for name in CHOICES if name in runs and runs[name].dropna().ne(getattr(usual, name)).any()]


def table_axes(runs: pd.DataFrame) -> list[str]:
    """Returns the axes beside the variant that keep the rows of a table of means apart."""
    named = ["workload", "params", *unusual_choices(runs), *varied(runs, [*CASE_AXES, *SIZE_AXES])]
    return list(dict.fromkeys(named))


def one_system(rows: pd.DataFrame, but: Iterable[str] = ()) -> pd.DataFrame:
    """Returns the rows, or raises if they mix flags, compilers, cores or memories, other than `but`."""
    if mixed := varied(rows, [name for name in CHOICES if name not in but]):
        first = rows[mixed[0]].dropna().iloc[0]
        raise ValueError(f"these points differ in {mixed[0]}; select one, such as with {mixed[0]}={first!r}")
    return rows


def _matches(row: Mapping[str, Any], where: Mapping[str, Any]) -> bool:
    return all(
        row.get(column) in wanted if isinstance(wanted, list | tuple | set) else row.get(column) == wanted
        for column, wanted in where.items()
    )


class Results:
    """The content of a results.json. Every method takes a group's name and `column=value` filters."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.document = document
        self.name: str = document["study"]["name"]
        self.title: str = document["study"]["title"]

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Reads a results.json, or the one in a folder."""
        document = read_results(Path(path))
        if document.get("mixed"):
            warnings.warn(mixed_warning(document["mixed"]), stacklevel=2)
        return cls(document)

    def _repr_html_(self) -> str:
        """Shows the points as a table in a notebook, with the axes that tell them apart."""
        rows = self.frame()
        axes = dict.fromkeys(axis for record in self.records() for axis in record["point"])
        columns = ["group", "workload", "variant", *varied(rows, axes), *_MAIN_VALUES]
        shown = rows.filter(list(dict.fromkeys(columns))).dropna(axis="columns", how="all")
        note = f"{self.title}: {len(rows):,} points. The method frame() gives every row and column."
        return f"<p>{html.escape(note)}</p>{shown.to_html(max_rows=12, index=False, na_rep=GAP)}"

    @cached_property
    def _rows(self) -> list[tuple[Record, dict[str, Any]]]:
        return [(record, flatten(record)) for record in self.document["points"]]

    def _select(self, group: str | None, where: Mapping[str, Any]) -> list[tuple[Record, dict[str, Any]]]:
        where = where if group is None else {**where, "group": group}
        return [(record, row) for record, row in self._rows if _matches(row, where)]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(row["group"] for _, row in self._rows))

    def records(self, group: str | None = None, **where: Any) -> list[Record]:
        """Returns the points as stored: `point` holds the axes, and `result` is empty if `error` is set."""
        return [record for record, _ in self._select(group, where)]

    def frame(self, group: str | None = None, **where: Any) -> pd.DataFrame:
        """Returns one row per point. A failed point has NaN for its values."""
        rows = [row for _, row in self._select(group, where)]
        # Columns come from the whole group, so that a selection of failed points has them too.
        columns = dict.fromkeys(column for _, row in self._select(group, {}) for column in row)
        return pd.DataFrame(rows, columns=list(columns | dict.fromkeys(_ALWAYS if columns else _IF_EMPTY)))

    def summary(
        self,
        group: str | None = None,
        *,
        by: Sequence[str] = ("variant",),
        value: str = "cycles",
        **where: Any,
    ) -> pd.DataFrame:
        """Returns the columns `by`, `value` (the mean), `min`, `max` and `samples`. A failure makes a gap.

        No mean is taken over flags, compilers, cores or memories: those that vary are added to `by`.
        """
        points = self.frame(group, **where)
        by = [*dict.fromkeys([*by, *varied(points, CHOICES)])]
        frame = points.reindex(columns=[*by, value])
        keys = [frame[column] for column in by]
        samples = frame[value].astype(float).groupby(keys, sort=False, dropna=False)
        table = samples.agg(["mean", "min", "max", "count", "size"])
        table.loc[table["count"] < table["size"], ["mean", "min", "max"]] = float("nan")
        for mark, marked in (("rejected", rejected(points)), ("unverified", is_unverified(points))):
            if marked.any() and mark not in by:
                table[mark] = marked.groupby(keys, sort=False, dropna=False).any().to_numpy()
        return table.drop(columns="size").rename(columns={"mean": value, "count": "samples"}).reset_index()

    def details(self, key: str, group: str | None = None, **where: Any) -> pd.DataFrame:
        """Returns one row per entry of the list `key` in each result, beside the axes of its point."""
        return pd.DataFrame(
            [
                {"group": record["group"], **record["point"], **entry}
                | ({"rejected": True} if is_rejection(record) else {})
                for record in self.records(group, **where)
                for entry in record["result"].get(key, ())
            ]
        )

    def basis(self, group: str | None = None, **where: Any) -> list[Basis]:
        """Returns what kind of number these points are."""
        named = {row.get("basis") for _, row in self._select(group, where)}
        return [member for member in Basis if member.key in named]
