"""The lower bound on latency: only the rounds of the permutation, and the bits, that nothing can avoid."""

import numpy as np

from hbslab.isa import Variant
from hbslab.workloads.latency.distribution import DigitCost, over_digests
from hbslab.workloads.operations import SlhWork, XmssWork
from hbslab.workloads.params import SlhParams, XmssParams


def rounds_per_cycle(variant: Variant, *, xmss: bool = True) -> int:
    """Of all its units together. Software is held to the bound of the simplest unit, one round per cycle."""
    units = variant.hardware_values.get("units", 1) if xmss else 1  # Only XMSS uses further units.
    return variant.hardware_values.get("rounds", 1) * units


def mean_steps(params: XmssParams | SlhParams) -> float:
    """The chain steps of one one-time signature. Its verification takes the rest."""
    return over_digests(params, DigitCost(1, np.zeros(params.w))).mean


def signing_rounds(
    params: XmssParams | SlhParams, schedule: str | None, message_bytes: int, steps: float
) -> float:
    """Any schedule could prepare the path beforehand, so that never counts."""
    if isinstance(params, SlhParams):
        return SlhWork(params).sign(message_bytes).fewest_rounds
    work = XmssWork(params)
    if schedule == "precomputed":
        return work.sign(message_bytes, 0, precomputed=True).fewest_rounds
    return work.sign(message_bytes, 0).fewest_rounds + steps * work.step.fewest_rounds


def verifying_rounds(params: XmssParams | SlhParams, message_bytes: int, steps: float) -> float:
    """`steps` counts the chains of all layers."""
    work = SlhWork(params) if isinstance(params, SlhParams) else XmssWork(params)
    step = work.f if isinstance(work, SlhWork) else work.step
    return work.verify(message_bytes, 0).fewest_rounds + steps * step.fewest_rounds
