"""Points that synthesise a variant, on standard cells, for Xilinx 7, or both."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hbslab.isa import resolve_variant
from hbslab.study.kind import VARIANTS, Axis, Kind, Point

LIBRARIES = Axis("libraries", "liberty", Path)


def liberty_of(point: Point) -> Path | None:
    return Path(point["liberty"]) if point["liberty"] else None


def _flows(point: Point) -> tuple[str, ...]:
    return ("cells", "fpga") if point["flow"] == "both" else (point["flow"],)


class Synth(Kind):
    axes = (VARIANTS, Axis("flows", "flow", default="both", choices=("both", "cells", "fpga")), LIBRARIES)

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.cost.synthesis import cost_record

        variant = resolve_variant(point["variant"], point.extensions)
        record = cost_record(variant, _flows(point), liberty_of(point), refresh=fresh)
        record["provenance"].pop("timing_report", None)
        return record

    def tools(self, point: Point) -> Mapping[str, str]:
        from hbslab.cost.synthesis import tool_versions

        return tool_versions(_flows(point), liberty_of(point))

    def seconds(self, point: Point) -> float:
        return 30.0 * len(_flows(point))


KIND = Synth()
