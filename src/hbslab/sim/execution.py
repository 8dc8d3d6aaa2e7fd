"""What a run measured, in the same form for Spike and the RTL."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hbslab.isa.cores import DEFAULT_CORE, Core
from hbslab.isa.model import CLASSES
from hbslab.sim.job import Place


@dataclass(frozen=True)
class InstructionCost:
    """One address of the measured region."""

    pc: int
    word: int
    mnemonic: str
    instruction_class: str
    kind: str
    """Its kind in isa/base/rv32.yaml, or "custom"."""
    function: str
    count: int
    cycles: int
    busy: int
    """Cycles past the first in which the instruction itself held a stage."""
    device: int
    waiting: int
    fetch: int = 0
    """Cycles that wait for the next instruction's word. Like the next two, they are not `busy`."""
    data: int = 0
    contention: int = 0
    core: Core = field(default=DEFAULT_CORE, kw_only=True, repr=False, compare=False)

    @property
    def stalls(self) -> dict[str, int]:
        """Its cycles past the first, by cause."""
        if self.cycles == self.count and not (self.busy or self.fetch or self.data or self.contention):
            return {}
        memory = {"fetch": self.fetch, "data": self.data, "contention": self.contention}
        held_back = self.cycles - self.count - self.busy - sum(memory.values())
        waiting = min(self.waiting, self.busy)
        names = self.core.stall_causes
        working = "device access" if self.device else names.busy.get(self.kind, names.busy[None])
        causes = Counter({"waiting for the unit": waiting, working: self.busy - waiting, **memory})
        causes[names.held_back.get(self.kind, names.held_back[None])] += held_back
        return {cause: cycles for cause, cycles in causes.items() if cycles}


@dataclass(frozen=True)
class HistogramRow:
    mnemonic: str
    instruction_class: str
    count: int
    cycles: int


@dataclass(frozen=True)
class FunctionRow:
    name: str
    calls: int
    self_cycles: int
    total_cycles: int
    code_bytes: int


@dataclass(frozen=True)
class CallEdge:
    caller: str
    callee: str
    calls: int
    total_cycles: int


@dataclass(frozen=True)
class CallPath:
    """The cycles spent at the end of one path of calls. Recursion is folded."""

    functions: tuple[str, ...]
    self_cycles: int


@dataclass(frozen=True)
class Span:
    """One stretch between two markers."""

    background: bool
    cycles: int
    start: int


@dataclass(frozen=True)
class Lookups:
    """The words that one port asked of the flash, and those whose line was not at hand."""

    accesses: int
    misses: int


def histogram_of(costs: Iterable[InstructionCost]) -> tuple[HistogramRow, ...]:
    """Returns the counts and cycles by mnemonic, the most cycles first."""
    counts: Counter[tuple[str, str]] = Counter()
    cycles: Counter[tuple[str, str]] = Counter()
    for cost in costs:
        counts[cost.mnemonic, cost.instruction_class] += cost.count
        cycles[cost.mnemonic, cost.instruction_class] += cost.cycles
    rows = [HistogramRow(*name, counts[name], cycles[name]) for name in counts]
    return tuple(sorted(rows, key=lambda row: (-row.cycles, row.mnemonic)))


@dataclass(frozen=True)
class Execution:
    simulator: str
    cycles: int
    """The cycles of the measured region."""
    background_cycles: int
    program_cycles: int
    """The cycles of the whole program."""
    costs: tuple[InstructionCost, ...]
    functions: tuple[FunctionRow, ...]
    edges: tuple[CallEdge, ...]
    paths: tuple[CallPath, ...]
    spans: tuple[Span, ...]
    outputs: Mapping[Place, bytes]
    stdout: str
    exit_code: int
    code_bytes: int
    static_ram_bytes: int
    io_bytes: int
    """The size of the HBS_IO variables, which `static_ram_bytes` leaves out."""
    peak_stack_bytes: int | None
    """The depth of the whole run's lowest stack pointer or word written. None without our runtime."""
    notices: tuple[str, ...] = ()
    """What the user should know before trusting the figures."""
    lookups: Mapping[str, Lookups] = field(default_factory=dict)
    """For `fetch` and `data`, if the memory has a flash."""

    @property
    def hit_rates(self) -> dict[str, float]:
        return {port: 1 - each.misses / each.accesses for port, each in self.lookups.items() if each.accesses}

    @property
    def instructions(self) -> int:
        return sum(cost.count for cost in self.costs)

    @property
    def histogram(self) -> tuple[HistogramRow, ...]:
        return histogram_of(self.costs)

    @property
    def classes(self) -> dict[str, int]:
        cycles = dict.fromkeys(CLASSES, 0)
        for cost in self.costs:
            cycles[cost.instruction_class] += cost.cycles
        return cycles

    @property
    def stalls(self) -> dict[str, int]:
        """The cycles by cause, the most first. With the instructions they add up to the cycles."""
        causes: Counter[str] = Counter()
        for cost in self.costs:
            causes.update(cost.stalls)
        return dict(sorted(causes.items(), key=lambda cause: (-cause[1], cause[0])))

    @property
    def device_cycles(self) -> int:
        """The cycles with a request on the device's bus, waiting included."""
        return sum(cost.device for cost in self.costs)

    @property
    def waiting_cycles(self) -> int:
        """The cycles spent waiting for a device, or for a unit's background work."""
        return sum(cost.waiting for cost in self.costs)
