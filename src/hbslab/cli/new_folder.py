"""Fills a folder that holds nothing of the user's."""

from collections.abc import Mapping
from pathlib import Path

from hbslab.errors import InputError


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; name a new one")


def fill(folder: Path, files: Mapping[str, str | Path]) -> None:
    """Each file is given as its text, or as a file to copy."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read_bytes() if isinstance(content, Path) else content.encode())
