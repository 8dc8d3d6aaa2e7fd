"""What the engine needs to know about a kind of point: its axes, and how to measure one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hbslab.runs.case import Case, Target
from hbslab.runs.parse import parse_case, parse_target
from hbslab.runs.request import CHOICES, Request
from hbslab.schemes import inputs
from hbslab.schemes.inputs import MAX_MESSAGE_BYTES
from hbslab.sim import SIMULATORS as _SIMULATORS

_USUAL = Request()
_INPUT_COLUMNS = ("sample", "index", "seed", "message", "context")


@dataclass(frozen=True)
class Axis:
    """A key of the study file, and the column that holds one of its values.

    `type` is str, int, bool, bytes (hex in the file and in the point) or Path (a user's file, which
    is hashed, sent to workers, and given to the point as an absolute path in a string).
    """

    key: str
    column: str
    type: type = str
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int | None = None
    counts: bool = False  # The file gives N, and the points get 0 to N - 1.


# The engine checks and normalises the names on these three, and applies `knobs` and `param_knobs` to them.
VARIANTS = Axis("variants", "variant", required=True)
WORKLOADS = Axis("workloads", "workload", required=True)
PARAMS = Axis("params", "params")

SIMULATORS = Axis("simulators", "simulator", default="spike", choices=tuple(_SIMULATORS))
CORES = Axis("cores", "core", default=_USUAL.core)
MEMORIES = Axis("memories", "memory", default=_USUAL.memory)
TARGET = (
    Axis("cflags", "cflags", default=""),
    Axis("compilers", "compiler", default=_USUAL.compiler),
    CORES,
    MEMORIES,
)
LIBRARIES = Axis("libraries", "liberty", Path)
CLOCK_GATING = Axis("clock_gating", "clock_gating", bool)
SCHEDULES = Axis("schedules", "schedule", choices=inputs.SCHEDULES)
INDEXES = Axis("indexes", "index", int)
SAMPLES = Axis("samples", "sample", int, minimum=1, counts=True)
MESSAGE_BYTES = Axis("message_bytes", "message_bytes", int, maximum=MAX_MESSAGE_BYTES)


def joined(parts: Sequence[str]) -> str:
    """Returns the value of which `Point.parts` gives these parts."""
    return parts[0] if len(parts) == 1 else json.dumps(parts, ensure_ascii=False)


@dataclass(frozen=True)
class Point:
    """One value on each axis. `point["variant"]` reads one, or its default, or None."""

    kind: str
    values: Mapping[str, Any]
    extensions: tuple[Path, ...] = ()
    program: Mapping[str, Any] | None = None
    """The fields of a request, if the workload is a user's program."""

    def __getitem__(self, column: str) -> Any:
        return self.values.get(column)

    def path(self, column: str) -> Path | None:
        return Path(self[column]) if self[column] else None

    def parts(self, column: str) -> list[str]:
        """Returns the parts of a value that may name several files. Each file is an absolute path."""
        text = self[column] or "[]"
        return json.loads(text) if text.startswith("[") else [text]

    def library(self) -> Path:
        """Returns the cell library as one file."""
        from hbslab.cost.library_files import liberty_file

        parts = self.parts(LIBRARIES.column)
        dont_use = [part[1:] for part in parts if part.startswith("!")]
        return liberty_file([part for part in parts if not part.startswith("!")], dont_use)

    def with_values(self, **values: Any) -> "Point":
        return replace(self, values={**self.values, **values})

    def _request(self) -> Request:
        columns = ("workload", "variant", "params", "simulator", *CHOICES, *inputs.INPUTS)
        given = {column: self[column] for column in columns}
        return Request.from_json({**(self.program or {}), **given, "extensions": self.extensions})

    def target(self) -> Target:
        return parse_target(self._request())

    def case(self) -> Case:
        return parse_case(self._request())

    @property
    def family(self) -> str:
        """A key shared by points that differ in their inputs alone, and so take like tools and times."""
        alike = {name: value for name, value in self.values.items() if name not in _INPUT_COLUMNS}
        return json.dumps([self.kind, alike], sort_keys=True)

    def __str__(self) -> str:
        named = ("workload", "variant", "params")
        words = [str(self[column]) for column in named if self[column] is not None]
        others = {k: v for k, v in self.values.items() if k not in named and v is not None}
        unusual = [name for name in others if name == "sample" or others[name] != getattr(_USUAL, name, None)]
        words += [f"{name}={others[name]}"[:60] for name in unusual]
        return " ".join(words if self.kind == "run" else [self.kind, *words])


class Kind(ABC):
    """One way to measure a point. Every study imports its kinds, so keep heavy imports inside the methods."""

    axes: tuple[Axis, ...]

    @abstractmethod
    def measure(self, point: Point, *, fresh: bool) -> Mapping[str, Any]:
        """Returns the result as JSON values. It runs in a worker process, maybe on another machine.

        Single values become columns; lists of objects are read with `Results.details`. The result must be
        the same on every run, but for what stands under "provenance". "basis" names a member of
        `Basis`, in lower case. With `fresh`, take no measurement from a cache of your own; hbslab's is
        bypassed then. Raising makes a failed point.
        """

    def normalise(self, point: Point) -> Point | None:
        """Drops the axes that the point has no use for; points that become equal are merged.

        None leaves out a combination that means nothing.
        """
        return point

    def complete(self, point: Point) -> Point:
        """Fills in defaults, with no tool. An InputError makes it a failed point before anything is built."""
        return point

    def tools(self, point: Point) -> Mapping[str, str]:
        """Returns the version of each outside tool that the result depends on.

        hbslab's sources, the extensions and whatever else a point reads are followed by the cache.
        """
        return point.target().tools()

    def seconds(self, point: Point) -> float:
        """Returns a rough guess of the time on one core, used until a like point has been timed."""
        return 5.0
