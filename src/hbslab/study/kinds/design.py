"""Points that measure a design without a workload: its synthesis, random programs, and the smart card."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hbslab.basis import Basis
from hbslab.schemes import parse_xmss
from hbslab.sim import RTL
from hbslab.study import kind
from hbslab.study.kind import Axis, Kind, Point

_RANDOM_INSTRUCTIONS_PER_SECOND = 60_000


def _flows(point: Point) -> tuple[str, ...]:
    return ("cells", "fpga") if point["flow"] == "both" else (point["flow"],)


def _library(point: Point) -> Path | None:
    return point.library() if "cells" in _flows(point) else None


class Synth(Kind):
    """Synthesises a variant on standard cells, for Xilinx 7, or both; or places and routes it."""

    axes = (
        kind.VARIANTS,
        kind.CORES,
        Axis("flows", "flow", default="both", choices=("both", "cells", "fpga", "ecp5")),
        kind.LIBRARIES,
        kind.CLOCK_GATING,
        Axis("placement_seeds", "placement_seeds", int, minimum=1, maximum=100),
    )

    def normalise(self, point: Point) -> Point:
        if "cells" not in _flows(point):  # An FPGA has no library, and enables in the place of clock gates.
            point = point.with_values(liberty=None, clock_gating=None)
        return point if point["flow"] == "ecp5" else point.with_values(placement_seeds=None)

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.cost.synthesis import cost_record

        gating, seeds = bool(point["clock_gating"]), point["placement_seeds"]
        record = cost_record(point.target(), _flows(point), _library(point), gating, seeds=seeds)
        record["provenance"].pop("timing_report", None)
        return record

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.cost.synthesis import tool_versions

        return tool_versions(point.target(), _flows(point), _library(point))

    def seconds(self, point: Point) -> float:
        if point["flow"] == "ecp5":
            return 200.0 * float(point["placement_seeds"] or 3)
        return 30.0 * len(_flows(point))


class RandomPrograms(Kind):
    """Cross-checks a variant on random programs. A difference makes a failed point."""

    axes = (
        kind.VARIANTS,
        kind.CORES,
        kind.MEMORIES,
        Axis("random_instructions", "random_instructions", int, default=200_000, minimum=1),
    )

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.verify.campaign import run_random

        run = run_random(point.target(), point["random_instructions"])
        coverage = [
            {"cases": name, "possible": len(tally.counts), "covered": len(tally.counts) - len(tally.missed)}
            for name, tally in run.coverage.items()
        ]
        return {
            "instructions_compared": run.instructions,
            "interrupts": run.interrupts,
            "coverage": coverage,
            "basis": Basis.RTL.key,
        }

    def tools(self, point: Point) -> Mapping[str, str]:
        return replace(point.target(), simulator=RTL).tools()

    def seconds(self, point: Point) -> float:
        return float(point["random_instructions"]) / _RANDOM_INSTRUCTIONS_PER_SECOND


class CardLife(Kind):
    """Lets the smart card make a run of signatures. docs/card.md lists the axes and results."""

    axes = (
        kind.VARIANTS,
        replace(kind.PARAMS, required=True),
        kind.SIMULATORS,
        *kind.TARGET,
        kind.INDEXES,
        Axis("signatures", "signatures", int, minimum=1),
    )

    def complete(self, point: Point) -> Point:
        from hbslab.card.life import indexes_of

        point.target().require_support(params := parse_xmss(point["params"], "the card"))
        indexes = indexes_of(params, point["index"], point["signatures"])
        return point.with_values(signatures=len(indexes))

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.card.life import measure_life
        from hbslab.card.session import Card

        card = Card(point.target(), parse_xmss(point["params"]))
        return measure_life(card, point["index"], point["signatures"]) | {"basis": card.target.basis.key}

    def seconds(self, point: Point) -> float:
        return 20.0


KINDS = {"synth": Synth(), "random": RandomPrograms(), "card": CardLife()}
