"""The built-in reports on real results: a thinned copy of each study's, in tests/analysis/small/.

python tests/support/reports.py results/NAME...   thins the results of these studies, and stores them there
"""

import json
import lzma
import sys
from collections import defaultdict
from pathlib import Path

from hbslab.analysis import style
from hbslab.analysis.notebooks import run_sections, section_names
from hbslab.analysis.report import Report
from hbslab.analysis.results import Results
from hbslab.analysis.tables import Table, format_number

SMALL = Path(__file__).parents[1] / "analysis/small"
KEPT_OF_AXIS = {"sample": 2, "index": 2, "message_bytes": 6, "output_bytes": 6}
WITH_PROFILES = ("thesis", "bottleneck")


def small_results(name, fails=lambda record: False):
    """The stored results, in which the records that `fails` picks have failed."""
    document = json.loads(lzma.decompress((SMALL / f"{name}.json.xz").read_bytes()))
    for record in filter(fails, document["points"]):
        record.update(result={}, error="it trapped")
    return Results(document)


def thinned(document):
    """Keeps a few evenly spread values of each long axis, and nothing that names a machine."""
    points = document["points"]
    for axis, most in KEPT_OF_AXIS.items():
        values = defaultdict(set)
        for record in points:
            values[record["group"]].update({record["point"].get(axis)} - {None})
        kept = {
            group: {None, *(sorted(each)[round(n * (len(each) - 1) / (most - 1))] for n in range(most))}
            for group, each in values.items()
            if each
        }
        points = [each for each in points if each["point"].get(axis) in kept.get(each["group"], [None])]
    bulky = () if document["study"]["name"] in WITH_PROFILES else ("histogram", "functions", "calls")
    for record in points:
        record["provenance"] = {}
        for key in ("provenance", *bulky):
            record["result"].pop(key, None)
    return document | {"points": points}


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


def drawn(name, results=None, only=None):
    """Runs a built-in notebook, or one section of it, by default on its study's stored results."""
    report = Recording(results or small_results(name))
    run_sections(name, report, [only] if only else section_names(name))
    return report


def cells(table, heading):
    return [row[table.headings.index(heading)] for row in table.rows]


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        small = thinned(dict(Results.load(folder).document))
        text = json.dumps(small, separators=(",", ":"))
        (SMALL / f"{small['study']['name']}.json.xz").write_bytes(lzma.compress(text.encode()))
