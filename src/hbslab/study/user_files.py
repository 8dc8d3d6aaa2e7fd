"""The user's own files behind a study: hashed into its keys, and sent to workers that cannot see them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hbslab import cache
from hbslab.errors import InputError
from hbslab.isa import Variant, load_catalog
from hbslab.study.kind import Point
from hbslab.study.kinds import find_kind
from hbslab.study.output import MANIFEST

MAX_SHIPPED_BYTES = 256 << 20
_INCLUDE = re.compile(rb'^\s*[#`.]\s*include\s+"([^"\n]+)"', re.MULTILINE)
_SOURCES = {
    ".c",
    ".cc",
    ".cpp",
    ".h",
    ".hh",
    ".hpp",
    ".inc",
    ".s",
    ".sv",
    ".svh",
    ".v",
    ".vh",
    ".yaml",
    ".yml",
}


def _sources_below(folder: Path) -> Iterator[Path]:
    """An extension's folder may also hold studies, their results and a virtual environment."""
    for parent, children, names in os.walk(folder):
        if (MANIFEST in names and Path(parent) != folder) or "pyvenv.cfg" in names:
            children.clear()
            continue
        children[:] = [child for child in children if not child.startswith(".")]
        yield from (Path(parent, name) for name in names if Path(name).suffix.lower() in _SOURCES)


def _named_by(variant: Variant) -> Iterator[Path]:
    if variant.behaviour:
        yield variant.behaviour.header
    if variant.rtl:
        yield from (*variant.rtl.sources, *variant.rtl.replaces.values())
    if variant.backend:
        yield from (*variant.backend.sources, *_sources_below(variant.backend.folder))


def _extension_files(extensions: tuple[Path, ...]) -> set[Path]:
    """Their sources, what their descriptions name, and whatever those include by a relative path."""
    variants = load_catalog(extensions).variants.values()
    ours = {path for variant in variants if variant.built_in for path in _named_by(variant)}
    waiting = [path for variant in variants if not variant.built_in for path in _named_by(variant)]
    for place in extensions:
        waiting += _sources_below(place) if place.is_dir() else [place]
    found: set[Path] = set()
    while waiting:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found and path not in ours and path.is_file():
            found.add(path)
            waiting += [path.parent / os.fsdecode(name) for name in _INCLUDE.findall(path.read_bytes())]
    return found


def _file_columns(point: Point) -> list[str]:
    return [axis.column for axis in find_kind(point.kind).axes if axis.type is Path and point[axis.column]]


@dataclass(frozen=True)
class Parcel:
    """Files by their path below `origin`, the folder on the sender's machine that holds them all."""

    key: str
    origin: Path
    contents: Mapping[str, bytes]

    def delivered(self, point: Point) -> Point:
        """The point with its paths moved to a copy of the files in this machine's cache."""

        def unpack(folder: Path) -> None:
            for name, content in self.contents.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)

        if not self.contents:
            return point
        folder = cache.entry("shipped", self.key, unpack)
        moved = {c: str(folder / Path(point[c]).relative_to(self.origin)) for c in _file_columns(point)}
        extensions = tuple(folder / place.relative_to(self.origin) for place in point.extensions)
        return replace(point, values={**point.values, **moved}, extensions=extensions)


class UserFiles:
    def __init__(self, extensions: tuple[Path, ...]) -> None:
        self._extensions = extensions
        self._sources = _extension_files(extensions) if extensions else set()

    @cached_property
    def extensions_digest(self) -> str | None:
        if not self._sources:
            return None
        origin = os.path.commonpath([path.parent for path in self._sources])
        return cache.key({str(path.relative_to(origin)): path for path in self._sources})

    def names_a_file(self, point: Point) -> bool:
        return bool(_file_columns(point))

    def by_content(self, point: Point) -> dict[str, object]:
        """The point's values, ready for a cache key: a file counts by what it holds."""
        return {**point.values, **{column: Path(point[column]) for column in _file_columns(point)}}

    def parcel(self, points: Iterable[Point]) -> Parcel:
        named = {Path(point[column]) for point in points for column in _file_columns(point)}
        files = self._sources | {
            file for path in named for file in (path, *path.rglob("*")) if file.is_file()
        }
        if (size := sum(path.stat().st_size for path in files)) > MAX_SHIPPED_BYTES:
            raise InputError(
                f"the study's own files have {size:,} bytes, and at most {MAX_SHIPPED_BYTES:,} are sent to "
                "workers; move what is no source out of the extension's folder"
            )
        origin = Path(
            os.path.commonpath([path.parent for path in (*files, *self._extensions)] or [Path("/")])
        )
        contents = {str(path.relative_to(origin)): path.read_bytes() for path in files}
        return Parcel(cache.key(contents), origin, contents)
