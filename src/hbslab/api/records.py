"""What the functions return. The keys of a command's JSON are the attributes."""

from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hbslab.runs.result import SCHEMA, Result


class Record(SimpleNamespace):
    """A record with only those of its class's attributes that apply. `record["key"]` works too."""

    schema = SCHEMA

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **vars(self)}


class _OfCase(Record):
    workload: str
    variant: str
    params: str | None
    cflags: str
    compiler: str
    core: str
    memory: str
    valid: bool | None
    """The verdict of a verification."""


@dataclass(frozen=True)
class Compared(Result):
    """A result beside its baseline. Times are at each variant's own clock, if they were asked for."""

    speedup: float = 1
    baseline_cycles: int = 0
    clock_mhz: float | None = None
    time_us: float | None = None
    time_speedup: float | None = None

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)


@dataclass(frozen=True)
class Comparison:
    workload: str
    baseline: str
    results: list[Compared]
    unlisted: list[Compared] = field(repr=False)
    """The runs of the baseline that are not among the results."""
    schema: int = SCHEMA

    def to_json(self) -> dict[str, Any]:
        results = [each.to_json() for each in self.results]
        return {"schema": SCHEMA, "workload": self.workload, "baseline": self.baseline, "results": results}


class Crosscheck(_OfCase):
    """Spike and the RTL agree. A difference raises CheckError."""

    agree: bool
    compared_instructions: int
    cycle_difference: int
    program: str
    exit_code: int
    """The status of a user's program, which is the same on both."""
    spike: dict[str, int]
    rtl: dict[str, int]
    # Of random programs:
    seed: int
    programs: int
    cycles: int
    interrupts: int
    coverage: dict[str, dict[str, int]]


class Energy(_OfCase):
    """An estimate for the measured region, without wires, clock tree and memories."""

    basis: str
    library: str
    clock_gating: bool
    cycles: int
    simulated_cycles: int
    """Fewer than `cycles` if only a slice ran on the netlist. The energies are then scaled to `cycles`."""
    windows: int
    reached_cycles: int
    """The part of the region, from its start, over which the slice's windows are spread."""
    glitch_cycles: int
    """The cycles that were simulated with delays too."""
    netlist_checked: bool
    """Whether the whole region was measured, and the netlist gave the checked output in Spike's cycles."""
    period_ns: float
    energy_nj: float
    switching_nj: float
    internal_nj: float
    glitch_nj: float
    glitch_error_nj: float
    """The standard error of `glitch_nj` within the simulated cycles."""
    clock_nj: float
    leakage_nj: float
    power_mw: float
    """The mean, at the variant's own clock."""
    memory_fetches: int
    memory_reads: int
    memory_writes: int
    memory_accesses: int
    memory_nj: float | None
    """Their energy at `access_pj`. It is no part of `energy_nj`."""


class Synthesis(Record):
    """Estimates before layout. A gate equivalent (GE) is the area of the library's smallest NAND2."""

    variant: str
    core: str
    basis: str
    excludes_sram: bool
    provenance: dict[str, Any]
    # On standard cells:
    library: str
    area_um2: float
    area_ge: int
    cells: int
    period_ns: float
    core_ge: int
    core_period_ns: float
    added_ge: int
    state_ge: int
    round_ge: int
    control_ge: int
    clock_gating: bool
    clock_gates: int
    gated_flip_flops: int
    critical_path: dict[str, Any]
    # On Xilinx 7:
    luts: int
    flip_flops: int
    dsps: int
    added_luts: int
    added_flip_flops: int
    # On an ECP5, after place and route:
    ecp5_device: str
    fmax_mhz: float
    """The median over the seeds."""
    fmax_min_mhz: float
    fmax_max_mhz: float
    seeds: int
    wire_share: float
    ecp5_luts: int
    ecp5_flip_flops: int
    ecp5_dsps: int
    ecp5_added_luts: int
    ecp5_added_flip_flops: int


class Latency(Record):
    """The first of the `settings`, or with a budget the quickest. docs/latency.md explains each key."""

    settings: list[dict[str, Any]]
    models: list[dict[str, Any]]
    variant: str
    verifier: str
    params: str
    schedule: str | None
    streamed: bool
    streamed_check: dict[str, Any]
    index: int | None
    cflags: str
    compiler: str
    core: str
    memory: str
    clock_hz: float
    verifier_clock_hz: float
    rate_bits_per_second: float
    message_bytes: int
    signature_bytes: int
    wire_bytes: int
    sign_us: float
    transmit_us: float
    verify_us: float
    total_us: float
    worst_us: float
    lower_bound_us: float
    efficiency: float
    sign_cycles: float
    verify_cycles: float
    background_cycles: float
    background_bytes: int
    messages_per_second: float
    distribution_us: dict[str, dict[str, float]]
    basis: str
    verified: bool
    budget_us: float
    margin_us: float
    meets_budget: bool


class Export(Record):
    variant: str
    folder: Path
    files: list[str]
    # If it has a system:
    workload: str
    cycles: int
    """What `run` gives."""
    ram_base: int
    ram_size: int
