"""The arithmetic that the reports `latency` and `scheduling` do with fitted models."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.ticker import EngFormatter

from hbslab.analysis.captions import ascon_note, equalities, port_note
from hbslab.analysis.tables import Latex
from hbslab.latency import streaming
from hbslab.latency.counts import VERIFY
from hbslab.latency.distribution import Distribution
from hbslab.latency.end_to_end import modelled_latency
from hbslab.latency.model import CycleModel, signing_phase
from hbslab.latency.setting import Latency, Link, Party, Setting
from hbslab.schemes import SignatureScheme, parse_xmss
from hbslab.schemes.xmss import XmssParams
from hbslab.study.records import Record

_STREAMED_MESSAGES = 500


def with_unit(value: float, unit: str) -> str:
    """Returns a quantity as it is spoken, such as "500 Mbit/s"."""
    return EngFormatter(unit=unit)(value)


def fitted_models(records: Iterable[Record]) -> dict[str, CycleModel]:
    """Returns the models of points of the kind `fit`, by variant. A fit that failed is left out."""
    fitted = [record for record in records if record["error"] is None]
    models = {record["point"]["variant"]: CycleModel.from_json(record["result"]) for record in fitted}
    if len(models) < len(fitted):
        raise ValueError("a variant has several fits here; select one, such as with params=... or memory=...")
    return models


def model_notes(fits: pd.DataFrame, variants: Iterable[str]) -> str:
    """Returns a caption's sentences on the hashes and memory ports of these variants."""
    points = fits[fits["variant"].isin(list(variants))]
    return ascon_note(points) + port_note(points)


@dataclass(frozen=True)
class Assumptions:
    """What a model is asked about. Signer and verifier have the same variant and clock."""

    clock: float
    rate: float
    message_bytes: int
    h: int
    w: int
    k: int = 0

    def but(self, **changes: Any) -> "Assumptions":
        return replace(self, **changes)

    def describe(self, *names: str) -> Latex:
        """Returns the words for these parameters of XMSS and for the message."""
        values = equalities({name: getattr(self, name) for name in names})
        return "XMSS with " + values + f", and a message of {self.message_bytes:,} bytes"

    @property
    def speeds(self) -> str:
        return f"an assumed {with_unit(self.clock, 'Hz')} and {with_unit(self.rate, 'bit/s')}"

    def params(self, model: CycleModel) -> XmssParams:
        return parse_xmss(f"xmss:hash={model.hash},n={model.n},w={self.w},h={self.h},k={self.k}")

    def setting(self, model: CycleModel, params: SignatureScheme, schedule: str | None) -> Setting[Any]:
        both = Party(model.variant, self.clock, model.rounds_per_cycle)
        return Setting(both, both, params, schedule, Link(self.rate), self.message_bytes)

    def latency(
        self, model: CycleModel, schedule: str, params: XmssParams | None = None, *, streamed: bool = False
    ) -> Latency:
        setting = self.setting(model, params or self.params(model), schedule)
        return modelled_latency(replace(setting, streamed=streamed), model, model)

    def cycles(
        self, model: CycleModel, schedule: str, params: XmssParams | None = None
    ) -> dict[str, Distribution]:
        """Returns the cycles to `sign`, to `verify` and their `total`, over all messages."""
        found = self.latency(model, schedule, params)
        computing = found.total + -found.setting.transit_seconds
        seconds = {"sign": found.sign, "verify": found.verify, "total": computing}
        return {name: spread * self.clock for name, spread in seconds.items()}


def demands(model: CycleModel, schedule: str, assumed: Assumptions) -> pd.DataFrame:
    """Returns each `w`'s `mean` and `worst` cycles, and its `bits`. Latency is cycles/clock + bits/rate."""
    rows = []
    for w in model.widths:
        params = assumed.but(w=w).params(model)
        cycles = assumed.cycles(model, schedule, params)["total"]
        bits = 8 * (assumed.message_bytes + params.signature_bytes)
        rows.append({"w": w, "mean": cycles.mean, "worst": cycles.worst, "bits": bits})
    return pd.DataFrame(rows)


def _least_speed(work: Any, seconds_left: Any) -> Any:
    with np.errstate(divide="ignore"):
        return (work / np.maximum(0, seconds_left)).min(axis=-1)


def slowest_clock(choices: pd.DataFrame, case: str, rates: Any, budget: float) -> Any:
    """Returns for each rate the slowest clock at which one of these `demands` is met, or infinity."""
    sending = choices["bits"].to_numpy() / np.asarray(rates)[..., None]
    return _least_speed(choices[case].to_numpy(), budget - sending)


def slowest_rate(choices: pd.DataFrame, case: str, clock: float, budget: float) -> float:
    """Returns the slowest data rate at which one of these `demands` is met, or infinity."""
    return float(_least_speed(choices["bits"].to_numpy(), budget - choices[case].to_numpy() / clock))


def stages(model: CycleModel, schedule: str, assumed: Assumptions, *, streamed: bool = False) -> pd.DataFrame:
    """Returns each `stage` of a message, with its `lane` and its mean `start` and `end` in seconds.

    The last one ends with the verdict. A streamed stage includes its pauses.
    """
    params, whole = assumed.params(model), assumed.latency(model, schedule)
    preparing = model.preparation_spread(params).mean / assumed.clock
    signed = whole.sign.mean - (preparing if schedule == "standard" else 0)
    rows = [("Signer", "Sign", 0.0, signed), ("Signer", "Prepare the next path", signed, signed + preparing)]
    if schedule == "precomputed":
        rows.append(("Signer", "Fill the next table", signed + preparing, signed + whole.background.mean))
    if streamed:
        found = assumed.latency(model, schedule, streamed=True)
        (digits,) = streaming.random_digits(params, _STREAMED_MESSAGES)
        costs = (
            [model.digit_cost(phase, params).table[digits]] for phase in (signing_phase(schedule), VERIFY)
        )
        pieces = streaming.pieces(cast("Setting[XmssParams]", found.setting), model, model, *costs)
        arrived = streaming.timeline(pieces, found.setting.link).arrived
        rows.append(("Link", "Transmit", 0.0, arrived[-1].mean()))
        rows.append(("Verifier", "Verify", arrived[1].mean(), found.total.mean))
    else:
        arrival = whole.sign.mean + whole.setting.transit_seconds
        rows.append(("Link", "Transmit", whole.sign.mean, arrival))
        rows.append(("Verifier", "Verify", arrival, whole.total.mean))
    return pd.DataFrame(rows, columns=["lane", "stage", "start", "end"])
