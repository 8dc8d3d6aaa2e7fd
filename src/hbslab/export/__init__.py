"""Gathers what a build outside hbslab needs for one variant, and a complete system. See docs/export.md."""

import shlex
from pathlib import Path

from hbslab import progress
from hbslab.build.rtl import require_rtl
from hbslab.errors import HbslabError
from hbslab.export.firmware import Firmware, build_firmware, require_exportable
from hbslab.export.ram import Ram
from hbslab.export.sources import EXAMPLE, Sources, for_make
from hbslab.export.system import system_files
from hbslab.isa.emit.reference import variant_reference
from hbslab.runs.built_in import WORKLOADS
from hbslab.runs.case import Case, Target
from hbslab.runs.user_program import UserProgram
from hbslab.schemes import Scheme
from hbslab.schemes.inputs import Inputs

Files = dict[str, str | Path]
_ANY_RAM = Ram()


def _without_system(reason: str) -> Files:
    message = f"This export has no system, because {reason}"
    progress.notice(message)
    said = for_make(shlex.quote(message.partition("\n")[0]))
    return {"system/system.mk": f"NO_SYSTEM := {said}\nsim fpga:\n\t@echo $(NO_SYSTEM) >&2; exit 1\n"}


def gather(
    target: Target, params: Scheme | None, case: Case | None = None, ram: Ram = _ANY_RAM
) -> tuple[Files, Firmware | None]:
    """Returns each file of the export, as its text or as a file to copy, and the system's firmware.

    Without a `case`, that is the example. If nothing was asked of the system, the export may go without it.
    """
    target.memory.require_ideal("export", "the exported design has no way to stall its unit")
    variant, sources = target.variant, Sources(target)
    if asked := bool(case or ram != _ANY_RAM):
        require_rtl(variant)
    if case:
        require_exportable(case)
    sources.add_compiler()
    if variant.backend or params:
        target.require_support(params := params or WORKLOADS["xmss-sign"].scheme_for(variant))
        sources.add_kernels(params)
    sources.add_plugin()
    if variant.has_rtl:
        sources.add_rtl(ram.base)
    files = sources.files | {
        "variant.mk": "\n".join([*sources.variables, ""]),
        "instructions.md": variant_reference(variant),
    }
    example = Case(UserProgram(EXAMPLE.name, (EXAMPLE,), check="exit"), params, target, Inputs())
    try:
        require_rtl(variant)
        firmware = build_firmware(case or example, ram)
        return files | system_files(firmware), firmware
    except HbslabError as error:
        if asked:
            raise
        return files | _without_system(str(error)), None


def export_files(target: Target, params: Scheme | None = None) -> Files:
    """Returns each file of the export, as its text or as a file to copy."""
    return gather(target, params)[0]
