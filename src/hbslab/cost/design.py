"""The sources that synthesis reads, and the modules in them that it treats apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hbslab import cache
from hbslab.build.staging import Staged, stage

MEMORY_MACRO = "hbs_sram"
"""A RAM block. Cell libraries have none, so its pins become ports and it is left out of every figure."""

_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_NOT_PLAIN = re.compile(rb"translate_off|synthesis_off|`define")
_DEFINITION = re.compile(r"\b(?:module|package|interface)\s+(\w+)")
_ROUND_MODULE = re.compile(r"\bmodule\s+(\w+_round)\b(.*?)\bendmodule\b", re.DOTALL)
_NOT_REPLICABLE = re.compile(r"\b(?:parameter|posedge|negedge|clk_i)\b|\A(?:\s*import\b[^;]*;)*\s*#")


@dataclass(frozen=True)
class Design:
    name: str
    """What messages call it."""
    top: str
    sources: tuple[Path, ...]
    parameters: Mapping[str, int] = field(default_factory=dict)
    replicate: bool = True
    """Whether round modules are mapped once and copied. Without it, synthesis is flat."""
    clock_gating: bool = False

    @cached_property
    def staged(self) -> Staged:
        """The files, as they were when they were first needed."""
        return stage(self.sources)

    @cached_property
    def _code(self) -> dict[Path, str]:
        texts = (self.staged.contents[name].decode(errors="replace") for name in self.staged.sources)
        return {path: _COMMENT.sub(r" \1", text) for path, text in zip(self.sources, texts, strict=True)}

    @cached_property
    def _defined_in(self) -> dict[str, Path]:
        return {name: path for path, code in self._code.items() for name in _DEFINITION.findall(code)}

    @cached_property
    def key(self) -> str:
        """A digest of everything that the tools read, but for comments and spacing."""
        files = self.staged.contents
        # Spacing matters to a macro, and a comment may be a pragma.
        exact = [name for name in files if name not in self.staged.sources or _NOT_PLAIN.search(files[name])]
        code = [" ".join(text.split()) for text in self._code.values()]
        verbatim = {name: files[name] for name in exact}
        return cache.key(code, verbatim, self.top, self.parameters, self.replicate, self.clock_gating)

    @property
    def macros(self) -> list[str]:
        return [MEMORY_MACRO] if MEMORY_MACRO in self._defined_in else []

    @cached_property
    def rounds(self) -> dict[str, "Design"]:
        """The modules named *_round that have no parameter and no clock, each as a design of its own."""
        if not self.replicate:
            return {}
        return {
            name: Design(name, name, self._sources_of(name), {}, replicate=False)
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
        """Returns only the files that a module needs, so that variants which share it share its netlist."""
        needed, waiting = set(), [self._defined_in[module]]
        while waiting:
            path = waiting.pop()
            if "`" in self._code[path]:
                return self.sources  # A macro may come from any file.
            needed.add(path)
            words = self._defined_in.keys() & re.findall(r"\w+", self._code[path])
            waiting += {self._defined_in[word] for word in words} - needed
        return tuple(path for path in self.sources if path in needed)
