"""Writes numbers.tex, which has a LaTeX macro for each number that a report's prose quotes."""

import re
from pathlib import Path

from hbslab.analysis.tables import latex_text

FILE = "numbers.tex"
_HEAD = "% Written by hbslab from the study's results. Put {} after a macro that a space follows.\n"
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def macro_name(study: str, name: str) -> str:
    """Returns the words of both in camel case. A macro's name has letters only, so digits are spelt out."""
    spelt = re.sub("[0-9]", lambda digit: f" {_DIGITS[int(digit[0])]} ", f"{study} {name}")
    first, *others = re.findall("[a-z]+", spelt.lower()) or ["number"]
    return "".join([first, *map(str.capitalize, others)])


def define(path: Path, macro: str, text: str) -> None:
    """Adds or replaces one macro. The others stay, since a notebook's cells run in any order."""
    start = rf"\newcommand{{\{macro}}}"
    # In braces a comma takes no space after it in a formula.
    value = re.sub("^-(?=[0-9])", r"\\ensuremath{-}", latex_text(text)).replace(",", "{,}")
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)[1:] if path.exists() else []
    kept = [line for line in lines if not line.startswith(start)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join([_HEAD, *sorted([*kept, f"{start}{{{value}}}\n"])]), encoding="utf-8")
