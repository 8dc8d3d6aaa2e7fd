"""The style of every figure.

The variants are more than any palette keeps apart for every reader, so each also has its own marker
and hatch. The colours are from Paul Tol's schemes and from Okabe and Ito's, made for colour-blind readers.
"""

import functools
import inspect
import zlib
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import matplotlib as mpl
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from hbslab.analysis.tables import Latex

P = ParamSpec("P")
T = TypeVar("T")
Size = Literal["page", "column"]
WIDTH_INCHES = {"page": 150 / 25.4, "column": 85 / 25.4}
INK = "#222222"


class Look(NamedTuple):
    colour: str
    marker: str
    hatch: str


VARIANT_LOOKS = {
    "base-ref": Look("#DDDDDD", "x", ""),
    "base": Look("#888888", "o", ""),
    "zbb": Look("#444444", "+", ""),
    "zbkb": Look("#AAAACC", "1", "**"),
    "zknh": Look("#CCBB99", "2", "\\\\"),
    "sha2": Look("#FFAABB", r"$\clubsuit$", "O."),
    "keccak": Look("#88CCEE", "s", "////"),
    "keccak-pad": Look("#44AA99", "^", "\\\\\\\\"),
    "keccak-buf": Look("#0072B2", "D", "xxxx"),
    "keccak-chain": Look("#D55E00", "*", "...."),
    "keccak-tight": Look("#332288", "v", "||||"),
    "keccak-lsu": Look("#117733", "P", "----"),
    "keccak-fifo": Look("#E69F00", "X", "++++"),
    "keccak-sram": Look("#CC6677", "p", "oo"),
    "ascon": Look("#DDCC77", "h", "//"),
    "ascon-chain": Look("#882255", "d", ".."),
    "ascon-tight": Look("#AA4499", "<", "||"),
    "ascon-lsu": Look("#999933", ">", "--"),
    "ascon-fifo": Look("#EE8866", "8", "++"),
    "ascon-sram": Look("#6699CC", "H", "OO"),
    "sha2-chain": Look("#CC3311", r"$\spadesuit$", "xx"),
}
# For variants of extensions, and for series that are not variants. Neighbours differ in lightness.
OTHER_LOOKS = (
    Look("#004488", "o", ""),
    Look("#DDAA33", "s", "////"),
    Look("#BB5566", "^", "...."),
    Look("#99DDFF", "D", "\\\\\\\\"),
    Look("#225522", "v", "xxxx"),
    Look("#FFAABB", "P", "----"),
    Look("#009988", "X", "||||"),
    Look("#BBCC33", "p", "++++"),
)
CLASS_LOOKS = {
    "load": OTHER_LOOKS[1],
    "store": OTHER_LOOKS[2],
    "permutation": OTHER_LOOKS[0],
    "other": Look("#E8E8E8", "D", ""),
}
DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
FACELESS_MARKERS = "x+12"
FILLS = ("full", "none", "left", "top", "right", "bottom")
PUBLISHED_BAR: dict[str, Any] = {"facecolor": "white", "edgecolor": INK, "linewidth": 0.7, "linestyle": "--"}
PUBLISHED_MARKER: dict[str, Any] = {"color": INK, "marker": "o", "markerfacecolor": "white", "linestyle": ""}

RING: dict[str, Any] = {"marker": "o", "markerfacecolor": "none", "color": INK, "linestyle": ""}
SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # It comes with Matplotlib, so figures are alike on every machine.
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=[look.colour for look in OTHER_LOOKS]),
    "grid.color": "#E2E2E2",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # Embedded TrueType: publishers refuse Type 3.
    "svg.fonttype": "path",
    "svg.hashsalt": "hbslab",
    "savefig.dpi": 200,
}


def look(variant: str) -> Look:
    """Returns the look of a variant, whatever its knobs."""
    name = variant.partition(":")[0]
    return VARIANT_LOOKS.get(name) or OTHER_LOOKS[zlib.crc32(name.encode()) % len(OTHER_LOOKS)]


def _chosen(variant: str | Look) -> Look:
    return variant if isinstance(variant, Look) else look(variant)


def series(position: int) -> Look:
    """Returns the look of the n-th series that is not a variant. `line`, `bar` and `marker` take it."""
    return OTHER_LOOKS[position % len(OTHER_LOOKS)]


def marker(variant: str | Look) -> dict[str, Any]:
    """Returns the arguments of `Axes.plot` for unconnected points."""
    return line(variant) | {"linestyle": ""}


def line(variant: str | Look, dash: int = 0) -> dict[str, Any]:
    """Returns the arguments of `Axes.plot`. `dash` tells lines of one variant apart."""
    chosen = _chosen(variant)
    return {
        "color": chosen.colour,
        "marker": chosen.marker,
        "fillstyle": FILLS[dash % len(FILLS)],
        "markerfacecoloralt": "white",
        "markeredgecolor": INK,
        "markeredgewidth": 1.3 if chosen.marker in FACELESS_MARKERS else 0.4,
        "linestyle": DASHES[dash % len(DASHES)],
    }


def bar(variant: str | Look) -> dict[str, Any]:
    """Returns the arguments of `Axes.bar` and `Axes.barh`."""
    chosen = _chosen(variant)
    return {"facecolor": chosen.colour, "hatch": chosen.hatch, "edgecolor": INK, "linewidth": 0.5}


def plain(text: object) -> str:
    """Escapes users' text, so that Matplotlib does not read it as mathematics. A `Latex` stays as it is."""
    return text.source if isinstance(text, Latex) else str(text).replace("$", r"\$")


_noted: WeakKeyDictionary[Axes, pd.DataFrame] = WeakKeyDictionary()


def note_rows(axes: Axes, rows: pd.DataFrame) -> None:
    """Notes the numbers that were drawn into these axes, for the CSV file beside the figure."""
    _noted[axes] = pd.concat([_noted[axes], rows]) if axes in _noted else rows


def noted_rows(figure: Figure) -> pd.DataFrame | None:
    """Returns the numbers that a figure shows. With several panels, the column `panel` has their titles."""
    panels = [axes for axes in figure.axes if axes in _noted]
    if len(panels) < 2:
        return _noted[panels[0]] if panels else None
    titles = [axes.get_title() or axes.get_title("left") or str(n) for n, axes in enumerate(panels, start=1)]
    rows = pd.concat([_noted[axes] for axes in panels], keys=titles, names=["panel"])
    return rows.reset_index("panel")


def engineering(axis: Axis, unit: str = "") -> None:
    """Labels an axis 10 k, 100 k, 1 M. Call it after setting the scale."""
    axis.set_major_formatter(EngFormatter(unit=unit))
    axis.set_minor_formatter(NullFormatter())


_is_styled = ContextVar("is_styled", default=False)


def styled(function: Callable[P, T]) -> Callable[P, T]:
    """Returns the function with SETTINGS in force during each call, and only then."""

    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if _is_styled.get():
            return function(*arguments, **options)
        token = _is_styled.set(True)
        try:
            with mpl.rc_context(SETTINGS):
                return function(*arguments, **options)
        finally:
            _is_styled.reset(token)

    return call


def _with_styled_methods(cls: type[T]) -> type[T]:
    """Styles every public method, since Matplotlib reads its global settings in nearly all of them."""
    for name, method in inspect.getmembers_static(cls, inspect.isfunction):
        if not name.startswith("_"):
            setattr(cls, name, styled(method))
    return cls


@_with_styled_methods
class _Figure(Figure):
    pass


@_with_styled_methods
class _Axes(Axes):
    pass


@styled
def subplots(
    rows: int = 1, columns: int = 1, *, size: Size = "page", height: float | None = None, **options: Any
) -> tuple[Figure, Any]:
    """Works like `pyplot.subplots`, in our style and at its printed size. `height` is in inches."""
    if not {"projection", "polar"} & (given := options.get("subplot_kw") or {}).keys():
        options["subplot_kw"] = {"axes_class": _Axes, **given}
    figure = _Figure(figsize=(WIDTH_INCHES[size], height or 0.5 + 2.1 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


@styled
def save(figure: Figure, stem: Path) -> None:
    """Writes PDF, SVG and PNG, with no date in them, so that equal results give equal files."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(f"{stem}.png")
    figure.set_layout_engine("none")  # Laid out once, the three files are alike and take half the time.
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    figure.savefig(f"{stem}.svg", metadata={"Date": None})
