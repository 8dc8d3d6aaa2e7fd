"""The nine workloads, and which variant can run which parameters."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hbslab.errors import InputError, unknown_name
from hbslab.isa import Variant
from hbslab.paths import data_root
from hbslab.reference.parameters import HASHES, HashFunction
from hbslab.workloads.params import Params, Permutation, SlhParams, XmssParams, parse_params

SIMULATORS = ("spike", "rtl")
SCHEDULES = ("standard", "early-auth", "precomputed")
BASELINE = "base"


class Unsupported(InputError):
    """The request makes sense, but needs another variant."""


@dataclass(frozen=True)
class Workload:
    name: str
    summary: str
    takes: type[Params]
    default_params: str
    inputs: tuple[str, ...]

    @property
    def source(self) -> Path:
        return data_root() / "kernels" / "programs" / f"{self.name.replace('-', '_')}.c"


_KEY = ("seed", "sample")
_MESSAGE = ("message", "message_bytes", "sample")
_XMSS = ("seed", *_MESSAGE, "index", "digest")
_SLH = ("seed", *_MESSAGE, "context", "interface", "hedged", "randomness")
_SIGNED = ("public_key", "signature")
_XMSS_SET, _SLH_SET = "XMSS-SHAKE_10_256", "SLH-DSA-SHAKE-128f"

WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload("permutation", "One permutation", Permutation, "keccak", ("message", "sample")),
        Workload("hash", "One hash", HashFunction, "shake128", (*_MESSAGE, "output_bytes")),
        Workload("xmss-chain", "One chain of w - 1 nodes", XmssParams, _XMSS_SET, _KEY),
        # A tree of height 10 takes minutes in software, which is too long for a default.
        Workload("xmss-keygen", "XMSS key generation", XmssParams, "xmss:h=4", _KEY),
        Workload("xmss-sign", "XMSS signing", XmssParams, _XMSS_SET, (*_XMSS, "schedule")),
        Workload("xmss-verify", "XMSS verification", XmssParams, _XMSS_SET, (*_XMSS, *_SIGNED)),
        Workload("slh-keygen", "SLH-DSA key generation", SlhParams, _SLH_SET, _KEY),
        Workload("slh-sign", "SLH-DSA signing", SlhParams, _SLH_SET, _SLH),
        Workload("slh-verify", "SLH-DSA verification", SlhParams, _SLH_SET, (*_SLH, *_SIGNED)),
    )
}


def find_workload(name: str) -> Workload:
    workload = WORKLOADS.get(name.strip().lower())
    if workload is None:
        raise unknown_name("workload", name, WORKLOADS)
    return workload


def hash_of(params: Params, variant: Variant) -> HashFunction:
    """The function that the back end is built for. For a permutation, it is one that runs all its rounds."""
    if isinstance(params, HashFunction):
        return params
    if isinstance(params, Permutation):
        fitting = [f for f in HASHES.values() if (f.family, f.rounds) == (params.name, params.rounds)]
        return next((function for function in fitting if function.name in variant.hashes), fitting[0])
    return HASHES[params.hash]


def obstacle(params: Params, variant: Variant) -> str | None:
    """Why the variant cannot run the parameters, as the end of a sentence; None if it can."""
    function = hash_of(params, variant)
    if variant.backend is None or not variant.hashes:
        return "has no hash back end"
    if function.name not in variant.hashes:
        wanted = f"the {params.name} permutation" if isinstance(params, Permutation) else function.name
        return f"cannot compute {wanted}, only {', '.join(variant.hashes)}"
    if isinstance(params, Permutation) and "HBS_NO_PERMUTATION" in variant.backend.defines:
        return "offers whole hashes only (the workload hash), and no bare permutation"
    rounds = variant.hardware_values.get("rounds", 1)
    for count in (function.rounds, function.inner_rounds):
        if count % rounds:
            return f"cannot compute {function.name}: rounds={rounds} does not divide its {count} rounds"
    if variant.covers is not None and isinstance(params, XmssParams | SlhParams):
        limits = variant.covers.get("xmss" if isinstance(params, XmssParams) else "slh")
        if limits is None:
            return f"does not run {'XMSS' if isinstance(params, XmssParams) else 'SLH-DSA'}"
        for knob, values in limits.items():
            if getattr(params, knob) not in values:
                covered = ", ".join(map(str, values))
                return f"does not cover {params.name}: it has {knob} = {getattr(params, knob)}, not {covered}"
    return None


def require_support(params: Params, variant: Variant, others: Iterable[Variant]) -> None:
    """Refuses, naming variants that would do. Those most like the refused one come first."""
    if problem := obstacle(params, variant):
        able = [other for other in others if obstacle(params, other) is None]
        able.sort(key=lambda other: (other.name != variant.name, not other.instructions, len(other.name)))
        names = " or ".join(other.name for other in able[:2])
        raise Unsupported(f"{variant.label} {problem}; " + (f"use {names}" if able else "no variant can"))


def default_params(workload: Workload, variant: Variant) -> Params:
    """The workload's usual parameters, with the variant's own hash if it lacks the usual one."""
    usual = parse_params(workload.default_params)
    if hash_of(usual, variant).name in variant.hashes:
        return usual
    for name in variant.hashes:
        if isinstance(usual, XmssParams | SlhParams):
            text = f"{workload.default_params}{',' if ':' in workload.default_params else ':'}hash={name}"
        else:
            text = HASHES[name].family if isinstance(usual, Permutation) else name
        try:
            own = parse_params(text)
        except InputError:
            continue
        if obstacle(own, variant) is None:
            return own
    return usual
