"""Puts our designs and the published ones on the same work, a row each, with their area and time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from hbslab import schemes
from hbslab.analysis import costs, published, style
from hbslab.analysis.captions import listed
from hbslab.analysis.results import MODES, Results, flagged, is_unverified, one_system, varied
from hbslab.schemes.inputs import SCHEDULES, Inputs

CLASS_COLUMNS = [f"classes.{name}" for name in style.CLASS_LOOKS]
_SUMMED = ["cycles", "floor", *CLASS_COLUMNS, "background_cycles", "background_bytes"]
_WORDS = {"chain": "chain node", "keygen": "key generation", "sign": "signing", "verify": "verification"}


@dataclass(frozen=True)
class Work:
    """What designs are compared on: the sum of some workloads for one message. A chain counts per node."""

    params: str
    workloads: tuple[str, ...]
    schedule: str | None = None

    @property
    def title(self) -> str:
        steps = [name.rpartition("-")[2] for name in self.workloads]
        what = " + ".join(steps) if len(steps) > 1 else _WORDS.get(steps[0], steps[0])
        return f"{self.params} {what}" + (f", {self.schedule}" if self.schedule else "")

    @property
    def per(self) -> int:
        """The number of nodes in a chain, or for other work 1."""
        return schemes.parse_xmss(self.params).w - 1 if self.workloads == (published.NODE,) else 1

    def filters(self) -> list[dict[str, Any]]:
        """Returns the filter that selects each workload's points."""
        scheduled = {"xmss-sign": {"schedule": self.schedule}} if self.schedule else {}
        return [
            {"params": self.params, "workload": each, **scheduled.get(each, {})} for each in self.workloads
        ]


def _floor(run: Mapping[Any, Any]) -> float | None:
    """Returns the rounds that nothing avoids, over those of a cycle. Software has no such floor."""
    fewest = schemes.OPERATIONS[run["workload"]].fewest_rounds
    if not fewest or not run["ok"] or pd.isna(run["knobs.rounds"]):
        return None
    scheme = schemes.parse_signature_scheme(run["params"])
    sized = pd.notna(run["message_bytes"])
    inputs = Inputs(message_bytes=int(run["message_bytes"]) if sized else None, schedule=run.get("schedule"))
    return float(fewest(scheme, inputs, run["chain_steps"]) / run["knobs.rounds"] / run["knobs.units"])


def _by_message(runs: pd.DataFrame) -> pd.DataFrame:
    if mixed := varied(one_system(runs), ["simulator", "schedule", "message_bytes", *MODES]):
        raise ValueError(f"these runs differ in {mixed[0]}; select one with {mixed[0]}=...")
    inputs = ["index", "sample", "seed", "message", "context"]
    needed = [*_SUMMED, *inputs, "chain_steps", "message_bytes", "knobs.rounds", "knobs.units"]
    runs = runs.reindex(columns=runs.columns.union(needed)).fillna(
        {"knobs.units": 1} | dict.fromkeys(inputs[:2], 0)
    )
    runs = runs.astype(dict.fromkeys(inputs[2:], str)).fillna(dict.fromkeys(inputs[2:], ""))
    runs = runs.drop_duplicates(["variant", *inputs])  # A point may stand in two groups.
    runs["floor"] = pd.Series(map(_floor, runs.to_dict("records")), runs.index, dtype=float)
    return runs.set_index(["variant", *inputs])[_SUMMED].astype(float)


def ours(results: Results, work: Work, **where: Any) -> pd.DataFrame:
    """Returns a row per variant: its mean `cycles` with their range, floor and classes, and its cost.

    A variant is `own` if it comes from an extension. `where` selects among the runs and the synth points.
    """
    of_synth = {axis: where.pop(axis) for axis in costs.SYNTH_AXES if axis in where}
    runs = [results.frame(kind="run", **each | where) for each in work.filters()]
    points = pd.concat(runs)
    first, *others = map(_by_message, runs)
    totals = sum(others, first)
    totals[["cycles", "floor", *CLASS_COLUMNS]] /= work.per
    by_variant = totals.groupby("variant")
    rows = by_variant.mean().join(by_variant["cycles"].agg(["min", "max", "count", "size"]))
    rows.loc[rows["count"] < rows["size"], [*_SUMMED, "min", "max"]] = float("nan")
    rows = rows.reindex(points["variant"].unique()).reset_index(names="variant")
    rows = rows.drop(columns="size").rename(columns={"count": "messages"})
    rows = rows.assign(design=rows["variant"], params=work.params, published=False)
    rows["own"] = [name.partition(":")[0] not in style.VARIANT_LOOKS for name in rows["variant"]]
    for mark, marked in (("unverified", is_unverified(points)), ("rejected", flagged(points, "rejected"))):
        rows[mark] = rows["variant"].isin(points["variant"][marked.to_numpy()])
    if "core" in points and len(points):
        of_synth["core"] = points["core"].iloc[0]
    return costs.with_cost(rows, results.frame(kind="synth", **of_synth))


def _has_like_nodes(params: object, work: Work) -> bool:
    """A chain node is the same in every tree. A row that names no parameters holds for any."""
    if not isinstance(params, str):
        return True
    one, other = schemes.parse_xmss(params), schemes.parse_xmss(work.params)
    return (one.hash, one.n) == (other.hash, other.n)


def _published_on(figures: pd.DataFrame, work: Work, workload: str) -> pd.DataFrame:
    rows = figures[figures["workload"] == workload]
    if workload == published.NODE:
        rows = rows.loc[[_has_like_nodes(params, work) for params in rows["params"]]]
    else:
        rows = rows[rows["params"] == work.params]
    if work.schedule:
        rows = rows[rows["schedule"].fillna(work.schedule) == work.schedule]
    return rows.loc[rows.groupby("design", sort=False)["cycles"].idxmin()].set_index("design")


def their_cycles(results: Results, work: Work, *, only_own: bool = False) -> pd.DataFrame:
    """Returns a row for each published design that did the whole work, with its fewest cycles."""
    figures = published.figures(results)
    figures = figures[figures["own"].astype(bool)] if only_own else figures
    first, *others = (_published_on(figures, work, workload) for workload in work.workloads)
    rows = first.assign(cycles=sum((each["cycles"].reindex(first.index) for each in others), first["cycles"]))
    rows["any_schedule"] = rows["schedule"].isna() & (work.schedule not in (None, "standard"))
    return rows.dropna(subset="cycles").reset_index().assign(published=True)


def with_parts(results: Results, works: Iterable[Work]) -> list[Work]:
    """Returns the works, and then each part of one that is all that a rival of the study's own has."""
    parts = []
    for work in (works := list(works)):
        whole = their_cycles(results, work, only_own=True)["design"]
        for workload in work.workloads:
            part = Work(work.params, (workload,), work.schedule if workload == "xmss-sign" else None)
            if not their_cycles(results, part, only_own=True)["design"].isin(whole).all():
                parts.append(part)
    return list(dict.fromkeys([*works, *parts]))


def theirs(
    results: Results, work: Work, *, stated_clocks: bool = False, only_own: bool = False, **where: Any
) -> pd.DataFrame:
    """Returns a row like those of `ours` for each published design that did the same work, at its best.

    Clocks of other technologies do not compare with ours. So a design's time is that at the clock of our
    plain core, unless it names our `library`, or `stated_clocks` is true. `where` selects synth points.
    """
    rows = their_cycles(results, work, only_own=only_own)
    synth = (
        results.frame(kind="synth", **where)
        .reindex(columns=["core_ge", "core_period_ns", "library"])
        .dropna()
    )
    if len(rows) and len(synth.drop_duplicates()) > 1:
        raise ValueError("these synth points have several cores or libraries; select one, as with core=...")
    core_ge, core_period_ns, library = synth.iloc[0] if len(synth) else (float("nan"), float("nan"), None)
    rows["stated_ns"] = rows["period_ns"]
    rows["our_clock"] = rows["stated_ns"].isna() | ~(rows["library"].isin([library or ""]) | stated_clocks)
    rows["period_ns"] = rows["stated_ns"].mask(rows["our_clock"], core_period_ns)
    rows["area_ge"] = rows["area_ge"].fillna(rows["added_ge"] + core_ge)
    return rows.assign(time_us=rows["cycles"] * rows["period_ns"] / 1e3)


def beside(our_rows: pd.DataFrame, their_rows: pd.DataFrame) -> pd.DataFrame:
    """Joins the two. A published design follows the `variant` that it names, or else comes last."""
    rows = pd.concat([our_rows, their_rows], ignore_index=True)
    places = {variant: place for place, variant in enumerate(our_rows["variant"])}
    return rows.sort_values("variant", key=lambda names: names.map(places), kind="stable", ignore_index=True)


def in_lockstep(results: Results, work: Work, variant: str) -> bool:
    """Returns whether each of the workloads ran on the RTL, and agreed with Spike throughout."""
    runs = [results.records(kind="lockstep", variant=variant, **where) for where in work.filters()]
    return all(records and not any(record["error"] for record in records) for records in runs)


def on_front(area: "pd.Series[float]", latency: "pd.Series[float]") -> "pd.Series[bool]":
    """Returns which points are on the Pareto front. A missing point is not."""
    points = list(zip(area, latency, strict=True))
    beaten = [any(a <= x and b <= y and (a, b) != (x, y) for a, b in points) for x, y in points]
    return ~pd.Series(beaten, area.index, dtype=bool) & area.notna() & latency.notna()


def cost_note(rows: pd.DataFrame) -> str:
    """Returns the sentences for a caption that say how the published rows came by their time and area."""
    known = rows.reindex(columns=["design", "period_ns", "added_ge", "area_note"])
    other, borrowed = flagged(rows, "published") & known["period_ns"].notna(), flagged(rows, "our_clock")
    notes = []
    if len(at_ours := known[other & borrowed]):
        period = at_ours["period_ns"].iloc[0]
        notes.append(
            f"Published cycles are timed at our plain core's {period:.1f} ns, as technologies differ."
        )
    if len(at_theirs := known[other & ~borrowed]):
        notes.append(f"The time of {listed(at_theirs['design'])} is at the clock that its source states.")
    if len(units := known[other & known["added_ge"].notna()]):
        notes.append(f"The area of {listed(units['design'])} is that of its unit plus our plain core.")
    notes += known.loc[other, "area_note"].dropna().drop_duplicates().to_list()
    return "".join(f" {note}" for note in notes) + schedule_note(rows)


def schedule_note(rows: pd.DataFrame) -> str:
    """Returns the sentence for a caption that names those who stand under a schedule without stating one."""
    names = rows.reindex(columns=["design"]).loc[flagged(rows, "any_schedule"), "design"]
    return f" No schedule is stated for {listed(names)}, whose signing counts whole." if len(names) else ""


def unplaced(results: Results) -> list[str]:
    """Returns a sentence for each of the study's own published figures that stands beside none of ours."""
    figures, runs = published.figures(results), results.frame(kind="run")
    schedules = runs.reindex(columns=["schedule"])["schedule"].dropna()
    problems = published.unread(results)
    for row in figures[figures["own"]].to_dict("records"):
        sets = runs.loc[runs["workload"] == row["workload"], "params"].unique()
        if row["workload"] == published.NODE:
            placed = any(_has_like_nodes(row["params"], Work(each, ())) for each in sets)
        else:
            placed = row["params"] in sets
        if not placed or (
            row["workload"] == "xmss-sign" and row["schedule"] in set(SCHEDULES) - set(schedules)
        ):
            what = ", ".join(
                row[key] for key in ("workload", "params", "schedule") if isinstance(row[key], str)
            )
            problems.append(f"{row['design']} has a figure for {what}, which this study does not run.")
    return list(dict.fromkeys(problems))
