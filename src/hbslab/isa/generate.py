"""Writes the generated files that are kept in the repository: `python -m hbslab.isa.generate [--check]`."""

import sys

from hbslab.isa import platform
from hbslab.isa.catalog import load_catalog
from hbslab.isa.emit.reference import catalog_reference
from hbslab.isa.model import camel_case
from hbslab.isa.standard import RegisterField, standard_instructions
from hbslab.paths import data_root, fill_folder, stale_files

_FROM_PLATFORM = "Generated from hbslab/isa/platform.py by 'make generate'. Do not edit."


def platform_header() -> str:
    names = (
        "RAM_BASE",
        "RAM_BYTES",
        "DEVICE_BASE",
        "DEVICE_MAX_BYTES",
        "GUARD_BYTES",
        "MAX_LATENCY",
        "MAILBOX",
    )
    constants = "".join(
        f"constexpr uint32_t k{camel_case(name)} = {getattr(platform, name):#x};\n" for name in names
    )
    opening = f"// {_FROM_PLATFORM}\n#pragma once\n\n#include <cstdint>\n\nnamespace hbs {{\n"
    return f"{opening}\n{constants}\n}}  // namespace hbs\n"


def memory_script(base: int, bulk: int, stack_bottom: int, stack_top: int) -> str:
    """Returns the text of a memory.ld, which the runtime's link.ld includes."""
    return (
        f"MEMORY {{ ram (rwx) : ORIGIN = {base:#x}, LENGTH = {bulk - base:#x} }}\n"
        f"__bulk_start = {bulk:#x};\nPROVIDE(hbs_bulk = __bulk_start);\n"
        f"__stack_bottom = {stack_bottom:#x};\n__stack_top = {stack_top:#x};\n"
    )


def linker_memory() -> str:
    stack_top = platform.STACK_TOP
    stack_bottom = stack_top - platform.STACK_BYTES
    bulk = stack_bottom - platform.BULK_BYTES
    return f"/* {_FROM_PLATFORM} */\n{memory_script(platform.RAM_BASE, bulk, stack_bottom, stack_top)}"


def core_table() -> str:
    def field(place: RegisterField) -> str:
        return f"{{{place.shift}, {place.mask}, {place.offset}}}"

    lines = [
        "// Generated from isa/base/rv32.yaml by 'make generate'. Do not edit.",
        "// handler, match, mask, kind, needs Zbb, then {shift, mask, offset} of rd, rs1 and rs2",
    ]
    for row in standard_instructions():
        fields = ", ".join(map(field, (row.rd, row.rs1, row.rs2)))
        lines.append(
            f"HBS_CORE_INSTRUCTION({row.handler}, {row.match:#010x}, {row.mask:#010x}, "
            f"k{camel_case(row.kind)}, {str(row.needs_zbb).lower()}, {fields})"
        )
    return "\n".join(lines) + "\n"


def generated_files() -> dict[str, str]:
    return {
        "docs/instructions.md": catalog_reference(load_catalog()),
        "compiler/runtime/memory.ld": linker_memory(),
        "spike-ext/include/hbs/platform.h": platform_header(),
        "spike-ext/host/core_instructions.inc": core_table(),
    }


if __name__ == "__main__":
    if "--check" not in sys.argv:
        fill_folder(data_root(), generated_files())
    elif stale := stale_files(data_root(), generated_files()):
        sys.exit(f"stale: {', '.join(stale)}; run 'make generate'")
