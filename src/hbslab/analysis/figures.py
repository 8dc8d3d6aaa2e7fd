"""The figures that most studies need. Each takes a DataFrame, and returns the figure that it drew into."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, cast

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from hbslab.analysis import style
from hbslab.analysis.results import flagged, is_unverified, labelled, rejected
from hbslab.analysis.tables import format_number

LOG_RATIO = 50  # Values that spread wider than this get a logarithmic axis.
DEFAULT_FLAGS = "default flags"
_REJECTED = " (rejected)"
_FLOOR: dict[str, Any] = {
    "marker": "|",
    "markersize": 7,
    "markeredgewidth": 1.6,
    "color": "#AA2222",
    "linestyle": "",
}


def _canvas(ax: Axes | None, size: style.Size, height: float | None = None) -> tuple[Figure, Axes]:
    if ax is None:
        return style.subplots(size=size, height=height)
    return cast(Figure, ax.get_figure(root=True)), ax


def _spreads_widely(values: "pd.Series[float]") -> bool:
    return bool(values.min() > 0 and values.max() / values.min() > LOG_RATIO)


def label_rows(ax: Axes, labels: "pd.Series[str]", unit: str = "") -> None:
    """Sets up the axes for horizontal bars, with the first row at the top."""
    ax.set_yticks(range(len(labels)), [style.plain(label) for label in labels])
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(unit)
    ax.grid(axis="x")


def _marks(points: pd.DataFrame) -> str:
    return _REJECTED * bool(rejected(points).any()) + " (unverified)" * bool(is_unverified(points).any())


def label_bar(ax: Axes, text: str, end: float, row: float, gap: float = 3) -> None:
    ax.annotate(text, (end, row), (gap, 0), textcoords="offset points", va="center", fontsize=7)


def mark_missing(ax: Axes, *, x: float | None = None, y: float | None = None) -> None:
    """Marks a missing value: in the row `y` of horizontal bars, or at the position `x`."""
    place = (0.01 if x is None else x, 0.02 if y is None else y)
    ax.annotate(
        "missing",
        place,
        xycoords=("axes fraction" if x is None else "data", "axes fraction" if y is None else "data"),
        rotation=0 if x is None else 90,
        ha="left" if x is None else "center",
        va="bottom" if y is None else "center",
        color="#AA2222",
        fontstyle="italic",
        fontsize=7,
        annotation_clip=False,
    )


@style.styled
def class_legend(figure: Figure) -> None:
    handles = [Patch(label=name, **style.bar(look)) for name, look in style.CLASS_LOOKS.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=4, columnspacing=1, handletextpad=0.4)


def top_instructions(rows: pd.DataFrame, top: int) -> pd.DataFrame:
    """Returns the costliest mnemonics, the sum of the rest, and each one's `share` and `cpi`."""
    rows = rows.groupby(["mnemonic", "class"], as_index=False)[["count", "cycles"]].sum()
    rows = rows.sort_values("cycles", ascending=False, kind="stable")
    if len(rows) > top + 1:
        rest = rows[top:]
        total = {"mnemonic": f"{len(rest)} more", "class": "", **rest[["count", "cycles"]].sum()}
        rows = pd.concat([rows[:top], pd.DataFrame([total])])
    return rows.assign(share=rows["cycles"] / rows["cycles"].sum(), cpi=rows["cycles"] / rows["count"])


def histogram(
    rows: pd.DataFrame,
    *,
    top: int = 12,
    per: float = 1,
    unit: str = "Cycles",
    size: style.Size = "page",
    ax: Axes | None = None,
) -> Figure:
    """Draws the cycles per mnemonic, over `per`. `rows` has `mnemonic`, `class`, `count` and `cycles`."""
    figure, axes = _canvas(ax, size, 0.9 + 0.18 * min(len(rows), top + 1))
    if rows.empty:
        label_rows(axes, pd.Series([], dtype=str), unit)
        mark_missing(axes, y=0)
        axes.set_xticks([])
        return figure
    unit += _REJECTED * bool(rejected(rows).any())
    rows = top_instructions(rows, top)
    style.note_rows(axes, rows.assign(count=rows["count"] / per, cycles=rows["cycles"] / per))
    for position, row in enumerate(rows.to_dict("records")):
        cycles = row["cycles"] / per
        axes.barh(position, cycles, **style.bar(style.CLASS_LOOKS.get(row["class"], style.Look("w", "", ""))))
        label_bar(axes, f"{row['share']:.1%}, {row['cpi']:.1f} cpi", cycles, position)
    label_rows(axes, rows["mnemonic"], unit)
    axes.set_xlim(0, rows["cycles"].max() / per * (1.3 if ax is None and size == "page" else 1.8))
    axes.locator_params(axis="x", nbins=4)
    style.engineering(axes.xaxis)
    if ax is None:
        class_legend(figure)
    return figure


def histogram_panels(
    panels: Mapping[str, pd.DataFrame], *, top: int = 8, per: float = 1, unit: str = "Cycles"
) -> Figure:
    """Draws a `histogram` for each title, two to a row."""
    columns = min(2, len(panels))
    rows = -(-len(panels) // columns)
    figure, grid = style.subplots(rows, columns, height=0.3 + rows * (0.75 + 0.15 * top), squeeze=False)
    for axes, (title, entries) in zip(grid.flat, panels.items(), strict=False):
        histogram(entries, top=top, per=per, unit=unit, ax=axes)
        axes.set_title(style.plain(title), loc="left", fontsize=8)
        if not entries.empty:
            axes.set_xlabel(f"{axes.get_xlabel()}: {format_number(entries['cycles'].sum() / per)} in all")
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    class_legend(figure)
    return figure


def stacked_classes(
    rows: pd.DataFrame,
    *,
    label: str = "variant",
    per: float = 1,
    shares: bool = False,
    unit: str = "Cycles",
    size: style.Size = "page",
    ax: Axes | None = None,
) -> Figure:
    """Draws a bar per row, split by the columns `classes.load` and so on. With `shares`, each is 100%."""
    figure, axes = _canvas(ax, size, 0.9 + 0.24 * len(rows))
    parts = rows.reindex(columns=[f"classes.{name}" for name in style.CLASS_LOOKS]).astype(float) / per
    totals = parts.sum(axis=1, skipna=False).to_numpy()
    widths = parts.to_numpy() * (100 / totals[:, None] if shares else 1)
    stated = rows["cycles"].to_numpy() / per if "cycles" in rows else totals  # Published parts are rounded.
    style.note_rows(axes, pd.concat([rows[[label]], parts], axis="columns").assign(cycles=stated))
    for position, (row, total) in enumerate(zip(widths, totals, strict=True)):
        if pd.isna(total) and pd.notna(stated[position]) and not shares:  # Published without its parts.
            axes.barh(position, stated[position], 0.7, **style.PUBLISHED_BAR)
            label_bar(axes, format_number(stated[position]), stated[position], position)
            continue
        if pd.isna(total):
            mark_missing(axes, y=position)
            continue
        for left, width, look in zip(row.cumsum() - row, row, style.CLASS_LOOKS.values(), strict=True):
            axes.barh(position, width, 0.7, left=left, **style.bar(look))
        label_bar(axes, format_number(stated[position]), row.sum(), position)
    label_rows(axes, labelled(rows, label), f"Share of {unit.lower()} (%), and total" if shares else unit)
    axes.set_xlim(0, axes.get_xlim()[1] * 1.16)
    if shares:
        axes.set_xticks(range(0, 101, 20))
    else:
        style.engineering(axes.xaxis)
    if ax is None:
        class_legend(figure)
    return figure


def _amount(ax: Axes, value: float, row: float, height: float, variant: str | None, log: bool) -> None:
    """Draws a bar, or a point on a logarithmic axis. Without a variant it is a published figure."""
    if log:
        look = style.marker(variant) if variant else style.PUBLISHED_MARKER
        ax.plot(value, row, zorder=3, markersize=5.5, **look)
    else:
        ax.barh(row, value, height, **(style.bar(variant) if variant else style.PUBLISHED_BAR))


@style.styled
def comparison(
    rows: pd.DataFrame,
    *,
    value: str = "cycles",
    label: str = "variant",
    unit: str = "Cycles",
    published: Mapping[Any, float] | None = None,
    published_label: str = "published",
    log: bool | None = None,
    size: style.Size = "page",
    ax: Axes | None = None,
) -> Figure:
    """Draws a bar per row in its `variant`'s look, with a whisker from `min` to `max`, and a mark at `floor`.

    A logarithmic axis has no zero for a bar to start from, so it gets points. A row whose column `published`
    is true has the look of a published figure. The argument `published` maps a row's label to the figure
    that is drawn under its bar. One that matches no row gets a row of its own, where ours is missing.
    """
    theirs = {name: number for name, number in (published or {}).items() if pd.notna(number)}
    if alone := [name for name in theirs if name not in set(rows[label])]:
        rows = pd.concat([rows.astype({label: object}), pd.DataFrame({label: alone})], ignore_index=True)
    figure, axes = _canvas(ax, size, 0.7 + (0.36 if theirs else 0.21) * len(rows))
    shown = rows.filter(list(dict.fromkeys([label, "published", value, "min", "max", "floor"])))
    style.note_rows(axes, shown.assign(**{published_label: rows[label].map(theirs)}) if theirs else shown)
    ends = pd.Series([*rows.filter([value, "max", "floor"]).to_numpy().flat, *theirs.values()], dtype=float)
    log = bool(ends.max() > 0 and (_spreads_widely(ends) if log is None else log))
    gap, marked = 5 if log else 3, flagged(rows, "published")
    for position, (row, is_theirs) in enumerate(zip(rows.to_dict("records"), marked, strict=True)):
        paired = row[label] in theirs
        place, height = (position - 0.2, 0.4) if paired else (position, 0.4 if theirs else 0.7)
        if paired:
            _amount(axes, theirs[row[label]], position + 0.2, height, None, log)
            label_bar(axes, format_number(theirs[row[label]]), theirs[row[label]], position + 0.2, gap)
        if pd.isna(row[value]):
            mark_missing(axes, y=place)
            continue
        _amount(
            axes, row[value], place, height, None if is_theirs else str(row.get("variant", row[label])), log
        )
        if pd.notna(row.get("floor")):
            axes.plot(row["floor"], place, zorder=2.5, **_FLOOR)
        end = row[value]
        if row.get("max", end) > row.get("min", end):
            axes.plot(
                [row["min"], end := row["max"]], [place, place], color=style.INK, marker="|", linewidth=0.8
            )
        label_bar(axes, format_number(row[value]), end, place, gap)
    if ends.max() > 0:
        narrow = ax is not None and axes.get_position().width < 0.5
        room = 0.5 if narrow or size == "column" else 0.25
        if log:
            axes.set_xscale("log")
            start = ends[ends > 0].min() / 2
            axes.set_xlim(start, ends.max() * (ends.max() / start) ** room)
            if ends.max() < 30 * start:  # Or a single power of ten might be all that is labelled.
                axes.locator_params(axis="x", subs=(1, 2, 5))
            axes.grid(axis="y", linestyle=":")
        else:
            axes.set_xlim(0, ends.max() * (1 + room))
        style.engineering(axes.xaxis)
    label_rows(axes, labelled(rows, label), unit + " (logarithmic)" * log)
    keys: dict[str, Artist] = {}
    if "floor" in rows and rows["floor"].notna().any():
        keys["floor: the rounds alone"] = Line2D([], [], **_FLOOR)
    if theirs or marked.any():
        keys[published_label] = (
            Line2D([], [], **style.PUBLISHED_MARKER) if log else Patch(**style.PUBLISHED_BAR)
        )
    if keys and len(keys) > sum(len(legend.get_texts()) for legend in figure.legends):
        figure.legends.clear()
        figure.legend(keys.values(), keys.keys(), loc="outside upper right", ncols=2)
    return figure


def sweep(
    rows: pd.DataFrame,
    x: str,
    y: str = "cycles",
    *,
    series: str = "variant",
    xlabel: str | None = None,
    unit: str = "Cycles",
    logx: bool = False,
    logy: bool | None = None,
    size: style.Size = "page",
    ax: Axes | None = None,
) -> Figure:
    """Draws a line for each value of the column `series`, broken where a point is missing.

    Given `ax`, it labels the lines and leaves the legend to the caller.
    """
    figure, axes = _canvas(ax, size, 2.6 + 0.06 * rows[series].nunique())
    style.note_rows(axes, rows[list(dict.fromkeys([series, x, y]))])
    drawn: Counter[style.Look] = Counter()
    for position, (name, points) in enumerate(rows.groupby(series, sort=False)):
        points = points.sort_values(x)
        of_variants = series.startswith("variant")
        look = style.look(str(name)) if of_variants else style.series(position)
        every = None if len(points) <= 16 else 0.1  # A fraction of the diagonal: even on any scale.
        text = style.plain(name) + _marks(points)
        axes.plot(
            points[x], points[y], label=text, markevery=every, clip_on=False, **style.line(look, drawn[look])
        )
        drawn[look] += 1
    gaps = rows.loc[rows[y].isna(), x].dropna().unique()
    for gap in gaps:
        axes.axvline(gap, color="#AA2222", linewidth=0.4, alpha=0.3)
        mark_missing(axes, x=gap)
    if logx:
        axes.set_xscale("log", base=2)
    if (steps := rows[x].dropna().unique()).size <= 9:
        axes.set_xticks(steps, [format_number(step) for step in steps])
    elif logx:
        axes.xaxis.set_major_formatter(lambda value, _: format_number(value))
    if _spreads_widely(rows[y].astype(float)) if logy is None else logy:
        axes.set_yscale("log")
    else:
        axes.update_datalim([(0, 0)], updatex=False)  # The margin at the top is then one of the whole axis.
        axes.autoscale_view()
        axes.set_ylim(bottom=0)
    style.engineering(axes.yaxis)
    axes.set(xlabel=xlabel or style.plain(x), ylabel=unit)
    axes.grid()
    if ax is None and drawn:
        figure.legend(loc="outside upper center", ncols=3 if size == "page" else 2, handlelength=3.5)
    return figure


def size_against_cycles(rows: pd.DataFrame, *, size: style.Size = "page", ax: Axes | None = None) -> Figure:
    """Draws each row's `code_bytes` and `cycles`. Its `variant` gives the shape, and `cflags` the fill."""
    figure, axes = _canvas(ax, size, 3.0)
    flags = rows.reindex(columns=["cflags"])["cflags"].fillna("")
    settings = list(dict.fromkeys(flags))
    style.note_rows(axes, rows.filter(["variant", "cflags", "code_bytes", "cycles"]))
    for (variant, setting), points in rows.groupby(["variant", flags], sort=False):
        look = style.marker(str(variant))
        look["fillstyle"] = style.FILLS[settings.index(setting) % len(style.FILLS)]
        edge = style.INK if look["marker"] in style.FACELESS_MARKERS else look["color"]
        look |= {"markeredgecolor": edge, "markeredgewidth": 1.1, "markersize": 7}
        label = style.plain(f"{variant}, {setting or DEFAULT_FLAGS}" if len(settings) > 1 else variant)
        label += _marks(points) + " (missing)" * bool(points["cycles"].isna().any())
        axes.plot(points["code_bytes"], points["cycles"], label=label, clip_on=False, **look)
        if knobs := str(variant).partition(":")[2]:  # All settings of a variant look alike.
            place = points[["code_bytes", "cycles"]].astype(float).mean()
            axes.annotate(style.plain(knobs), tuple(place), (6, -3), textcoords="offset points", fontsize=6.5)
    if wide := _spreads_widely(rows["cycles"].astype(float)):
        axes.set_yscale("log")
    axes.margins(0.12)
    axes.set(xlabel="Code and constants (bytes)", ylabel="Cycles" + " (logarithmic)" * wide)
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
    axes.locator_params(axis="x", nbins=6, integer=True)
    style.engineering(axes.yaxis)
    axes.grid()
    if ax is None:
        figure.legend(loc="outside right upper" if size == "page" else "outside upper center")
    return figure


def grouped_bars(
    table: pd.DataFrame,
    *,
    unit: str,
    spec: str | None = None,
    size: style.Size = "page",
    ax: Axes | None = None,
) -> Figure:
    """Draws a group of bars for each row, with a bar for each column. Given `ax`, it adds no legend."""
    count = len(table.columns)
    figure, axes = _canvas(ax, size, 0.8 + len(table) * (0.08 + 0.125 * count))
    style.note_rows(axes, table)
    height = 0.84 / count
    for position, (name, values) in enumerate(table.astype(float).items()):
        places = [row + (position + 0.5) * height - 0.42 for row in range(len(table))]
        look = style.bar(style.series(position))
        axes.barh(places, values.fillna(0), height, label=style.plain(name), **look)
        for place, value in zip(places, values, strict=True):
            if pd.isna(value):
                mark_missing(axes, y=place)
            else:
                label_bar(axes, format_number(value, spec), value, place)
    label_rows(axes, table.index.to_series(), unit)
    axes.margins(x=0.14)
    if ax is None:
        shared_legend(figure, ncols=count if size == "page" else 2)
    return figure


def shared_legend(figure: Figure, *, ncols: int, last: str | None = None) -> None:
    """Puts one legend above all panels, with each label once. It reads by rows, and ends with `last`."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    labels = sorted(entries, key=lambda label: label == last)
    by_column = [label for column in range(ncols) for label in labels[column::ncols]]
    spacing: dict[str, Any] = {"columnspacing": 1.2, "handletextpad": 0.5}
    handles = [entries[label] for label in by_column]
    figure.legend(handles, by_column, loc="outside upper center", ncols=ncols, **spacing)
