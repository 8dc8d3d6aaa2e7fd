"""What `hbslab study --dry-run` shows: the points of one study, or a line for each of several."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hbslab.cli.output import print_table
from hbslab.study.engine import Plan
from hbslab.study.execution import describe, duration
from hbslab.study.points import Entry

_CACHED = "cached"


def _states(plan: Plan) -> list[tuple[Entry, str, float | None]]:
    """Each point with its state and its expected seconds."""
    states = []
    for entry, key in zip(plan.entries, plan.keys, strict=True):
        seconds = plan.pending.get(key or "")
        state = f"fails: {entry.refusal}" if entry.refusal else _CACHED if seconds is None else "to measure"
        states.append((entry, state, seconds))
    return states


def plan_json(plan: Plan) -> dict[str, Any]:
    points = [
        {"group": entry.group, "kind": entry.point.kind, **entry.point.values}
        | {"state": state, "seconds": seconds}
        for entry, state, seconds in _states(plan)
    ]
    return {"expected_seconds": plan.expected_seconds, "points": points}


def print_plan(title: str, plan: Plan) -> None:
    rows = [(entry.group, entry.point, seconds, state) for entry, state, seconds in _states(plan)]
    print_table(title, ["group", "point", ">expected s", "state"], rows)
    print(describe(plan))


def _summaries(plans: Mapping[str, Plan]) -> dict[str, dict[str, float]]:
    """The studies run in turn, so each finds in the cache what an earlier one has measured."""
    summaries: dict[str, dict[str, float]] = {}
    earlier: set[str] = set()
    for name, plan in plans.items():
        left = {
            key: time for key, time in plan.pending.items() if plan.tasks[key].fresh or key not in earlier
        }
        earlier.update(left)
        summaries[name] = {
            "points": len(plan.entries),
            "cached": sum(state == _CACHED for _, state, _ in _states(plan)),
            "to_measure": len(left),
            "expected_seconds": replace(plan, pending=left).expected_seconds,
        }
    return summaries


def _total(summaries: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    keys = next(iter(summaries.values()))
    return {key: sum(summary[key] for summary in summaries.values()) for key in keys}


def plans_json(plans: Mapping[str, Plan]) -> dict[str, Any]:
    studies = {name: plan_json(plan) for name, plan in plans.items()}
    return {"studies": studies, "total": _total(_summaries(plans))}


def print_plans(plans: Mapping[str, Plan]) -> None:
    summaries = _summaries(plans)
    rows = [
        (name, each["points"], each["cached"], each["to_measure"], _time(each["expected_seconds"]))
        for name, each in [*summaries.items(), ("total", _total(summaries))]
    ]
    print_table(None, ["study", ">points", ">cached", ">to measure", ">expected"], rows)
    slots = max(plan.slots for plan in plans.values())
    print(f"Times are for {slots} at a time, without builds and reports. A shared point is measured once.")
    print("'hbslab study NAME --dry-run' lists the points of one study.")


def _time(seconds: float) -> str | None:
    return duration(seconds) if seconds else None
