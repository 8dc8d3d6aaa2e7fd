"""The dependency graph of XMSS signing and verifying, weighted by a fitted model."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Rectangle

from hbslab.analysis import style
from hbslab.latency import counts
from hbslab.latency.counts import SIGN, VERIFY
from hbslab.latency.distribution import over_digests
from hbslab.latency.model import CycleModel
from hbslab.schemes.xmss import XmssParams

_WIDTH, _HEIGHT = 0.8, 0.74
_AHEAD, _WAITING, _CRITICAL = "#FFFFFF", "#99DDFF", "#BB5566"
_ARROW: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 7, "shrinkA": 0, "shrinkB": 0}
_PLAIN_EDGE: dict[str, Any] = {"color": "#888888", "linewidth": 0.7}


@dataclass(frozen=True)
class Operation:
    label: str
    cycles: float
    needs: tuple[str, ...]
    place: tuple[float, float]


Graph = dict[str, Operation]


def operations(model: CycleModel, params: XmssParams) -> Graph:
    """Returns the operations, each after those that it needs."""
    costs = model.costs
    signing = over_digests(params, model.digit_cost(SIGN, params)).mean
    verifying = over_digests(params, model.digit_cost(VERIFY, params)).mean
    # The fit cannot tell a single hash from the calls around it, so those count towards the chains.
    node = costs[VERIFY][counts.PATH_NODE]
    secrets = params.chains * costs[SIGN][counts.chain_name(params)]
    verifying += params.chains * costs[VERIFY][counts.chain_name(params)] - (params.chains - 1) * node
    return {
        "message": Operation("Message", 0, (), (0, 0)),
        "index": Operation("Index", 0, (), (0, 2)),
        "r": Operation("r\n1 hash", 0, ("index",), (1, 1)),
        "secrets": Operation(f"{params.chains} secrets", secrets, ("index",), (2, 2)),
        "path": Operation("Authentication\npath", model.preparation_spread(params).mean, ("index",), (2, 3)),
        "digest": Operation("Digest\n1 hash", 0, ("message", "r"), (2, 0)),
        "chains": Operation("Chains, to\nthe digits", signing, ("digest", "secrets"), (3, 1)),
        "link": Operation("Signature,\nsent", 0, ("chains", "path"), (4, 3)),
        "digest again": Operation("Digest\n1 hash", 0, ("link",), (4, 4.4)),
        "rest": Operation("Chains, to\ntheir ends", verifying, ("digest again",), (3, 4.4)),
        "l-tree": Operation("L-tree", (params.chains - 1) * node, ("rest",), (2, 4.4)),
        "climb": Operation("Climb to\nthe root", params.h * node, ("l-tree",), (1, 4.4)),
        "verdict": Operation("Verdict", 0, ("climb",), (0, 4.4)),
    }


def _longest_paths(graph: Graph, source: str) -> dict[str, list[str]]:
    paths = {source: [source]}
    for name, operation in graph.items():
        if reached := [paths[need] for need in operation.needs if need in paths]:
            paths[name] = [*max(reached, key=lambda path: sum(graph[step].cycles for step in path)), name]
    return paths


def critical_path(graph: Graph, source: str) -> list[str]:
    return _longest_paths(graph, source)["verdict"]


def _edge_points(start: tuple[float, float], end: tuple[float, float]) -> list[tuple[float, float]]:
    """Returns the ends of an edge, on the sides of two boxes that face each other."""
    (x0, y0), (x1, y1) = start, end
    if x0 == x1:
        return [(x0, y0 + _HEIGHT / 2), (x1, y1 - _HEIGHT / 2)]
    side = _WIDTH / 2 if x1 > x0 else -_WIDTH / 2
    return [(x0 + side, y0), (x1 - side, y1)]


@style.styled
def draw(graph: Graph) -> Figure:
    figure, axes = style.subplots(height=3.7)
    waiting = _longest_paths(graph, "message")
    rows = [(name, each.cycles, "; ".join(each.needs), name in waiting) for name, each in graph.items()]
    style.note_rows(axes, pd.DataFrame(rows, columns=["operation", "cycles", "needs", "waits_for_message"]))
    looks: dict[str, dict[str, Any]] = {
        "index": {"color": _CRITICAL, "linewidth": 2.2, "linestyle": "-"},
        "message": {"color": "#004488", "linewidth": 1.1, "linestyle": "--"},
    }
    critical = {source: set(pairwise(critical_path(graph, source))) for source in looks}
    for name, operation in graph.items():
        x, y = operation.place
        fill = _WAITING if name in waiting else _AHEAD
        corner = (x - _WIDTH / 2, y - _HEIGHT / 2)
        axes.add_patch(Rectangle(corner, _WIDTH, _HEIGHT, facecolor=fill, edgecolor=style.INK, linewidth=0.6))
        cycles = f"\n{operation.cycles:,.0f} cycles" if operation.cycles else ""
        axes.text(x, y, operation.label + cycles, ha="center", va="center", fontsize=7)
        for need in operation.needs:
            start, end = _edge_points(graph[need].place, operation.place)
            on = [look for source, look in looks.items() if (need, name) in critical[source]]
            for look in on or [_PLAIN_EDGE]:
                axes.add_patch(FancyArrowPatch(start, end, **_ARROW, **look))
    axes.axhline(3.7, color="#888888", linewidth=0.5, linestyle=":")
    for text, y, side in (("Signer", 3.64, "bottom"), ("Verifier", 3.78, "top")):
        axes.text(-0.4, y, text, va=side, fontstyle="italic")
    axes.set(xlim=(-0.45, 4.45), ylim=(4.8, -0.4))
    axes.set_axis_off()
    handles = [
        Patch(facecolor=_WAITING, edgecolor=style.INK, linewidth=0.6, label="Must wait for the message"),
        Patch(facecolor=_AHEAD, edgecolor=style.INK, linewidth=0.6, label="Can be done beforehand"),
        *(Line2D([], [], label=f"Critical path from the {source}", **look) for source, look in looks.items()),
    ]
    figure.legend(handles=handles, loc="outside upper center", ncols=2)
    return figure
