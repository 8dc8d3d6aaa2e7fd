"""The Ascon hash functions of v1.2 and of SP 800-232, for one message or for many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hbslab.reference.parameters import HASHES, ceil_div
from hbslab.reference.permutations import Word, ascon_p

_FEWEST_FOR_NUMPY = 12
_MOST_AT_ONCE = 8192  # Beyond this the states leave the processor's cache.


@dataclass(frozen=True)
class _Mode:
    initial_value: int
    byte_order: Literal["big", "little"]
    padding: bytes


_MODES = {
    "ascon-xof": _Mode(0x00400C0000000000, "big", b"\x80"),
    "ascon-xofa": _Mode(0x00400C0400000000, "big", b"\x80"),
    "ascon-hash": _Mode(0x00400C0000000100, "big", b"\x80"),
    "ascon-xof128": _Mode(0x0000080000CC0003, "little", b"\x01"),
}


def _sponge(name: str, blocks: Sequence[Word], output_words: int) -> list[Word]:
    inner_rounds = HASHES[name].inner_rounds
    state = ascon_p([_MODES[name].initial_value, 0, 0, 0, 0])
    for number, block in enumerate(blocks, start=1):
        if isinstance(state[0], int) and not isinstance(block, int):
            state = [block * 0 + word for word in state]
        state = ascon_p([state[0] ^ block, *state[1:]], 12 if number == len(blocks) else inner_rounds)
    output = [state[0]]
    while len(output) < output_words:
        state = ascon_p(state, inner_rounds)
        output.append(state[0])
    return output


def _padding(mode: _Mode, length: int) -> bytes:
    return mode.padding + bytes(7 - length % 8)


def _one(name: str, message: bytes, length: int) -> bytes:
    mode = _MODES[name]
    padded = message + _padding(mode, len(message))
    blocks = [int.from_bytes(padded[i : i + 8], mode.byte_order) for i in range(0, len(padded), 8)]
    words = _sponge(name, blocks, ceil_div(length, 8))
    return b"".join(word.to_bytes(8, mode.byte_order) for word in words)[:length]


def _many(name: str, messages: Sequence[bytes], length: int) -> list[bytes]:
    import numpy as np

    mode = _MODES[name]
    stored = np.dtype(">u8" if mode.byte_order == "big" else "<u8")
    padding = _padding(mode, len(messages[0]))
    padded = np.frombuffer(padding.join(messages) + padding, stored).reshape(len(messages), -1)
    columns = np.ascontiguousarray(padded.T, np.uint64)
    # A block that all messages share stays an int, so that a common prefix is absorbed only once.
    blocks = [int(column[0]) if (column == column[0]).all() else column for column in columns[:-1]]
    words = _sponge(name, [*blocks, columns[-1]], ceil_div(length, 8))
    output, stride = np.stack(words, axis=1).astype(stored).tobytes(), 8 * len(words)
    return [output[start : start + length] for start in range(0, len(output), stride)]


def digests(name: str, messages: Sequence[bytes], length: int) -> list[bytes]:
    if len(messages) < _FEWEST_FOR_NUMPY or len(set(map(len, messages))) > 1:
        return [_one(name, message, length) for message in messages]
    starts = range(0, len(messages), _MOST_AT_ONCE)
    return [out for start in starts for out in _many(name, messages[start : start + _MOST_AT_ONCE], length)]
