"""Compiles C, C++ and assembly for a variant, with our runtime and its generated headers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from hbslab import cache
from hbslab.build.compilation import Object, compile_object, generated_folder, link, two_at_a_time
from hbslab.build.modules import Module, module_object
from hbslab.cache.reads import located, portable
from hbslab.errors import CompileError
from hbslab.isa import Variant
from hbslab.isa.cores import DEFAULT_CORE, Core
from hbslab.isa.emit.headers import assembler_macros, intrinsics_header, variant_header
from hbslab.paths import data_root
from hbslab.tools import archives
from hbslab.tools.toolchain import DEFAULT_FLAGS, GCC, Toolchain

WARNINGS = ("-Wall", "-Wextra")
LINK_FLAGS = ("-nostartfiles", "-Wl,--gc-sections")
C_SUFFIXES = (".c", ".S", ".s")
CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C")
BUILT_SUFFIXES = (".o", ".a")


@dataclass(frozen=True)
class Program:
    elf: Path
    key: str
    """A digest of its flags, and of every file that the compiler read."""
    flags: tuple[str, ...]
    tools: Mapping[str, str]
    warnings: str
    inputs: Sequence[Path]
    """Its sources, and the files that they included."""


def target_headers(variant: Variant) -> dict[str, str]:
    """Returns the generated files that a program may include, by name."""
    return {
        "hbs_variant.h": variant_header(variant),
        "hbs_intrinsics.h": intrinsics_header(variant),
        "hbs_macros.inc": assembler_macros(variant),
    }


def runtime_sources(core: Core) -> list[Path]:
    folders = data_root() / "compiler/runtime", core.ours("compiler")
    paths = [path for each in folders for path in cache.listing(each, "*.c", "*.S")]
    return sorted(paths, key=lambda path: path.name)


def define_flags(defines: Mapping[str, object] | None) -> list[str]:
    return [f"-D{name}={value}" for name, value in (defines or {}).items()]


def _in_language(flags: Sequence[str], source: Path, toolchain: Toolchain) -> list[str]:
    """Leaves out a -std for the other language, and adds what C++ needs before the user's own flags."""
    is_cxx = source.suffix in CXX_SUFFIXES
    kept = [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) == is_cxx]
    return [*toolchain.cxx_flags(), *kept] if is_cxx else kept


def _replaced_stubs(runtime: Sequence[Object], libraries: Sequence[Object]) -> list[str]:
    """Returns the runtime's weak symbols that the libraries define. Unasked, a linker would keep ours."""
    offered = {name for each in libraries for name in archives.defined_symbols(each.path)}
    replaced: list[str] = []
    for each in runtime if offered else ():
        with each.path.open("rb") as file:
            tables = (each for each in ELFFile(file).iter_sections() if isinstance(each, SymbolTableSection))
            symbols = [symbol for table in tables for symbol in table.iter_symbols()]
            replaced += [s.name for s in symbols if s["st_info"]["bind"] == "STB_WEAK" and s.name in offered]
    return replaced


def build_program(
    variant: Variant,
    sources: Sequence[Path],
    *,
    include_dirs: Sequence[Path] = (),
    defines: Mapping[str, object] | None = None,
    flags: Sequence[str] = (),
    own_defines: Mapping[str, object] | None = None,
    modules: Sequence[Module] = (),
    toolchain: Toolchain = GCC,
    core: Core = DEFAULT_CORE,
    link_scripts: Mapping[str, str] | None = None,
) -> Program:
    """Returns the ELF file of these sources, objects and libraries.

    The default flags come first, then `flags`, then the toolchain's.
    `own_defines` reach the first source alone, so that programs which differ only there share their objects.
    `link_scripts` are texts that take the place of the runtime's link.ld or memory.ld.
    """
    versions = toolchain.versions()
    compiler, runtime = toolchain.compiler(), data_root() / "compiler/runtime"
    machine = [*toolchain.compile_flags(variant.march), *DEFAULT_FLAGS, *core.flags]
    options = [*machine, *define_flags(defines), *flags, *toolchain.user_flags()]
    headers = generated_folder(target_headers(variant))
    folders = [*(folder.absolute() for folder in include_dirs), data_root() / "compiler/include", headers]
    searching = [*(f"-I{each}" for each in folders), f"-fdebug-prefix-map={headers}=generated"]
    files, own = [source.absolute() for source in sources], define_flags(own_defines)

    def compiled(source: Path, given: Sequence[str]) -> Object:
        if source.suffix in BUILT_SUFFIXES:
            return Object(source, "", [source])
        given = _in_language(given, source, toolchain)
        return compile_object(compiler, given, source, own_assembler=toolchain.has_own_assembler)

    def produce(draft: Path) -> None:
        may_be_cxx = any(source.suffix not in C_SUFFIXES for source in files)
        support = [*runtime_sources(core), *([data_root() / "compiler/cxx/new.c"] if may_be_cxx else [])]
        # Neither the program's flags nor its defines reach the runtime.
        runtime_flags = [*machine, *WARNINGS, "-Werror", f"-I{data_root() / 'compiler/include'}"]
        ours = [compiled(source, runtime_flags) for source in support]
        first = partial(compiled, files[0], [*options, *own, *searching])
        theirs = two_at_a_time(
            [first, *(partial(compiled, each, [*options, *searching]) for each in files[1:])]
        )
        undefined = [*machine, *flags, *toolchain.user_flags(), *searching]
        theirs += [module_object(module, toolchain, undefined) for module in modules]
        libraries = [each for each in theirs if each.path.suffix == ".a"]
        scripts = [generated_folder(link_scripts), runtime] if link_scripts else [runtime]
        script = next(each / "link.ld" for each in scripts if (each / "link.ld").exists())
        linking = [*(f"-L{each}" for each in scripts), f"-T{script}", *options, *searching, *LINK_FLAGS]
        if specs := toolchain.library_specs():
            linking.append(f"--specs={generated_folder({'specs': specs}) / 'specs'}")
        if libraries:
            linking += [f"-Wl,-u,{name}" for name in _replaced_stubs(ours, libraries)]
            linking += ["-Wl,--start-group", *(str(each.path) for each in libraries), "-Wl,--end-group"]
        objects = [*libraries, *ours, *(each for each in theirs if each not in libraries)]
        linking += toolchain.library_flags(cxx=may_be_cxx)
        warnings = link(compiler, objects, linking, draft / "program.elf")
        read = list(dict.fromkeys(path for each in objects for path in each.inputs))
        record = [warnings, cache.key(options, own, read, runtime), *map(str, read)]
        (draft / "build.json").write_text(json.dumps([*map(portable, record)]))

    parts = [versions, str(compiler), core.name, options, own, searching, [*map(str, files)], repr(modules)]
    try:
        folder = cache.derived("program", [*parts, link_scripts], produce)
    except CompileError as error:
        raise CompileError(f"the program does not compile:\n{error}") from None
    warnings, key, *inputs = map(located, json.loads((folder / "build.json").read_bytes()))
    return Program(folder / "program.elf", key, (*options, *own), versions, warnings, [*map(Path, inputs)])
