"""Published figures, from experiments/published/. They are drawn beside ours and never feed into ours."""

import tomllib
from functools import cache
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from hbslab.errors import unknown_name
from hbslab.paths import data_root

PAULS_CYCLES_PER_US = 1000  # Pauls et al. give times, at 1 GHz.


class Table(BaseModel, frozen=True, extra="forbid"):
    where: str
    note: str = ""
    rows: list[dict[str, Any]]


class Source(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1]
    label: str
    citation: str
    note: str = ""
    items: dict[str, str] = {}
    omitted: dict[str, str] = {}
    tables: dict[str, Table] = {}


@cache
def sources() -> dict[str, Source]:
    files = sorted((data_root() / "experiments" / "published").glob("*.toml"))
    return {file.stem: Source(**tomllib.loads(file.read_text(encoding="utf-8"))) for file in files}


def source(name: str) -> Source:
    if name not in sources():
        raise unknown_name("published source", name, sources())
    return sources()[name]


def table(name: str, table_name: str) -> pd.DataFrame:
    tables = source(name).tables
    if table_name not in tables:
        raise unknown_name(f"table of {name}", table_name, tables)
    return pd.DataFrame(tables[table_name].rows)
