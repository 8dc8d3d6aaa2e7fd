"""What the simulated system adds for a program that was linked for an operating system or a debugger.

A page at the top of the address space holds a loader, a handler of system calls, and a mailbox to the host.
They are ordinary instructions, so every simulator runs them alike, and their cycles are counted.
"""

import os
import struct
from collections.abc import Iterable, Sequence

from hbslab.errors import InputError
from hbslab.isa.platform import GUARD_BYTES, MAILBOX, RAM_BASE, RAM_BYTES, REGISTER_NAMES, STACK_TOP

PAGE_BYTES = 4096
LOADER = (1 << 32) - PAGE_BYTES
HANDLER = LOADER + 128
ECALL, EBREAK = 0x0000_0073, 0x0010_0073

# The mailbox has three arguments, of which the first also takes the result, and then two bells.
_SYSTEM_CALL_BELL, _SEMIHOSTING_BELL = 12, 16
_MTVEC, _MCOUNTINHIBIT, _MEPC = 0x305, 0x320, 0x341
_ADDI, _LW, _JALR, _CSRRW, _CSRRS, _MRET = 0x13, 0x2003, 0x67, 0x1073, 0x2073, 0x3020_0073


def _i_type(operation: int, rd: str, rs1: str, immediate: int) -> int:
    number = REGISTER_NAMES.index
    return operation | number(rd) << 7 | number(rs1) << 15 | (immediate & 0xFFF) << 20


def _upper(rd: str, address: int) -> int:
    return 0x37 | REGISTER_NAMES.index(rd) << 7 | (address + 0x800) & 0xFFFF_F000


def _post(register: str, offset: int) -> int:
    """Returns a store to the mailbox, which x0 reaches, so that no register is lost."""
    place = (MAILBOX + offset) & 0xFFF
    return 0x2023 | (place & 31) << 7 | REGISTER_NAMES.index(register) << 20 | place >> 5 << 25


def _code(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


_TAKE_RESULT = _i_type(_LW, "a0", "zero", MAILBOX)
SEMIHOSTING_CALL = _code(0x01F0_1013, EBREAK, 0x4070_5013)
MAILBOX_CALL = _code(_post("a1", 4), _post("a0", _SEMIHOSTING_BELL), _TAKE_RESULT)
"""It takes the place of each SEMIHOSTING_CALL, since the core has no debugger to stop for."""

HANDLER_CODE = _code(
    *(_post(register, 4 * number) for number, register in enumerate(("a0", "a1", "a2"))),
    _i_type(_CSRRS, "a0", "zero", _MEPC),
    _i_type(_ADDI, "a0", "a0", 4),
    _i_type(_CSRRW, "zero", "a0", _MEPC),
    _post("a7", _SYSTEM_CALL_BELL),
    _TAKE_RESULT,
    _MRET,
)


def loader_code(entry: int) -> bytes:
    """Returns code that starts the counters, sets the trap vector and the stack, and jumps to `entry`."""
    return _code(
        _i_type(_CSRRW, "zero", "zero", _MCOUNTINHIBIT),
        _upper("t1", HANDLER),
        _i_type(_ADDI, "t1", "t1", HANDLER),
        _i_type(_CSRRW, "zero", "t1", _MTVEC),
        _upper("sp", STACK_TOP),
        _upper("t1", entry),
        _i_type(_JALR, "zero", "t1", entry),
    )


def memory_for(used: Sequence[range]) -> tuple[range, ...]:
    """Returns RAM, and each other aligned block of its size that holds some of these addresses.

    The first page is left out unless it is used, so that a null pointer faults.
    """
    ends = {address for each in used for address in (each[0], each[-1]) if address < LOADER}
    first = 0 if min(ends, default=PAGE_BYTES) < PAGE_BYTES else PAGE_BYTES
    blocks: list[range] = []
    for start in sorted({RAM_BASE, *(address - address % RAM_BYTES for address in ends)}):
        joined = blocks.pop().start if blocks and blocks[-1].stop == start else max(start, first)
        blocks.append(range(joined, start + RAM_BYTES))
    return (*blocks, *([range(LOADER, 1 << 32)] if any(each.start >= LOADER for each in used) else []))


def argument_block(arguments: Iterable[str], stack_top: int = STACK_TOP) -> bytes:
    """Returns what lies above the stack of a new process: argc, argv, an empty environment, and texts."""
    texts = [os.fsencode(argument) + b"\0" for argument in arguments]
    pointers, place = [], stack_top + 4 * (len(texts) + 3)
    for text in texts:
        pointers.append(place)
        place += len(text)
    if place - stack_top > GUARD_BYTES:
        raise InputError(
            f"the program's arguments take over {GUARD_BYTES:,} bytes; give long input as a file"
        )
    return _code(len(texts), *pointers, 0, 0) + b"".join(texts)
