"""The findings of Karl et al., each as a test of our data.

Where the paper's word is vague, the claim gives our bound.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from hbslab.analysis.report import verdict
from hbslab.analysis.studies.coupling_models import crossovers, slope
from hbslab.analysis.studies.coupling_runs import COUPLINGS, SIDES, curves, hash_title
from hbslab.analysis.tables import format_number

Quote = Callable[[str, float, str], str]
"""Writes a named number in a format, as `Report.number` does."""

SAME_SLOPE = 0.05
SAME_GAP = 0.05
SMALL_GAIN = 0.05
SAME_BALLPARK = 0.10
LUT_NOISE = 0.02
"""A share of core plus extension. Equivalent netlists map to counts that are up to 1.3% apart."""
_REDUCED = {"shake256": "turboshake256", "ascon-xof": "ascon-xofa"}


class Finding(NamedTuple):
    """The arguments of `Report.finding`."""

    claim: str
    holds: bool | None
    evidence: str


def _unnamed(name: str, value: float, spec: str) -> str:
    return format_number(value, spec)


def finding_of(claim: str, holds: object, numbers: Iterable[float], evidence: str) -> Finding:
    """Returns a finding, which is undecided if one of the numbers that it rests on is missing."""
    if verdict(holds, numbers) is None:
        return Finding(claim, None, "Some of the points that this needs are missing.")
    return Finding(claim, bool(holds), evidence)


def _curves(runs: pd.DataFrame, scenario: str, hash_name: str) -> pd.DataFrame:
    """Returns the curves of the paper's couplings. What was not measured is NaN, in at least one row."""
    table = curves(runs, scenario, hash_name)
    return table.reindex(index=table.index if len(table) else [0], columns=COUPLINGS)


def _ends(table: pd.DataFrame, name: str, quote: Quote) -> str:
    """Returns the sentences on each coupling's cycles at the least and the greatest length."""
    sentences = []
    for end, row in {"shortest": table.iloc[0], "longest": table.iloc[-1]}.items():
        cycles = (f"{each} {quote(f'{name} {end} {each}', row[each], ',.0f')}" for each in COUPLINGS)
        sentences.append(f"Cycles at {row.name:,} bytes: {', '.join(cycles)}.")
    return " ".join(sentences)


def _lengths(holds: "pd.Series[bool]") -> str:
    return f"True at {holds.sum()} of {len(holds)} lengths."


def _overtaking(table: pd.DataFrame) -> str:
    return " ".join(
        f"{each.overtaker} is ahead of {each.overtaken} from {each.ahead_from:,} bytes."
        for each in crossovers(table)
    )


def _alike(first: float, second: float, tolerance: float) -> bool:
    return abs(first / second - 1) <= tolerance


def keccak_findings(runs: pd.DataFrame, quote: Quote = _unnamed) -> Iterator[Finding]:
    """Judges the findings on hashing and generating, given `labelled` runs."""
    hashing = _curves(runs, "hash", "shake256")
    numbers, ends = hashing.to_numpy().ravel(), _ends(hashing, "keccak hash", quote)
    wins = hashing["lsu"] < hashing.drop(columns="lsu").min(axis=1)
    yield finding_of(
        "For hashing with SHAKE256, the load-store unit is the fastest coupling at every input length.",
        wins.all(),
        numbers,
        f"{_lengths(wins)} {ends}",
    )
    ordered = (hashing["sram"] > hashing["fifo"]) & (hashing["fifo"] > hashing["lsu"])
    yield finding_of(
        "A buffer is slower than FIFOs on the bus, and those are slower than FIFOs at the load-store unit.",
        ordered.all(),
        numbers,
        _lengths(ordered),
    )
    loose = hashing[["fifo", "sram"]]
    yield finding_of(
        "The tight coupling loses to both bus couplings on the shortest input, and wins on the longest.",
        hashing["tight"].iloc[0] > loose.iloc[0].max() and hashing["tight"].iloc[-1] < loose.iloc[-1].min(),
        numbers,
        ends,
    )
    output = _curves(runs, "generator", "shake256")
    yield finding_of(
        "As a generator, the load-store unit wins for short outputs and the tight coupling for long ones.",
        output.iloc[0]["lsu"] == output.iloc[0].min() and output.iloc[-1]["tight"] == output.iloc[-1].min(),
        output.to_numpy().ravel(),
        f"{_ends(output, 'keccak generator', quote)} {_overtaking(output[['tight', 'lsu']])}",
    )
    slopes = {
        f"{coupling}, {scenario}": [
            slope(_curves(runs, scenario, name)[coupling]) for name in ("shake256", "turboshake256")
        ]
        for coupling in ("lsu", "fifo")
        for scenario in SIDES
    }
    listed = "; ".join(
        f"{case}: {quote(f'slope {case}', full, '.2f')} and {quote(f'turbo slope {case}', half, '.2f')}"
        for case, (full, half) in slopes.items()
    )
    yield finding_of(
        f"With FIFOs, transfer hides computation: half the rounds leave the slope within {SAME_SLOPE:.0%}.",
        all(_alike(half, full, SAME_SLOPE) for full, half in slopes.values()),
        [value for pair in slopes.values() for value in pair],
        f"Cycles per word with SHAKE256 and TurboSHAKE256. {listed}.",
    )


def ascon_findings(runs: pd.DataFrame, quote: Quote = _unnamed) -> Iterator[Finding]:
    """Judges the findings on hashing and generating, given `labelled` runs."""
    for scenario, hash_name, equal, claim in (
        (
            "generator",
            "ascon-xof",
            True,
            "As a generator, Ascon-Xof is limited by its core and not by the bus",
        ),
        ("hash", "ascon-xof", False, "In hashing, the bus still limits Ascon-Xof"),
        (
            "generator",
            "ascon-xofa",
            False,
            "With Ascon-Xofa's fewer rounds, the bus limits the generator too",
        ),
    ):
        bus, lsu = (slope(_curves(runs, scenario, hash_name)[coupling]) for coupling in ("fifo", "lsu"))
        relation = "are within" if equal else "differ by more than"
        yield finding_of(
            f"{claim}: the slopes of fifo and lsu {relation} {SAME_SLOPE:.0%}.",
            _alike(bus, lsu, SAME_SLOPE) == equal,
            (bus, lsu),
            f"Cycles per word: fifo {quote(f'slope {hash_name} fifo {scenario}', bus, '.2f')}, "
            f"lsu {quote(f'slope {hash_name} lsu {scenario}', lsu, '.2f')}.",
        )
    hashing, output = (_curves(runs, scenario, "ascon-xof") for scenario in SIDES)
    yield finding_of(
        "On long data, tightly coupled Ascon falls behind the load-store unit in both scenarios.",
        all(each["tight"].iloc[-1] > each["lsu"].iloc[-1] for each in (hashing, output)),
        [*hashing.iloc[-1], *output.iloc[-1]],
        f"Hashing. {_ends(hashing, 'ascon hash', quote)} "
        f"Generating. {_ends(output, 'ascon generator', quote)}",
    )


def by_design(cycles: "pd.Series[float]") -> Callable[[str, str], float]:
    """Returns a look-up by hash and coupling, which gives NaN for a design that did not run."""
    return lambda *design: cycles.get(design, math.nan)


def sphincs_findings(cycles: Callable[[str, str], float], quote: Quote = _unnamed) -> Iterator[Finding]:
    """Judges the findings on SPHINCS+. `cycles` gives a signature's for a hash and a coupling."""
    names = [name for pair in _REDUCED.items() for name in pair]
    lsu = {name: cycles(name, "lsu") for name in names}
    tight = {name: cycles(name, "tight") for name in names}
    numbers = [*lsu.values(), *tight.values()]
    gaps = {name: tight[name] / lsu[name] for name in names}

    def listed(what: str, values: dict[str, float], spec: str) -> str:
        return ", ".join(
            f"{hash_title(name)} {quote(f'{what} {name}', value, spec)}" for name, value in values.items()
        )

    yield finding_of(
        "SPHINCS+ is faster at the load-store unit than in the registers, with every hash.",
        min(gaps.values()) > 1,
        numbers,
        f"tight over lsu: {listed('gap', gaps, '.2f')}.",
    )
    yield finding_of(
        f"The gap between the couplings is smaller for Ascon-Xof than for SHAKE256, by over {SAME_GAP:.0%}.",
        abs(math.log(gaps["ascon-xof"])) + math.log1p(SAME_GAP) < abs(math.log(gaps["shake256"])),
        numbers,
        f"tight over lsu: {listed('gap', {name: gaps[name] for name in _REDUCED}, '.2f')}.",
    )
    ratio = lsu["ascon-xof"] / lsu["shake256"]
    yield finding_of(
        f"At the load-store unit, Ascon-Xof and SHAKE256 are about as fast: within {SAME_BALLPARK:.0%}.",
        _alike(ratio, 1, SAME_BALLPARK),
        numbers,
        f"Ascon-Xof takes {quote('ascon over keccak lsu', ratio, '.2f')} times the cycles.",
    )
    ratio = tight["ascon-xof"] / tight["shake256"]
    yield finding_of(
        "In the registers, Ascon-Xof is faster than SHAKE256.",
        ratio < 1,
        numbers,
        f"Ascon-Xof takes {quote('ascon over keccak tight', ratio, '.2f')} times the cycles.",
    )
    gains = {reduced: 1 - lsu[reduced] / lsu[standard] for standard, reduced in _REDUCED.items()}
    yield finding_of(
        f"At the load-store unit, halving Keccak's rounds gains little: under {SMALL_GAIN:.0%}.",
        gains["turboshake256"] < SMALL_GAIN,
        numbers,
        f"it gains {gains['turboshake256']:.1%}, "
        f"or {(lsu['shake256'] - lsu['turboshake256']) / 1e6:.2f} M cycles.",
    )
    yield finding_of(
        "Fewer rounds gain more for Ascon than for Keccak, at the load-store unit.",
        gains["ascon-xofa"] > gains["turboshake256"],
        numbers,
        f"they gain {listed('gain', gains, '.1%')}.",
    )
    designs = {f"{hash_title(name)} on lsu": value for name, value in lsu.items()}
    designs |= {f"{hash_title(name)} on tight": value for name, value in tight.items()}
    fastest = min(designs, key=designs.__getitem__)
    yield finding_of(
        "Ascon-Xofa at the load-store unit is the fastest of the eight accelerated designs.",
        lsu["ascon-xofa"] == designs[fastest],
        numbers,
        f"the fastest is {fastest}, at {quote('fastest', designs[fastest] / 1e6, '.1f')} M cycles.",
    )


def _tight_is_smallest(family: str, added: pd.DataFrame, core_luts: float) -> Finding:
    tight, others = added.T["tight"], added.drop("tight").min()
    finding = finding_of(
        f"With {family.title()}, the tight coupling adds the fewest LUTs and flip-flops.",
        (tight < others).all(),
        added.to_numpy().ravel(),
        f"It adds {tight['added_luts']:,.0f} LUTs and {tight['added_flip_flops']:,.0f} flip-flops, "
        f"the others at least {others['added_luts']:,.0f} and {others['added_flip_flops']:,.0f}.",
    )
    rests_on_luts = finding.holds is not None and tight["added_flip_flops"] < others["added_flip_flops"]
    if rests_on_luts and _alike(core_luts + tight["added_luts"], core_luts + others["added_luts"], LUT_NOISE):
        tie = f"With the core, the LUTs are within {LUT_NOISE:.0%} of each other, which is the tool's noise."
        return Finding(finding.claim, None, f"{finding.evidence} {tie}")
    return finding


def cost_findings(added: pd.DataFrame, core_luts: float = 0) -> Iterator[Finding]:
    """Judges the findings on cost. `added` has `added_luts` and `added_flip_flops` by variant."""
    numbers = added.to_numpy().ravel()
    by_family = {
        family: added.loc[[f"{family}-{coupling}" for coupling in COUPLINGS]].set_axis(COUPLINGS)
        for family in ("keccak", "ascon")
    }
    for family, rows in by_family.items():
        yield _tight_is_smallest(family, rows, core_luts)
    shares = by_family["ascon"] / by_family["keccak"]
    yield finding_of(
        "Ascon adds fewer LUTs and flip-flops than Keccak, in every coupling.",
        (shares < 1).all(axis=None),
        numbers,
        f"It adds at most {shares['added_luts'].max():.0%} of Keccak's LUTs "
        f"and {shares['added_flip_flops'].max():.0%} of its flip-flops.",
    )
