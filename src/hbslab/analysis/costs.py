"""Joins cycles with synthesis results, for any study that has points of the kind `synth`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from hbslab.analysis.notebooks import run_sections
from hbslab.analysis.report import Report
from hbslab.analysis.results import flagged, varied

SYNTH_AXES = ("liberty", "clock_gating")
"""Beside the variant and the core, these keep the costs of two designs apart."""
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


def _on_cells(synth: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Returns these axes of the points that have a library, with None for a default."""
    rows = synth.reindex(columns=[*axes, "period_ns"]).dropna(subset="period_ns")[list(axes)]
    return rows.astype(object).where(rows.notna(), None)


def settings(synth: pd.DataFrame) -> list[dict[Any, Any]]:
    """Returns a filter for each library and choice of clock gating that the points have."""
    return _on_cells(synth, SYNTH_AXES).drop_duplicates().to_dict("records")


def _one_setting(synth: pd.DataFrame, axes: Sequence[str]) -> None:
    if mixed := varied(synth, axes) or varied(_on_cells(synth, axes).map(str), axes):
        raise ValueError(f"these synth points differ in {mixed[0]}; select one with {mixed[0]}=...")


def by_variant(synth: pd.DataFrame) -> pd.DataFrame:
    """Returns one row per variant, which joins the figures of its flows."""
    _one_setting(synth, [*SYNTH_AXES, "core"])
    return synth.groupby("variant", sort=False).first()


def with_cost(runs: pd.DataFrame, synth: pd.DataFrame) -> pd.DataFrame:
    """Adds each variant's `area_ge`, `added_ge` and `period_ns` to `runs`, and `time_us` at that period.

    If both have the column `core`, a run takes only the cost on its own core.
    """
    keys = ["variant", "core"] if "core" in runs and "core" in synth else ["variant"]
    _one_setting(synth, SYNTH_AXES if "core" in keys else [*SYNTH_AXES, "core"])
    costs = synth.reindex(columns=[*keys, *_CELL_COLUMNS]).groupby(keys).first().astype(float)
    joined = runs.drop(columns=_CELL_COLUMNS, errors="ignore").join(costs, on=keys)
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
    """Adds the default report's section on time and area."""
    run_sections("default", report, ["time_at_own_clock"])


def on_library(synth: pd.DataFrame) -> str:
    """Returns the part of a caption that names the cell library, such as ", on osu018_stdcells"."""
    names = synth.reindex(columns=["library"])["library"].dropna().unique()
    gating = " with clock gating" * bool(flagged(synth, "clock_gating").any())
    return f", on {' and '.join(names)}{gating}" if len(names) else ""
