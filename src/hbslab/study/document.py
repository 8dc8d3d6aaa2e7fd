"""A study file's TOML, read as people save it, with errors that name the line."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hbslab.errors import InputError, nearest_names
from hbslab.parsing import encoding_of, long_number, read_limited

MAX_FILE_BYTES = 4 << 20
MAX_KEY_PARTS = 16

Place = tuple[str, ...]
# Nothing backtracks and no closing quote is needed, so that any text is scanned once.
_STRINGS_AND_COMMENTS = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*"
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_KEY_PARTS}}}")


def _plain_key(key: str) -> str:
    return re.sub(r"[-\s]", "_", key.strip().lower())


def _decode(data: bytes) -> str:
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    text = re.sub(r"\r\n?", "\n", text)
    return text.replace("\N{NO-BREAK SPACE}", " ").rstrip("\x1a")


@dataclass(frozen=True)
class Document:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path, name: str = "the study") -> "Document":
        return cls(path, _decode(read_limited(path, name, MAX_FILE_BYTES)))

    def _check_limits(self) -> None:
        """Refuses long numbers and keys, since tomllib's time and memory grow with a key's parts squared."""
        code = _STRINGS_AND_COMMENTS.sub(lambda match: " " + "\n" * match[0].count("\n"), self.text)
        found: tuple[int, str] | None = long_number(code)
        if key := _LONG_KEY.search(code):
            found = key.start(), f"a key is over the limit of {MAX_KEY_PARTS} parts; dots separate tables"
        if found:
            line = code.count("\n", 0, found[0]) + 1
            raise InputError(f"{self.path}:{line}: {found[1]}")

    def root(self) -> "Section":
        self._check_limits()
        try:
            return Section(self, (), tomllib.loads(self.text))
        except RecursionError:
            problem = "its lists are nested too deeply; an axis is one flat list"
            raise InputError(f"{self.path}: {problem}") from None
        except ValueError as error:
            problem, _, position = str(error).partition(" (at ")
            found = re.search(r"line (\d+)", position)
            line = found[1] if found else self.text.rstrip().count("\n") + 1
            hint = 'the file is TOML, as in variants = ["base", "keccak"], with straight quotes around text'
            raise InputError(f"{self.path}:{line}: {problem}; {hint}") from None

    def line(self, place: Place) -> int:
        """Returns a key's line. tomllib keeps no positions, so each step is sought after the one before."""

        def blank(match: re.Match[str]) -> str:
            is_key = match[0][0] != "#" and re.match(r"[ \t]*[=.]", self.text[match.end() : match.end() + 80])
            in_header = self.text[match.start() - 1 : match.start()] == "."
            return match[0] if is_key or in_header else re.sub(r"[^\n]", " ", match[0])

        code = _STRINGS_AND_COMMENTS.sub(blank, self.text)
        position = 0
        for step in place:
            pattern = re.compile(rf"""(?<![\w-])["']?{re.escape(step)}["']?[ \t]*[=.\]]""")
            if found := pattern.search(code, position):
                position = found.start() + 1
        return code.count("\n", 0, position) + 1


class Section:
    """A table of the file. Keys are matched in any letter case, with dashes for underscores."""

    def __init__(self, document: Document, place: Place, table: dict[str, Any]) -> None:
        self.document = document
        self.place = place
        self.spelling: dict[str, str] = {}
        self.values: dict[str, Any] = {}
        for key, value in table.items():
            twice = _plain_key(key) in self.values
            self.spelling[_plain_key(key)] = key
            self.values[_plain_key(key)] = value
            if twice:
                raise self.error(_plain_key(key), f"{key} is given twice; keep one")

    def error(self, key: str | None, problem: str) -> InputError:
        place = (*self.place, self.spelling[key]) if key in self.spelling else self.place
        return InputError(f"{self.document.path}:{self.document.line(place)}: {problem}")

    @contextmanager
    def errors_at(self, key: str | None) -> Iterator[None]:
        """Puts the key's file and line before any InputError."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def allow(self, keys: Iterable[str]) -> None:
        valid = list(dict.fromkeys(keys))
        for key in self.values:
            if key not in valid:
                raise self.error(key, f"unknown key {self.spelling[key]!r}; {nearest_names(key, valid)}")

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            raise self.error(key, f"{key} must be text in quotes")
        return value.strip()

    def items(self, key: str) -> list[Any]:
        """Returns the list under a key. A single value counts as a list of one."""
        value = self.values.get(key, [])
        return value if isinstance(value, list) else [value]

    def child(self, key: str, table: object = None) -> "Section":
        """Returns the table under a key, or `table`, which is one of a list of them."""
        table = self.values.get(key, {}) if table is None else table
        if not isinstance(table, dict):
            raise self.error(key, f"{key} must be a table, as in {key} = {{name = value}}")
        return Section(self.document, (*self.place, self.spelling.get(key, key)), table)

    def path(self, key: str, value: object) -> Path:
        """Returns an existing file or folder, named relative to the study file."""
        if not isinstance(value, str) or "\0" in value:
            raise self.error(key, f"{key} must be a path in quotes")
        # Path.expanduser raises for a user who does not exist.
        path = (self.document.path.parent / os.path.expanduser(value.strip())).resolve()  # noqa: PTH111
        if not path.exists():
            raise self.error(key, f"{path} does not exist; paths are relative to the study file")
        return path
