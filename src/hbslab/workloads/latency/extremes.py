"""Simulates the very digits that the model names as the best or the worst case."""

from dataclasses import dataclass, replace

from hbslab.errors import InputError
from hbslab.workloads import runner
from hbslab.workloads.latency.counts import SIGN, VERIFY
from hbslab.workloads.latency.distribution import costliest_digest
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.params import parse_xmss
from hbslab.workloads.request import Request


@dataclass(frozen=True)
class Extreme:
    digest: str
    cycles: int
    predicted: float


def simulate_extreme(
    model: CycleModel, request: Request, quantity: str, case: str, *, use_cache: bool = True
) -> Extreme:
    """`request` is a validated one to sign with a single tree. The path is taken to be ready."""
    params, size = parse_xmss(request.params or ""), request.message_bytes or 0
    if params.d > 1:
        raise InputError(
            f"only a single tree's digits can be chosen, and {params.name} has {params.d} layers"
        )
    signing, verifying = (model.digit_cost(phase, params) for phase in (SIGN, VERIFY))
    cost = {"sign": signing, "verify": verifying, "total": signing + verifying}[quantity]
    digest = costliest_digest(params, cost * (1 if case == "worst" else -1))

    request = replace(request, schedule="early-auth", digest=digest)
    cycles, predicted = 0, 0.0
    if quantity != "verify":
        cycles += runner.run(request, use_cache=use_cache).cycles
        predicted += model.sign(params, "early-auth", size, digest, request.index or 0)
    if quantity != "sign":
        cycles += runner.run(replace(request, workload="xmss-verify"), use_cache=use_cache).cycles
        predicted += model.verify(params, size, [digest])
    return Extreme(digest.hex(), cycles, predicted)
