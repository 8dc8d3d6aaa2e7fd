"""Measuring one point, wherever that happens."""

import time
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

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
    fresh: bool = False


@dataclass(frozen=True)
class Outcome:
    key: str
    result: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    seconds: float = 0


class Pool(Protocol):
    """Where tasks run."""

    def slots(self) -> int:
        """How many tasks run at once."""

    def tools(self, points: Sequence[Point]) -> list[Mapping[str, str]]:
        """The tool versions that each point would be measured with."""

    def outcomes(self, tasks: Sequence[Task]) -> Generator[Outcome]:
        """Starts the tasks in order, and yields them as they end. Closing it stops the rest."""


def tools_of(points: Sequence[Point]) -> list[Mapping[str, str]]:
    return [find_kind(point.kind).tools(point) for point in points]


def perform(task: Task) -> Outcome:
    """Whatever goes wrong fails this point alone."""
    started = time.monotonic()
    try:
        result = dict(find_kind(task.point.kind).measure(task.point, fresh=task.fresh))
    except HbslabError as error:
        return Outcome(task.key, error=str(error))
    except Exception as error:
        return Outcome(task.key, error=f"{type(error).__name__}: {error}")
    return Outcome(task.key, result, seconds=time.monotonic() - started)
