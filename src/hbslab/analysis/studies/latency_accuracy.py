"""The part of the report `latency` that shows the model, and holds it against simulated runs."""

from typing import Any

import numpy as np
import pandas as pd

from hbslab.analysis import style
from hbslab.analysis.basis import Basis
from hbslab.analysis.report import Report
from hbslab.analysis.studies.latency_common import ASSUMED, CLOCK, latency, models
from hbslab.workloads.latency import counts
from hbslab.workloads.latency.counts import PRECOMPUTE, PREPARE, SIGN, VERIFY
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.params import parse_xmss

TOLERANCE = 0.02
SHOWN = "keccak-buf:rounds=3"
OPERATIONS = ("standard", "early-auth", "precomputed", "verify")
_SIMULATED = [Basis.MODEL, Basis.FIT]


def operation_costs(report: Report) -> None:
    """The model.

    Cycles are exact counts of operations, times a cost for each. The costs come from a regression on about a
    hundred runs with chosen digits and small trees. In verifying, a chain's cost includes its L-tree node; in
    signing, its secret.
    """
    columns = {
        "Chain step": (VERIFY, counts.STEP),
        "Chain, signing": (SIGN, "chain, w = 16"),
        "Chain, verifying": (VERIFY, "chain, w = 16"),
        "Path node": (VERIFY, counts.PATH_NODE),
        "Leaf": (PREPARE, "leaf, w = 16"),
        "Table": (PRECOMPUTE, "table, w = 16"),
    }
    rows = [
        {"Variant": name, "Hash": model.hash}
        | {
            heading: model.costs[phase].get(operation, np.nan)
            for heading, (phase, operation) in columns.items()
        }
        | {"Residual": model.residual, "Unseen": model.unseen_error}
        for name, model in models(report).items()
    ]
    caption = (
        "Fitted cycles for the main operations at w = 16, and the model's largest error on the runs "
        "that it was "
        "fitted to and on ten others. results.json and 'hbslab latency --model' have all coefficients."
    )
    formats = dict.fromkeys(columns, ",.1f") | dict.fromkeys(("Leaf", "Table"), ",.0f")
    formats |= dict.fromkeys(("Residual", "Unseen"), ".2%")
    report.table("operation-costs", pd.DataFrame(rows), caption, Basis.FIT, formats)


def _judged(model: CycleModel, point: dict[str, Any], result: dict[str, Any]) -> dict[str, float]:
    params, digests = parse_xmss(point["params"]), result["outputs"]["signed_digests"]
    verifying = point["workload"] == "xmss-verify"
    modelled = latency(
        model, point.get("schedule") or "early-auth", params, message_bytes=point["message_bytes"]
    )
    spread = modelled.verify if verifying else modelled.sign
    signing, _, checking = modelled.setting.least_seconds(result["chain_steps"], result["chain_steps"])
    return {
        "cycles": result["cycles"],
        "error": model.predict(point, params, digests) / result["cycles"] - 1,
        "of worst": result["cycles"] / (CLOCK * spread.worst),
        "of bound": result["cycles"] / (CLOCK * (checking if verifying else signing)),
    }


def unseen_runs(report: Report) -> pd.DataFrame:
    """One row for each run, with NaN for one that failed."""
    fitted, rows = models(report), []
    for record in report.results.records(group=None, kind="run"):
        point = record["point"]
        if record["group"].startswith("unseen"):
            row = {"variant": point["variant"], "operation": point.get("schedule") or "verify"}
            row["setting"] = f"{point['params']}, {point['message_bytes']}"
            known = record["error"] is None and point["variant"] in fitted
            rows.append(row | (_judged(fitted[point["variant"]], point, record["result"]) if known else {}))
    columns = ["variant", "operation", "setting", "cycles", "error", "of worst", "of bound"]
    return pd.DataFrame(rows, columns=columns)


def _draw_errors(report: Report, runs: pd.DataFrame) -> None:
    figure, axes = style.subplots()
    axes.axhspan(-100 * TOLERANCE, 100 * TOLERANCE, color="#EEEEEE", zorder=0, label="within 2%")
    for variant, rows in runs.groupby("variant", sort=False):
        axes.plot(
            rows["cycles"], 100 * rows["error"], label=variant, markersize=3, **style.marker(str(variant))
        )
    axes.set(xscale="log", xlabel="Simulated cycles", ylabel="Model's error (%)")
    axes.margins(y=0.1)
    style.engineering(axes.xaxis)
    figure.legend(loc="outside upper center", ncols=4)
    report.figure(
        "model-errors", figure, "The model's error on each run that the fit did not see.", _SIMULATED
    )


def unseen_settings(report: Report) -> None:
    """The model on settings that it has not seen.

    A setting is a w, a height and a message length. Each was signed under all three schedules, and verified.
    """
    runs = unseen_runs(report)
    _draw_errors(report, runs)
    largest = runs.assign(error=runs["error"].abs()).pivot_table(
        "error", "variant", "operation", "max", sort=False
    )
    table = largest.reindex(columns=OPERATIONS).rename(
        columns=lambda n: "Verify" if n == "verify" else f"Sign, {n}"
    )
    formats = dict.fromkeys(table.columns, ".2%")
    table.insert(0, "Settings", runs.groupby("variant")["setting"].nunique())
    table = table.rename_axis(index="Variant", columns=None).reset_index()
    report.table("model-errors", table, "The model's largest error on unseen settings.", _SIMULATED, formats)

    complete = bool(len(runs)) and not runs["error"].isna().any()
    error, of_worst, of_bound = runs["error"].abs().max(), runs["of worst"].max(), runs["of bound"].min()
    report.finding(
        "The model is within 2% of simulation on every unseen setting.",
        error <= TOLERANCE if complete else None,
        f"The largest error in {len(runs)} runs is {error:.2%}.",
    )
    report.finding(
        "No simulated run lies under the lower bound or over the worst case.",
        of_bound >= 1 >= of_worst if complete else None,
        f"The runs take at least {of_bound:.3f} times their bound, and at most {of_worst:.3f} times "
        "the worst case.",
    )


def _draw_distribution(report: Report, model: CycleModel) -> None:
    modelled = latency(model, "early-auth")
    spreads = {"Signing": modelled.sign, "Verifying": modelled.verify}
    spreads["Their sum"] = modelled.total + -modelled.setting.transit_seconds
    figure, axes = style.subplots()
    for position, (name, seconds) in enumerate(spreads.items()):
        spread, look = seconds * CLOCK, style.series(position)
        values = [spread.best, *spread.values.clip(spread.best, spread.worst), spread.worst]
        shares = 100 * np.concatenate([[0], spread.weights.cumsum(), [1]])
        line = style.line(look, position)
        axes.plot(values, shares, drawstyle="steps-post", markevery=[0, -1], label=name, **line)
    axes.set(xlabel="Cycles", ylabel="Messages that take no longer (%)", xlim=(0, None))
    axes.grid()
    style.engineering(axes.xaxis)
    figure.legend(loc="outside upper center", ncols=3)
    caption = (
        f"Cycles over all messages on {model.variant}, with w = 16, {ASSUMED}. Markers are the extremes."
    )
    report.figure("distribution", figure, caption, Basis.FIT)


def over_messages(report: Report) -> None:
    """The distribution over messages.

    A digest's digits say how far the signer walks along each chain, and the verifier walks the rest. So each
    varies widely, while on one variant their sum hardly varies at all. The extremes are rarer than one in
    2^200, so they were simulated by signing those very digits in the place of a message's hash.
    """
    fitted = models(report)
    _draw_distribution(report, fitted[SHOWN])
    simulated = report.results.frame("extremes").set_index(["variant", "quantity", "case"])
    rows = []
    for variant in simulated.index.unique("variant"):
        modelled = latency(fitted[variant], "early-auth")
        total = modelled.total + -modelled.setting.transit_seconds
        for quantity, spread in {"sign": modelled.sign, "verify": modelled.verify, "total": total}.items():
            summary, seen = (spread * CLOCK).summary(), simulated["cycles"][variant, quantity]
            rows.append(
                {
                    "Variant": variant,
                    "Work": quantity,
                    "Best": summary["best"],
                    "Best, simulated": seen["best"],
                }
                | {
                    "Mean": summary["mean"],
                    "99%": summary["p99"],
                    "Worst, simulated": seen["worst"],
                    "Worst": summary["worst"],
                }
            )
    table = pd.DataFrame(rows)
    caption = "Cycles of XMSS-SHAKE_20_256 with the path ready. Best and worst include the model's allowance."
    report.table("extremes", table, caption, _SIMULATED, dict.fromkeys(table.columns[2:], ",.0f"))

    error = (simulated["predicted"] / simulated["cycles"] - 1).abs().max(skipna=False)
    inside = (table["Best"] <= table["Best, simulated"]) & (table["Worst, simulated"] <= table["Worst"])
    report.finding(
        "Simulating the extreme digits confirms the best and the worst case.",
        None if pd.isna(error) else bool(inside.all() and error <= TOLERANCE),
        f"Before its allowance, the model is within {error:.2%} of all {len(simulated)} simulated extremes.",
    )
