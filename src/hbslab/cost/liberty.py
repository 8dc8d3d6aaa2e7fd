"""The syntax of Liberty files: nested groups of attributes, look-up tables and Boolean functions."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

_TOKEN = re.compile(
    r"""(?:\s|\\\s|/\*.*?\*/|//[^\n]*)*+ (?: "(?P<text>[^"]*)" | (?P<mark>[(){}:;,])
    | (?P<word>(?:\[[^\]\n]*\]|[^\s(){}:;,"\\])+) | (?P<stray>.) | (?P<end>\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_FUNCTION_TOKEN = re.compile(r"[\w\[\].]+|\S")
_REPEATED = ("fanout_length",)
_PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3, "": 1.0}
_USUAL_UNITS = {
    "time_unit": "1ns",
    "capacitive_load_unit": "1pf",
    "voltage_unit": "1V",
    "leakage_power_unit": "1nW",
}


class LibertyError(ValueError):
    """The text is not Liberty, or says something that cannot be used."""


@dataclass
class Group:
    """A group, written `kind (name) { ... }`. A simple attribute is a list of one value."""

    kind: str
    arguments: list[str]
    attributes: dict[str, list[str]] = field(default_factory=dict)
    children: list["Group"] = field(default_factory=list)
    repeated: dict[str, list[list[str]]] = field(default_factory=dict)
    """Every value of the attributes that may stand more than once."""
    start: int = 0
    stop: int = 0

    @property
    def span(self) -> slice:
        """Its place in the file's text."""
        return slice(self.start, self.stop)

    @property
    def name(self) -> str:
        return self.arguments[0] if self.arguments else ""

    def groups(self, *kinds: str) -> Iterator["Group"]:
        return (child for child in self.children if child.kind in kinds)

    def text(self, attribute: str, default: str = "") -> str:
        return " ".join(self.attributes.get(attribute, [default]))

    def numbers(self, attribute: str) -> list[float]:
        try:
            return [float(word) for word in re.findall(r"[^\s,\\]+", self.text(attribute))]
        except ValueError:
            raise LibertyError(f"{attribute} in {self.kind} ({self.name}) is not a number") from None

    def number(self, attribute: str, default: float = 0.0) -> float:
        return next(iter(self.numbers(attribute)), default)


def parse(text: str) -> Group:
    """Returns the file's `library` group."""
    root = Group("file", [])
    open_groups = [root]
    words: list[str] = []
    in_arguments = closed = False
    start = 0

    def end_statement() -> None:
        if words:
            open_groups[-1].attributes[words[0]] = words[1:]
            if words[0] in _REPEATED:
                open_groups[-1].repeated.setdefault(words[0], []).append(words[1:])
            words.clear()

    for token in _TOKEN.finditer(text):
        if token["end"] is not None:
            break
        mark = token["mark"]
        starts_line = "\n" in text[token.start() : token.start(token.lastindex or 0)].replace("\\\n", "")
        if mark is None and not token["stray"]:
            # Many libraries leave out the semicolon at the end of a line.
            if closed or (starts_line and len(words) > 1 and not in_arguments):
                end_statement()
            if not words:
                start = token.start(token.lastindex or 0)
            words.append(token["word"] or token["text"].replace("\\\n", " "))
        elif mark == "{" and closed:
            group = Group(words[0], words[1:], start=start)
            open_groups[-1].children.append(group)
            open_groups.append(group)
            words.clear()
        elif mark == ";" or (mark == "}" and len(open_groups) > 1):
            end_statement()
            if mark == "}":
                open_groups.pop().stop = token.end()
        elif mark in ("(", ")") and words:
            in_arguments = mark == "("
        elif mark not in (":", ","):
            line = text.count("\n", 0, token.end()) + 1
            raise LibertyError(f"it is not Liberty text: unexpected {token[0][-1]!r} on line {line}")
        closed = mark == ")"
    if len(open_groups) > 1:
        raise LibertyError(f"it is cut short: {open_groups[-1].kind} ({open_groups[-1].name}) never ends")
    libraries = list(root.groups("library"))
    if not libraries:
        raise LibertyError("it has no 'library' group")
    if len(libraries) > 1:
        raise LibertyError("it holds several libraries; put each in a file of its own, and repeat --liberty")
    return libraries[0]


def _interpolate(axis: Sequence[float], at: float, value: Callable[[int], float]) -> float:
    if len(axis) < 2:
        return value(0)
    high = min(max(bisect_left(axis, at), 1), len(axis) - 1)
    low = high - 1
    return value(low) + (value(high) - value(low)) * (at - axis[low]) / (axis[high] - axis[low])


@dataclass(frozen=True)
class Table:
    """A look-up table, in the library's own units. It is linear between its points, and beyond them."""

    axes: list[tuple[bool, list[float]]]
    """Whether each axis is a load rather than a transition time, and its points."""
    values: list[float]

    @classmethod
    def of(cls, table: Group, templates: Mapping[str, Group]) -> "Table":
        template, axes = templates.get(table.name, table), []
        for dimension in "123":
            if variable := template.text(f"variable_{dimension}"):
                points = table.numbers(f"index_{dimension}") or template.numbers(f"index_{dimension}")
                axes.append(("capacitance" in variable, points))
        values = table.numbers("values")
        rising = all(low < high for _, points in axes for low, high in pairwise(points))
        if not rising or len(values) != prod(len(points) for _, points in axes):
            raise LibertyError(f"a {table.kind} table does not fit the indexes of its template {table.name}")
        return cls(axes, values)

    def at(self, load: float, slew: float) -> float:
        """Returns the value at an output load and an input transition time."""

        def descend(dimension: int, offset: int) -> float:
            if dimension == len(self.axes):
                return self.values[offset]
            is_load, points = self.axes[dimension]
            first = offset * len(points)
            return _interpolate(
                points, load if is_load else slew, lambda i: descend(dimension + 1, first + i)
            )

        return descend(0, 0)


def unit(library: Group, attribute: str) -> float:
    """Returns one of a library's units, such as `time_unit`, in seconds, farads, volts or watts."""
    text = library.text(attribute, _USUAL_UNITS[attribute])
    found = re.fullmatch(r"(\d+\.?\d*)\s*([fpnum]?)[sfvw]", text.strip().lower())
    if not found:
        raise LibertyError(f"its {attribute} {text!r} is not a known unit")
    return float(found[1]) * _PREFIXES[found[2]]


def names_in(function: str) -> list[str]:
    """Returns the pins and stored bits that a function reads, each once."""
    return list(dict.fromkeys(re.findall(r"[A-Za-z_][\w\[\].]*", function)))


def evaluate(function: str, values: Mapping[str, bool]) -> bool:
    """Evaluates a function. NOT (`'`, `!`) binds tightest, then `^`, AND (`&`, `*`, a space) and OR."""
    tokens = [*reversed(_FUNCTION_TOKEN.findall(function))]

    def take(*wanted: str) -> bool:
        return bool(tokens) and tokens[-1] in wanted and bool(tokens.pop())

    def factor() -> bool:
        if take("!"):
            return not factor()
        if take("("):
            value = either()
            take(")")
        else:
            word = tokens.pop()
            value = word == "1" if word in ("0", "1") else values[word]
        while take("'"):
            value = not value
        return value

    def parity() -> bool:
        value = factor()
        while take("^"):
            value ^= factor()
        return value

    def both() -> bool:
        value = parity()
        while take("&", "*") or (tokens and tokens[-1] not in ("|", "+", ")")):
            value &= parity()
        return value

    def either() -> bool:
        value = both()
        while take("|", "+"):
            value |= both()
        return value

    try:
        return either()
    except (KeyError, IndexError):
        raise LibertyError(f"cannot read the function {function!r}") from None


def truth_table(function: str, pins: Sequence[str]) -> int:
    """Returns a number whose bit r is the function's value in row r. The first pin is r's lowest bit."""
    rows = ({pin: bool(row >> i & 1) for i, pin in enumerate(pins)} for row in range(1 << len(pins)))
    return sum(evaluate(function, values) << row for row, values in enumerate(rows))
