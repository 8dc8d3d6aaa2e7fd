"""Logic that is not yet mapped to cells: the truth tables of a BLIF file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hbslab.cost.netlist import ONE, ZERO

_CONSTANTS = (ZERO, ONE, "$undef")


@dataclass
class Tables:
    _lines: dict[str, list[str]] = field(default_factory=dict)
    """By the net that a table drives: its `.names` line, then its rows."""

    def add(self, line: str) -> None:
        """Takes the next line of the file that belongs to a table."""
        if line.startswith(".names"):
            self._lines[line.split()[-1]] = [line]
        elif line:
            self._lines[next(reversed(self._lines))].append(line)

    def __contains__(self, net: str) -> bool:
        """Whether logic in here computes the net."""
        return net in self._lines and net not in _CONSTANTS

    def _operands(self, net: str) -> list[str]:
        return self._lines[net][0].split()[1:-1]

    @property
    def reads(self) -> list[str]:
        return [operand for net in self._lines for operand in self._operands(net)]

    def split(self, nets: Iterable[str]) -> tuple["Tables", "Tables"]:
        """The tables on which these nets depend, and the others. Both have the constants."""
        cone: set[str] = set()
        waiting = list(nets)
        while waiting:
            net = waiting.pop()
            if net in self and net not in cone:
                cone.add(net)
                waiting += self._operands(net)
        inside = {net: lines for net, lines in self._lines.items() if net in cone or net in _CONSTANTS}
        return Tables(inside), Tables({net: lines for net, lines in self._lines.items() if net not in cone})

    def to_blif(
        self, inputs: Sequence[str], outputs: Sequence[str], arrivals: Mapping[str, int] | None = None
    ) -> str:
        """`arrivals` says how many gates late an input is."""
        lines = [".model logic", " ".join([".inputs", *inputs]), " ".join([".outputs", *outputs])]
        lines += [f".input_arrival {net} {late} {late}" for net, late in (arrivals or {}).items()]
        lines += [line for table in self._lines.values() for line in table]
        return "\n".join([*lines, ".end", ""])
