"""Notices when hbslab's Python is edited under a running process, such as a notebook or a worker."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent


def _modification_times() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in _PACKAGE.rglob("*.py") if path.is_file()}


_AT_START = _modification_times()
_THIS_PROCESS = os.urandom(16).hex()


def stale_mark() -> list[str]:
    """Add it to a cache key that covers Python files. It is empty unless they have changed since the start.

    After an edit the process still runs the old code, so no other process may find its results.
    """
    return [] if _modification_times() == _AT_START else [_THIS_PROCESS]
