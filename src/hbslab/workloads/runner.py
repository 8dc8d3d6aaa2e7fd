"""Runs a request, checks its output, and caches the result.

A result is cached under two keys. The wide one covers all of hbslab's sources and needs no build, so a
repeated request is answered at once. The narrow one covers the program's bytes, its inputs, the simulator and
the check, so that an edit elsewhere costs no simulation.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hbslab import cache, progress
from hbslab.isa import resolve_variant
from hbslab.loaded_code import stale_mark
from hbslab.paths import SOURCE_FOLDERS, data_root, package_root
from hbslab.tools.compilers import riscv_versions
from hbslab.workloads import estimate
from hbslab.workloads.params import parse_params
from hbslab.workloads.request import Request
from hbslab.workloads.result import Result
from hbslab.workloads.validation import validate

if TYPE_CHECKING:
    from hbslab.workloads.prepared import Prepared

__all__ = ["cached", "expected_cycles", "prepare", "run", "sources_key", "validate"]

_FILE = "result.json"
_PYTHON_FOLDERS = ("isa", "build", "sim", "tools", "reference", "workloads")
_CHECKING_CODE = ("plans", "prepared.py", "measurement.py", "operations.py", "derived.py", "result.py")

# Below this, the RTL's runner can ask Spike in seconds how long a run is, which beats our rough guess.
_QUICK_ON_SPIKE = 1_000_000_000
_SPIKE_CYCLES_PER_MINUTE = 12_000_000_000


def prepare(request: Request) -> "Prepared":
    """The built program and its job, for whoever simulates it in their own way."""
    from hbslab.workloads.prepared import Prepared

    return Prepared.of(validate(request))


def expected_cycles(request: Request) -> int:
    """A rough guess that needs no tool."""
    request = validate(request)
    variant = resolve_variant(request.variant, request.extensions)
    return estimate.rough_cycles(request, parse_params(request.params or ""), variant)


def _tool_versions(simulator: str) -> dict[str, str]:
    if simulator == "rtl":
        from hbslab.sim.run import simulator_versions

        return riscv_versions() | simulator_versions("rtl")
    from hbslab.tools.spike import find_spike

    return riscv_versions() | {"spike": find_spike().version}


def sources_key(simulator: str) -> str:
    """A digest of the tools' versions, and of all of hbslab's own sources that a run can depend on."""
    folders = [data_root() / name for name in SOURCE_FOLDERS]
    folders += [package_root() / name for name in _PYTHON_FOLDERS]
    return cache.key(folders, _tool_versions(simulator), *stale_mark())


def _wide_key(request: Request) -> str | None:
    """None for a user's extension, whose sources may include files from anywhere."""
    return None if request.extensions else cache.key(request.to_json(), sources_key(request.simulator))


def _narrow_key(prepared: "Prepared") -> str:
    from hbslab.sim.elf import read_elf
    from hbslab.sim.run import simulator_key

    job, elf = prepared.job, read_elf(prepared.job.elf)
    program = [
        [(segment.address, segment.data) for segment in elf.segments],
        [(function.name, function.start, function.size) for function in elf.functions],
        [elf.static_ram_bytes, elf.io_bytes],
    ]
    check = [package_root() / "reference", *(package_root() / "workloads" / name for name in _CHECKING_CODE)]
    request = replace(prepared.request, extensions=()).to_json()
    simulator = [simulator_key(job.variant, prepared.simulator), job.variant.has_rtl]
    return cache.key(request, program, job.inputs, simulator, check, *stale_mark())


def _store(folder: Path, result: Result) -> None:
    (folder / _FILE).write_text(json.dumps(result.to_json()))


def _load(folder: Path) -> Result:
    return Result.from_json(json.loads((folder / _FILE).read_bytes()))


def _simulate(prepared: "Prepared") -> Result:
    from hbslab.sim.run import simulate

    job, guess = prepared.job, prepared.job.expected_cycles or 0
    if prepared.simulator == "rtl" and guess < _QUICK_ON_SPIKE:
        job = replace(job, expected_cycles=None)
    elif prepared.simulator == "spike" and (minutes := guess // _SPIKE_CYCLES_PER_MINUTE) > 1:
        progress.notice(
            f"This run has roughly {guess / 1e9:,.0f} G cycles, and may take {minutes:,} min on Spike."
        )
    return prepared.check(simulate(job, prepared.simulator))


def cached(request: Request) -> Result | None:
    """The result, if it can be had without building anything."""
    key = _wide_key(validate(request))
    folder = cache.find("request", key) if key else None
    return _load(folder) if folder else None


def run(request: Request, *, use_cache: bool = True) -> Result:
    """The checked result. Without `use_cache` it is simulated again, and replaces the cached one."""
    request = validate(request)
    key = _wide_key(request)
    if use_cache and key and (folder := cache.find("request", key)):
        return _load(folder)
    prepared = prepare(request)
    folder = cache.entry(
        "result",
        _narrow_key(prepared),
        lambda draft: _store(draft, _simulate(prepared)),
        refresh=not use_cache,
    )
    result = replace(_load(folder), provenance=prepared.provenance)
    # A source that was edited during the run must not get this result.
    if key and key == _wide_key(request):
        cache.entry("request", key, lambda draft: _store(draft, result), refresh=not use_cache)
    return result
