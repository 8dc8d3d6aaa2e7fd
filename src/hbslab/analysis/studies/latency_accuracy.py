"""The part of the report `latency` that shows the model, and holds it against simulated runs."""

from typing import Any

import numpy as np
import pandas as pd

from hbslab.analysis import style
from hbslab.analysis.basis import Basis
from hbslab.analysis.report import Report, verdict
from hbslab.analysis.studies.latency_common import (
    ASSUMED,
    CLOCK,
    computing_seconds,
    latency,
    models,
    notes,
    shown_model,
)
from hbslab.workloads.latency import counts
from hbslab.workloads.latency.counts import PRECOMPUTE, PREPARE, SIGN, VERIFY
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.params import parse_xmss

TOLERANCE = 0.02
OPERATIONS = ("standard", "early-auth", "precomputed", "verify")


def _basis(report: Report, group: str) -> list[Basis]:
    return [*report.results.basis(group), Basis.FIT]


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
        "Fitted cycles for the main operations at w = 16, and the model's largest error on the runs that it "
        "was fitted to and on ten others. results.json and 'hbslab latency --model' have all coefficients."
        + notes(report)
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
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[3:], float))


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
    caption = "The model's error on each run that the fit did not see."
    report.figure("model-errors", figure, caption, _basis(report, "unseen"))


def unseen_settings(report: Report) -> None:
    """The model on settings that it has not seen.

    A setting is a w, a height and a message length. Each was signed under all three schedules, and verified.
    """
    runs = unseen_runs(report)
    _draw_errors(report, runs)
    errors = runs["error"].abs().groupby([runs["variant"], runs["operation"]])
    largest = errors.max(skipna=False).unstack()
    table = largest.reindex(index=runs["variant"].unique(), columns=OPERATIONS).rename(
        columns=lambda n: "Verify" if n == "verify" else f"Sign, {n}"
    )
    formats = dict.fromkeys(table.columns, ".2%")
    table.insert(0, "Settings", runs.groupby("variant")["setting"].nunique())
    table = table.rename_axis(index="Variant", columns=None).reset_index()
    caption = f"The model's largest error on unseen settings.{notes(report, *table['Variant'])}"
    report.table("model-errors", table, caption, _basis(report, "unseen"), formats)

    error, of_worst, of_bound = runs["error"].abs().max(), runs["of worst"].max(), runs["of bound"].min()
    report.finding(
        "The model is within 2% of simulation on every unseen setting.",
        verdict(error <= TOLERANCE, runs["error"]),
        f"The largest error in {len(runs)} runs is {error:.2%}.",
    )
    report.finding(
        "No simulated run lies under the lower bound or over the worst case.",
        verdict(of_bound >= 1 >= of_worst, runs["error"]),
        f"The runs take at least {of_bound:.3f} times their bound, and at most {of_worst:.3f} times "
        "the worst case.",
    )


def _draw_distribution(report: Report, model: CycleModel) -> None:
    modelled = latency(model, "early-auth")
    spreads = {
        "Signing": modelled.sign,
        "Verifying": modelled.verify,
        "Their sum": computing_seconds(modelled),
    }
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
        f"Cycles over all messages on {model.variant} under early-auth, with w = 16, {ASSUMED}. "
        f"Markers are the extremes.{notes(report, model.variant)}"
    )
    report.figure("distribution", figure, caption, Basis.FIT)


def over_messages(report: Report) -> None:
    """The distribution over messages.

    A digest's digits say how far the signer walks along each chain, and the verifier walks the rest. So each
    varies widely, while on one variant their sum hardly varies at all. The extremes are rarer than one in
    2^200, so they were simulated by signing those very digits in the place of a message's hash.
    """
    fitted = models(report)
    if model := shown_model(report):
        _draw_distribution(report, model)
    simulated = report.results.frame("extremes").set_index(["variant", "quantity", "case"])
    simulated = simulated.reindex(columns=["cycles", "predicted"]).astype(float)
    seen, rows = simulated["cycles"].to_dict(), []
    for variant in (name for name in simulated.index.unique("variant") if name in fitted):
        modelled = latency(fitted[variant], "early-auth")
        spreads = {"sign": modelled.sign, "verify": modelled.verify, "total": computing_seconds(modelled)}
        for quantity, seconds in spreads.items():
            spread = seconds * CLOCK
            best, worst = seen[variant, quantity, "best"], seen[variant, quantity, "worst"]
            typical = spread.mean, spread.percentile(0.99)
            rows.append((variant, quantity, spread.best, best, *typical, worst, spread.worst))
    columns = ["Variant", "Work", "Best", "Best, simulated", "Mean", "99%", "Worst, simulated", "Worst"]
    table = pd.DataFrame(rows, columns=columns)
    caption = "Cycles of XMSS-SHAKE_20_256 with the path ready. Best and worst include the model's allowance."
    caption += notes(report, *table["Variant"])
    report.table(
        "extremes", table, caption, _basis(report, "extremes"), dict.fromkeys(table.columns[2:], ",.0f")
    )

    error = (simulated["predicted"] / simulated["cycles"] - 1).abs().max(skipna=False)
    inside = (table["Best"] <= table["Best, simulated"]) & (table["Worst, simulated"] <= table["Worst"])
    report.finding(
        "Simulating the extreme digits confirms the best and the worst case.",
        verdict(inside.all() and error <= TOLERANCE, [error]),
        f"Before its allowance, the model is within {error:.2%} of all {len(simulated)} simulated extremes.",
    )
