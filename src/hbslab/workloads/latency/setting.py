"""What a latency is asked for, and the answer."""

from dataclasses import dataclass
from typing import Any

from hbslab.workloads.latency import bound
from hbslab.workloads.latency.distribution import Distribution
from hbslab.workloads.latency.link import Link
from hbslab.workloads.params import SlhParams, XmssParams

MICROSECONDS = 1e6


@dataclass(frozen=True)
class Party:
    """The signer or the verifier."""

    variant: str
    hertz: float
    rounds_per_cycle: int
    verified: bool = True
    """Whether it has RTL that could confirm its cycles."""


@dataclass(frozen=True)
class Setting:
    """Without an `index`, the figures are over a key's whole life. SLH-DSA has no `schedule`."""

    signer: Party
    verifier: Party
    params: XmssParams | SlhParams
    schedule: str | None
    link: Link
    message_bytes: int
    streamed: bool = False
    index: int | None = None

    @property
    def payload_bytes(self) -> int:
        return self.message_bytes + self.params.signature_bytes

    @property
    def transit_seconds(self) -> float:
        return self.link.transit_seconds(self.payload_bytes)

    def least_seconds(self, signing_steps: float, verifying_steps: float) -> tuple[float, float, float]:
        """The bounds on signing, sending and verifying a message that takes so many chain steps."""
        signing = bound.signing_rounds(self.params, self.schedule, self.message_bytes, signing_steps)
        verifying = bound.verifying_rounds(self.params, self.message_bytes, verifying_steps)
        return (
            signing / (self.signer.rounds_per_cycle * self.signer.hertz),
            self.link.sending_seconds(self.payload_bytes),
            verifying / (self.verifier.rounds_per_cycle * self.verifier.hertz),
        )

    def mean_lower_bound(self) -> float:
        params, steps = self.params, bound.mean_steps(self.params)
        stages = self.least_seconds(steps, params.d * (params.chains * (params.w - 1) - steps))
        return (max(stages) if self.streamed else sum(stages)) + self.link.delay_seconds


@dataclass(frozen=True)
class Latency:
    """Distributions are in seconds. From simulated runs, their extremes are only those that were seen."""

    setting: Setting
    sign: Distribution
    verify: Distribution
    total: Distribution
    lower_bound: float
    background: Distribution
    background_bytes: int
    basis: str

    @property
    def efficiency(self) -> float:
        return self.lower_bound / self.total.mean

    def messages_per_second(self, *, worst: bool = False) -> float:
        """The highest steady rate: the signer does its background work too, and no stage may fall behind."""
        link, signer = self.setting.link, self.sign + self.background
        sending = link.sending_seconds(link.wire_bytes(self.setting.payload_bytes))
        return 1 / max(sending, *(stage.worst if worst else stage.mean for stage in (signer, self.verify)))

    def to_json(self) -> dict[str, Any]:
        setting = self.setting
        spreads = {"sign": self.sign, "verify": self.verify, "total": self.total}
        return {
            "variant": setting.signer.variant,
            "verifier": setting.verifier.variant,
            "params": setting.params.name,
            "schedule": setting.schedule,
            "streamed": setting.streamed,
            "index": setting.index,
            "clock_hz": setting.signer.hertz,
            "verifier_clock_hz": setting.verifier.hertz,
            "rate_bits_per_second": setting.link.bits_per_second,
            "message_bytes": setting.message_bytes,
            "signature_bytes": setting.params.signature_bytes,
            "wire_bytes": setting.link.wire_bytes(setting.payload_bytes),
            "sign_us": MICROSECONDS * self.sign.mean,
            "transmit_us": MICROSECONDS * setting.transit_seconds,
            "verify_us": MICROSECONDS * self.verify.mean,
            "total_us": MICROSECONDS * self.total.mean,
            "worst_us": MICROSECONDS * self.total.worst,
            "lower_bound_us": MICROSECONDS * self.lower_bound,
            "efficiency": self.efficiency,
            "sign_cycles": self.sign.mean * setting.signer.hertz,
            "verify_cycles": self.verify.mean * setting.verifier.hertz,
            "background_cycles": self.background.mean * setting.signer.hertz,
            "background_bytes": self.background_bytes,
            "messages_per_second": self.messages_per_second(),
            "distribution_us": {name: (spread * MICROSECONDS).summary() for name, spread in spreads.items()},
            "basis": self.basis,
            "verified": setting.signer.verified and setting.verifier.verified,
        }
