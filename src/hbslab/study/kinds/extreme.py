"""Points that simulate the digest which a variant's latency model names as the best or the worst case."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from hbslab.study.kind import Axis, Point
from hbslab.study.kinds.fit import Fit, model_of, signing_request


class Extreme(Fit):
    axes = (
        *Fit.axes,
        Axis("quantities", "quantity", default="total", choices=("sign", "verify", "total")),
        Axis("cases", "case", default="worst", choices=("best", "worst")),
    )

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.workloads.latency.extremes import simulate_extreme

        model, request = model_of(point), signing_request(point)
        extreme = simulate_extreme(model, request, point["quantity"], point["case"], use_cache=not fresh)
        return {**asdict(extreme), "basis": "model" if model.verified else "unverified"}

    def seconds(self, point: Point) -> float:
        return 2.0


KIND = Extreme()
