"""The arithmetic of the study `coupling`: crossovers, slopes, and the equations of Karl et al."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import numpy as np
import pandas as pd

from hbslab.reference.parameters import HashFunction

Curve: TypeAlias = "pd.Series[float]"

LONG_BYTES = 1024


@dataclass(frozen=True)
class Crossover:
    """The `overtaker` is not yet faster at `last_behind` bytes, but is from `ahead_from` on."""

    overtaker: str
    overtaken: str
    last_behind: int
    ahead_from: int


def crossovers(curves: Mapping[str, Curve] | pd.DataFrame) -> Iterator[Crossover]:
    """Yields the last crossing of each pair whose winner at the greatest length loses at another."""
    for first, second in combinations(map(str, curves), 2):
        gap = (curves[first] - curves[second]).dropna()
        if gap.empty or gap.iloc[-1] == 0:
            continue
        winner, loser, gap = (first, second, gap) if gap.iloc[-1] < 0 else (second, first, -gap)
        if (gap > 0).any():
            last_behind = int(gap.index[gap >= 0].max())
            yield Crossover(winner, loser, last_behind, int(gap.index[gap.index > last_behind].min()))


def slope(curve: Curve) -> float:
    """Returns the cycles per 32-bit word of long data."""
    long = curve[curve.index >= LONG_BYTES]
    if len(long) < 2 or long.isna().any():
        return math.nan
    return float(np.polyfit(long.index.to_numpy(dtype=float) / 4, long.to_numpy(), 1)[0])


def needed_depth(permutation_cycles: int, cycles_per_word: int) -> int:
    """Returns the FIFO depth that the paper's equation 1 asks for."""
    return math.ceil(permutation_cycles / cycles_per_word)


def sufficient_depth(by_depth: Curve, tolerance: float = 0.01) -> float:
    """Returns the least depth that is as fast as any, within the tolerance."""
    if by_depth.empty or by_depth.isna().any():
        return math.nan
    return float(by_depth.index[by_depth <= by_depth.min() * (1 + tolerance)].min())


@dataclass(frozen=True)
class Equation:
    """A sum of fitted terms and a constant, plus each block's permutation unless that is hidden."""

    name: str
    coupling: str
    terms: tuple[str, ...]
    hides_permutations: bool


EQUATIONS = (
    Equation("2", "tight", ("blocks_in",), hides_permutations=False),
    Equation("2+", "tight", ("blocks_in", "words_out"), hides_permutations=False),
    Equation("3", "sram", ("words_in", "words_out"), hides_permutations=False),
    Equation("4", "fifo", ("words_in", "words_out"), hides_permutations=True),
    Equation("5", "lsu", ("words_in", "words_out"), hides_permutations=True),
)


@dataclass(frozen=True)
class Fit:
    coefficients: Mapping[str, float]
    runs: pd.DataFrame
    """The runs, with their measured less fitted cycles as `residual`."""

    @property
    def rms(self) -> float:
        return math.sqrt((self.runs["residual"] ** 2).mean())

    @property
    def worst_share(self) -> float:
        return float((self.runs["residual"] / self.runs["cycles"]).abs().max())


def fit(equation: Equation, function: HashFunction, runs: pd.DataFrame) -> Fit:
    """Fits by least squares to `runs`, which have `message_bytes`, `output_bytes` and `cycles`."""
    runs = runs.dropna(subset="cycles")
    bytes_in, bytes_out = runs["message_bytes"].astype(float), runs["output_bytes"].astype(float)
    counts = pd.DataFrame(
        {
            "blocks_in": bytes_in // function.rate + 1,
            "blocks_out": (bytes_out - 1) // function.rate,  # The first needs no permutation of its own.
            "words_in": bytes_in / 4,
            "words_out": bytes_out / 4,
            "constant": 1.0,
        }
    )
    terms = [*equation.terms, "constant"]
    if np.linalg.matrix_rank(counts[terms].to_numpy()) < len(terms):
        return Fit(dict.fromkeys(terms, math.nan), runs.assign(residual=math.nan))
    unexplained = runs["cycles"].astype(float)
    if not equation.hides_permutations:
        unexplained = unexplained - function.inner_rounds * (counts["blocks_in"] + counts["blocks_out"])
    solution = np.linalg.lstsq(counts[terms].to_numpy(), unexplained.to_numpy(), rcond=None)[0]
    residual = unexplained - counts[terms].to_numpy() @ solution
    return Fit(dict(zip(terms, solution.tolist(), strict=True)), runs.assign(residual=residual))
