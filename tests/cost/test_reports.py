"""The cost studies' reports, on invented results in which the widest design failed to synthesise."""

import pandas as pd
import pytest

from hbslab.analysis import costs
from hbslab.analysis.report import Report
from hbslab.analysis.results import Results
from hbslab.analysis.studies import pareto, unrolling

CYCLES = {1: 1200, 3: 500, 6: 300, 24: 150}
PERIODS = {1: 6.0, 3: 6.0, 6: 11.0}


def record(group, kind, rounds, result):
    point = {"variant": f"keccak-buf:rounds={rounds}", "workload": "xmss-chain", "params": "P"}
    error = None if result else "out of memory"
    knobs = {"rounds": rounds}
    return {"group": group, "kind": kind, "point": point, "knobs": knobs, "result": result, "error": error}


@pytest.fixture
def report(tmp_path):
    points = []
    for rounds, cycles in CYCLES.items():
        cost = {"area_ge": 70_000 + 14_000 * rounds, "period_ns": PERIODS.get(rounds), "library": "cells"}
        points += [
            record("cycles", "run", rounds, {"cycles": cycles, "basis": "model"}),
            record("cost", "synth", rounds, cost if rounds in PERIODS else {}),
            record("energy", "energy", rounds, {"energy_nj": 2.0 * cycles} if rounds in PERIODS else {}),
        ]
    return Report(Results({"study": {"name": "trial", "title": "Trial"}, "points": points}), tmp_path)


def test_time_is_cycles_at_each_variants_period_and_a_gap_stays_a_gap(report):
    rows = costs.with_cost(report.results.frame("cycles"), report.results.frame("cost"))
    costs.time_at_own_clock(report)

    assert rows["time_us"].tolist() == pytest.approx([7.2, 3.0, 3.3, float("nan")], nan_ok=True)
    table = (report.folder / "tables" / "time.md").read_text()
    assert "7.20" in table and "synthesis estimates" in table


def test_the_optimum_is_of_measured_points_and_names_the_missing(report):
    for section in unrolling.SECTIONS:
        section(report)

    lines = (report.folder / "tables" / "optima.md").read_text().splitlines()
    optima = {cells[1].strip(): cells[2].strip() for line in lines if len(cells := line.split("|")) > 2}
    assert (optima["Cycles"], optima["Time"]) == ("24", "3 (missing 24)")
    assert optima["Period"] == "1 (also 3; missing 24)"


def test_the_front_holds_the_points_that_nothing_beats():
    area = pd.Series([1, 1, 2, 3, 3, 4, None], dtype=float)
    latency = pd.Series([9, 8, 8, 2, 2, None, 1], dtype=float)

    assert pareto.on_front(area, latency=latency).tolist() == [False, True, False, True, True, False, False]
