"""The sources that synthesis reads, and the modules in them that it treats apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hbslab import cache
from hbslab.build import rtl
from hbslab.isa import Variant

MEMORY_MACRO = "hbs_sram"
"""A RAM block. Cell libraries have none, so its pins become ports and it is left out of every figure."""

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DEFINITION = re.compile(r"\b(?:module|package|interface)\s+(\w+)")
_ROUND_MODULE = re.compile(r"\bmodule\s+(\w+_round)\b(.*?)\bendmodule\b", re.DOTALL)
_NOT_REPLICABLE = re.compile(r"\b(?:parameter|posedge|negedge|clk_i)\b|#\s*\(")


@dataclass(frozen=True)
class Design:
    name: str
    """For messages only."""
    top: str
    sources: tuple[Path, ...]
    parameters: Mapping[str, int] = field(default_factory=dict)
    include_dirs: tuple[Path, ...] = ()
    replicate: bool = True
    """Whether round modules are mapped once and copied. Without it, synthesis is flat."""

    @classmethod
    def of(cls, variant: Variant) -> "Design":
        """Core and extension, from the very files that are simulated."""
        simulated = rtl.design(variant)
        folders = tuple(dict.fromkeys(header.parent for header in simulated.headers))
        return cls(variant.label, simulated.top, simulated.files, include_dirs=folders)

    @cached_property
    def _code(self) -> dict[Path, str]:
        return {path: _COMMENT.sub(" ", path.read_text(errors="replace")) for path in self.sources}

    @cached_property
    def _homes(self) -> dict[str, Path]:
        return {name: path for path, code in self._code.items() for name in _DEFINITION.findall(code)}

    @cached_property
    def key(self) -> str:
        """Changes with anything that the tools read, but for comments and spacing."""
        code = [" ".join(text.split()) for text in self._code.values()]
        pragmas = [
            path for path in self.sources if re.search(rb"translate_off|synthesis_off", path.read_bytes())
        ]
        settings = (self.top, self.parameters, self.replicate)
        return cache.key(code, pragmas, self._included_files(), settings)

    def _included_files(self) -> list[Path]:
        found: dict[Path, None] = {}
        waiting = list(self._code.items())
        while waiting:
            parent, code = waiting.pop()
            for name in re.findall(r'`include\s*"([^"]+)"', code):
                for path in (folder / name for folder in (parent.parent, *self.include_dirs)):
                    if path.is_file() and path.resolve() not in found:
                        found[path.resolve()] = None
                        waiting.append((path, path.read_text(errors="replace")))
        return list(found)

    @property
    def macros(self) -> list[str]:
        return [MEMORY_MACRO] if MEMORY_MACRO in self._homes else []

    @cached_property
    def rounds(self) -> dict[str, "Design"]:
        """The modules named *_round that have no parameter and no clock, each as a design of its own."""
        if not self.replicate:
            return {}
        return {
            name: Design(name, name, self._sources_of(name), {}, self.include_dirs, replicate=False)
            for code in self._code.values()
            for name, body in _ROUND_MODULE.findall(code)
            if name != self.top and not _NOT_REPLICABLE.search(body)
        }

    @property
    def local_parameters(self) -> list[str]:
        """The names of every localparam, among other words."""
        statements = re.findall(r"\blocalparam\b[^;]*", " ".join(self._code.values()))
        return sorted(set(re.findall(r"\b[A-Za-z_]\w*", " ".join(statements))))

    def _sources_of(self, module: str) -> tuple[Path, ...]:
        """Only the files that a module needs, so that variants which share it share its netlist."""
        needed, waiting = set(), [self._homes[module]]
        while waiting:
            path = waiting.pop()
            if "`" in self._code[path]:
                return self.sources  # A macro may come from any file.
            needed.add(path)
            named = {
                self._homes[word] for word in re.findall(r"\w+", self._code[path]) if word in self._homes
            }
            waiting += named - needed
        return tuple(path for path in self.sources if path in needed)
