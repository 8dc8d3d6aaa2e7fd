"""What the reports `latency` and `scheduling` share: the fitted models, and the setting that they assume."""

from hbslab.analysis.report import Report
from hbslab.workloads.latency.end_to_end import modelled_latency
from hbslab.workloads.latency.link import Link
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.latency.setting import Latency, Party, Setting
from hbslab.workloads.params import XmssParams, parse_xmss

CLOCK, RATE, MESSAGE_BYTES, HEIGHT = 1e9, 1e9, 32, 20
US = "\N{MICRO SIGN}s"
ASSUMED = f"h = {HEIGHT} and a message of {MESSAGE_BYTES} bytes"


def models(report: Report) -> dict[str, CycleModel]:
    """By variant. One whose fit failed is left out, and listed among the report's failed points."""
    records = [record for record in report.results.records("models") if record["error"] is None]
    return {record["point"]["variant"]: CycleModel.from_json(record["result"]) for record in records}


def params_for(model: CycleModel, w: int = 16, h: int = HEIGHT, k: int = 0) -> XmssParams:
    return parse_xmss(f"xmss:hash={model.hash},n={model.n},w={w},h={h},k={k}")


def party(model: CycleModel) -> Party:
    return Party(model.variant, CLOCK, model.rounds_per_cycle)


def latency(
    model: CycleModel,
    schedule: str,
    params: XmssParams | None = None,
    *,
    rate: float = RATE,
    message_bytes: int = MESSAGE_BYTES,
    streamed: bool = False,
) -> Latency:
    """With the same variant and clock on both sides."""
    both, params = party(model), params or params_for(model)
    return modelled_latency(
        Setting(both, both, params, schedule, Link(rate), message_bytes, streamed), model, model
    )
