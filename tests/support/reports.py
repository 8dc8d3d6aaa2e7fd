"""The built-in reports on small real results: those of the cut-down studies in tests/analysis/small/.

python tests/support/reports.py NAME             measures NAME.toml there, and stores NAME.json.gz beside it
python tests/support/reports.py NAME --draw DIR  draws the report of the stored results, to look at
"""

import argparse
import gzip
import json
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from hbslab import api
from hbslab.analysis import style
from hbslab.analysis.report import Report
from hbslab.analysis.results import Results
from hbslab.analysis.tables import Table, format_number

SMALL = Path(__file__).parents[1] / "analysis/small"


def small_results(name, fails=lambda record: False):
    """The stored results, in which the records that `fails` picks have failed."""
    document = json.loads(gzip.decompress((SMALL / f"{name}.json.gz").read_bytes()))
    for record in filter(fails, document["points"]):
        record.update(result={}, error="it trapped")
    return Results(document)


def measured(name):
    """Measures a cut-down study. What names this machine is left out."""
    with TemporaryDirectory() as folder:
        results = api.study(SMALL / f"{name}.toml", folder, jobs=1, report=False)
    assert [record["error"] for record in results.records(ok=False)] == []
    for record in results.records():
        record["provenance"] = {}
        record["result"].pop("provenance", None)
    results.document["study"].update(notebook=f"{name}.ipynb", extensions=[])
    return results


class Recording(Report):
    """Keeps what the sections add, and spares the time of writing it."""

    def __init__(self, results):
        super().__init__(results, None)
        self.figures, self.pictures, self.data, self.tables, self.shown = {}, {}, {}, {}, []
        self.verdicts, self.numbers = {}, {}

    def figure(self, name, figure, caption, basis, data=None):
        self.figures[name], self.pictures[name] = str(self._caption(caption, basis)), figure
        self.data[name] = style.noted_rows(figure) if data is None else data

    def table(self, name, frame, caption, basis, formats=None):
        self.tables[name] = Table.of(frame, self._caption(caption, basis), formats)

    def finding(self, claim, holds, evidence):
        self.verdicts[claim] = holds
        super().finding(claim, holds, evidence)

    def number(self, name, value, spec=None):
        self.numbers[name] = value
        return format_number(value, spec)

    def show(self, markup):
        self.shown.append(markup)

    def all_text(self):
        return "\n".join([*self.figures.values(), *self.shown, *map(Table.markdown, self.tables.values())])


def add_sections(name, report, only=None):
    """Runs each section on its own, as a stored notebook of the first release does."""
    for section in import_module(f"hbslab.analysis.studies.{name.replace('-', '_')}").SECTIONS:
        if only in (None, section.__name__):
            section(report)
    return report


def drawn(name, fails=lambda record: False, only=None):
    return add_sections(name, Recording(small_results(name, fails)), only)


def cells(table, heading):
    return [row[table.headings.index(heading)] for row in table.rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--draw", type=Path)
    options = parser.parse_args()
    if options.draw:
        report = Report(small_results(options.name), options.draw)
        report.show = lambda markup: markup.startswith("<figure") or print(markup)
        add_sections(options.name, report)
    else:
        text = json.dumps(measured(options.name).document, separators=(",", ":"))
        (SMALL / f"{options.name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
