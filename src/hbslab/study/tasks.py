"""Measures one point, on this machine or on a worker."""

import time
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from hbslab import cache
from hbslab.errors import HbslabError
from hbslab.study.kind import Point
from hbslab.study.kinds import find_kind

MAX_ATTEMPTS = 3
LOST = f"its worker died {MAX_ATTEMPTS} times; it may need more memory, so try fewer --jobs"


@dataclass(frozen=True, slots=True)
class Task:
    key: str
    point: Point
    tools: Mapping[str, str]
    use_cache: bool = True


@dataclass(frozen=True)
class Outcome:
    key: str
    result: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    seconds: float = 0
    reads: cache.Reads = field(default_factory=dict)
    """What the measurement read, as far as it came."""


class Pool(Protocol):
    """A place where tasks run."""

    def slots(self) -> int:
        """Returns how many tasks run at once."""

    def tools(self, points: Sequence[Point]) -> list[Mapping[str, str]]:
        """Returns the tool versions that each point would be measured with."""

    def outcomes(self, tasks: Sequence[Task]) -> Generator[Outcome]:
        """Starts the tasks in order, and yields them as they end. Closing it stops the rest."""


def tools_of(points: Sequence[Point]) -> list[Mapping[str, str]]:
    known: dict[str, Mapping[str, str]] = {}
    families = [point.family for point in points]
    for family, point in zip(families, points, strict=True):
        if family not in known:
            known[family] = find_kind(point.kind).tools(point)
    return [known[family] for family in families]


def note_point(point: Point) -> None:
    """Notes what a point depends on, whatever else it reads."""
    cache.note_sources()
    cache.note_code(__name__, type(find_kind(point.kind)).__module__)
    cache.key(named_files(point))


def file_columns(point: Point) -> list[str]:
    return [axis.column for axis in find_kind(point.kind).axes if axis.type is Path and point[axis.column]]


def named_files(point: Point) -> list[Path]:
    parts = (Path(part) for column in file_columns(point) for part in point.parts(column))
    return [path for path in parts if path.is_absolute()]


def perform(task: Task) -> Outcome:
    """Measures a point. Whatever goes wrong fails this point alone."""
    started = time.monotonic()
    reads: cache.Reads = {}
    try:
        with cache.unedited() as reads, cache.bypassed(not task.use_cache):
            note_point(task.point)
            result = dict(find_kind(task.point.kind).measure(task.point, fresh=not task.use_cache))
    except HbslabError as error:
        return Outcome(task.key, error=str(error), reads=reads)
    except Exception as error:
        return Outcome(task.key, error=f"{type(error).__name__}: {error}", reads=reads)
    return Outcome(task.key, result, seconds=time.monotonic() - started, reads=reads)
