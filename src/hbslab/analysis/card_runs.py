"""The points of the kind `card` as DataFrames, and the figure of a key's life."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hbslab.analysis import figures, style
from hbslab.analysis.results import Results
from hbslab.schemes import parse_xmss

SHAPE = ["h", "d", "w", "k"]
_LISTS = ["sign_cycles", "prepare_cycles", "sign_writes", "prepare_writes"]
_SIZES = [f"{part}_bytes" for part in ("signature", "key", "ram", "memory", "code")]
_VALUES = ["keygen_cycles", "keygen_writes", "write_cycles", "worst_wear", *_SIZES]
_MOST_JOINED = 300  # Lines between more signatures than this would fill a panel.


def signatures(results: Results, **where: Any) -> pd.DataFrame:
    """Returns a row for each signature, beside the axes, parameters and single values of its point.

    `run` numbers the points. `cycles` and `writes` are those of signing and preparing together, and `cycles`
    leaves out the time of page writes. A failed point has one row, with NaN for its values.
    """
    points = results.frame(kind="card", **where)
    rows = []
    for run, record in enumerate(results.records(kind="card", **where)):
        params, result = parse_xmss(record["point"]["params"]), record["result"]
        shape = {"run": run, "hash": params.hash} | {name: getattr(params, name) for name in SHAPE}
        lists = zip(*(result.get(name, [np.nan]) for name in _LISTS), strict=True)
        for index, values in enumerate(lists, result.get("first_index", 0)):
            rows.append({**shape, "index": index, **dict(zip(_LISTS, values, strict=True))})
    life = pd.DataFrame(rows, columns=["run", "hash", *SHAPE, "index", *_LISTS])
    axes = points.reindex(columns=points.columns.union(["group", "variant", "params"], sort=False))
    axes[_VALUES] = points.reindex(columns=_VALUES).astype(float)
    life = life.join(axes.drop(columns=[*life.columns, "cycles"], errors="ignore"), on="run")
    return life.assign(
        cycles=(life["sign_cycles"] + life["prepare_cycles"]).astype(float),
        writes=(life["sign_writes"] + life["prepare_writes"]).astype(float),
    )


def by_run(life: pd.DataFrame, value: str = "cycles") -> pd.DataFrame:
    """Returns a row for each point of these `signatures`, with the `best`, `mean` and `worst` of a column."""
    figures_of_run = life.groupby("run").agg(
        best=(value, "min"),
        mean=(value, "mean"),
        worst=(value, "max"),
        mean_writes=("writes", "mean"),
        most_writes=("writes", "max"),
        signatures=("index", "size"),
    )
    first = life.drop_duplicates("run").set_index("run")
    return first.drop(columns=[*_LISTS, "cycles", "writes", *figures_of_run], errors="ignore").join(
        figures_of_run
    )


def life_figure(
    life: pd.DataFrame, title: str, value: str = "cycles", *, unit: str, columns: int = 1
) -> Figure:
    """Draws a panel for each point of these `signatures`, all on one scale. `title` is such as "k = {k}"."""
    runs = life.groupby("run")
    columns = min(columns, len(runs))
    rows = -(-len(runs) // columns)
    figure, grid = style.subplots(rows, columns, height=0.9 + 1.1 * rows, sharey=True, squeeze=False)
    for axes, (_, run) in zip(grid.flat, runs, strict=False):
        name = title.format(**run.iloc[0])
        style.note_rows(axes, run[["variant", "params", "index", value]])
        axes.set_title(style.plain(name), loc="left")
        axes.grid(axis="y")
        if run[value].isna().all():
            figures.mark_missing(axes)
            continue
        size, width = (1.5, 0) if len(run) > _MOST_JOINED else (3, 0.5)
        colour = style.series(2).colour
        axes.plot(run["index"], run[value], color=colour, marker=".", markersize=size, linewidth=width)
        mean = axes.axhline(run[value].mean(), color=style.INK, linewidth=0.7, linestyle="--")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.locator_params(axis="x", nbins=8 // columns + 1, integer=True)
        if not figure.legends:
            figure.legend([mean], ["Mean"], loc="outside upper right")
    for axes in grid.flat[len(runs) :]:
        axes.remove()
    grid[0, 0].set_ylim(0, 1.08 * np.nanmax([*life[value], 1]))
    grid[0, 0].locator_params(axis="y", nbins=4)
    style.engineering(grid[0, 0].yaxis)
    figure.supxlabel("Index of the signature", fontsize="medium")
    figure.supylabel(unit, fontsize="medium")
    return figure
