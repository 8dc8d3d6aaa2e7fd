"""From what a user names to latencies: checks the names, fits the models, and lists the settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from hbslab import progress
from hbslab.errors import InputError
from hbslab.isa import Variant, resolve_variant
from hbslab.workloads import runner
from hbslab.workloads.catalog import SCHEDULES, obstacle
from hbslab.workloads.latency.bound import rounds_per_cycle
from hbslab.workloads.latency.end_to_end import modelled_latency, simulated_latency
from hbslab.workloads.latency.fitting import fitted_model
from hbslab.workloads.latency.link import Link
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.latency.setting import Latency, Party, Setting
from hbslab.workloads.params import WINTERNITZ_VALUES, SlhParams, XmssParams, parse_params, with_knobs
from hbslab.workloads.request import Request


@dataclass(frozen=True)
class Question:
    """With `search`, every w and, unless one is named, every schedule is tried."""

    variants: tuple[str, ...]
    params: tuple[str, ...]
    link: Link
    message_bytes: int
    clock: float | None = None
    verifier: str | None = None
    verifier_clock: float | None = None
    schedule: str | None = None
    index: int | None = None
    streamed: bool = False
    search: bool = False
    extensions: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Answer:
    latencies: list[Latency]
    models: list[CycleModel]


@dataclass(frozen=True)
class _Candidate:
    signer: Variant
    verifier: Variant
    params: XmssParams | SlhParams
    schedule: str | None


def _candidates(question: Question, variant: str, text: str | None) -> Iterator[_Candidate]:
    stateless = text is not None and isinstance(parse_params(text), SlhParams)
    request = Request(
        "slh-sign", variant, text, message_bytes=question.message_bytes, extensions=question.extensions
    )
    if not stateless:
        request = replace(request, workload="xmss-sign", schedule=question.schedule, index=question.index)
    signing = runner.validate(request)
    verifying = runner.validate(replace(request, variant=question.verifier or variant, params=signing.params))
    signer, verifier = (resolve_variant(each.variant, each.extensions) for each in (signing, verifying))
    params = parse_params(signing.params or "")
    assert isinstance(params, XmssParams | SlhParams)
    if not question.search or isinstance(params, SlhParams):
        yield _Candidate(signer, verifier, params, signing.schedule)
        return
    for other in (with_knobs(params, w=w) for w in WINTERNITZ_VALUES):
        if not obstacle(other, signer) and not obstacle(other, verifier):
            for schedule in [signing.schedule] if question.schedule else SCHEDULES:
                yield _Candidate(signer, verifier, other, schedule)


def answer(question: Question, synthesised_clock: Callable[[Variant], float]) -> Answer:
    """Everything is checked before the first fit. `synthesised_clock` serves where no clock is given."""
    candidates = [
        candidate
        for variant in question.variants
        for text in question.params or (None,)
        for candidate in _candidates(question, variant, text)
    ]
    only_slh = all(isinstance(candidate.params, SlhParams) for candidate in candidates)
    if only_slh and (
        question.streamed or question.index is not None or question.schedule not in (None, "standard")
    ):
        raise InputError(
            "--streamed, --index and --schedule are for XMSS; SLH-DSA is timed as it is simulated"
        )

    models: dict[tuple[str, str, int], CycleModel] = {}

    def model(variant: Variant, params: XmssParams) -> CycleModel:
        key = (variant.label, params.hash, params.n)
        if key not in models:
            models[key] = fitted_model(variant.label, params, question.extensions)
        return models[key]

    @cache
    def party(label: str, given: float | None, xmss: bool) -> Party:
        variant = resolve_variant(label, question.extensions)
        if not xmss and not variant.has_rtl:  # For XMSS the model says so.
            progress.notice(f"{label} has no RTL, so its cycles are unverified.")
        hertz = given or synthesised_clock(variant)
        return Party(label, hertz, rounds_per_cycle(variant, xmss=xmss), variant.has_rtl)

    latencies: dict[Setting, Latency] = {}
    for each in candidates:
        xmss = isinstance(each.params, XmssParams)
        signer = party(each.signer.label, question.clock, xmss)
        verifier = party(each.verifier.label, question.verifier_clock or question.clock, xmss)
        setting = Setting(signer, verifier, each.params, each.schedule, question.link, question.message_bytes)
        if isinstance(each.params, SlhParams):
            latencies[setting] = simulated_latency(setting, question.extensions)
        else:
            setting = replace(setting, streamed=question.streamed, index=question.index)
            fitted = model(each.signer, each.params), model(each.verifier, each.params)
            latencies[setting] = modelled_latency(setting, *fitted)
    return Answer(list(latencies.values()), list(models.values()))
