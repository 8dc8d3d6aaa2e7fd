"""Builds a variant's plug-in for Spike. The part that all variants share is compiled once."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hbslab import cache
from hbslab.build.program import write_files
from hbslab.errors import InputError
from hbslab.isa import Variant
from hbslab.isa.emit.spike_unit import knobs_header, unit_source
from hbslab.paths import data_root
from hbslab.progress import task
from hbslab.tools.compilers import host_cxx, tool_version
from hbslab.tools.process import run_tool
from hbslab.tools.spike import find_spike

PLUGIN_FILE = "libhbslab.so"
_WARNINGS_FILE = "warnings"
SHARED_FOLDERS = ("host", "include", "plugin")
# GCC 12 folds like functions of two templates into one, and then warns of the wrong array's bounds.
FLAGS = ("-std=c++20", "-O2", "-fno-ipa-icf", "-fPIC", "-fvisibility=hidden", "-fno-plt", "-Wall", "-Wextra")


def _root() -> Path:
    return data_root() / "spike-ext"


def _include_dirs() -> list[Path]:
    return [_root(), _root() / "include"]


def _shared_key() -> str:
    folders = [_root() / name for name in SHARED_FOLDERS]
    spike = find_spike()
    return cache.key(
        folders, Path(__file__), FLAGS, spike.version, spike.program.stat().st_size, tool_version(host_cxx())
    )


def _shared_objects() -> tuple[list[Path], list[str]]:
    """The objects, and the flags that match this build of Spike."""
    sources = [*sorted((_root() / "plugin").glob("*.cc")), *sorted((_root() / "host").glob("*.cc"))]

    def produce(draft: Path) -> None:
        spike = find_spike()
        abi = f"-D_GLIBCXX_USE_CXX11_ABI={int(spike.uses_cxx11_abi())}"
        (draft / "flags").write_text(abi)
        includes = [*(f"-I{folder}" for folder in _include_dirs()), "-isystem", str(spike.include)]
        command: list[str | Path] = [host_cxx(), *FLAGS, abi, *includes, "-c"]
        with task("Compiling the Spike plug-in, once"), ThreadPoolExecutor(2) as pool:
            said = pool.map(lambda source: run_tool([*command, source], cwd=draft).stderr, sources)
            (draft / _WARNINGS_FILE).write_text("".join(said))

    folder = cache.entry("plugin-core", _shared_key(), produce)
    return [folder / f"{source.stem}.o" for source in sources], (folder / "flags").read_text().split()


def behaviour_headers(variant: Variant) -> list[Path]:
    """The behaviour's header, and those of its own folder and ours that it includes, however deeply."""
    found = [variant.behaviour.header] if variant.behaviour else []
    for header in found:
        for name in re.findall(
            r'^\s*#\s*include\s*["<]([^">]+)', header.read_text(errors="replace"), re.MULTILINE
        ):
            places = [
                (folder / name).resolve() for folder in (header.parent, found[0].parent, *_include_dirs())
            ]
            found += [path for path in places if path.is_file() and path not in found][:1]
    return found


def generated_sources(variant: Variant) -> dict[str, str]:
    return {"hbs_knobs.h": knobs_header(variant), "hbs_unit.cc": unit_source(variant)}


def plugin_key(variant: Variant) -> str:
    return cache.key(_shared_key(), generated_sources(variant), behaviour_headers(variant))


def build_plugin(variant: Variant) -> Path:
    """The shared library that `spike --extlib` loads."""

    def produce(draft: Path) -> None:
        objects, abi = _shared_objects()
        write_files(draft, generated_sources(variant))
        own = [variant.behaviour.header.parent] if variant.behaviour else []
        includes = [f"-I{folder}" for folder in (*own, *_include_dirs(), draft)]
        command: list[str | Path] = [
            host_cxx(),
            *FLAGS,
            *abi,
            *includes,
            "-shared",
            "hbs_unit.cc",
            *objects,
            "-o",
            PLUGIN_FILE,
        ]
        with task(f"Compiling the plug-in for {variant.label}"):
            done = run_tool(command, cwd=draft, check=False)
        if done.returncode != 0:
            raise InputError(f"the behaviour of {variant.name} does not compile:\n{done.stderr.rstrip()}")
        shared_warnings = objects[0].with_name(_WARNINGS_FILE).read_text()
        (draft / _WARNINGS_FILE).write_text(shared_warnings + done.stderr)

    return cache.entry("plugin", plugin_key(variant), produce) / PLUGIN_FILE


def plugin_warnings(variant: Variant) -> str:
    """What the compiler said. A warning fails our tests, but must not stop a user with another compiler."""
    return build_plugin(variant).with_name(_WARNINGS_FILE).read_text()
