"""Reads the values of one axis: a single value, a list, a range or a count."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from hbslab.errors import InputError
from hbslab.parsing import choose, parse_hex, whole_number
from hbslab.study.document import Section
from hbslab.study.kind import LIBRARIES, Axis, joined

MAX_POINTS = 200_000
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def too_many(count: int) -> str:
    return f"this makes {count:,} points, over the limit of {MAX_POINTS:,}; split the study"


def _integer(value: object, name: str, minimum: int, maximum: int | None = None) -> int:
    number = whole_number(str(value), name)
    if number < minimum:
        raise InputError(f"{name} must be at least {minimum}, not {number}")
    if maximum is not None and number > maximum:
        raise InputError(f"{name} must be at most {maximum:,}, not {number:,}")
    return number


def _converted(axis: Axis, value: object) -> object:
    if axis.type is int:
        return _integer(value, axis.key, axis.minimum, axis.maximum)
    if axis.type is bool:
        if (switch := _SWITCHES.get(str(value).strip().lower())) is None:
            raise InputError(f"{axis.key} must be true or false, not {value!r}")
        return switch
    if not isinstance(value, str):
        raise InputError(f"{axis.key} must be text in quotes, not {value!r}")
    if axis.type is bytes:
        return parse_hex(value, axis.key).hex()
    if not axis.choices:
        return value.strip()
    return choose(axis.column, value, axis.choices)


def _range(bounds: Section, minimum: int) -> range:
    bounds.allow(("from", "to", "step"))
    with bounds.errors_at(None):
        if "to" not in bounds.values:
            raise InputError("a range needs its end, as in {from = 0, to = 15}")
        start = _integer(bounds.values.get("from", minimum), "from", minimum)
        stop = _integer(bounds.values["to"], "to", start)
        step = _integer(bounds.values.get("step", 1), "step", 1)
        if (count := (stop - start) // step + 1) > MAX_POINTS:
            raise InputError(too_many(count))
    return range(start, stop + 1, step)


def listed(section: Section, key: str, minimum: int = 0) -> list[Any]:
    """Returns the values under a key, with its ranges spelled out."""
    values: list[Any] = []
    for item in section.items(key):
        values += _range(section.child(key, item), minimum) if isinstance(item, dict) else [item]
        if len(values) > MAX_POINTS:
            raise section.error(key, too_many(len(values)))
    if not values:
        raise section.error(key, f"{key} is empty; give at least one value")
    return values


def _library(section: Section, key: str, value: object) -> str:
    """Reads a library's name or file, or a list of its files and of "!PATTERN" for cells to leave out."""
    from hbslab.cost.library_files import NAMED

    def part(text: object) -> str:
        if isinstance(text, str) and not (section.document.path.parent / text).is_file():
            if text.strip().lower() in NAMED:
                return text.strip().lower()
            if text.startswith("!") and isinstance(value, list):
                return text
        return str(section.path(key, text))

    if value == []:
        raise section.error(key, f"a list in {key} is empty; give the library's files")
    return joined([part(each) for each in (value if isinstance(value, list) else [value])])


@lru_cache(maxsize=32)  # Every group reads the axes at the top of the file.
def axis_values(axis: Axis, section: Section, key: str) -> Sequence[Any]:
    if axis.counts:
        with section.errors_at(key):
            if (count := _integer(section.values[key], axis.key, axis.minimum)) > MAX_POINTS:
                raise InputError(too_many(count))
        return range(count)
    values = listed(section, key, axis.minimum)
    if axis is LIBRARIES:
        return list(dict.fromkeys(_library(section, key, value) for value in values))
    if axis.type is Path:
        return [str(section.path(key, value)) for value in values]
    with section.errors_at(key):
        return list(dict.fromkeys(_converted(axis, value) for value in values))
