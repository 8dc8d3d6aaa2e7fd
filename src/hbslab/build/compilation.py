"""Runs a C or C++ compiler, for the target or the host, and tells the cache what it read.

This module imports little on purpose: an edit to anything that it imports compiles every object again.
"""

import json
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab import cache
from hbslab.cache.reads import debug_prefix_maps, located, note_trees, note_variables, portable
from hbslab.errors import CompileError
from hbslab.paths import fill_folder
from hbslab.tools.process import compiler_identity, run_tool

_SECONDS = 3600
_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_PROBE = re.compile(rb'__has_(?:include|include_next|embed)\s*\(\s*(?:["<]([^">\n]+)|\w)')
_ASSEMBLER_READS = re.compile(rb"\.\s*(?:include|incbin)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Object:
    path: Path
    warnings: str
    inputs: Sequence[Path]
    """The source and the files that it included, without the compiler's own."""


def generated_folder(texts: Mapping[str, str | bytes]) -> Path:
    """Returns a folder in the cache that holds these files."""

    return cache.entry("generated", cache.key(texts), lambda folder: fill_folder(folder, texts))


def one_unit(root: Path, folder: Path) -> Path:
    """Returns a source that includes all of a folder's, so headers are read once. It needs -I for `root`."""
    text = "".join(f'#include "{path.relative_to(root)}"\n' for path in cache.listing(folder, "*.cc"))
    return generated_folder({"unit.cc": text}) / "unit.cc"


def two_at_a_time(compilations: Iterable[Callable[[], Object]]) -> list[Object]:
    """Returns the objects in order. Processes that need the same ones so keep two cores busy, and not one."""
    pool = ThreadPoolExecutor(2)
    try:
        started = [pool.submit(copy_context().run, each) for each in compilations]
        return [each.result() for each in started]
    finally:
        pool.shutdown(cancel_futures=True)


def _run(compiler: Path, arguments: Sequence[str | Path]) -> str:
    note_variables(*_SEARCH_VARIABLES)
    done = run_tool([compiler, *debug_prefix_maps(), *arguments], check=False, timeout=_SECONDS)
    if done.returncode != 0:
        raise CompileError(done.stderr.rstrip())
    return done.stderr


def _search_path(compiler: Path, flags: Sequence[str], language: str) -> tuple[list[str], list[str]]:
    """Returns the folders in which the preprocessor looks, and those that it would if they existed."""
    plain = {name: value for name, value in os.environ.items() if flags or name not in _SEARCH_VARIABLES}
    command: list[str | Path] = [compiler, *flags, "-E", "-Wp,-v", "-x", language, os.devnull]
    said = run_tool(command, check=False, env=plain | {"LC_ALL": "C"}).stderr
    return re.findall(r"^ (\S.*)$", said, re.MULTILINE), re.findall(r'nonexistent directory "(.*)"', said)


@lru_cache(maxsize=16)
def _own_search_path(
    compiler: Path, _identity: tuple[str, str], language: str
) -> tuple[list[str], list[str]]:
    return _search_path(compiler, [], language)


def _prerequisites(rule_file: Path) -> list[str]:
    """Reads a make rule that the preprocessor or the assembler wrote."""
    rule = os.fsdecode(rule_file.read_bytes()) if rule_file.exists() else ""
    words = re.findall(r"(?:\\[ #]|\S)+", rule.replace("\\\n", " ").partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _shadowing_paths(names: Iterable[str], folders: Iterable[str]) -> set[str]:
    """Returns each place at which a new file or folder would be found under one of these names."""
    places = set()
    for folder, name in product(set(folders), names):
        place = folder
        for step in Path(name).parts:
            if not os.path.exists(place := os.path.join(place, step)):  # noqa: PTH110, PTH118
                break
        places.add(place)
    return places


def _names_within(files: Iterable[str], folders: Iterable[str]) -> set[str]:
    starts = {folder.rstrip("/") + "/" for folder in folders} | {""}
    names = {file.removeprefix(start) for file in files for start in starts if file.startswith(start)}
    return {name for name in names if not name.startswith("/")}


def _named_in(flags: Iterable[str]) -> list[str]:
    """Returns the files that flags name, such as @options or -specs=FILE, which no dependency list has."""
    words = (word for flag in flags if not flag.startswith("-D") for word in re.split("[@=,]", flag))
    return [word for word in words if os.path.isfile(word)]  # noqa: PTH113


def _assembles_when_linking(flags: Iterable[str]) -> bool:
    """With -flto, GCC keeps each object's options for the assembler, and drops them all if they differ."""
    return any(flag.partition("=")[0] == "-flto" for flag in flags)


def _maybe_assembled(
    compiler: Path, flags: Sequence[str], read: Sequence[str], folders: Sequence[str]
) -> list[str]:
    """Returns every file that `.include` or `.incbin` may have read, for an assembler that does not say.

    Macros may bring a name there from anywhere, so each text and each word in the source counts as one.
    """
    if not any(_ASSEMBLER_READS.search(Path(name).read_bytes()) for name in read):
        return []
    expanded = run_tool([compiler, *flags, "-E", "-P", read[0]], check=False).stdout
    texts = [expanded or os.fsdecode(Path(read[0]).read_bytes())]
    found: list[str] = []
    while texts:
        joined = re.sub(r'(?<!\\)"\s*"', "", texts.pop())
        names = {*re.split(r'\\?"|\n', joined), *re.findall(r"[\w./+-]+", joined)}
        places = {os.path.join(*pair) for pair in product(["", *folders], names)}  # noqa: PTH118
        new = sorted(each for each in {*map(os.path.normpath, places)} - {*found} if os.path.isfile(each))  # noqa: PTH113
        found += new
        contents = (Path(each).read_bytes() for each in new)
        texts += [os.fsdecode(each) for each in contents if _ASSEMBLER_READS.search(each)]
    return found


def _compile(compiler: Path, flags: Sequence[str], source: Path, folder: Path, own_assembler: bool) -> None:
    started, rules = time.time_ns(), (folder / "preprocessor.d", folder / "assembler.d")
    listing: list[str | Path] = ["-pipe", "-MD", "-MF", rules[0]]
    if not own_assembler and (source.suffix in (".S", ".s") or not _assembles_when_linking(flags)):
        listing += ["-Xassembler", f"--MD={rules[1]}"]
    warnings = _run(compiler, [*flags, *listing, "-c", source, "-o", folder / "object.o"])
    included, assembled = map(_prerequisites, rules)
    # The assembler also lists the name in a `.file` directive, which it does not open.
    assembled = [name for name in assembled if name != source.name and Path(name).is_file()]
    for rule in rules:
        rule.unlink(missing_ok=True)

    language = "c" if source.suffix in (".c", ".S", ".s") else "c++"
    searched, missing = _search_path(compiler, flags, language)
    own, own_missing = _own_search_path(compiler, compiler_identity(compiler), language)
    if own_assembler:
        given = [flag.removeprefix("-Wa,")[2:] for flag in flags if flag.startswith("-Wa,-I")]
        assembled = _maybe_assembled(compiler, flags, [str(source), *included], [*searched, *given])
    read = list(dict.fromkeys([str(source), *included, *assembled]))
    # The compiler's own headers count as a part of it, but a file of ours may still take the place of one.
    files = [name for name in read if not name.startswith(tuple(f"{each}/" for each in own))]
    folders = [each for each in searched if each not in own] + [str(Path(name).parent) for name in files]
    names = _names_within(read, [*folders, *own])
    for file in files:
        for probed in _PROBE.findall(Path(file).read_bytes()):
            names.add(os.fsdecode(probed))
            note_trees(*([] if probed else folders))  # A macro may stand for any name.
    cache.note(*files, *_named_in(flags), read_since=started)
    cache.note(*_shadowing_paths(names, folders), *set(missing) - set(own_missing), read_since=started)
    cache.note(*_shadowing_paths(_names_within(assembled, folders), ["."]), read_since=started)
    (folder / "object.json").write_text(json.dumps([*map(portable, [warnings, *files])]))


def compile_object(
    compiler: Path, flags: Sequence[str], source: Path, *, own_assembler: bool = False
) -> Object:
    """Compiles one file, unless the cache has its object. Raises CompileError with the compiler's words."""
    parts = [compiler_identity(compiler), flags, str(source)]
    folder = cache.derived(
        "object", parts, lambda draft: _compile(compiler, flags, source, draft, own_assembler)
    )
    warnings, *inputs = map(located, json.loads((folder / "object.json").read_bytes()))
    return Object(folder / "object.o", warnings, [*map(Path, inputs)])


def link(compiler: Path, objects: Sequence[Object], flags: Sequence[str], output: Path) -> str:
    """Links objects, and returns the warnings about them all. Call it while making an entry of the cache."""
    started = time.time_ns()
    with TemporaryDirectory(prefix="hbslab-") as scratch:
        rule = Path(scratch, "linker.d")
        listing = ["-Xlinker", f"--dependency-file={rule}"]
        if _assembles_when_linking(flags):
            assembler = [f"--MD={scratch}/assembler.d", *(flag for flag in flags if flag.startswith("-I"))]
            listing += [word for option in assembler for word in ("-Xassembler", option)]
        warnings = _run(compiler, [*(each.path for each in objects), *flags, *listing, "-o", output])
        assembled = _prerequisites(Path(scratch, "assembler.d"))
        # A linker writes a file a line. GNU's escapes nothing, and lld what make would misread.
        lines = os.fsdecode(rule.read_bytes()).partition("\n\n")[0].splitlines()[1:]
        names = [line.removesuffix("\\").strip() for line in lines] + _prerequisites(rule) + assembled
    files = [name for name in dict.fromkeys(names) if os.path.isfile(name)]  # noqa: PTH113
    words = [word for flag in flags for word in flag.removeprefix("-Wl,").split(",")]
    given = [word[2:] or after for word, after in pairwise([*words, ""]) if word.startswith("-L")]
    shadows = _shadowing_paths({Path(name).name for name in files if not name.endswith(".o")}, given)
    cache.note(*files, *_named_in(flags), *shadows, read_since=started)
    return "".join(each.warnings for each in objects) + warnings
