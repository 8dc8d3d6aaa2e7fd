"""What hbslab needs to know of a processor core."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from hbslab import cache
from hbslab.errors import ToolError, UnsupportedError
from hbslab.isa.model import Variant
from hbslab.paths import data_root


@dataclass(frozen=True)
class StallCauses:
    """What a core's stalls are called, by the kind of instruction. The key None stands for any other."""

    busy: Mapping[str | None, str]
    """For cycles in which the instruction itself works."""
    held_back: Mapping[str | None, str]
    """For the other cycles until the next instruction starts."""


@dataclass(frozen=True)
class Core:
    """An unmodified core from a Python package. What is ours of it lies in three folders of its name."""

    name: str
    title: str
    package: str
    version: str
    folder: str
    """Where the package has the RTL."""
    patterns: tuple[str, ...]
    """The RTL's files within that folder, packages first."""
    licence: str
    """The file of its licence, within the package."""
    shell: tuple[str, ...]
    """Our modules in rtl/cores/NAME/, which join it to a unit and make the top module `hbs_cpu` of both."""
    register_file: str | None
    """The file that a unit with the port group `registers` must replace, if there is one."""
    boot_cycles: int
    """The cycles from the end of reset to the first instruction's first cycle."""
    store_cycles: range
    """The cycles, from a store's start, in which it may reach the bus."""
    unit_cycle: int
    """The first cycle, from a custom instruction's start, in which a unit can work on it."""
    stall_causes: StallCauses = field(compare=False)
    reset_address: int | None = None
    """Where it starts, if it cannot start at any program's entry."""
    has_zbb: bool = True
    has_machine_mode: bool = True
    """Whether it has CSRs, trap handlers, interrupts and fence.i. If not, it only reads counters."""
    splits_accesses: bool = True
    """Whether it carries out a misaligned load or store. If not, that traps."""
    unlabelled: tuple[tuple[str, str], ...] = ()
    """The path and the module of each instance in a generate block without a label, which no name reaches."""

    @property
    def flags(self) -> list[str]:
        """The compiler's flags that tell programs what it lacks."""
        has = {
            "HBS_NO_MACHINE_MODE": self.has_machine_mode,
            "HBS_ALIGNED_ACCESSES_ONLY": self.splits_accesses,
        }
        return [f"-D{name}" for name, present in has.items() if not present]

    def require_support(self, variant: Variant) -> None:
        """Raises UnsupportedError, with the reason, if it cannot have the variant."""
        if variant.has_zbb and not self.has_zbb:
            problem = f"needs Zbb, which the {self.title} does not have"
        elif not self.register_file and any(each.registers for each in variant.instructions):
            problem = f"works on the registers directly, which the {self.title} shows to no coprocessor"
        elif not self.register_file and variant.rtl and variant.rtl.replaces:
            problem = f"replaces {min(variant.rtl.replaces)}, and the {self.title} has no part to replace"
        else:
            return
        raise UnsupportedError(f"{variant.name} {problem}; choose another variant or another core")

    def ours(self, language: str) -> Path:
        """Returns its folder in `rtl` (shell and taps), `spike-ext` (timing) or `compiler` (start-up)."""
        return data_root() / language / "cores" / self.name

    def package_folder(self) -> Path:
        spec = find_spec(self.package.replace("-", "_"))
        if not spec or not spec.origin:
            raise ToolError(f"the {self.title} is missing; run 'pip install {self.package}=={self.version}'")
        return Path(spec.origin).parent

    def files(self) -> list[Path]:
        places = [self.package_folder() / self.folder / pattern for pattern in self.patterns]
        return [path for place in places for path in cache.listing(place.parent, place.name)]

    def versions(self) -> dict[str, str]:
        from importlib.metadata import version

        self.package_folder()
        return {self.name: version(self.package)}
