"""A content-addressed store of folders, safe to share between processes.

An entry is written beside its final place and renamed, so a crash leaves no half of one. Its manifest
lists each file's digest, so a damaged entry is noticed and made again.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from hbslab.errors import ToolError
from hbslab.paths import cache_root

MANIFEST = ".manifest.json"
_TICK_NS = 50_000_000


@lru_cache(maxsize=4096)
def _digest(path: str, _size: int, _modified: int, _changed: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_digest(path: Path | str) -> str:
    """SHA-256 of a file, remembered for as long as the file is unchanged."""
    status = os.stat(path)  # noqa: PTH116
    # A file's times tick coarsely, so one that was just written may change again and keep them.
    settled = time.time_ns() - status.st_ctime_ns > _TICK_NS
    digest = _digest if settled else _digest.__wrapped__
    return digest(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _folder_digests(folder: Path | str, prefix: str = "") -> dict[str, str]:
    """Every run comes here for hundreds of files, and pathlib would take three times as long."""
    digests: dict[str, str] = {}
    with os.scandir(folder) as children:
        for child in children:
            if child.name.startswith(".") or child.name == "__pycache__":
                continue
            if child.is_dir():
                digests |= _folder_digests(child.path, f"{prefix}{child.name}/")
            elif child.is_file():
                digests[prefix + child.name] = file_digest(child.path)
    return digests


def _content(value: object) -> object:
    if isinstance(value, Path):
        return _folder_digests(value) if value.is_dir() else [value.name, file_digest(value)]
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be part of a cache key")


def key(*parts: object) -> str:
    """A digest of JSON values, bytes and paths. A path counts by its content, never by its place."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_content).encode()).hexdigest()[:32]


def find(kind: str, entry_key: str) -> Path | None:
    """The entry's folder, if it is there and whole."""
    folder = cache_root() / kind / entry_key
    try:
        if json.loads((folder / MANIFEST).read_bytes()) != _folder_digests(folder):
            return None
    except (OSError, ValueError):
        return None
    with suppress(OSError):
        os.utime(folder)  # Pruning goes by the last use.
    return folder


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _same_files(one: Path, other: Path) -> bool:
    """Hidden files are not digested, so entries that have any count as different."""
    hidden = any(path.name != MANIFEST for path in one.glob(".*"))
    return not hidden and json.loads((one / MANIFEST).read_bytes()) == _folder_digests(other)


def discard(kind: str, entry_key: str) -> None:
    _remove(cache_root() / kind / entry_key)


def entry(kind: str, entry_key: str, produce: Callable[[Path], object], *, refresh: bool = False) -> Path:
    """The entry's folder. If it is absent, `produce` fills an empty folder, once per machine."""
    if not refresh and (found := find(kind, entry_key)):
        return found
    from filelock import FileLock

    folder = cache_root() / kind / entry_key
    draft = folder.with_suffix(".draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock")).acquire()
    except OSError as error:
        raise ToolError(
            f"cannot write to the cache {cache_root()}: {error.strerror}; "
            "free some space, or set HBSLAB_CACHE to a writable folder"
        ) from None
    with lock:
        if not refresh and (found := find(kind, entry_key)):
            return found
        _remove(draft)
        draft.mkdir()
        try:
            produce(draft)
            (draft / MANIFEST).write_text(json.dumps(_folder_digests(draft)))
            # Another process may be using an entry that was refreshed to the same content.
            if not (find(kind, entry_key) and _same_files(draft, folder)):
                _remove(folder)
                draft.rename(folder)
        finally:
            _remove(draft)
    return folder
