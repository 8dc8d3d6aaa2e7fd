"""Draws a call graph, with each function's calls, self cycles and total cycles."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from hbslab.analysis import style

Row = Mapping[str, Any]
# A function, or the place where the edge (caller, callee) passes through a layer.
Node = str | tuple[str, str, int]
Place = tuple[float, float]

_BOX_WIDTH, _BOX_HEIGHT, _LANE_WIDTH = 1.42, 0.5, 0.12  # Inches.
_GAP, _LAYER_HEIGHT = 0.1, 0.9
_NAME_CHARACTERS, _NAME_MARGIN = 32, 0.08
_NAME_FONT = FontProperties(family=style.SETTINGS["font.family"], weight="bold", size=6.5)
_COUNT_ROOM = (0.36, 0.11)  # The width and height that the count on an arrow needs.


def _layers(names: Sequence[str], edges: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Returns each function's layer: below all its callers, except for calls that close a cycle."""
    order: list[str] = []
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for caller, callee in edges:
                if caller == name:
                    visit(callee)
            order.insert(0, name)

    for name in names:
        visit(name)
    layers: dict[str, int] = {}
    for name in order:
        layers[name] = max((layers[a] + 1 for a, b in edges if b == name and a in layers), default=0)
    return layers


def _route(caller: str, callee: str, layers: Mapping[str, int]) -> list[Node]:
    return [caller, *((caller, callee, layer) for layer in range(layers[caller] + 1, layers[callee])), callee]


def _title(name: str) -> str:
    return name if len(name) <= _NAME_CHARACTERS else name[: _NAME_CHARACTERS - 1] + "…"


def _box_width(name: str) -> float:
    points, _, _ = text_to_path.get_text_width_height_descent(_title(name), _NAME_FONT, ismath=False)
    return max(_BOX_WIDTH, points / 72 + 2 * _NAME_MARGIN)


def _width(node: Node) -> float:
    return (_box_width(node) if isinstance(node, str) else _LANE_WIDTH) + _GAP


def _positions(layers: Mapping[str, int], routes: Sequence[list[Node]]) -> dict[Node, Place]:
    """Places the nodes. Each layer is ordered by where its callers are, which keeps crossings few."""
    depth: dict[Node, int] = dict(layers.items())
    depth |= {node: node[2] for route in routes for node in route if isinstance(node, tuple)}
    links = [link for route in routes for link in pairwise(route)]
    positions: dict[Node, Place] = {}

    def mean_caller_x(node: Node) -> float:
        above = [positions[upper][0] for upper, lower in links if lower == node]
        return sum(above) / len(above) if above else 0

    for layer in range(max(depth.values(), default=0) + 1):
        row = sorted((node for node in depth if depth[node] == layer), key=mean_caller_x)
        x = -sum(map(_width, row)) / 2
        for node in row:
            positions[node] = x + _width(node) / 2, -layer * _LAYER_HEIGHT
            x += _width(node)
    return positions


def _arrow(route: list[Node], positions: Mapping[Node, Place]) -> list[Place]:
    """Returns the corners of an arrow, from the caller's lower edge to the callee's upper one."""
    places = [positions[node] for node in route]
    *corners, (x, y) = [(x, y + side * _BOX_HEIGHT / 2) for x, y in places for side in (1, -1)][1:-1]
    # Arrows into one box end apart, each on the side that it comes from.
    lean = max(-0.55, min(0.55, 0.3 * (corners[-1][0] - x)))
    return [*corners, (x + lean, y)]


def _along(arrow: Sequence[Place], shares: Sequence[float]) -> list[Place]:
    """Returns places on each straight part of the arrow, the last part first."""
    parts = reversed(list(pairwise(arrow)))
    return [(x0 + t * (x1 - x0), y0 + t * (y1 - y0)) for (x0, y0), (x1, y1) in parts for t in shares]


def _count_places(arrows: Sequence[Sequence[Place]]) -> list[Place]:
    """Returns a place on each arrow that is clear of the other counts and, if possible, of other arrows."""

    def clearance(place: Place, others: Sequence[Place], enough: float) -> float:
        gaps = np.abs(np.reshape(others, (-1, 2)) - place) / _COUNT_ROOM
        return float(gaps.max(axis=1).min(initial=enough))

    lines = [_along(arrow, np.linspace(0, 1, 25).tolist()) for arrow in arrows]
    chosen: list[Place] = []
    for arrow, own in zip(arrows, lines, strict=True):
        others = [place for line in lines if line is not own for place in line]
        candidates = _along(arrow, (0.45, 0.3, 0.6, 0.2, 0.75))
        scores = [(clearance(place, chosen, 1), clearance(place, others, 0.5)) for place in candidates]
        chosen.append(candidates[scores.index(max(scores))])
    return chosen


def _label(function: Row, cycles: int, recursive: bool) -> str:
    calls = f"{function['calls']:,} call{'' if function['calls'] == 1 else 's'}" if function["calls"] else ""
    notes = ", ".join(filter(None, [calls, "recursive" if recursive else ""]))
    own, total = (f"{100 * function[key] / cycles:.1f}%" for key in ("self_cycles", "total_cycles"))
    return "\n".join(filter(None, [f"total {total}, self {own}", notes]))


@style.styled
def call_graph(
    functions: Sequence[Row],
    calls: Sequence[Row],
    *,
    top: int = 14,
    least_share: float = 0.005,
    rejected: bool = False,
) -> Figure:
    """Draws a result's `functions` and `calls`: at most `top` functions, by their total cycles."""
    cycles = sum(row["self_cycles"] for row in functions) or 1
    ranked = sorted(functions, key=lambda row: (-row["total_cycles"], row["self_cycles"]))
    shown = {row["name"]: row for row in ranked[:top] if row["total_cycles"] >= least_share * cycles}
    edges = {(row["caller"], row["callee"]): row for row in calls}
    edges = {edge: row for edge, row in edges.items() if set(edge) <= shown.keys()}
    layers = _layers(list(shown), list(edges))
    routes = [_route(caller, callee, layers) for caller, callee in edges if layers[caller] < layers[callee]]
    recursive = {name for edge in edges if layers[edge[0]] >= layers[edge[1]] for name in edge}
    positions = _positions(layers, routes)

    half = max([abs(x) + _width(node) / 2 for node, (x, _) in positions.items()] + [2.4])
    bottom = -max(layers.values(), default=0) * _LAYER_HEIGHT - _BOX_HEIGHT / 2 - 0.3
    upper = _BOX_HEIGHT / 2 + 0.05
    figure, ax = style.subplots()
    figure.set_layout_engine("none")
    figure.set_size_inches(2 * half, upper - bottom)
    ax.set(position=(0, 0, 1, 1), xlim=(-half, half), ylim=(bottom, upper))
    ax.set_axis_off()
    style.note_rows(ax, pd.DataFrame([*shown.values(), *edges.values()]))

    arrows = [_arrow(route, positions) for route in routes]
    for route, arrow, place in zip(routes, arrows, _count_places(arrows), strict=True):
        edge = edges[str(route[0]), str(route[-1])]
        look = {"linewidth": 0.4 + 2 * edge["cycles"] / cycles, "color": "#777777", "mutation_scale": 7}
        ax.add_patch(FancyArrowPatch(path=Path(arrow), arrowstyle="-|>", joinstyle="miter", **look))
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
        ax.text(*place, f"{edge['calls']:,}", ha="center", va="center", fontsize=6, bbox=backing)

    for name, function in shown.items():
        x, y = positions[name]
        shade = colormaps["Oranges"](0.6 * (function["self_cycles"] / cycles) ** 0.5)
        width = _box_width(name)
        box = (x - width / 2, y - _BOX_HEIGHT / 2), width, _BOX_HEIGHT
        ax.add_patch(Rectangle(*box, facecolor=shade, edgecolor=style.INK, linewidth=0.6))
        ax.text(x, y + 0.14, style.plain(_title(name)), ha="center", va="center", fontproperties=_NAME_FONT)
        ax.text(x, y + 0.05, _label(function, cycles, name in recursive), ha="center", va="top", fontsize=6.5)

    note = f"Shares of {cycles:,} cycles; {len(shown)} of {len(functions)} functions. Arrows count calls."
    note += " The signature was rejected." * rejected
    ax.text(0, bottom + 0.06, note, ha="center", va="bottom", fontsize=6.5)
    return figure
