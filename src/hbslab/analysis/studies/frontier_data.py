"""The work that the README's table and picture show, from the results of the study `frontier`."""

import pandas as pd

from hbslab.analysis import designs
from hbslab.analysis.designs import Work as Task
from hbslab.analysis.designs import in_lockstep
from hbslab.analysis.results import Results

__all__ = ["Task", "in_lockstep"]

XMSS = "XMSS-SHAKE_20_256"
SLH = "SLH-DSA-SHAKE-128f"
SLH_ASCON = f"{SLH}:hash=ascon-xof"
SLH_SHA2 = "SLH-DSA-SHA2-128f"
NODE = Task(XMSS, ("xmss-chain",))
EARLY_AUTH = Task(XMSS, ("xmss-sign", "xmss-verify"), "early-auth")
PRECOMPUTED = Task(XMSS, ("xmss-sign", "xmss-verify"), "precomputed")


def slh(operation: str, params: str = SLH) -> Task:
    return Task(params, (f"slh-{operation}",))


def measured_on(results: Results, task: Task, variant: str) -> "pd.Series[float]":
    """Returns one variant's row of `designs.ours`, which is all NaN if the study lacks the variant."""
    return designs.ours(results, task).set_index("variant").reindex([variant]).iloc[0]
