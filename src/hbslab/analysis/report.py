"""What a notebook adds to its report. Each call writes the files and shows the result in the notebook."""

import base64
import html
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text as Label

from hbslab.analysis import macros, style
from hbslab.analysis.render import FOLDER_VARIABLE, RESULTS_VARIABLE, markdown_html, rejection_note
from hbslab.analysis.results import Results
from hbslab.analysis.tables import GAP, Table, Text, format_number, latex_text
from hbslab.basis import Basis, describe
from hbslab.errors import InputError
from hbslab.isa.cores import DEFAULT_CORE
from hbslab.isa.memory import IDEAL
from hbslab.study.records import csv_cell, results_file

MOST_ROWS_SHOWN = 300
VERDICTS = {True: ("holds", "Holds"), False: ("fails", "Does not hold"), None: ("open", "Undecided")}
IN_PROGRESS: "ContextVar[Report | None]" = ContextVar("in_progress", default=None)
"""The report that a notebook's cells add to while they run outside a kernel."""
# LaTeX finds the picture beside this file, wherever the document is.
_FIGURE_FLOAT = r"""%% Needs \usepackage{graphicx}
\begin{figure}
\centering
\includegraphics[width=\ifdim %(width).1fpt>\linewidth \linewidth\else %(width).1fpt\fi]%%
  {\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi %(name)s.pdf}
\caption{%(caption)s}\label{fig:%(name)s}
\end{figure}
"""


class NotRunError(InputError):
    """A notebook was opened before its study has run."""

    def _render_traceback_(self) -> list[str]:
        """Makes IPython show the message without a traceback."""
        return [str(self)]


def verdict(holds: object, numbers: Iterable[float]) -> bool | None:
    """Returns `holds` for `Report.finding`, or None if it rests on a missing number, or on none."""
    known = pd.Series(list(numbers), dtype=float).notna()
    return bool(holds) if len(known) and known.all() else None


def _results_of(path: Path, study: str | None) -> Path:
    """Finds the results, which may have been written from the folder above a study's own."""
    files = [results_file(place) for place in ([path, ".." / path] if study else [path])]
    if found := [file for file in files if file.is_file()]:
        return max(found, key=lambda file: file.stat().st_mtime)
    study, out = study or path.name, str(path.parent if path.suffix == ".json" else path)
    raise NotRunError(
        f"The study has not run: {out} holds no results.json. Run this in a cell, then this cell again:\n\n"
        f"    import hbslab; hbslab.study({study!r}, out={out!r}, report=False)\n\n"
        f"In a terminal in this folder, that is: {shlex.join(['hbslab', 'study', study, '--out', out])}"
    )


def _marked_too(labels: Mapping[str, Text]) -> dict[str, Text]:
    marks = ("", " (rejected)", " (unverified)", " (rejected) (unverified)")
    return {old + mark: new + mark for old, new in labels.items() for mark in marks}


@style.styled
def _relabel(figure: Figure, labels: Mapping[str, Text]) -> None:
    drawn = {style.plain(old): style.plain(new) for old, new in _marked_too(labels).items()}
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if drawn.keys() & (ticks := [tick.get_text() for tick in axis.get_ticklabels()]):
            axis.set_ticks(axis.get_ticklocs(), [drawn.get(tick, tick) for tick in ticks])
    for label in figure.findobj(Label):
        label.set_text(drawn.get(label.get_text(), label.get_text()))


class Report:
    def __init__(self, results: Results, folder: Path) -> None:
        self.results = results
        self.folder = folder
        self.labels: Mapping[str, Text] = {}
        """Other words for a variant, or for any whole label, heading or cell of the figures and tables."""
        self._numbers: dict[str, str] = {}

    @classmethod
    def open(cls, path: Path | str, study: str | None = None) -> "Report":
        """Opens the report of the results in a folder, or under `hbslab study` that of the running study.

        `study` is what to run if there are no results yet: a built-in study's name, or a study file.
        """
        if report := IN_PROGRESS.get():
            return report
        running = os.environ.get(RESULTS_VARIABLE)
        file = Path(running) if running else _results_of(Path(path), study)
        return cls(Results.load(file), Path(os.environ.get(FOLDER_VARIABLE) or file.parent))

    @cached_property
    def _rejections(self) -> str:
        """The note on rejected signatures. Every caption has it, since a figure may be used alone."""
        return rejection_note(self.results.records())

    @cached_property
    def _system(self) -> str:
        """Names an unusual core or memory that all points share. Rows and series name one that varies."""
        notes = []
        for choice, usual in (("core", DEFAULT_CORE.name), ("memory", IDEAL.label)):
            chosen = {record["point"].get(choice) for record in self.results.records()} - {None}
            if len(chosen) == 1 and usual not in chosen:
                notes.append(f"The {choice} is {chosen.pop()}.")
        return " ".join(notes)

    def _caption(self, caption: Text, basis: Basis | Iterable[Basis]) -> Text:
        notes = " ".join(filter(None, [self._system, self._rejections, describe(basis)]))
        return caption + f" {notes}" if caption and notes else caption or notes

    def basis(self, group: str | None, *further: Basis) -> list[Basis]:
        """Returns the kinds of number in a group of points, or in all of them, and these further ones."""
        return [*self.results.basis(group), *further]

    def figure(
        self,
        name: str,
        figure: Figure,
        caption: Text,
        basis: Basis | Iterable[Basis],
        data: pd.DataFrame | None = None,
    ) -> None:
        """Writes figures/NAME as PDF, SVG and PNG, as a float for LaTeX, and its numbers as CSV.

        Our figure functions know their numbers. For a figure of your own, give them as `data`.
        """
        stem, whole = self._stem("figures", name), self._caption(caption, basis)
        if (rows := style.noted_rows(figure) if data is None else data) is not None:
            rows = rows.reset_index(drop=not any(rows.index.names)).rename(columns=csv_cell).map(csv_cell)
            rows.to_csv(f"{stem}.csv", index=False, float_format="%.12g", lineterminator="\n")
        if self.labels:
            _relabel(figure, self.labels)
        style.save(figure, stem)
        values = {"name": name, "width": figure.get_figwidth() * 72.27, "caption": latex_text(whole)}
        Path(f"{stem}.tex").write_text(_FIGURE_FLOAT % values, encoding="utf-8")
        svg = base64.b64encode(Path(f"{stem}.svg").read_bytes()).decode()
        size, words = f"width:{figure.get_figwidth() * 1.35:.2f}in", html.escape(str(caption))
        image = f'<img style="{size}" alt="{words}" src="data:image/svg+xml;base64,{svg}">'
        self._show_captioned("figures", name, image, whole)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: Text,
        basis: Basis | Iterable[Basis],
        formats: Mapping[str, str] | None = None,
    ) -> None:
        """Writes tables/NAME.md and .tex. `formats` maps a column to a format such as ".2f" or ".1%"."""
        stem = self._stem("tables", name)
        table = Table.of(frame, self._caption(caption, basis), formats)
        labels = _marked_too(self.labels)
        for cells in (table.headings, *table.rows):
            cells[:] = [labels.get(str(cell), cell) for cell in cells]
        Path(f"{stem}.md").write_text(table.markdown(), encoding="utf-8")
        Path(f"{stem}.tex").write_text(table.latex(name), encoding="utf-8")
        self._show_captioned("tables", name, table.html(MOST_ROWS_SHOWN), table.caption)

    def number(self, name: str, value: float, spec: str | None = None) -> str:
        """Returns a number as text for the prose, and defines it as a macro in numbers.tex."""
        text, macro = format_number(value, spec), macros.macro_name(self.results.name, name)
        if self._numbers.setdefault(macro, name) != name:
            raise InputError(f"{name!r} and {self._numbers[macro]!r} would both be \\{macro}; rename one")
        macros.define(self.folder / macros.FILE, macro, text)
        return text

    def finding(self, claim: str, holds: bool | None, evidence: str) -> None:
        """Shows a claim and its verdict. Pass None if data is missing: a comparison with NaN is false."""
        css, verdict = VERDICTS[None if holds is None else bool(holds)]
        evidence = re.sub(r"[+-]?\bnan\b%?", GAP, evidence) if holds is None else evidence
        self.show(
            f'<p class="finding {css}"><strong>{verdict}:</strong> {html.escape(claim)}<br>'
            f"<span>{html.escape(evidence)}</span></p>"
        )

    def warn(self, sentences: Iterable[str]) -> None:
        """Shows each sentence as something that the report lacks."""
        for sentence in sentences:
            self.show(f'<div class="gap"><p>{html.escape(sentence)}</p></div>')

    def text(self, markdown: str) -> None:
        self.show(markdown_html(markdown))

    def show(self, markup: str) -> None:
        """Shows HTML in the notebook, if there is one."""
        from IPython.core.interactiveshell import InteractiveShell

        if InteractiveShell.initialized():
            InteractiveShell.instance().display_pub.publish({"text/html": markup})

    def _stem(self, folder: str, name: str) -> Path:
        if not re.fullmatch(r"\w[\w.+-]{0,150}", name, re.ASCII):
            raise InputError(f"{name!r} cannot name a file in {folder}/; use letters, digits and dashes")
        (self.folder / folder).mkdir(parents=True, exist_ok=True)
        return self.folder / folder / name

    def _show_captioned(self, folder: str, name: str, content: str, caption: Text) -> None:
        self.show(
            f'<figure id="{folder}-{name}"><div>{content}</div>'
            f"<figcaption>{html.escape(str(caption))} <code>{folder}/{name}</code></figcaption></figure>"
        )
