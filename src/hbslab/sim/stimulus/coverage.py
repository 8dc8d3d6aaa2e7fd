"""Which instructions and hazards a random run really executed, counted from its trace."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from hbslab.isa import Variant
from hbslab.isa.core import core_instructions, decode_core
from hbslab.isa.platform import DEVICE_BASE, DEVICE_MAX_BYTES
from hbslab.sim.elf import Elf
from hbslab.sim.trace import EVENT, PC, A, Event, Records, no_records, starts

_PLAIN_KINDS = {"multiply_high": "mulh", "jump_register": "jalr", "jump": "jal", "trap_return": "mret"}
_COMMON = ("alu", "load", "store", "split access", "mulh", "divide", "csr", "fence", "branch", "taken branch")
_JUMPS = ("jal", "jalr")
_PRODUCERS = ("alu", "load", "mulh", "divide", "csr")
_CONSUMERS = ("alu", "load", "store", "mulh", "divide", "csr", "branch", "jalr")
_SHORT, _LONG = "custom", "multi-cycle custom"
_NEVER_WRITTEN = ("illegal", "marker", "sleep")


@dataclass(frozen=True)
class Tally:
    """How often each case that the variant allows came up."""

    counts: dict[str, int]

    @property
    def missed(self) -> list[str]:
        return [name for name, count in self.counts.items() if not count]


@dataclass(frozen=True)
class _Facts:
    name: str
    kind: str
    rd: int
    sources: tuple[int, ...]


class Coverage:
    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._facts = lru_cache(maxsize=1 << 16)(self._decode)
        self._seen: Counter[str] = Counter()
        self._pairs: Counter[tuple[int, ...]] = Counter()
        self._carried = no_records()
        self._code = b""
        self._code_start = 0

    def begin(self, elf: Elf) -> None:
        """Announces the next program."""
        self._classify_pairs()
        segment = next(segment for segment in elf.segments if segment.executable)
        self._code, self._code_start, self._carried = segment.data, segment.address, no_records()

    def _decode(self, word: int) -> _Facts:
        fields = (word >> 15 & 31, word >> 20 & 31)
        if custom := self.variant.decode(word):
            kind = _LONG if self.variant.is_multi_cycle(custom) else _SHORT
            return _Facts(custom.mnemonic, kind, word >> 7 & 31 if custom.writes_rd else 0, fields)
        if row := decode_core(word, zbb=self.variant.has_zbb):
            kind = _PLAIN_KINDS.get(row.kind, row.kind)
            return _Facts(
                _core_name(row.handler, row.mnemonic),
                kind,
                row.rd.of(word),
                (row.rs1.of(word), row.rs2.of(word)),
            )
        return _Facts("illegal", "trap", 0, ())

    def watch(self, block: Records) -> None:
        """Two instructions are carried over, since a pair needs its successor to tell a taken branch."""
        records = np.concatenate((self._carried, block))
        rows = starts(records)
        self._carried = records[rows[-2:][0] :]
        owner = np.cumsum(records[:, EVENT] == Event.INSTRUCTION) - 1
        bus = np.isin(records[:, EVENT], (Event.READ, Event.WRITE))
        marks = [records[:, EVENT] == Event.TRAP, bus, bus & (records[:, A] - DEVICE_BASE < DEVICE_MAX_BYTES)]
        trapped, accesses, device = (np.bincount(owner[mark], minlength=len(rows)) for mark in marks)
        pcs, words = records[rows, PC], records[rows, A]
        left = np.roll(pcs, -1) != pcs + np.where(words & 3 == 3, 4, 2)
        flags = (trapped > 0) | (accesses > 1) << 1 | (device > 0) << 2 | left << 3
        pairs = zip(
            *(column[shift:][: len(rows) - 2].tolist() for shift in (0, 1) for column in (pcs, words, flags)),
            strict=False,
        )
        self._pairs.update(pairs)

    def _classify_pairs(self) -> None:
        """Once for each program, whose passes repeat most of its pairs."""
        for (pc, first, first_flags, _, second, second_flags), count in self._pairs.items():
            self._count_pair(pc, first, first_flags, second, second_flags, count)
        self._pairs.clear()

    def _kind(self, facts: _Facts, flags: int) -> str:
        if flags & 1:
            return "trap"
        if flags & 4:
            return f"device {facts.kind}"
        if flags & 2 and facts.kind in ("load", "store"):
            return "split access"
        return "taken branch" if flags & 8 and facts.kind == "branch" else facts.kind

    def _count_pair(
        self, pc: int, first: int, first_flags: int, second: int, second_flags: int, count: int
    ) -> None:
        earlier, later = self._facts(first), self._facts(second)
        kinds = self._kind(earlier, first_flags), self._kind(later, second_flags)
        refused = kinds[1] == "trap" and later.kind in (_SHORT, _LONG)
        self._seen[f"{later.name} that traps" if refused else later.name] += count
        self._seen[f"{kinds[0]}, then {kinds[1]}"] += count
        if earlier.rd and earlier.rd in later.sources:
            self._seen[f"{kinds[0]}, used at once by {kinds[1]}"] += count
        if kinds[0] in ("taken branch", "trap", *_JUMPS):
            offset = pc - self._code_start + (4 if first & 3 == 3 else 2)
            shadow = self._facts(int.from_bytes(self._code[offset : offset + 4], "little")).kind
            self._seen[f"{shadow} in the shadow of {kinds[0]}"] += count

    def _tally(self, names: list[str]) -> Tally:
        return Tally({name: self._seen[name] for name in names})

    def _custom_kinds(self, *, with_rd: bool = False) -> list[str]:
        chosen = [each for each in self.variant.instructions if each.writes_rd or not with_rd]
        return sorted({_LONG if self.variant.is_multi_cycle(each) else _SHORT for each in chosen})

    def tallies(self) -> dict[str, Tally]:
        self._classify_pairs()
        variant, custom = self.variant, self._custom_kinds()
        rows = [row for row in core_instructions() if variant.has_zbb or not row.needs_zbb]
        device = ["device load", "device store"] if variant.device else []
        kinds = [*_COMMON, *_JUMPS, "trap", *custom, *device]
        # A trap is always followed by its handler, and a jump's register never comes from a unit.
        pairs = [f"{a}, then {b}" for a, b in product(kinds, kinds) if a != "trap"]
        producers = [*_PRODUCERS, *self._custom_kinds(with_rd=True)]
        readers = [
            _LONG if variant.is_multi_cycle(each) else _SHORT
            for each in variant.instructions
            if any(o.is_register for o in each.inputs)
        ]
        uses = [
            f"{a}, used at once by {b}"
            for a, b in product(producers, [*_CONSUMERS, *sorted(set(readers))])
            if b not in ("load", "jalr") or a in ("alu", "load", "divide")
        ]
        shadows = [
            f"{a} in the shadow of {b}"
            for a, b in product([*custom, "store"], ["taken branch", *_JUMPS, "trap"])
        ]
        return {
            "standard instructions": self._tally(
                [_core_name(row.handler, row.mnemonic) for row in rows if row.kind not in _NEVER_WRITTEN]
            ),
            "custom instructions": self._tally([each.mnemonic for each in variant.instructions]),
            "operands that trap": self._tally(
                [f"{each.mnemonic} that traps" for each in variant.instructions if each.guards]
            ),
            "pairs back to back": self._tally(pairs),
            "results used at once": self._tally(uses),
            "shadows": self._tally(shadows),
        }


def _core_name(handler: str, mnemonic: str) -> str:
    return handler.replace("_", ".") if handler.startswith("c_") else mnemonic
