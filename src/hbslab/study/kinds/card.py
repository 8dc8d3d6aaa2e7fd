"""Points that let the smart card make a run of signatures. docs/card.md lists their axes and results."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hbslab.isa import resolve_variant
from hbslab.study import kind
from hbslab.study.kind import Axis, Kind, Point


class CardLife(Kind):
    axes = (
        kind.VARIANTS,
        replace(kind.PARAMS, required=True),
        kind.SIMULATORS,
        kind.INDEXES,
        Axis("signatures", "signatures", int, minimum=1),
    )

    def complete(self, point: Point) -> Point:
        from hbslab.workloads.card.life import indexes_of
        from hbslab.workloads.card.reader import card_params

        params = card_params(point["params"], resolve_variant(point["variant"], point.extensions))
        indexes = indexes_of(params, point["index"], point["signatures"])
        return replace(point, values={**point.values, "signatures": len(indexes)})

    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        from hbslab.workloads.card.life import measure_life
        from hbslab.workloads.card.reader import card_params
        from hbslab.workloads.card.session import Card

        variant = resolve_variant(point["variant"], point.extensions)
        card = Card(variant, card_params(point["params"], variant), point["simulator"] or "spike")
        basis = "rtl" if card.simulator == "rtl" else "model" if variant.has_rtl else "unverified"
        return measure_life(card, point["index"], point["signatures"], fresh=fresh) | {"basis": basis}

    def seconds(self, point: Point) -> float:
        return 20.0


KIND = CardLife()
