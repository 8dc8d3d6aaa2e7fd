"""Records what a piece of work reads, and tells later whether all of that is still the same.

A read has a name, such as `file:$ROOT/kernels/src/wots.c`, and the state that was found there. A file that
was looked for in vain is a read too, because creating it would change the result.
"""

import os
import re
import site
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import filter as matching
from functools import lru_cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from hbslab.cache.code import code_digest
from hbslab.cache.digests import file_digest, folder_digests, value_digest
from hbslab.errors import EditedError
from hbslab.paths import SOURCE_FOLDERS, cache_root, data_root

Reads = dict[str, str | None]

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")
_Stamp = tuple[int, int, int, int]
_FOLDER_TICK_NS = 3_000_000_000  # Some file systems keep only every second second.
# An entry is named after what it was made from, so it cannot change. Shipped files stand for the user's own.
_IN_AN_ENTRY = re.compile(r":\$CACHE/(?!shipped/)[\w-]+/[0-9a-f]{32}")
_recordings: ContextVar[tuple[Reads, ...]] = ContextVar("recordings", default=())


@lru_cache(maxsize=4)
def _homes(_chosen_cache: str | None) -> list[tuple[str, str]]:
    homes = {"$CACHE/": cache_root(), "$ROOT/": data_root(), "$PACKAGES/": site.getsitepackages()[0]}
    return sorted(((name, f"{home}/") for name, home in homes.items()), key=lambda pair: -len(pair[1]))


def portable(text: str) -> str:
    """Hides where hbslab, its packages and its cache are, so that checkouts can share entries."""
    for name, home in _homes(os.environ.get("HBSLAB_CACHE")):
        text = text.replace(home, name)
    return text


def located(text: str) -> str:
    """Undoes `portable`."""
    for name, home in _homes(os.environ.get("HBSLAB_CACHE")):
        text = text.replace(name, home)
    return text


def debug_prefix_maps() -> list[str]:
    """Returns a compiler's flags that make the names in debug information portable, as /$ROOT/..."""
    homes = reversed(_homes(os.environ.get("HBSLAB_CACHE")))  # The last flag that fits counts.
    return [f"-fdebug-prefix-map={home}=/{name}" for name, home in homes]


def describe(name: str) -> str:
    """Says what a read is of, for people."""
    kind, _, place = located(name).partition(":")
    if kind == "code":
        return "hbslab's Python code"
    return os.path.normpath(place.partition(":")[2] if kind == "names" else place)


@lru_cache(maxsize=4)
def _absences(_chosen_cache: str | None) -> dict[str, tuple[str, _Stamp]]:
    """Returns the files that this process found missing, each with its folder and how that stood before."""
    return {}


class Snapshot:
    """The present state of things, each of which is looked at once, or is `known` already."""

    def __init__(self, known: Mapping[str, str | None] | None = None) -> None:
        self.states: Reads = dict(known or {})
        # The same for each stored set of reads, by its name, and the sets that are unchanged.
        self.of_sets: dict[str, Reads] = {}
        self.holding: set[str] = set()
        self._stamps: dict[str, _Stamp | None] = {}
        self._real: dict[str, str] = {}
        self._absences = _absences(os.environ.get("HBSLAB_CACHE"))

    def _stamp(self, folder: str) -> _Stamp | None:
        """Returns what changes with a folder's names, unless it could change again within the same tick."""
        if folder not in self._stamps:
            self._stamps[folder] = None
            with suppress(OSError):
                now, status = time.time_ns(), os.stat(folder)  # noqa: PTH116
                if now - status.st_ctime_ns > _FOLDER_TICK_NS:
                    self._stamps[folder] = (
                        status.st_dev,
                        status.st_ino,
                        status.st_mtime_ns,
                        status.st_ctime_ns,
                    )
        return self._stamps[folder]

    def _file(self, name: str, path: str) -> str | None:
        folder = os.path.dirname(path) or "."  # noqa: PTH120
        stamp = self._stamp(folder)  # Before the file, so that a change between the two is seen.
        try:
            status = os.lstat(path)
        except FileNotFoundError:
            if stamp:
                self._absences[name] = folder, stamp
            return None
        if stat.S_ISLNK(status.st_mode):
            status = os.stat(path)  # noqa: PTH116
        return file_digest(path, status) if stat.S_ISREG(status.st_mode) else "folder"

    def _resolved(self, path: str) -> str:
        """Works like `realpath`, but follows each folder only once."""
        if path not in self._real:
            folder, last = os.path.split(path)
            if last in ("", ".", "..") or stat.S_ISLNK(os.lstat(path).st_mode):
                self._real[path] = os.path.realpath(path, strict=True)
            else:
                self._real[path] = os.path.join(self._resolved(folder), last)  # noqa: PTH118
        return self._real[path]

    def _look(self, name: str) -> str | None:
        # Most reads are of headers that do not exist, so one look at their folder answers for them all.
        if (absence := self._absences.get(name)) and self._stamp(absence[0]) == absence[1]:
            return None
        kind, _, place = located(name).partition(":")
        try:
            if kind == "code":
                return code_digest(place)
            if kind == "variable":
                return os.environ.get(place)
            if kind == "tree":
                return value_digest(folder_digests(place))
            if kind == "link":
                return portable(self._resolved(place))
            if kind == "names":
                patterns, _, folder = place.partition(":")
                return value_digest(_listed(folder, patterns.split()))
            return self._file(name, place)
        except OSError:
            return None

    def of(self, names: Iterable[str]) -> Reads:
        known = self.states
        return {
            name: known[name] if name in known else known.setdefault(name, self._look(name)) for name in names
        }

    def changed(self, reads: Mapping[str, str | None]) -> list[str]:
        return [name for name, state in self.of(reads).items() if state != reads[name]]


def as_recorded() -> Snapshot:
    """Returns a snapshot that takes what the present work has read as unchanged, which `unedited` checks."""
    return Snapshot(next(iter(_recordings.get()), None))


@contextmanager
def recording() -> Iterator[Reads]:
    """Yields a dictionary that gathers the reads of the block. Enclosing recordings get them too."""
    reads: Reads = {}
    token = _recordings.set((*_recordings.get(), reads))
    try:
        yield reads
    finally:
        _recordings.reset(token)


@contextmanager
def unedited() -> Iterator[Reads]:
    """Records like `recording`, and raises EditedError if something has changed by the end of the block."""
    with recording() as reads:
        yield reads
    for name in Snapshot().changed(reads):
        raise EditedError(describe(name))


def replay(reads: Mapping[str, str | None]) -> None:
    """Adds the reads of work that was done earlier, or elsewhere, to every recording."""
    for recorded in _recordings.get():
        for name, state in reads.items():
            if recorded.setdefault(name, state) != state:
                raise EditedError(describe(name))


def _note(kind: str, places: Iterable[object]) -> None:
    if _recordings.get():
        names = (portable(f"{kind}:{place}") for place in places)
        replay(as_recorded().of(name for name in names if not _IN_AN_ENTRY.search(name)))


def note(*files: Path | str, read_since: int | None = None) -> None:
    """Says that the work depends on these files, or on their absence. A relative name follows the process.

    If a tool has read them already, `read_since` is the time at which it started, as `time.time_ns` gives it.
    """
    _note("file", files)
    for file in files if read_since else ():
        if _IN_AN_ENTRY.search(portable(f"file:{file}")):
            continue  # Another process may have just put an equal entry in its place.
        if Path(file).is_file() and Path(file).stat().st_ctime_ns > (read_since or 0):
            raise EditedError(os.path.normpath(file))


def note_trees(*folders: Path | str) -> None:
    """Says that the work may depend on any file below these folders."""
    _note("tree", folders)


def note_sources() -> None:
    """Says that the work may depend on any of hbslab's descriptions, kernels, RTL and other sources."""
    note_trees(*(data_root() / name for name in SOURCE_FOLDERS))


def note_variables(*names: str) -> None:
    """Says that the work depends on these variables of the environment."""
    _note("variable", names)


def note_code(*modules: str) -> None:
    """Says that the work runs these modules of ours, and so whatever they import."""
    _note("code", modules)


def resolved(path: Path) -> Path:
    """Resolves a path, and notes where it led, since a symbolic link may be pointed elsewhere."""
    _note("link", [path])
    return path.resolve()


def _listed(folder: Path | str, patterns: Iterable[str]) -> list[str]:
    names = [name for name in os.listdir(folder) if not name.startswith(".")]  # noqa: PTH208
    return sorted({name for each in patterns for name in matching(names, each)})


def listing(folder: Path, *patterns: str) -> list[Path]:
    """Returns the visible files of a folder that match a pattern, in order, and notes which they are."""
    _note("names", [f"{' '.join(patterns)}:{folder}"])
    return [folder / name for name in _listed(folder, patterns)]


_shared: ContextVar[Snapshot | None] = ContextVar("shared", default=None)


@contextmanager
def at_one_moment() -> Iterator[None]:
    """Within the block, `in_memory` looks at each file once, so that a loop over points stays quick."""
    token = _shared.set(Snapshot())
    try:
        yield
    finally:
        _shared.reset(token)


def in_memory(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """Remembers a function's last results in this process, for as long as what it noted is unchanged."""

    @lru_cache(maxsize=16)
    def slot(*_arguments: object) -> list[tuple[Reads, _Value]]:
        return []

    @wraps(function)
    def remembering(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Value:
        kept = slot(*arguments, *options.items())
        if not kept or (_shared.get() or as_recorded()).changed(kept[0][0]):
            with recording() as reads:
                kept[:] = [(reads, function(*arguments, **options))]
        replay(kept[0][0])
        return kept[0][1]

    return remembering
