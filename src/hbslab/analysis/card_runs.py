"""The points of the kind `card`, as series of signatures. A failed point has NaN for every value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hbslab.analysis.report import verdict
from hbslab.analysis.results import Results
from hbslab.workloads.params import XmssParams, parse_params


@dataclass(frozen=True)
class CardRun:
    variant: str
    params: XmssParams
    result: Mapping[str, Any]

    @property
    def ok(self) -> bool:
        return bool(self.result)

    def value(self, name: str) -> float:
        found = self.result.get(name)
        return np.nan if found is None else float(found)

    def series(self, name: str) -> "pd.Series[float]":
        """One of the result's lists, by the signature's index."""
        values, first = self.result.get(name, [np.nan]), self.result.get("first_index", 0)
        return pd.Series(values, index=range(first, first + len(values)), dtype=float)

    @property
    def preparation(self) -> "pd.Series[float]":
        """Cycles of each preparation. After the key's last signature there is none."""
        return self.series("prepare_cycles").drop(2**self.params.h - 1, errors="ignore")

    @property
    def cycles(self) -> "pd.Series[float]":
        """Of signing and preparing, without the time of page writes."""
        return self.series("sign_cycles") + self.series("prepare_cycles")

    @property
    def writes(self) -> "pd.Series[float]":
        return self.series("sign_writes") + self.series("prepare_writes")


def card_runs(results: Results, group: str) -> list[CardRun]:
    runs = []
    for record in results.records(group):
        params = parse_params(record["point"]["params"])
        assert isinstance(params, XmssParams)
        runs.append(CardRun(record["point"]["variant"], params, record["result"]))
    return runs


def verdict_on(holds: object, runs: list[CardRun]) -> bool | None:
    """None if one of the runs that a claim rests on is missing."""
    return verdict(holds, (run.value("cycles") for run in runs))
