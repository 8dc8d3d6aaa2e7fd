"""Disassembly by stock objdump, with a variant's own instructions filled in, and source lines."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from hbslab.cache.reads import located
from hbslab.isa import Variant
from hbslab.tools.process import run_tool
from hbslab.tools.toolchain import GCC, Toolchain

_INLINED = "DW_TAG_inlined_subroutine"
_LINE = re.compile(r"\s*([0-9a-f]+):\t([0-9a-f]{8}|[0-9a-f]{4})\s+\t(.*)")


def disassemble(
    elf: Path, variant: Variant, toolchain: Toolchain = GCC, *, aliases: bool = True
) -> dict[int, str]:
    """Returns each instruction's text by its address. `aliases` allows pseudo-instructions."""
    options = [] if aliases else ["-M", "no-aliases"]
    texts = {}
    for line in run_tool([toolchain.disassembler(), "-d", *options, elf.absolute()]).stdout.splitlines():
        if found := _LINE.match(line):
            word = int(found[2], 16)
            custom = variant.decode(word)
            text = " ".join(found[3].partition(" # ")[0].replace(",", ", ").split())
            texts[int(found[1], 16)] = custom.disassemble(word) if custom else text
    return texts


def source_lines(elf: Path, addresses: Iterable[int]) -> dict[int, tuple[str, int]]:
    """Returns the file and line of each address for which the debug information has one."""
    wanted = sorted(addresses)
    places: dict[int, tuple[str, int]] = {}
    with elf.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)
        for unit in dwarf.iter_CUs() if dwarf.has_debug_info else ():
            table = dwarf.line_program_for_CU(unit)
            states = [entry.state for entry in table.get_entries() if entry.state] if table else []
            for state, following in pairwise(states):
                covered = wanted[bisect_left(wanted, state.address) : bisect_left(wanted, following.address)]
                if covered and state.line and not state.end_sequence:
                    places |= dict.fromkeys(covered, (_file_name(unit, table, state.file), state.line))
    return places


def _file_name(unit: Any, table: Any, number: int) -> str:
    """Returns a line table's file. Before DWARF 5, files and folders count from 1, not from 0."""
    home = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
    old = int(table["version"] < 5)
    entry, folders = table["file_entry"][number - old], [*[b""] * old, *table["include_directory"]]
    name = str(Path(*map(os.fsdecode, (home.value if home else b"", folders[entry.dir_index], entry.name))))
    here = located(name)
    return name if here == name else here.removeprefix("/")


def was_inlined(elf: Path, function: str) -> bool:
    """Says whether the debug information shows a copy of the function within another."""
    with elf.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)
        units = dwarf.iter_CUs() if dwarf.has_debug_info else ()
        copies = (each for unit in units for each in unit.iter_DIEs() if each.tag == _INLINED)
        origins = (copy.get_DIE_from_attribute("DW_AT_abstract_origin") for copy in copies)
        names = (origin.attributes.get("DW_AT_name") for origin in origins)
        return any(name and name.value == function.encode() for name in names)
