"""A variant's synthesisable design: the core, the shell, the unit, and the two generated files."""

from dataclasses import dataclass
from pathlib import Path

from hbslab.build.compilation import generated_folder
from hbslab.build.staging import Staged, stage
from hbslab.errors import InputError, UnsupportedError, nearest_names
from hbslab.isa.cores import DEFAULT_CORE, Core
from hbslab.isa.emit.rtl_package import port_groups, rtl_package
from hbslab.isa.emit.rtl_unit import rtl_unit
from hbslab.isa.model import Variant
from hbslab.isa.platform import RAM_BASE
from hbslab.paths import data_root

TOP = "hbs_cpu"


@dataclass(frozen=True)
class Design:
    """The top has no parameters: a variant's knobs are written into its generated files."""

    top: str
    core: tuple[Path, ...]
    """The core's own files, less those that the variant replaces."""
    own: tuple[Path, ...]
    """Generated files, the unit, replacements and the shell, packages first."""
    bench: tuple[Path, ...]
    """What simulation puts around the design: the memory and the taps."""

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.core, *self.own)

    def system(self) -> Staged:
        """Reads the design together with its bench."""
        return stage([data_root() / "rtl/system/waivers.vlt", *self.files, *self.bench], self.core)


def require_rtl(variant: Variant) -> None:
    if not variant.has_rtl:
        raise UnsupportedError(
            f"{variant.name} has no RTL, so it runs on Spike only; add 'rtl' to it in {variant.source.name}"
        )


def check_buildable(variant: Variant, core: Core) -> None:
    """Refuses what the RTL cannot build, before any tool starts."""
    require_rtl(variant)
    core.require_support(variant)
    replaced = variant.rtl.replaces if variant.rtl else {}
    names = [path.name for path in core.files()]
    for name in replaced.keys() - names:
        hint = nearest_names(name, names)
        raise InputError(f"{variant.name} replaces {name}, which the core lacks; {hint}")
    if "registers" in port_groups(variant) and core.register_file not in replaced:
        raise InputError(
            f"{variant.name} has the port group 'registers', so it must replace {core.register_file}"
        )


def design(
    variant: Variant, core: Core = DEFAULT_CORE, *, waits: bool = False, ram_base: int = RAM_BASE
) -> Design:
    """Returns the design. With `waits` it is for simulation alone, behind a memory with wait states."""
    check_buildable(variant, core)
    texts = {"hbs_isa_pkg.sv": rtl_package(variant, ram_base), "hbs_unit.sv": rtl_unit(variant, held=waits)}
    package, wrapper = (generated_folder(texts) / name for name in texts)
    unit, replaces = (variant.rtl.sources, variant.rtl.replaces) if variant.rtl else ((), {})
    ours = core.ours("rtl")
    shell = [data_root() / "rtl/system/hbs_memory_port.sv", *(ours / name for name in core.shell)]
    kept = tuple(path for path in core.files() if path.name not in replaces)
    bench = (*[data_root() / "rtl/system/hbs_memory_timing.sv"] * waits, ours / "hbs_system.sv")
    return Design(TOP, kept, (package, *unit, *replaces.values(), wrapper, *shell), bench)
