"""Entries that hold for as long as everything that was read to make them stays the same.

A key names the work. Its first entry lists what the work read. If any of that differs now, the present
states lead to another key, and so on. No entry is overwritten, so undoing an edit finds the old one again.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

from hbslab.cache.digests import file_digest, folder_digests, value_digest
from hbslab.cache.entries import entry, find
from hbslab.cache.reads import (
    Reads,
    Snapshot,
    as_recorded,
    note,
    note_code,
    note_trees,
    portable,
    recording,
    replay,
    unedited,
)

# Thousands of points read the same files, so each set of reads is an entry of its own, which they name.
_READS = "reads"
_VALUE = "value.json"
_remeasured: ContextVar[set[str] | None] = ContextVar("remeasured", default=None)


def _content(value: object) -> object:
    if isinstance(value, Path) and value.is_dir():
        note_trees(value)
        return folder_digests(value)
    if isinstance(value, Path):
        note(value)
        return [value.name, file_digest(value)]
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be part of a cache key")


def key(*parts: object) -> str:
    """Returns a digest of JSON values, bytes and paths. A `Path` counts by its content, not its place."""
    return value_digest(portable(json.dumps(parts, sort_keys=True, default=_content, ensure_ascii=False)))


@lru_cache(maxsize=256)
def _parsed(path: Path) -> Reads:
    reads: Reads = json.loads(path.read_bytes())
    return reads


def _search(kind: str, work: str, now: Snapshot) -> tuple[str, Path | None]:
    """Returns the entry that holds now, with its key; or else the first key that is free."""
    while folder := find(kind, work):
        name = (folder / _READS).read_text()
        if name not in now.of_sets and (found := find(_READS, name)):
            now.of_sets[name] = now.of(_parsed(found / _READS))
            if now.of_sets[name] == _parsed(found / _READS):
                now.holding.add(name)
                replay(now.of_sets[name])
        if name in now.holding:
            return work, folder
        work = value_digest([work, now.of_sets.get(name)])
    return work, None


def lookup(kind: str, work: str, now: Snapshot | None = None) -> Path | None:
    """Returns the entry of this work, if there is one whose reads all hold."""
    return _search(kind, work, now or Snapshot())[1]


def store(kind: str, work: str, produce: Callable[[Path], Reads], *, refresh: bool = False) -> Path:
    """Returns the entry of this work. If none holds, `produce` fills a folder and returns what it read."""
    made = []

    def fill(draft: Path) -> None:
        made.append(text := json.dumps(produce(draft), sort_keys=True))
        (draft / _READS).write_text(entry(_READS, key(text), lambda to: (to / _READS).write_text(text)).name)

    while True:
        place, found = _search(kind, work, as_recorded())
        if found and not refresh:
            return found
        folder = entry(kind, place, fill, refresh=refresh)
        if made:  # Otherwise another process has just made it, perhaps from other files.
            return folder


def derived(
    kind: str, parts: object, produce: Callable[[Path], object], *, refresh: bool = False, module: str = ""
) -> Path:
    """Returns the folder that `produce` fills, from the cache if nothing that it read has changed since.

    `parts` are its arguments, as `key` takes them. It depends on the code of its own module, or of `module`,
    on what it notes, and on the reads of every entry that it uses.
    """
    with recording() as keyed:
        work = key(parts)

    def recorded(draft: Path) -> Reads:
        with unedited():
            replay(keyed)
            with recording() as reads:
                note_code(module or produce.__module__)
                produce(draft)
        return reads

    return store(kind, work, recorded, refresh=refresh)


def remembered(kind: str, parts: object, compute: Callable[[], Any], *, refresh: bool = False) -> Any:
    """Works like `derived`, for a function that returns JSON values."""

    def write(draft: Path) -> None:
        (draft / _VALUE).write_text(json.dumps(compute()))

    folder = derived(kind, parts, write, refresh=refresh, module=compute.__module__)
    return json.loads((folder / _VALUE).read_bytes())


@contextmanager
def bypassed(bypass: bool = True) -> Iterator[None]:
    """Makes each measurement within the block again, once. Builds still come from the cache."""
    token = _remeasured.set(set() if bypass else None)
    try:
        yield
    finally:
        _remeasured.reset(token)


def _is_due(kind: str, parts: object) -> bool:
    done = _remeasured.get()
    if done is None or (work := key(kind, parts)) in done:
        return False
    done.add(work)
    return True


def measured(kind: str, parts: object, produce: Callable[[Path], object], module: str = "") -> Path:
    """Works like `derived`, for a measurement, which `bypassed` makes again."""
    return derived(kind, parts, produce, refresh=_is_due(kind, parts), module=module)


def measured_value(kind: str, parts: object, compute: Callable[[], Any]) -> Any:
    """Works like `remembered`, for a measurement."""
    return remembered(kind, parts, compute, refresh=_is_due(kind, parts))
