"""A DataFrame as a table in Markdown, LaTeX and HTML. Every cell is text, unless it is a `Latex`."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

GAP = "\N{EN DASH}"
ROWS_PER_PAGE = 45
PROSE_WIDTH = 44  # A column with longer cells is wrapped.
_NARROWEST_PROSE, _EM_PER_CHARACTER = 12, 0.48
# How many characters fit across 150 mm.
_LATEX_SIZES = {88: "small", 100: "footnotesize", 112: "scriptsize"}
# What pdfLaTeX takes for a command, or cannot set with no package but booktabs.
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After the end of a row, [ and * would be read as its options.
    "]": "{]}",
    "*": "{*}",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{MINUS SIGN}": "$-$",
    "\N{MICRO SIGN}": r"$\mu$",
    "\N{GREEK SMALL LETTER MU}": r"$\mu$",
    "\N{GREEK CAPITAL LETTER DELTA}": r"$\Delta$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MIDDLE DOT}": r"$\cdot$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
    "\N{ALMOST EQUAL TO}": r"$\approx$",
    "\N{RIGHTWARDS ARROW}": r"$\rightarrow$",
    "\N{INFINITY}": r"$\infty$",
    "\N{SUPERSCRIPT TWO}": "$^2$",
    "\N{LEFT SINGLE QUOTATION MARK}": "`",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT DOUBLE QUOTATION MARK}": "``",
    "\N{RIGHT DOUBLE QUOTATION MARK}": "''",
    "\N{LATIN SMALL LETTER SHARP S}": r"\ss{}",
}
# Unicode's combining accents, and LaTeX's command for each.
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


@dataclass(frozen=True)
class Latex:
    """LaTeX that is written as it is. Pages and Markdown show `text`, or without it the source.

    Adding a plain string gives a `Latex` in which that string is still text.
    """

    source: str
    text: str = ""

    def __str__(self) -> str:
        return self.text or self.source

    def __add__(self, other: "Text") -> "Latex":
        return Latex(self.source + _latex_source(other), f"{self}{other}")

    def __radd__(self, other: str) -> "Latex":
        return Latex(_latex_source(other) + self.source, f"{other}{self}")


Text = str | Latex


def _latex_source(text: Text) -> str:
    return (
        text.source if isinstance(text, Latex) else "".join(map(_latex_character, re.sub(r"\s+", " ", text)))
    )


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def latex_text(text: Text) -> str:
    return _latex_source(text).strip()


def markdown_text(text: Text) -> str:
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(text).split()))


def heading(column: str) -> str:
    return column.replace("_", " ").capitalize()


def format_number(value: Any, spec: str | None = None) -> str:
    """Returns a cell's text: whole numbers in full, others to three digits or more, and a dash for a gap."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return GAP
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    if spec:
        return format(round(number) if spec.endswith("d") else number, spec)
    if number.is_integer() or abs(number) >= 1000:
        return f"{number:,.0f}"
    return f"{number:.{4 if abs(number) >= 100 else 3}g}"


def _cell(value: Any, spec: str | None) -> Text:
    return value if isinstance(value, Latex) else format_number(value, spec)


@dataclass(frozen=True)
class Table:
    headings: list[Text]
    rows: list[list[Text]]
    numeric: list[bool]
    caption: Text

    @classmethod
    def of(cls, frame: pd.DataFrame, caption: Text, formats: Mapping[str, str] | None = None) -> Self:
        """Formats a DataFrame. `formats` maps a column to a format such as ".2f", ",.0f" or ".1%"."""
        headings: list[Text] = [
            column if isinstance(column, Latex) else str(column) for column in frame.columns.tolist()
        ]
        specs = [(formats or {}).get(str(name)) for name in headings]
        rows = [list(map(_cell, row, specs)) for row in frame.itertuples(index=False)]
        numeric = [dtype.kind in "iuf" for dtype in frame.infer_objects().dtypes]
        return cls(headings, rows, numeric, caption)

    def markdown(self) -> str:
        lines = ["| " + " | ".join(map(markdown_text, row)) + " |" for row in [self.headings, *self.rows]]
        lines.insert(1, "|" + "".join("--:|" if numeric else "---|" for numeric in self.numeric))
        return "\n".join([*lines, "", markdown_text(self.caption), ""])

    def latex(self, label: str) -> str:
        """Returns a float for each page of rows, which needs only booktabs. Wide tables are set smaller."""
        widths = self._wrapped_widths()
        size = next(
            (name for most, name in _LATEX_SIZES.items() if sum(widths) + 2 * len(widths) <= most), "tiny"
        )
        sides = ["r" if numeric else "l" for numeric in self.numeric]
        columns = [
            f"p{{{width * _EM_PER_CHARACTER:.1f}em}}" if width < self._width(column) else sides[column]
            for column, width in enumerate(widths)
        ]
        lines = [r"% Needs \usepackage{booktabs}"]
        for first in range(0, max(len(self.rows), 1), ROWS_PER_PAGE):
            caption = rf"\caption{{{latex_text(self.caption)}}}\label{{tab:{label}}}"
            page = self.rows[first : first + ROWS_PER_PAGE]
            lines += [
                r"\clearpage\begin{table}" if first else r"\begin{table}",
                rf"\centering\{size}\setlength{{\tabcolsep}}{{0.45em}}",
                r"\tablename~\thetable, continued\par\medskip" if first else caption + r"\smallskip",
                rf"\begin{{tabular}}{{{''.join(columns)}}}",
                r"\toprule",
                " & ".join(self._stacked(column, side) for column, side in enumerate(sides)) + r" \\",
                r"\midrule",
                *(" & ".join(map(latex_text, row)) + r" \\" for row in page),
                r"\bottomrule",
                r"\end{tabular}",
                r"\end{table}",
            ]
        return "\n".join([*lines, ""])

    def _width(self, column: int) -> int:
        """Returns a column's width in characters, with the heading broken between words."""
        cells = (str(row[column]) for row in self.rows)
        return max(map(len, ["", *str(self.headings[column]).split(), *cells]))

    def _wrapped_widths(self) -> list[int]:
        """Returns each column's width. Phrases are wrapped sooner in a table that would be too wide."""
        widths = [self._width(column) for column in range(len(self.headings))]
        words = [
            max(map(len, " ".join(map(str, cells)).split()), default=0)
            for cells in zip(self.headings, *self.rows, strict=True)
        ]
        for most in range(PROSE_WIDTH, _NARROWEST_PROSE - 1, -1):
            wrapped = [
                min(width, PROSE_WIDTH, max(word, most)) for width, word in zip(widths, words, strict=True)
            ]
            if sum(wrapped) + 2 * len(wrapped) <= max(_LATEX_SIZES):
                break
        return wrapped

    def _stacked(self, column: int, side: str) -> str:
        if isinstance(title := self.headings[column], Latex):
            return title.source
        width = min(max(self._width(column), 8), PROSE_WIDTH)
        lines = textwrap.wrap(title, width, break_long_words=False, break_on_hyphens=False)
        stack = r" \\ ".join(map(latex_text, lines))
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}" if len(lines) > 1 else stack

    def html(self, most_rows: int) -> str:
        classes = [
            "number" if numeric else "prose" if self._width(column) > PROSE_WIDTH else "name"
            for column, numeric in enumerate(self.numeric)
        ]

        def row(cells: list[Text], tag: str) -> str:
            pairs = zip(classes, (html.escape(str(cell)) for cell in cells), strict=True)
            return "<tr>" + "".join(f'<{tag} class="{css}">{cell}</{tag}>' for css, cell in pairs) + "</tr>"

        body = "\n".join(row(cells, "td") for cells in self.rows[:most_rows])
        if (hidden := len(self.rows) - most_rows) > 0:
            body += f'<tr><td colspan="{len(self.headings)}">{hidden:,} more rows are in the files.</td></tr>'
        return f"<table><thead>{row(self.headings, 'th')}</thead><tbody>{body}</tbody></table>"
