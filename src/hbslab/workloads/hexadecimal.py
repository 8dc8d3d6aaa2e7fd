"""Byte strings, read as people type and save them."""

import re
from pathlib import Path

from hbslab.errors import InputError
from hbslab.text import encoding_of

_SEPARATORS = re.compile(r"[\s:,_\ufeff]+")
_NOT_HEX = re.compile(r"[^0-9a-fA-F]")


def parse_hex(text: str, name: str) -> bytes:
    """Takes any letter case, `0x` prefixes, and spaces, line ends, colons or commas between bytes."""
    groups = [group.removeprefix("0x") for group in _SEPARATORS.split(text.replace("0X", "0x"))]
    digits = "".join(groups)
    if stray := _NOT_HEX.search(digits):
        raise InputError(f"{name} must be hexadecimal, but holds {stray[0]!r}; write bytes such as 00ff1a")
    # "0x1 0x2" means two bytes, and joined it would be read as one.
    if any(len(group) % 2 for group in groups):
        raise InputError(f"{name} has an odd number of hex digits; write two for each byte")
    return bytes.fromhex(digits)


def read_limited(path: Path, name: str, limit: int) -> bytes:
    """A file's bytes. It may be a pipe, so its size is found by reading."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {name} {str(path)!r}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{name} {str(path)!r} is over the limit of {limit:,} bytes")
    return data


def raw_or_hex(data: bytes, name: str) -> bytes:
    """The content of a file that holds random-looking bytes, either as they are or as hex text."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        return data
    return parse_hex(text, name) if "".join(text.split()).isprintable() else data
