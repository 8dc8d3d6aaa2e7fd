"""How long a run should take, roughly, and after how many cycles it has surely gone wrong."""

from hbslab.isa import Variant
from hbslab.reference.parameters import HashFunction
from hbslab.workloads.catalog import hash_of
from hbslab.workloads.operations import SlhWork, XmssWork
from hbslab.workloads.params import Params, SlhParams, XmssParams
from hbslab.workloads.request import Request

# Cycles per permutation, with the work around it. Only the order of magnitude matters.
_IN_SOFTWARE = {"keccak": 20_000, "ascon": 2_000, "sha2": 8_000}
_IN_HARDWARE = {"keccak": 150, "ascon": 30, "sha2": 8_000}
_RUNAWAY_SOFTWARE, _RUNAWAY_HARDWARE = 10, 100
_START_UP_CYCLES = 5_000_000


def _xmss_permutations(request: Request, params: XmssParams) -> int:
    work, message_bytes = XmssWork(params), request.message_bytes or 0
    match request.workload:
        case "xmss-chain":
            return (params.w - 1) * work.step.permutations
        case "xmss-keygen":
            return params.d * (work.tree() + work.leaf).permutations
        case "xmss-verify":
            return work.verify(message_bytes, params.d * params.chains * params.w // 2).permutations
    leaves = params.d * ((params.tree_height - params.k) // 2 + 1) + 2 * (request.schedule == "precomputed")
    return (work.sign(message_bytes, params.chains * params.w // 2) + leaves * work.leaf).permutations


def expected_permutations(request: Request, params: Params) -> int:
    """For the whole program of a validated request, background work included."""
    message_bytes = request.message_bytes or 0
    if isinstance(params, XmssParams):
        return _xmss_permutations(request, params)
    if isinstance(params, HashFunction):
        return params.permutations(message_bytes, request.output_bytes or 0)
    if not isinstance(params, SlhParams):
        return 1
    work = SlhWork(params)
    if request.workload == "slh-verify":
        return work.verify(message_bytes, params.d * params.chains * params.w // 2).permutations
    return (work.keygen() if request.workload == "slh-keygen" else work.sign(message_bytes)).permutations


def rough_cycles(request: Request, params: Params, variant: Variant) -> int:
    cost = _IN_HARDWARE if variant.has_unit else _IN_SOFTWARE
    return expected_permutations(request, params) * cost[hash_of(params, variant).family]


def cycle_limit(request: Request, params: Params, variant: Variant) -> int:
    """A user's extension may speed up only a part of the permutation, so it gets the limit of software."""
    family = hash_of(params, variant).family
    if variant.has_unit and variant.built_in:
        cost = _RUNAWAY_HARDWARE * _IN_HARDWARE[family]
    else:
        cost = _RUNAWAY_SOFTWARE * _IN_SOFTWARE[family]
    return _START_UP_CYCLES + expected_permutations(request, params) * cost
