"""The report of the study `bottleneck`: XMSS's call graph before and after acceleration."""

import re
from typing import Any

import pandas as pd

from hbslab.analysis import figures
from hbslab.analysis.callgraph import call_graph
from hbslab.analysis.report import Report

BEFORE, AFTER = "base-ref", ("keccak-buf:rounds=3", "keccak-chain:rounds=3")
WORK = {"xmss-sign": "sign", "xmss-verify": "verify"}
PREPARATION = "hbs_xmss_prepare"
FUNCTIONS_SHOWN, FUNCTIONS_DRAWN = 10, 18


def _result(report: Report, workload: str, variant: str) -> dict[str, Any]:
    (record,) = report.results.records(workload=workload, variant=variant)
    return dict(record["result"])


def _show(report: Report, variant: str) -> None:
    for workload, work in WORK.items():
        result = _result(report, workload, variant)
        name, basis = f"{work}-{re.sub(r'[^a-z0-9]+', '-', variant)}", report.results.basis(variant=variant)
        caption = f"The call graph of {workload} on {variant}, {result['cycles']:,} cycles in all."
        report.figure(
            name, call_graph(result["functions"], result["calls"], top=FUNCTIONS_DRAWN), caption, basis
        )
        rows = pd.DataFrame(result["functions"]).nlargest(FUNCTIONS_SHOWN, "total_cycles")
        table = rows.set_axis(["Function", "Calls", "Self cycles", "Total cycles"], axis=1)
        table["Self"], table["Total"] = (
            rows[f"{part}_cycles"] / result["cycles"] for part in ("self", "total")
        )
        caption = f"The functions of {workload} on {variant} with the most total cycles."
        report.table(name, table, caption, basis, {"Self": ".1%", "Total": ".1%"})


def _share(result: dict[str, Any], name: str) -> float:
    return float(
        sum(row["total_cycles"] for row in result["functions"] if row["name"] == name) / result["cycles"]
    )


def before(report: Report) -> None:
    """Before acceleration.

    Self cycles show what to accelerate, and total cycles which step of the algorithm asks for it.
    """
    _show(report, BEFORE)
    for workload in WORK:
        result = _result(report, workload, BEFORE)
        hottest = max(result["functions"], key=lambda row: row["self_cycles"])
        share = hottest["self_cycles"] / result["cycles"]
        report.finding(
            f"In software, one function takes most of {workload}.",
            share > 0.5,
            f"{hottest['name']} takes {share:.1%} in {hottest['calls']:,} calls. Were it free, the "
            "speed-up would "
            f"still be only {1 / (1 - share):.1f}.",
        )


def after(report: Report) -> None:
    """After acceleration.

    The permutation is now an instruction, so its cycles count towards the function that issues it.
    """
    for variant in AFTER:
        _show(report, variant)


def what_is_left(report: Report) -> None:
    """What is left.

    Acceleration shrinks every hash alike, so it does not change which step of signing is the largest. Only a
    schedule does that: see the study `scheduling`.
    """
    runs = report.results.frame(workload="xmss-sign")
    caption = "Cycles to sign, by class. In software the permutation is made of loads, stores and others."
    report.figure("classes", figures.stacked_classes(runs, shares=True), caption, report.results.basis())
    results = {variant: _result(report, "xmss-sign", variant) for variant in runs.loc[runs["ok"], "variant"]}
    table = pd.DataFrame(
        {
            "Variant": variant,
            "Cycles": result["cycles"],
            "Per permutation": result["cycles"] / result["permutations"],
            "Preparing the path": _share(result, PREPARATION),
        }
        for variant, result in results.items()
    )
    formats = {"Per permutation": ",.1f", "Preparing the path": ".1%"}
    report.table(
        "signing", table, "One signature under the standard schedule.", report.results.basis(), formats
    )
    shares = table["Preparing the path"]
    report.finding(
        "Preparing the authentication path takes most of signing, before and after acceleration.",
        shares.min() > 0.5 if runs["ok"].all() else None,
        f"It takes {shares.min():.1%} to {shares.max():.1%}.",
    )


SECTIONS = (before, after, what_is_left)
