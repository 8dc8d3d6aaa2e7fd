"""Builds a variant's Verilated model.

Verilator's runtime, the harness and the translated design are cached apart, so a new variant costs only its
own translation, and a change to the harness only a link.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab import cache, progress
from hbslab.build import verilator
from hbslab.build.rtl import Design, design
from hbslab.isa.model import Variant
from hbslab.paths import data_root
from hbslab.tools import conda
from hbslab.tools.compilers import host_cxx, tool_version
from hbslab.tools.process import run_tool

_TRANSLATE = (
    *("--cc", "--no-timing", "--assert", "--no-assert-case", "-O3", "--x-assign", "0", "--x-initial", "0"),
    *("--output-split", "0", "--no-decoration", "-Wno-fatal", "-Wno-lint", "-Wno-style", "--Mdir", "obj"),
    *("-Werror-USERERROR", "-Werror-USERFATAL"),  # A unit's own checks of its parameters.
)
_WAVEFORM = ("--trace-vcd", "--trace-structs", "--trace-max-width", "8192", "--no-trace-params")
_CXX = ("-std=c++20", "-c")
_OUR_CODE = ("-O2", "-Wall", "-Wextra", "-Werror")
_COMPILE_SECONDS = 3600


def _harness_file(name: str) -> Path:
    return data_root() / "rtl" / "harness" / name


def _tools() -> list[object]:
    return [conda.version("verilator"), tool_version(host_cxx()), Path(__file__)]


def _compile_verilated(source: Path, output: Path, *flags: str) -> None:
    include = verilator.include_folder()
    folders = [f"-I{folder}" for folder in (include, include / "vltstd", _harness_file(""), source.parent)]
    run_tool([host_cxx(), *_CXX, "-w", *flags, *folders, source, "-o", output], timeout=_COMPILE_SECONDS)


def _runtime_key() -> str:
    return cache.key(_tools(), _harness_file("runtime.cc"), _harness_file("messages.h"))


def _build_runtime(folder: Path) -> None:
    _compile_verilated(_harness_file("runtime.cc"), folder / "runtime.o", "-O2")


def _harness_key() -> str:
    shared = data_root() / "spike-ext"
    return cache.key(_tools(), _harness_file(""), shared / "host", shared / "include")


def _build_harness(folder: Path) -> None:
    shared = data_root() / "spike-ext"
    sources = [_harness_file("main.cc"), _harness_file("monitor.cc"), *sorted((shared / "host").glob("*.cc"))]
    run_tool([host_cxx(), *_CXX, *_OUR_CODE, f"-I{shared}", f"-I{shared / 'include'}", *sources], cwd=folder)


def _design_key(hardware: Design, waveform: bool) -> str:
    glue = [_harness_file("model.cc"), _harness_file("model.h"), Path(verilator.__file__)]
    return cache.key(_tools(), hardware.key, verilator.system_files(), glue, waveform)


def _build_design(hardware: Design, waveform: bool, folder: Path) -> None:
    """Two translation units: the code of every cycle, and the code that runs once, which is not optimised."""
    with TemporaryDirectory(prefix="hbslab-") as scratch:
        verilator.verilate(hardware, Path(scratch), [*_TRANSLATE, *(_WAVEFORM if waveform else ())])
        generated = Path(scratch, "obj")
        names = sorted(path.name for path in generated.glob("*.cpp"))
        slow = [name for name in names if "__Slow" in name or "__Trace" in name]
        fast = [*(name for name in names if name not in slow), "model.cc"]
        if waveform:
            slow.insert(0, "verilated_vcd_c.cpp")  # It specialises templates that the others use.
        for unit, members, level in (("fast", fast, "-O2"), ("slow", slow, "-O0")):
            source = generated / f"{unit}.cc"
            source.write_text("".join(f'#include "{name}"\n' for name in members))
            _compile_verilated(source, folder / f"{unit}.o", level, f"-DVM_TRACE={int(waveform)}")


def model_key(variant: Variant, *, waveform: bool = False) -> str:
    """A digest of everything that the model is made of. It builds nothing."""
    return cache.key(_runtime_key(), _harness_key(), _design_key(design(variant), waveform))


def build_model(variant: Variant, *, waveform: bool = False) -> Path:
    """The executable that simulates the variant. One that can write waveforms is slower, and built apart."""
    hardware = design(variant)

    def link(folder: Path) -> None:
        with progress.task(f"Building the RTL model of {variant.label}"):
            parts = [
                cache.entry(
                    "rtl-design",
                    _design_key(hardware, waveform),
                    lambda draft: _build_design(hardware, waveform, draft),
                ),
                cache.entry("rtl-runtime", _runtime_key(), _build_runtime),
                cache.entry("rtl-harness", _harness_key(), _build_harness),
            ]
            objects = [path for part in parts for path in sorted(part.glob("*.o"))]
            run_tool([host_cxx(), *objects, "-pthread", "-s", "-o", folder / "model"])

    return cache.entry("rtl-model", model_key(variant, waveform=waveform), link) / "model"
