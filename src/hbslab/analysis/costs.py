"""Joins cycles with synthesis results, for any study that has points of the kind `synth`."""

import pandas as pd

from hbslab.analysis.captions import port_note
from hbslab.analysis.report import Report
from hbslab.analysis.results import table_axes
from hbslab.analysis.tables import heading
from hbslab.basis import Basis

PERIOD_NOISE = 0.05
"""Periods this close say nothing about the designs. docs/cost.md has the evidence."""

_CELL_COLUMNS = ["area_ge", "added_ge", "period_ns"]
_KILO_COLUMNS = {
    "area_ge": "Area (kGE)",
    "added_ge": "Added (kGE)",
    "state_ge": "State",
    "round_ge": "Round logic",
    "control_ge": "Control",
}
_PLAIN_COLUMNS = {"period_ns": "Period (ns)", "luts": "LUTs", "flip_flops": "Flip-flops"}
_ECP5_COLUMNS = {
    "ecp5_luts": "ECP5 LUTs",
    "ecp5_flip_flops": "ECP5 flip-flops",
    "fmax_mhz": "Routed clock (MHz)",
    "fmax_min_mhz": "Slowest seed (MHz)",
    "fmax_max_mhz": "Fastest seed (MHz)",
}
_PLAIN_COLUMNS |= _ECP5_COLUMNS
FORMATS = {
    **dict.fromkeys(_KILO_COLUMNS.values(), ",.1f"),
    **{title: ".1f" if "MHz" in title else ",.0f" for title in _ECP5_COLUMNS.values()},
    "Period (ns)": ".2f",
    "Period change": "+.1%",
    "LUTs": ",.0f",
    "Flip-flops": ",.0f",
    "Cycles": ",.0f",
    "Time (µs)": ",.2f",
}


def by_variant(synth: pd.DataFrame) -> pd.DataFrame:
    """Returns one row per variant, which joins the figures of its flows."""
    if "liberty" in synth and synth["liberty"].nunique() > 1:
        raise ValueError("these points use several cell libraries; select one with liberty=...")
    return synth.groupby("variant", sort=False).first()


def with_cost(runs: pd.DataFrame, synth: pd.DataFrame) -> pd.DataFrame:
    """Adds each variant's `area_ge`, `added_ge` and `period_ns` to `runs`, and `time_us` at that period."""
    costs = by_variant(synth).reindex(columns=_CELL_COLUMNS).astype(float)
    joined = runs.drop(columns=_CELL_COLUMNS, errors="ignore").join(costs, on="variant")
    return joined.assign(time_us=joined["cycles"].astype(float) * joined["period_ns"] / 1e3)


def cost_table(synth: pd.DataFrame) -> pd.DataFrame:
    """Returns a row per variant, with the columns of the flows that ran. `FORMATS` goes with it."""
    costs = by_variant(synth)
    numbers = costs.reindex(columns=[*_KILO_COLUMNS, *_PLAIN_COLUMNS, "core_period_ns"]).astype(float)
    table = (numbers[list(_KILO_COLUMNS)] / 1e3).rename(columns=_KILO_COLUMNS)
    table[list(_PLAIN_COLUMNS.values())] = numbers[list(_PLAIN_COLUMNS)]
    change = numbers["period_ns"] / numbers["core_period_ns"] - 1
    table.insert(len(_KILO_COLUMNS) + 1, "Period change", change)
    return table.dropna(axis="columns", how="all").reset_index(names="Variant")


def sram_note(synth: pd.DataFrame) -> str:
    """Returns the sentence for a caption that names the variants whose SRAM is not counted, or nothing."""
    flags = synth.reindex(columns=["variant", "excludes_sram"])
    names = flags.loc[flags["excludes_sram"].eq(True), "variant"].unique()
    return f" The SRAM of {' and '.join(names)} is not counted." if len(names) else ""


def time_at_own_clock(report: Report) -> None:
    """Time at each variant's own clock.

    The clock is the shortest period that synthesis reports for core and extension together.
    """
    results = report.results
    synth, runs = results.frame(kind="synth"), results.frame(kind="run")
    if synth.empty or runs.empty or "period_ns" not in synth:
        return
    axes = table_axes(runs)
    means = results.summary(by=[*axes, "variant"], kind="run")
    libraries = synth["liberty"].fillna("") if "liberty" in synth else pd.Series("", synth.index)
    for number, (_, points) in enumerate(synth.groupby(libraries, sort=False), start=1):
        rows = with_cost(means, points)
        table = rows.filter([*axes, "variant", "rejected", "cycles"]).rename(columns=heading)
        table["Period (ns)"], table["Time (µs)"] = rows["period_ns"], rows["time_us"]
        table["Area (kGE)"] = rows["area_ge"] / 1e3
        caption = f"Cycles, and time at each variant's own clock{on_library(points)}.{sram_note(points)}"
        caption += port_note(runs)
        name = "time" if number == 1 else f"time-{number}"
        report.table(name, table, caption, [*results.basis(kind="run"), Basis.SYNTHESIS], FORMATS)


def on_library(synth: pd.DataFrame) -> str:
    """Returns the part of a caption that names the cell library, such as ", on osu018_stdcells"."""
    names = synth.reindex(columns=["library"])["library"].dropna().unique()
    return f", on {' and '.join(names)}" if len(names) else ""
