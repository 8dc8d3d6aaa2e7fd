"""Compiles C and assembly for a variant, with our runtime and its generated headers."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab import cache
from hbslab.errors import InputError
from hbslab.isa import Variant
from hbslab.isa.emit.assembler import assembler_macros
from hbslab.isa.emit.c_headers import intrinsics_header, variant_header
from hbslab.paths import data_root
from hbslab.tools.compilers import riscv_tool, riscv_versions
from hbslab.tools.process import run_tool

# Jump targets are aligned because the core needs a cycle more to fetch a misaligned 32-bit one.
DEFAULT_FLAGS = (
    "-O2",
    "-g",
    "-falign-functions=4",
    "-falign-loops=4",
    "-ffunction-sections",
    "-fdata-sections",
)
WARNINGS = ("-Wall", "-Wextra")


@dataclass(frozen=True)
class Program:
    elf: Path
    key: str
    """A digest of everything that went into it."""
    flags: tuple[str, ...]
    tools: Mapping[str, str]
    warnings: str = ""


def target_headers(variant: Variant) -> dict[str, str]:
    """The generated files that a program may include, by name."""
    return {
        "hbs_variant.h": variant_header(variant),
        "hbs_intrinsics.h": intrinsics_header(variant),
        "hbs_macros.inc": assembler_macros(variant),
    }


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def machine_flags(variant: Variant) -> list[str]:
    march = variant.march.replace("rv32imc", "rv32imc_zicsr_zifencei")
    return [f"-march={march}", "-mabi=ilp32", "--specs=picolibc.specs"]


def link_flags() -> list[str]:
    """GCC finds its 32-bit libraries only under a plain -march."""
    return ["-march=rv32imc", "-mabi=ilp32", "--specs=picolibc.specs", "-nostartfiles", "-Wl,--gc-sections"]


def runtime_sources() -> list[Path]:
    return sorted(
        path for path in (data_root() / "compiler/runtime").iterdir() if path.suffix in (".c", ".S")
    )


def _runtime_objects(variant: Variant) -> list[Path]:
    """Built apart from the program, so that neither its flags nor its defines reach the runtime."""
    flags = [*machine_flags(variant), *DEFAULT_FLAGS, *WARNINGS, "-Werror"]
    sources = runtime_sources()
    folder = cache.entry(
        "runtime",
        cache.key(sources, flags, riscv_versions()),
        lambda draft: run_tool([riscv_tool(), *flags, "-c", *sources], cwd=draft),
    )
    return [folder / f"{source.stem}.o" for source in sources]


def _run_compiler(arguments: Sequence[str | Path]) -> str:
    done = run_tool([riscv_tool(), *arguments], check=False)
    if done.returncode != 0:
        raise InputError(f"the program does not compile:\n{done.stderr.rstrip()}")
    return done.stderr


def _included_files(rule: str) -> list[Path]:
    """The prerequisites in a make rule that GCC wrote."""
    words = re.findall(r"(?:\\[ #]|\S)+", rule.replace("\\\n", " ").partition(": ")[2])
    return [Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")).resolve() for word in words]


class _Build:
    def __init__(
        self, variant: Variant, sources: Sequence[Path], include_dirs: Sequence[Path], options: Sequence[str]
    ) -> None:
        self.variant = variant
        self.sources = [source.absolute() for source in sources]
        self.include_dirs = [
            *(folder.absolute() for folder in include_dirs),
            data_root() / "compiler/include",
        ]
        self.options = [*DEFAULT_FLAGS, *options]
        self.headers = target_headers(variant)

    def compile(self, draft: Path) -> tuple[str, set[Path]]:
        """Leaves program.elf. Returns the warnings, and every file that the sources included."""
        write_files(draft, self.headers)
        includes = [f"-I{folder}" for folder in (*self.include_dirs, draft)]
        flags = [*machine_flags(self.variant), *self.options, *includes, f"-Wa,-I{draft}"]
        flags += [f"-fdebug-prefix-map={draft}=generated"]
        warnings, included, objects = "", set(), []
        for number, source in enumerate(self.sources):
            objects.append(draft / f"{number}.o")
            rules = draft / "preprocessor.d", draft / "assembler.d"
            listing: list[str | Path] = [
                "-MMD",
                "-MF",
                rules[0],
                "-Xassembler",
                "--MD",
                "-Xassembler",
                rules[1],
            ]
            warnings += _run_compiler([*flags, *listing, "-c", source, "-o", objects[-1]])
            for rule in filter(Path.exists, rules):
                included.update(_included_files(os.fsdecode(rule.read_bytes())))
                rule.unlink()
        runtime = data_root() / "compiler/runtime"
        # Objects come before the options, which may name libraries.
        inputs: list[str | Path] = [*_runtime_objects(self.variant), *objects, *self.options]
        script = [f"-L{runtime}", f"-T{runtime / 'link.ld'}"]
        warnings += _run_compiler([*script, *inputs, *link_flags(), "-o", draft / "program.elf"])
        for path in objects:
            path.unlink()
        return warnings, {
            path for path in included if path.is_file() and not path.is_relative_to(draft.resolve())
        }

    def key(self) -> str:
        """Covers the sources and the folders searched. Files included from elsewhere are checked apart."""
        searched = [*(source.parent for source in self.sources), *self.include_dirs]
        inputs = [self.sources, [_header_digests(folder) for folder in searched]]
        fixed = [data_root() / "compiler", Path(__file__), riscv_versions()]
        return cache.key(inputs, self.options, self.variant.march, self.headers, fixed)


def _header_digests(folder: Path) -> dict[str, str]:
    return {
        path.name: cache.file_digest(path)
        for path in folder.glob("*")
        if path.suffix in (".h", ".inc") and path.is_file()
    }


def _rebuilt(build: _Build, flags: tuple[str, ...]) -> Program:
    with TemporaryDirectory(prefix="hbslab-") as scratch:
        warnings, _ = build.compile(Path(scratch))
        elf = Path(scratch, "program.elf")
        key = cache.key(elf)
        folder = cache.entry("program", key, lambda draft: shutil.copy(elf, draft))
    return Program(folder / elf.name, key, flags, riscv_versions(), warnings)


def build_program(
    variant: Variant,
    sources: Sequence[Path],
    *,
    include_dirs: Sequence[Path] = (),
    defines: Mapping[str, object] | None = None,
    flags: Sequence[str] = (),
    rebuild: bool = False,
) -> Program:
    """The ELF file of these sources. `flags` follow the defaults, so they may override them.

    `rebuild` is for flags of a user's, which may bring in libraries and headers that no key can follow.
    """
    options = [*(f"-D{name}={value}" for name, value in (defines or {}).items()), *flags]
    build = _Build(variant, sources, include_dirs, options)
    all_flags = (*machine_flags(variant), *build.options)
    if rebuild:
        return _rebuilt(build, all_flags)
    # Included files are recorded from the nearest of these, so that a moved checkout finds its programs.
    anchors = [*(source.parent for source in build.sources), *build.include_dirs]

    def locate(path: Path) -> tuple[int, str]:
        routes = [(index, os.path.relpath(path, anchor.resolve())) for index, anchor in enumerate(anchors)]
        return min(routes, key=lambda route: (route[1].count("../"), len(route[1])))

    def produce(draft: Path) -> None:
        warnings, included = build.compile(draft)
        files = sorted((*locate(path), cache.file_digest(path)) for path in included)
        (draft / "build.json").write_text(json.dumps({"warnings": warnings, "included": files}))

    def is_current(files: list[tuple[int, str, str]]) -> bool:
        paths = [((anchors[index] / route).resolve(), digest) for index, route, digest in files]
        return all(path.is_file() and cache.file_digest(path) == digest for path, digest in paths)

    # An entry whose included files have changed is left alone, since another process may be running it.
    key = build.key()
    while True:
        folder = cache.entry("program", key, produce)
        record = json.loads((folder / "build.json").read_text())
        if is_current(record["included"]):
            break
        now = [(anchors[index] / route) for index, route, _ in record["included"]]
        key = cache.key(key, [path if path.is_file() else None for path in now])
    content_key = cache.key(build.key(), record["included"])
    return Program(folder / "program.elf", content_key, all_flags, riscv_versions(), record["warnings"])
