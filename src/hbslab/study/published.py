"""The format of a file of published figures, and the keys by which a report places its rows."""

import math
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from hbslab.errors import InputError
from hbslab.parsing import choose
from hbslab.schemes import OPERATIONS, parse_params
from hbslab.schemes.inputs import SCHEDULES
from hbslab.study.document import Document, Section

STEPS = ("keygen", "sign", "verify")
CLASSES = ("load", "store", "permutation", "other")
COST_KEYS = ("area_kge", "added_kge", "period_ns", "clock_mhz")
NUMBER_KEYS = (*STEPS, *(f"{step}_us" for step in STEPS), "node", "node_nj", "cycles", *CLASSES, *COST_KEYS)
TEXT_KEYS = ("design", "level", "variant", "params", "workload", "schedule", "library", "area_note")
ALTERNATIVES = (COST_KEYS[:2], COST_KEYS[2:], *((step, f"{step}_us") for step in STEPS))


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


def _checked(key: str, value: object) -> object:
    """Returns a row's value as results spell it."""
    if key in NUMBER_KEYS:
        least = 0 if key in (*CLASSES, "added_kge") else math.ulp(0)
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value < 1e300:
            raise InputError(f"{key} is {value!r}; give a positive number without quotes, such as 41_500")
    elif key in TEXT_KEYS and not isinstance(value, str):
        raise InputError(f"{key} must be text in quotes")
    elif key == "params":
        return parse_params(str(value)).name
    elif key in ("workload", "schedule"):
        return choose(key, str(value), OPERATIONS if key == "workload" else SCHEDULES)
    return value


def _row(row: Section) -> dict[str, Any]:
    for pair in ALTERNATIVES:
        if all(key in row.values for key in pair):
            raise row.error(pair[1], f"a row has both {' and '.join(pair)}; keep one")
    checked = {}
    for key, value in row.values.items():
        with row.errors_at(key):
            checked[key] = _checked(key, value)
    has_node = "node" in checked or checked.get("workload") == "xmss-chain"
    if has_node and "params" in checked and parse_params(str(checked["params"])).family != "xmss":
        raise row.error("params", "a node is one of an XMSS chain; give it a row with XMSS parameters")
    return checked


def read_source(path: Path) -> Source:
    """Reads a user's file as a study file is read. A mistake is named with its line."""
    root = Document.read(path, "the published figures").root()
    root.allow(Source.model_fields)
    listed, tables = root.child("tables"), {}
    for name in listed.values:
        table = listed.child(name)
        table.allow(Table.model_fields)
        rows = [_row(table.child("rows", row)) for row in table.items("rows")]
        tables[listed.spelling[name]] = table.values | {"rows": rows}
    try:
        return Source.model_validate(root.values | {"tables": tables})
    except ValidationError as error:
        first = error.errors()[0]
        place = tuple(map(str, first["loc"]))
        problem = "is missing; add it" if first["type"] == "missing" else f"is wrong: {first['msg']}"
        raise InputError(f"{path}:{root.document.line(place)}: {'.'.join(place)} {problem}") from None
