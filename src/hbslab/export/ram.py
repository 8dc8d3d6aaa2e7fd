"""The exported system's RAM: where it lies, how large it is, and what lies where in it."""

import re
from dataclasses import dataclass

from hbslab.errors import InputError
from hbslab.isa.platform import DEVICE_BASE, DEVICE_MAX_BYTES, RAM_BASE, RAM_BYTES
from hbslab.parsing import whole_number

PAGE_BYTES = 4096
HOST_BASE = DEVICE_BASE + DEVICE_MAX_BYTES
BOARD_BYTES = 416 << 10
"""The LFE5U-85F's 208 blocks of 2 KiB."""

_USUAL_SIZES = (64 << 10, 128 << 10, 256 << 10, 384 << 10, *(1 << bits for bits in range(19, 25)))
_SIZE = re.compile(r"(0x[\da-f_]+|[\d_]+)\s*(?:([km])(?:i?b)?|b|bytes)?", re.IGNORECASE)
_EXPECTED_BYTES = _STEP_BYTES = 256


def _rounded_up(count: int) -> int:
    return count + -count % _STEP_BYTES


def _parse_size(text: str) -> int:
    if not (found := _SIZE.fullmatch(text.strip())):
        raise InputError(f"--ram-size must be a number of bytes, such as 128KiB or 0x20000, not {text!r}")
    return whole_number(found[1], "--ram-size") << {"": 0, "k": 10, "m": 20}[(found[2] or "").lower()]


@dataclass(frozen=True)
class Ram:
    """What the user asks for. Without a size, it is the smallest usual one that the firmware works in."""

    base: int = RAM_BASE
    size: int | None = None

    @classmethod
    def of(cls, base: int | str | None, size: int | str | None) -> "Ram":
        """Parses the options, and refuses a RAM that the system cannot have."""
        ram = cls(
            RAM_BASE if base is None else whole_number(str(base), "--ram-base"),
            None if size is None else _parse_size(str(size)),
        )
        if ram.size is not None and (ram.size % PAGE_BYTES or not 0 < ram.size <= _USUAL_SIZES[-1]):
            raise InputError(
                f"--ram-size is {ram.size:,} bytes, but must be a multiple of 4 KiB, up to 16 MiB"
            )
        if not 0 <= ram.base < (1 << 32) - RAM_BYTES or DEVICE_BASE <= ram.base < DEVICE_BASE + RAM_BYTES:
            raise InputError(
                f"--ram-base is {ram.base:#x}, but must be from 0 to below {(1 << 32) - RAM_BYTES:#x}, "
                f"and outside the 64 MiB from {DEVICE_BASE:#x}, which are for the devices and the console"
            )
        ram.require_aligned(ram.sizes[0])
        return ram

    @property
    def sizes(self) -> tuple[int, ...]:
        """The sizes that will do for the user, the smallest first."""
        return (self.size,) if self.size else _USUAL_SIZES

    def require_aligned(self, size: int) -> None:
        if self.base % (block := 1 << (size - 1).bit_length()):
            raise InputError(
                f"--ram-base is {self.base:#x}, but must be a multiple of {block:#x} "
                f"for {size >> 10:,} KiB of RAM"
            )


@dataclass(frozen=True)
class Needs:
    """The bytes that a program is known to need. What its heap needs is not known."""

    program: int
    bulk: int
    stack: int
    arguments: int

    @property
    def total(self) -> int:
        # The first page keeps hbs_bulk away from the global pointer, near which the linker shortens code.
        return PAGE_BYTES + sum(map(_rounded_up, vars(self).values())) + _EXPECTED_BYTES + PAGE_BYTES


@dataclass(frozen=True)
class Layout:
    """From the base: program, heap, hbs_bulk, stack, arguments, what is expected, and the reporter.

    Of the spare room, the heap gets one half, and hbs_bulk and the stack a quarter each.
    """

    base: int
    size: int
    needs: Needs

    @property
    def end(self) -> int:
        return self.base + self.size

    @property
    def reporter(self) -> int:
        return self.end - PAGE_BYTES

    @property
    def expected(self) -> int:
        return self.reporter - _EXPECTED_BYTES

    @property
    def stack_top(self) -> int:
        return self.expected - _rounded_up(self.needs.arguments)

    @property
    def stack_bottom(self) -> int:
        return self.stack_top - _rounded_up(self.needs.stack) - self._quarter

    @property
    def bulk(self) -> int:
        return self.stack_bottom - _rounded_up(self.needs.bulk) - self._quarter

    @property
    def _quarter(self) -> int:
        return (self.size - self.needs.total) // 4 // _STEP_BYTES * _STEP_BYTES
