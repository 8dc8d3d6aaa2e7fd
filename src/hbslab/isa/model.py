"""Instructions and variants, as the rest of hbslab sees them once a description is checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hbslab.isa.expression import Expression
from hbslab.isa.platform import GUARD_BYTES, RAM_BASE, RAM_BYTES, REGISTER_NAMES
from hbslab.isa.standard import kept_by_core

CLASSES = ("load", "store", "permutation", "other")
OPCODES = {"custom-0": 0x0B, "custom-1": 0x2B, "custom-2": 0x5B, "custom-3": 0x7B}
# The core passes on every word of these that is none of its own instructions.
STANDARD_OPCODES = {
    "op": 0x33,
    "op-imm": 0x13,
    "op-32": 0x3B,
    "op-fp": 0x53,
    "amo": 0x2F,
    "load-fp": 0x07,
    "store-fp": 0x27,
}
REGISTER_OPERANDS = {"rd": 7, "rs1": 15, "rs2": 20}

KnobValue = int | str


def camel_case(name: str) -> str:
    """Spells a name as the RTL does: `demo.ld` as DemoLd, and `fifo_in` as FifoIn."""
    return "".join(part.capitalize() for part in name.replace(".", "_").replace("-", "_").split("_"))


@dataclass(frozen=True)
class Operand:
    """A register number or an unsigned immediate. A value outside minimum..maximum is a reserved encoding."""

    name: str
    low: int
    width: int
    minimum: int
    maximum: int
    summary: str = ""

    @property
    def is_register(self) -> bool:
        return self.name in REGISTER_OPERANDS

    @property
    def high(self) -> int:
        return self.low + self.width - 1

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.low

    def of(self, word: int) -> int:
        return (word & self.mask) >> self.low


@dataclass(frozen=True)
class MemoryOperand:
    """Memory that an instruction reads, writes or updates, from the address in rs1 or rs2."""

    access: str
    address: str
    bytes: Expression | None
    aligned: bool = True
    """Whether the address must be a multiple of 4."""


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    summary: str
    description: str
    instruction_class: str
    match: int
    mask: int
    operands: tuple[Operand, ...]
    require: tuple[Expression, ...]
    memory: tuple[MemoryOperand, ...]
    latency: Expression
    background: Expression | None
    overlaps: bool
    registers: tuple[int, ...]
    pure: bool
    extension: str
    result: Expression | None = None
    """The value of rd, if the description gives it in the place of a behaviour and RTL."""
    includes: tuple[str, ...] = ()
    """Instructions of the core that are special cases of this one. The core executes those."""

    @property
    def has_standard_opcode(self) -> bool:
        return self.match & 0x7F in STANDARD_OPCODES.values()

    @property
    def identifier(self) -> str:
        """The mnemonic as a C name."""
        return self.mnemonic.replace(".", "_")

    @property
    def writes_rd(self) -> bool:
        return any(operand.name == "rd" for operand in self.operands)

    @property
    def inputs(self) -> tuple[Operand, ...]:
        return tuple(operand for operand in self.operands if operand.name != "rd")

    @property
    def immediates(self) -> tuple[Operand, ...]:
        return tuple(operand for operand in self.operands if not operand.is_register)

    @property
    def guards(self) -> tuple[Expression, ...]:
        """The conditions under which it does not trap: ranges, the addresses, and `require`."""
        return self.guards_at(RAM_BASE)

    def guards_at(self, ram_base: int) -> tuple[Expression, ...]:
        """Returns its guards in a system that has its RAM at this address."""
        return (*self.range_guards, *self._address_guards(ram_base), *self.require)

    @property
    def range_guards(self) -> tuple[Expression, ...]:
        texts = []
        for operand in self.immediates:
            if operand.minimum > 0:
                texts.append(f"{operand.name} >= {operand.minimum}")
            if operand.maximum < (1 << operand.width) - 1:
                texts.append(f"{operand.name} <= {operand.maximum}")
        return tuple(map(Expression.parse, texts))

    def _address_guards(self, ram_base: int) -> tuple[Expression, ...]:
        texts = []
        ram_bits, guard_bits = RAM_BYTES.bit_length() - 1, GUARD_BYTES.bit_length() - 1
        for address in dict.fromkeys(memory.address for memory in self.memory):
            if self.alignment(address) > 1:
                texts.append(f"bits({address}, 1, 0) == 0")
            texts.append(f"bits({address}, 31, {ram_bits}) == {ram_base >> ram_bits}")
            texts.append(f"bits({address}, {ram_bits - 1}, {guard_bits}) != {RAM_BYTES // GUARD_BYTES - 1}")
        return tuple(map(Expression.parse, texts))

    def alignment(self, address: str) -> int:
        """The number of which the address in this register must be a multiple."""
        return 4 if any(each.aligned for each in self.memory if each.address == address) else 1

    def encode(self, fields: Mapping[str, int]) -> int:
        """Returns the word with these register numbers and immediates."""
        return self.match | sum(fields[operand.name] << operand.low for operand in self.operands)

    def disassemble(self, word: int) -> str:
        texts = [
            REGISTER_NAMES[operand.of(word)] if operand.is_register else str(operand.of(word))
            for operand in self.operands
        ]
        return f"{self.mnemonic} {', '.join(texts)}".strip()


@dataclass(frozen=True)
class Knob:
    name: str
    summary: str
    default: KnobValue
    values: tuple[KnobValue, ...] | range
    hardware: bool

    @property
    def choices(self) -> str:
        """The legal values, for people."""
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        return ", ".join(map(str, self.values))


@dataclass(frozen=True)
class StateField:
    name: str
    words: int
    summary: str


@dataclass(frozen=True)
class DeviceRegister:
    name: str
    offset: int
    summary: str


@dataclass(frozen=True)
class DeviceStep:
    """Writes or reads `repeat` times, `stride` bytes apart, or polls until value & mask == until."""

    action: str
    register: DeviceRegister
    value: Expression | None
    """What is written. None means random data."""
    repeat: Expression
    stride: Expression
    mask: Expression
    until: Expression
    timed: bool
    """Whether what is read depends on the cycle, and so changes under interrupts."""


@dataclass(frozen=True)
class DeviceExercise:
    """A safe use of a device, for random programs. Each name in `let` is drawn from its range, in order."""

    let: Mapping[str, tuple[Expression, Expression]]
    steps: tuple[DeviceStep, ...]


@dataclass(frozen=True)
class Device:
    size: int
    registers: tuple[DeviceRegister, ...]
    exercises: tuple[DeviceExercise, ...]


@dataclass(frozen=True)
class Behaviour:
    header: Path
    class_name: str


@dataclass(frozen=True)
class Rtl:
    module: str
    sources: tuple[Path, ...]
    ports: tuple[str, ...]
    replaces: Mapping[str, Path]


@dataclass(frozen=True)
class Backend:
    folder: Path
    sources: tuple[Path, ...]
    """The folder's .c and .S files, then the further ones that the description names."""
    defines: Mapping[str, KnobValue]


@dataclass(frozen=True)
class Variant:
    """A design point: a named variant with a value for each of its knobs. The defaults are the bare core."""

    name: str
    summary: str
    extension: str
    """The name of its description, which is also its family."""
    source: Path
    built_in: bool
    march: str = "rv32imc"
    instructions: tuple[Instruction, ...] = ()
    knobs: Mapping[str, Knob] = field(default_factory=dict)
    settings: Mapping[str, KnobValue] = field(default_factory=dict)
    """The value of every knob."""
    constants: Mapping[str, int] = field(default_factory=dict)
    state: tuple[StateField, ...] = ()
    device: Device | None = None
    behaviour: Behaviour | None = None
    rtl: Rtl | None = None
    module_instructions: tuple[Instruction, ...] = ()
    """The instructions of all variants that share its RTL module, then its own generated ones."""
    hashes: tuple[str, ...] = ()
    covers: Mapping[str, Mapping[str, tuple[int, ...]]] | None = None
    """By scheme and then by parameter, the values that its back end runs. None means everything."""
    backend: Backend | None = None

    @property
    def label(self) -> str:
        """Its canonical name: the name, and the knobs that are not at their default."""
        changed = [f"{key}={each}" for key, each in self.settings.items() if each != self.knobs[key].default]
        return f"{self.name}:{','.join(changed)}" if changed else self.name

    @property
    def has_zbb(self) -> bool:
        return "zbb" in self.march.split("_")

    @property
    def has_unit(self) -> bool:
        """Whether it needs a behaviour and RTL of its own. Instructions with a `result` need neither."""
        return bool(self.device) or len(self.generated_instructions) < len(self.instructions)

    @property
    def generated_instructions(self) -> tuple[Instruction, ...]:
        return tuple(each for each in self.instructions if each.result)

    @property
    def has_rtl(self) -> bool:
        """Whether its cycles can be checked. The plain core counts."""
        return self.rtl is not None or not self.has_unit

    @property
    def state_words(self) -> int:
        return sum(each.words for each in self.state)

    @property
    def hardware_values(self) -> dict[str, int]:
        """The constants and hardware knobs. A knob whose values are words counts by its value's position."""
        values = dict(self.constants)
        for name, value in self.settings.items():
            if self.knobs[name].hardware:
                values[name] = value if isinstance(value, int) else list(self.knobs[name].values).index(value)
        return values

    def decode(self, word: int) -> Instruction | None:
        found = next((entry for entry in self.instructions if word & entry.mask == entry.match), None)
        return None if found and found.includes and kept_by_core(word, zbb=self.has_zbb) else found

    def is_built(self, instruction: Instruction) -> bool:
        """Returns False if the knobs alone make the instruction trap."""
        values = self.hardware_values
        return all(each.evaluate(values) for each in instruction.require if each.names <= values.keys())

    @property
    def works_in_background(self) -> bool:
        """Whether any instruction can leave the unit busy, with these knobs."""
        values = self.hardware_values
        times = [each.background for each in self.instructions if each.background and self.is_built(each)]
        return any(not time.names <= values.keys() or time.evaluate(values) for time in times)

    def waits_for_unit(self, instruction: Instruction) -> bool:
        return not instruction.overlaps and self.works_in_background

    def is_multi_cycle(self, instruction: Instruction) -> bool:
        """Returns whether the core must hold the next instruction back until this one is done."""
        values = self.hardware_values
        single = instruction.latency.names <= values.keys() and instruction.latency.evaluate(values) == 1
        return not single or bool(instruction.memory) or self.waits_for_unit(instruction)
