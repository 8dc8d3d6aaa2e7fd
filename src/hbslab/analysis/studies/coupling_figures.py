"""The figures of the study `coupling`. They take rows of `coupling_runs.labelled`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hbslab.analysis import figures, style
from hbslab.analysis.studies.coupling_models import crossovers
from hbslab.analysis.studies.coupling_runs import SIDES, curves, hash_title

RING: dict[str, Any] = style.RING | {"markersize": 9, "zorder": 5, "clip_on": False}


def _byte_ticks() -> MaxNLocator:
    return MaxNLocator(3, steps=[1, 2, 2.5, 5, 10], integer=True)


def scenarios(runs: pd.DataFrame, short_bytes: int) -> Figure:
    """Draws a row for each scenario. Its panels are the first hash up to `short_bytes`, then each hash."""
    names = list(runs["hash"].unique())
    panels = [(names[0], True), *((name, False) for name in names)]
    by_scenario = runs.groupby("scenario", sort=False)
    height = 0.4 + 2.1 * len(by_scenario)
    figure, grid = style.subplots(len(by_scenario), len(panels), height=height, squeeze=False)
    variants = runs.drop_duplicates("coupling").set_index("coupling")["variant_name"]
    lines = {}
    for (scenario, rows), row in zip(by_scenario, grid, strict=True):
        style.note_rows(row[0], rows[["scenario", "hash", "coupling", "bytes", "cycles"]])
        for axes in row[2:]:
            axes.sharey(row[1])
        for axes, (name, short) in zip(row, panels, strict=True):
            whole = curves(rows, str(scenario), name)
            shown = whole.loc[:short_bytes] if short else whole
            for position, (coupling, variant) in enumerate(variants.items()):
                if coupling in shown and shown[coupling].notna().any():
                    look = style.line(variant, position) | {
                        "fillstyle": "full",
                        "markevery": (0.06 * position, 0.25),
                    }
                    (lines[coupling],) = axes.plot(shown[coupling], **look)
            for length in shown.index[shown.isna().any(axis="columns")]:
                figures.mark_missing(axes, x=length)
            for each in crossovers(whole):
                if name != names[0] or (each.ahead_from <= short_bytes) == short:
                    cycles = whole[each.overtaker][each.ahead_from]
                    (lines["crossover"],) = axes.plot(each.ahead_from, cycles, **RING)
            title = hash_title(name) + ", short" * short
            axes.set(title=title, xlabel=f"Bytes of {SIDES[str(scenario)]}")
            axes.xaxis.set_major_locator(_byte_ticks())
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter("{x:,.0f}")
            axes.grid()
        for axes in row:
            axes.set(xlim=(0, None), ylim=(0, None))
        row[0].set_ylabel(f"Cycles, {scenario} scenario")
    named = [name for name in [*variants.index, "crossover"] if name in lines]
    figure.legend(
        [lines[name] for name in named], map(style.plain, named), loc="outside upper center", ncols=5
    )
    return figure


def residuals(runs: pd.DataFrame) -> Figure:
    """Draws the `residual` of runs, with a row for each `equation` and a column for each hash."""
    equations, names = list(runs["equation"].unique()), list(runs["hash"].unique())
    height = 0.7 + 1.1 * len(equations)
    figure, grid = style.subplots(len(equations), len(names), height=height, sharex=True, squeeze=False)
    for _, rows in runs.groupby(["equation", "hash"]):
        first = rows.iloc[0]
        axes = grid[equations.index(first["equation"]), names.index(first["hash"])]
        style.note_rows(
            axes, rows[["equation", "hash", "coupling", "scenario", "bytes", "cycles", "residual"]]
        )
        axes.axhline(0, color=style.INK, linewidth=0.5)
        for position, scenario in enumerate(SIDES):
            own = rows[rows["scenario"] == scenario]
            look = style.marker(style.series(position)) | {"markersize": 3}
            axes.plot(own["bytes"], own["residual"], label=f"{scenario.capitalize()} scenario", **look)
        axes.set_title(f"Equation {first['equation']}: {hash_title(first['hash'])} on {first['coupling']}")
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.yaxis.set_major_formatter("{x:,g}")
        # Rounding errors of an exact fit must not fill the panel.
        axes.set_ylim(min(axes.get_ylim()[0], -1), max(axes.get_ylim()[1], 1))
        axes.grid()
    for axes in grid[-1]:
        axes.set_xlabel("Bytes of input or output")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    figure.supylabel("Measured less fitted cycles", fontsize="medium")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def cycles_per_hash(rows: pd.DataFrame, parts: Mapping[str, style.Look]) -> Figure:
    """Draws a panel for each `driver`, with a bar for each `design`, split into the columns `parts`."""
    designs, drivers = rows["design"].drop_duplicates(), rows.groupby("driver", sort=False)
    height = 0.95 + 0.24 * len(designs)
    figure, (panels,) = style.subplots(
        1, len(drivers), height=height, sharex=True, sharey=True, squeeze=False
    )
    for axes, (driver, own) in zip(panels, drivers, strict=True):
        style.note_rows(axes, own)
        widths = own.set_index("design").reindex(designs)[list(parts)]
        ends = widths.cumsum(axis="columns", skipna=False)
        for part, look in parts.items():
            left = (ends[part] - widths[part]).fillna(0)
            axes.barh(
                range(len(designs)), widths[part].fillna(0), 0.7, left=left, label=part, **style.bar(look)
            )
        for position, end in enumerate(ends.iloc[:, -1]):
            if pd.isna(end):
                figures.mark_missing(axes, y=position)
            else:
                figures.label_bar(axes, f"{end:,.0f}", end, position)
        figures.label_rows(axes, designs, "Cycles per hash")
        axes.set_title(f"{str(driver).capitalize()} driver")
    panels[0].set_xlim(0, panels[0].get_xlim()[1] * 1.1)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(parts))
    return figure
