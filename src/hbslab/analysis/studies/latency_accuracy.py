"""Holds the latency model against simulated runs. Stored notebooks call sections of `latency` from here."""

from collections.abc import Iterable, Mapping

import pandas as pd

from hbslab.analysis.notebooks import sections
from hbslab.analysis.studies.latency_common import Assumptions
from hbslab.latency.model import CycleModel
from hbslab.schemes import parse_xmss
from hbslab.study.records import Record

__getattr__ = sections("latency")

_AXES = ["variant", "params", "message_bytes", "operation"]
_CYCLES = ["cycles", "predicted", "worst", "bound"]


def _modelled_cycles(model: CycleModel, record: Record) -> dict[str, float]:
    point, result = record["point"], record["result"]
    params, verifying = parse_xmss(point["params"]), point["workload"] == "xmss-verify"
    in_cycles = Assumptions(clock=1, rate=1, message_bytes=point["message_bytes"], h=params.h, w=params.w)
    modelled = in_cycles.latency(model, point.get("schedule") or "early-auth", params)
    signing, _, checking = modelled.setting.least_seconds(result["chain_steps"], result["chain_steps"])
    return {
        "cycles": result["cycles"],
        "predicted": model.predict(point, params, result["outputs"]["signed_digests"]),
        "worst": (modelled.verify if verifying else modelled.sign).worst,
        "bound": checking if verifying else signing,
    }


def beside_the_model(records: Iterable[Record], models: Mapping[str, CycleModel]) -> pd.DataFrame:
    """Returns a row for each run of XMSS: its `cycles`, and the model's `predicted`, `worst` and `bound`.

    `operation` is the schedule of signing, or "verify". A run that failed, or has no model, has NaN.
    """
    rows = []
    for record in records:
        point = record["point"]
        model = models.get(point["variant"]) if record["error"] is None else None
        axes = {**point, "operation": point.get("schedule") or "verify"}
        rows.append(axes | (_modelled_cycles(model, record) if model else {}))
    return pd.DataFrame(rows, columns=[*_AXES, *_CYCLES]).astype(dict.fromkeys(_CYCLES, float))
