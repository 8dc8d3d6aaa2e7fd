"""The runs of the studies `coupling` and `portability`, by hash function, coupling and driver."""

import pandas as pd

from hbslab.schemes import parse_params

COUPLINGS = ["tight", "lsu", "fifo", "sram"]
SIDES = {"hash": "input", "generator": "output"}
"""The two scenarios of Karl et al., and the length that each varies."""

_TITLES = {
    "shake256": "SHAKE256",
    "turboshake256": "TurboSHAKE256",
    "ascon-xof": "Ascon-Xof",
    "ascon-xofa": "Ascon-Xofa",
}
# What stands for the paper's software row under each driver.
_SOFTWARE_DRIVERS = {"base-ref": "plain", "base": "tuned"}
_COUNTS = ["cycles", "hashes", "device_cycles", "device_wait_cycles", "classes.permutation"]


def hash_title(name: object) -> str:
    return _TITLES.get(str(name), str(name))


def _coupling(variant: str, family: str) -> str:
    if variant in _SOFTWARE_DRIVERS:
        return "software"
    name, _, knobs = variant.removeprefix(f"{family}-").partition(":")
    others = ",".join(knob for knob in knobs.split(",") if not knob.startswith("driver="))
    return f"{name}:{others}" if others else name


def labelled(runs: pd.DataFrame) -> pd.DataFrame:
    """Adds each run's `hash`, `family`, `coupling`, `driver`, `scenario`, and the `bytes` that it varies.

    A `coupling` keeps its knobs but for the driver. The `scenario` is the first word of the group's name.
    """
    functions = [parse_params(name).hash_function() for name in runs["params"]]
    families = [function.family for function in functions]
    scenario = runs["group"].map(lambda name: name.partition("-")[0])
    optional = runs.reindex(columns=["knobs.driver", "message_bytes", "output_bytes"])
    return runs.assign(
        **{name: runs.get(name, float("nan")) * 1.0 for name in _COUNTS},
        hash=[function.name for function in functions],
        family=families,
        coupling=list(map(_coupling, runs["variant"], families)),
        driver=runs["variant"].map(_SOFTWARE_DRIVERS.get).fillna(optional["knobs.driver"]).fillna("tuned"),
        scenario=scenario,
        bytes=optional["output_bytes"].where(scenario == "generator", optional["message_bytes"]),
    )


def curves(runs: pd.DataFrame, scenario: str, hash_name: str) -> pd.DataFrame:
    """Returns the cycles of `labelled` runs, with a row for each length and a column for each coupling."""
    rows = runs[(runs["scenario"] == scenario) & (runs["hash"] == hash_name)].astype({"bytes": int})
    table = rows.pivot(index="bytes", columns="coupling", values="cycles")
    return table.reindex(columns=rows["coupling"].unique())
