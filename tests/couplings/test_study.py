"""The arithmetic and the verdicts of the study `coupling`, on data whose answers are known."""

import math

import pandas as pd
import pytest

from hbslab.analysis import published
from hbslab.analysis.studies.coupling_findings import cost_findings, sphincs_findings
from hbslab.analysis.studies.coupling_models import (
    EQUATIONS,
    Crossover,
    crossovers,
    fit,
    slope,
    sufficient_depth,
)
from hbslab.reference.parameters import HASHES

LENGTHS = [16, 100, 136, 137, 272, 1000, 1024, 4096]
EQUATION = {equation.name: equation for equation in EQUATIONS}


def runs_of(cycles):
    pairs = [(size, 16) for size in LENGTHS] + [(16, size) for size in LENGTHS]
    return pd.DataFrame(
        [(*pair, cycles(*pair)) for pair in pairs], columns=["message_bytes", "output_bytes", "cycles"]
    )


def with_buffer(bytes_in, bytes_out):
    return (
        6 * bytes_in / 4 + 24 * HASHES["shake256"].permutations(bytes_in, bytes_out) + 7 * bytes_out / 4 + 50
    )


def test_a_fit_finds_the_coefficients_of_its_own_equation():
    found = fit(EQUATION["3"], HASHES["shake256"], runs_of(with_buffer))
    assert found.coefficients == pytest.approx({"words_in": 6, "words_out": 7, "constant": 50})
    assert found.rms == pytest.approx(0, abs=1e-6)


def test_the_residuals_show_a_term_that_the_equation_lacks():
    assert fit(EQUATION["4"], HASHES["shake256"], runs_of(with_buffer)).rms > 3


def test_too_few_runs_give_no_fit():
    runs = runs_of(lambda bytes_in, bytes_out: 5 if bytes_in == bytes_out else math.nan)
    assert math.isnan(fit(EQUATION["5"], HASHES["shake256"], runs).coefficients["constant"])


def test_the_last_of_several_crossings_counts():
    def curve(*cycles):
        return pd.Series(cycles, index=[16, 32, 64, 128, 256], dtype=float)

    curves = {"steady": curve(1, 3, 4, 8, 16), "stepped": curve(2, 2, 5, 5, 9), "slow": curve(9, 9, 9, 9, 99)}
    assert list(crossovers(curves)) == [Crossover("stepped", "steady", 64, 128)]


def test_slope_and_sufficient_depth():
    assert slope(pd.Series({16: 999.0, 1024: 600, 2048: 1112, 4096: 2136})) == pytest.approx(2)
    assert sufficient_depth(pd.Series({1: 1200.0, 2: 1020, 4: 1005, 8: 1000})) == 4


def test_the_papers_own_figures_bear_out_its_findings():
    signing = published.table("karl", "sphincs").set_index(["hash", "coupling"])["sign"]
    added = published.table("karl", "cost").set_index("variant").add_prefix("added_")
    findings = [*sphincs_findings(lambda *design: signing[design]), *cost_findings(added)]
    assert [finding.holds for finding in findings] == [True] * 10


def test_each_finding_can_fail():
    signing = {
        "lsu": {"shake256": 100, "turboshake256": 50, "ascon-xof": 300, "ascon-xofa": 290},
        "tight": {"shake256": 90, "turboshake256": 80, "ascon-xof": 900, "ascon-xofa": 800},
    }
    added = 1 / published.table("karl", "cost").set_index("variant").add_prefix("added_")
    findings = [*sphincs_findings(lambda name, coupling: signing[coupling][name]), *cost_findings(added)]
    assert [finding.holds for finding in findings] == [False] * 10


@pytest.mark.parametrize(
    ("luts", "flip_flops", "holds"),
    [(1250, 0, True), (1350, 0, None), (1450, 0, None), (1550, 0, False), (1350, 9999, False)],
)
def test_luts_within_the_noise_decide_nothing(luts, flip_flops, holds):
    added = published.table("karl", "cost").set_index("variant").add_prefix("added_")
    added.loc["ascon-tight", ["added_luts", "added_flip_flops"]] = luts, flip_flops
    assert added.loc["ascon-lsu", "added_luts"] == 1388

    keccak, ascon, _ = cost_findings(added, core_luts=4600)

    assert (keccak.holds, ascon.holds) == (True, holds)


def test_a_missing_point_leaves_a_finding_undecided():
    findings = sphincs_findings(lambda name, coupling: math.nan if coupling == "tight" else 1.0)
    assert {finding.holds for finding in findings} == {None}
