"""Points that fit a variant's latency model, for the hash and n of an XMSS parameter set."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hbslab.study.kind import PARAMS, VARIANTS, Axis, Kind, Point
from hbslab.workloads.params import parse_xmss
from hbslab.workloads.request import Request
from hbslab.workloads.validation import validate

if TYPE_CHECKING:
    from hbslab.workloads.latency.model import CycleModel


def signing_request(point: Point) -> Request:
    return validate(Request("xmss-sign", point["variant"], point["params"], extensions=point.extensions))


def model_of(point: Point, *, fresh: bool = False) -> "CycleModel":
    from hbslab.workloads.latency.fitting import fitted_model

    return fitted_model(point["variant"], parse_xmss(point["params"]), point.extensions, use_cache=not fresh)


class Fit(Kind):
    axes: tuple[Axis, ...] = (VARIANTS, PARAMS)

    def complete(self, point: Point) -> Point:
        return replace(point, values={**point.values, "params": signing_request(point).params})

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        return {**model_of(point, fresh=fresh).to_json(), "basis": "fit"}

    def seconds(self, point: Point) -> float:
        return 50.0


KIND = Fit()
