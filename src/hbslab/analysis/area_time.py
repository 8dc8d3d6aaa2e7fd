"""Draws area against time: our designs, the published ones, and the Pareto front."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Annotation
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from hbslab.analysis import figures, style
from hbslab.analysis.designs import on_front
from hbslab.analysis.results import flagged, labelled
from hbslab.analysis.tables import Text

MOST_SPELT_OUT = 8  # In a panel with more of our designs, their knobs are shortened to a letter.
_NUMERIC_KNOB = r"(\w+)=(?=\d)"
_COLUMNS = ["design", "published", "area_ge", "cycles", "period_ns", "time_us", "front"]
_NO_AREA: dict[str, Any] = {"color": "#777777", "linewidth": 0.7, "linestyle": (0, (4, 2))}
# Where a name may stand, best first: its direction from the point, and its distance in points.
_SIDES = [(1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
_DISTANCES = (5, 12, 22)
_MARKER_POINTS = 7.5
_FRONT_COLOUR = "#666666"  # A marker that is only strokes would vanish on a line of its own ink.
_MOST_INCHES = 7.3  # A page must hold the caption too.


def _knobs(variant: str, letters: Mapping[str, str]) -> str:
    settings = variant.partition(":")[2]
    short = re.sub(_NUMERIC_KNOB, lambda knob: letters.get(knob[1], knob[0]), settings)
    return short.replace(",", "\n" if "=" in short else " ")


def _letters(panels: Sequence[pd.DataFrame]) -> dict[str, str]:
    """Returns the letter that stands for each knob, if a panel is too crowded for their names."""
    ours = [rows.loc[~flagged(rows, "published"), "variant"] for rows in panels]
    if max(map(len, ours)) <= MOST_SPELT_OUT:
        return {}
    knobs = dict.fromkeys(re.findall(_NUMERIC_KNOB, " ".join(pd.concat(ours))))
    initials = [knob[0] for knob in knobs]
    return {knob: knob[0] for knob in knobs if initials.count(knob[0]) == 1}


def _name(axes: Axes, text: object, place: tuple[float, float], **options: Any) -> Annotation:
    look: dict[str, Any] = {"fontsize": 6.5, "in_layout": False, "annotation_clip": False, "linespacing": 1.0}
    return axes.annotate(style.plain(text), place, (0, 0), textcoords="offset points", **look, **options)


def _scale(axes: Axes, rows: pd.DataFrame) -> None:
    areas, times = rows["area_ge"].dropna() / 1e3, rows["time_us"].dropna() / 1e6
    margin = max((times.max() / times.min()) ** 0.11, 1.3)
    axes.set(yscale="log", ylim=(times.min() / margin, times.max() * margin))
    room = max(areas.max() - areas.min(), areas.max() / 4)
    axes.set_xlim(max(areas.min() - 0.12 * room, 0), areas.max() + 0.14 * room)
    decades = times.max() / times.min() > 30
    axes.yaxis.set_major_locator(LogLocator(subs=(1,) if decades else (1, 2, 3, 5, 7), numticks=12))
    axes.yaxis.set_major_formatter(EngFormatter(unit="s"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="Area of core and extension (kGE)", ylabel="Time (logarithmic)")
    axes.grid()


def _draw(
    axes: Axes, rows: pd.DataFrame, fronts: Mapping[str, str], letters: Mapping[str, str]
) -> list[Annotation]:
    """Draws one panel, and returns the names that are still to be placed."""
    rows = rows.assign(
        design=rows.get("design", rows["variant"]), front=on_front(rows["area_ge"], rows["time_us"])
    )
    style.note_rows(axes, rows.filter(list(dict.fromkeys([*_COLUMNS, *fronts.values()]))))
    rows = rows.assign(x=rows["area_ge"] / 1e3, y=rows["time_us"] / 1e6).dropna(subset="y")
    if rows["x"].isna().all():
        figures.mark_missing(axes)
        return []
    _scale(axes, rows)
    for (label, column), dashes in zip(fronts.items(), ("-", ":", "-."), strict=False):
        front = rows[flagged(rows, column)].sort_values("x")
        x, y = [*front["x"], axes.get_xlim()[1]], [*front["y"], front["y"].min()]
        axes.step(x, y, where="post", color=_FRONT_COLOUR, linewidth=0.8, linestyle=dashes, label=label)

    names, other = [], flagged(rows, "published")
    ours = rows[~other].assign(family=rows["variant"].astype(str).str.replace(":.*", "", regex=True))
    for row, label in zip(ours.to_dict("records"), labelled(ours, "family"), strict=True):
        axes.plot(row["x"], row["y"], label=style.plain(label), markersize=6, **style.marker(row["variant"]))
        if knobs := _knobs(row["variant"], letters):
            names.append(_name(axes, knobs, (row["x"], row["y"])))
    for row in rows[other].to_dict("records"):
        clock = ", at our core's clock" if row.get("our_clock") else ""
        if pd.notna(row["x"]):
            axes.plot(row["x"], row["y"], label=f"published{clock}", markersize=6, **style.PUBLISHED_MARKER)
            names.insert(0, _name(axes, row["design"], (row["x"], row["y"]), fontstyle="italic"))
        else:
            axes.axhline(row["y"], label="published, area unknown", **_NO_AREA)
            names.append(
                _name(
                    axes, row["design"], (1, row["y"]), xycoords=("axes fraction", "data"), fontstyle="italic"
                )
            )
    return names


def _places(name: Annotation) -> Iterator[None]:
    """Moves a name to each place that it may take, the best first."""
    on_line = name.xycoords != "data"
    for step in (1, 0.75, 0.5, 0.3) if on_line else _DISTANCES:
        for x, y in [(-1, 1), (-1, -1)] if on_line else _SIDES:
            distance = 1 if on_line else step * (0.7 if x and y else 1)
            name.xy = (step if on_line else name.xy[0], name.xy[1])
            name.xyann = (x * distance, y * distance)
            name.set(ha=("right", "center", "left")[x + 1], va=("top", "center", "bottom")[y + 1])
            yield


def _place_names(axes: Axes, names: Sequence[Annotation], dpi: float) -> None:
    """Puts each name where it covers the least of the markers, the lines and the names before it."""
    size, taken, lines = _MARKER_POINTS * dpi / 72, [], []
    for line in axes.lines:
        corners = line.get_transform().transform(line.get_path().vertices)
        if len(corners) == 1:
            taken.append(Bbox.from_bounds(corners[0, 0] - size / 2, corners[0, 1] - size / 2, size, size))
        lines += [Bbox(corners[n : n + 2]).padded(0.1) for n in range(len(corners) - 1)]

    written: list[Bbox] = []
    leaders: list[Path] = []

    def leader_of(name: Annotation) -> Path:
        x, y = axes.transData.transform(name.xy)
        return Path([(x, y), (x + name.xyann[0] * dpi / 72, y + name.xyann[1] * dpi / 72)])

    def penalty(name: Annotation) -> int:
        box = name.get_window_extent()
        inside = axes.bbox.padded(size).contains(*box.min) and axes.bbox.padded(size).contains(*box.max)
        covered = box.count_overlaps([*taken, *written]) + sum(each.intersects_bbox(box) for each in leaders)
        if name.xycoords == "data":
            leader = leader_of(name)
            others = [each for each in taken if not each.contains(*axes.transData.transform(name.xy))]
            covered += sum(map(leader.intersects_bbox, [*others, *written]))
        return 20 * (not inside) + 5 * covered + box.count_overlaps(lines)

    for name in names:
        scores = [penalty(name) + n / len(_SIDES) for n, _ in enumerate(_places(name))]
        for n, _ in enumerate(_places(name)):
            if scores[n] == min(scores):
                break
        written.append(name.get_window_extent())
        if n >= len(_SIDES):  # Far from its point, a name needs a line to it.
            leaders.append(leader_of(name))
            leader = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 3}
            axes.annotate(
                "", name.xy, name.xyann, textcoords="offset points", arrowprops=leader, in_layout=False
            )


@style.styled
def area_time(
    rows: pd.DataFrame | Mapping[Text, pd.DataFrame],
    *,
    fronts: Mapping[str, str] | None = None,
    size: style.Size = "page",
    height: float | None = None,
    columns: int = 1,
    note: str = "",
) -> Figure:
    """Draws `area_ge` against `time_us`, from the rows of `designs` or a panel of them for each title.

    A published design without an area is a level line. `fronts` maps the label of each front to the column
    that marks its rows; by default there is the one of all rows. `note` stands below the panels.
    """
    panels: Mapping[Text, pd.DataFrame] = {"": rows} if isinstance(rows, pd.DataFrame) else rows
    lines = -(-len(panels) // columns)
    height = height or min(1.2 + 2.7 * lines if columns == 1 else 0.9 + 2.2 * lines, _MOST_INCHES)
    figure, grid = style.subplots(lines, columns, size=size, height=height, squeeze=False)
    letters, names = _letters(list(panels.values())), {}
    for axes, (title, points) in zip(grid.flat, panels.items(), strict=False):
        axes.set_title(style.plain(title), loc="left")
        names[axes] = _draw(axes, points, fronts or {"Pareto front": "front"}, letters)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    if any(axes.lines for axes in names):
        figures.shared_legend(figure, ncols=4 if size == "page" else 2)
    if letters:
        note += f" Knobs: {', '.join(f'{letter} is {knob}' for knob, letter in letters.items())}."
    if note:
        figure.supxlabel(
            style.plain(textwrap.fill(note.strip(), 120 if size == "page" else 65)), fontsize=6.5
        )
    figure.draw_without_rendering()
    for axes, own in names.items():
        _place_names(axes, own, figure.dpi)
    return figure
