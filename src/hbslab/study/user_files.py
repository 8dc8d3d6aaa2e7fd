"""What a study is made from: hbslab's sources, and the user's files, which are sent to workers."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hbslab import cache
from hbslab.cache.code import code_digest
from hbslab.cache.reads import portable
from hbslab.errors import InputError
from hbslab.isa import Variant, load_catalog
from hbslab.paths import SOURCE_FOLDERS, data_root, fill_folder, package_root
from hbslab.runs.program_files import split_file
from hbslab.study.kind import Point, joined
from hbslab.study.output import MANIFEST
from hbslab.study.tasks import file_columns, named_files

# These only present results, or hold the source folders.
_IRRELEVANT = {"analysis", "cli", "data", "__pycache__"}
MAX_SHIPPED_BYTES = 256 << 20
# Any string may be a file's name, since a macro can bring it to an #include.
_STRING = re.compile(rb'"([^"\n\0]{1,200})"|<([\w./-]{1,200})>')
_SOURCES = re.compile(r"\.(c|cc|cpp|h|hh|hpp|inc|s|sv|svh|v|vh|yaml|yml)", re.IGNORECASE)
_LONGEST_SOURCE_BYTES = 4 << 20


def _files_below(folder: Path) -> Iterator[Path]:
    """Yields a folder's visible files, without the results of studies and virtual environments."""
    for parent, children, names in os.walk(folder):
        if (MANIFEST in names and Path(parent) != folder) or "pyvenv.cfg" in names:
            children.clear()
            continue
        children[:] = [child for child in children if not child.startswith(".") and child != "__pycache__"]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _named_by(variant: Variant) -> Iterator[Path]:
    if variant.behaviour:
        yield variant.behaviour.header
    if variant.rtl:
        yield from (*variant.rtl.sources, *variant.rtl.replaces.values())
    if variant.backend:
        yield from (*variant.backend.sources, *_files_below(variant.backend.folder))


def _extension_files(extensions: tuple[Path, ...]) -> set[Path]:
    """Returns the extensions' sources, what their descriptions name, and whatever those include."""
    variants = load_catalog(extensions).variants.values()
    ours = {path for variant in variants if variant.built_in for path in _named_by(variant)}
    waiting = [path for variant in variants for path in _named_by(variant) if path not in ours]
    for place in extensions:
        below = _files_below(place) if place.is_dir() else [place]
        waiting += [path for path in below if path == place or _SOURCES.fullmatch(path.suffix)]
    return _with_included(waiting) - ours


def _program_files(program: Mapping[str, Any]) -> set[Path]:
    sources, include = [*map(Path, program["files"])], [*map(Path, program.get("include", ()))]
    headers = [path for each in include for path in _files_below(each) if _SOURCES.fullmatch(path.suffix)]
    read = [split_file(each)[1] for each in program.get("data_files", ())] + [program.get("stdin")]
    found = _with_included([*sources, *headers], [*include, *{source.parent for source in sources}])
    return found | {Path(name) for name in read if name}


def _with_included(waiting: list[Path], folders: Sequence[Path] = ()) -> set[Path]:
    """Adds whatever the files may include by a relative path, from their own folder or from these."""
    found: set[Path] = set()
    while waiting:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found and os.path.isfile(path):  # noqa: PTH113
            found.add(path)
            if path.stat().st_size <= _LONGEST_SOURCE_BYTES:
                names = [os.fsdecode(b"".join(found)) for found in _STRING.findall(path.read_bytes())]
                relative = [name for name in names if not name.startswith("/")]
                waiting += [home / name for home in (path.parent, *folders) for name in relative]
    return found


@dataclass(frozen=True)
class FileBundle:
    """Files by their path below `origin`, the folder on the sender's machine that holds them all."""

    key: str
    origin: Path
    contents: Mapping[str, bytes]
    folders: Sequence[str]
    """The folders that the points name, even if none of their files is sent."""
    home: str
    """What the cache calls `origin` on that machine."""

    def unpack_for(self, point: Point) -> Point:
        """Copies the files into this machine's cache, and returns the point with its paths moved there."""

        def unpack(folder: Path) -> None:
            fill_folder(folder, self.contents)
            for name in self.folders:
                (folder / name).mkdir(parents=True, exist_ok=True)

        if not self.contents:
            return point
        folder = cache.entry("shipped", self.key, unpack)

        def there(name: str) -> str:
            return str(folder / Path(name).relative_to(self.origin))

        moved = {
            column: joined(
                [there(part) if Path(part).is_absolute() else part for part in point.parts(column)]
            )
            for column in file_columns(point)
        }
        extensions = tuple(folder / place.relative_to(self.origin) for place in point.extensions)
        program = dict(point.program or {})
        for key in program.keys() & {"files", "include"}:
            program[key] = [there(name) for name in program[key]]
        if "stdin" in program:
            program["stdin"] = there(program["stdin"])
        if named := [split_file(each) for each in program.get("data_files", ())]:
            program["data_files"] = [f"{name}={there(file)}" for name, file in named]
        return replace(point.with_values(**moved), extensions=extensions, program=program or None)

    def renamed_for_sender(self, reads: cache.Reads) -> cache.Reads:
        """Returns those of a worker's reads that the sender can check, under the sender's names.

        The rest are the worker's own tools and libraries, for which their versions stand.
        """
        copy = f"$CACHE/shipped/{self.key}/"
        return {
            name.replace(copy, self.home): state and state.replace(copy, self.home)
            for name, state in reads.items()
            if copy in name or name.startswith(("code:", "tree:$ROOT/"))
        }


class UserFiles:
    def __init__(self, extensions: tuple[Path, ...]) -> None:
        self.extensions = extensions
        self._sources = _extension_files(extensions) if extensions else set()

    @cached_property
    def extensions_digest(self) -> str | None:
        if not self._sources:
            return None
        origin = os.path.commonpath([path.parent for path in self._sources])
        return cache.key({str(path.relative_to(origin)): path for path in self._sources})

    def bundle(self, points: Sequence[Point]) -> FileBundle:
        named = {path for point in points for path in named_files(point)}
        below = [file for path in named for file in (path, *path.rglob("*"))]
        files = self._sources | set(filter(Path.is_file, below))
        programs = {point["workload"]: point.program for point in points if point.program}.values()
        files |= {file for program in programs for file in _program_files(program)}
        folders = [*self.extensions, *(Path(name) for each in programs for name in each.get("include", ()))]
        if (size := sum(path.stat().st_size for path in files)) > MAX_SHIPPED_BYTES:
            raise InputError(
                f"the study's own files have {size:,} bytes, and at most {MAX_SHIPPED_BYTES:,} are sent to "
                "workers; move what is no source out of the extension's folder"
            )
        origin = Path(os.path.commonpath([path.parent for path in (*files, *folders)] or [Path("/")]))
        contents = {str(path.relative_to(origin)): path.read_bytes() for path in files}
        inner = sorted(str(each.relative_to(origin)) for each in folders if each.is_dir())
        home = portable(f"{origin}/".replace("//", "/"))
        return FileBundle(cache.key(contents, inner), origin, contents, inner, home)


def source_digest() -> str:
    """Hashes every file of hbslab that can change a result. A checkout and a wheel give the same."""
    python = {path.name: path for path in package_root().iterdir() if path.name not in _IRRELEVANT}
    visible = {name: path for name, path in python.items() if not name.startswith(".")}
    folders = [data_root() / folder for folder in SOURCE_FOLDERS]
    return cache.key(visible, folders, code_digest("hbslab.study.tasks"))
