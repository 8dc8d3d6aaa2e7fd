import subprocess
from dataclasses import replace

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from support.studies import invented_results

from hbslab.analysis import costs
from hbslab.analysis.captions import port_note
from hbslab.analysis.report import Report
from hbslab.analysis.results import Results
from hbslab.analysis.tables import GAP, Table, format_number

AWKWARD = [
    "<script>alert(1)</script>",
    "=SUM(1)",
    "50% & _x_",
    r"\input{x} $a^b~#",
    "[1] a|b *c*",
    "5 µs für 漢",
]


@pytest.fixture
def table():
    frame = pd.DataFrame({"A long heading, 50% & _x_": AWKWARD, "Cycles": [1234567, 2.5, None, 0, 1, 2]})
    return Table.of(frame, " ".join(AWKWARD))


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (1234567, None, "1,234,567"),
        (1234.56, None, "1,235"),
        (256.87, None, "256.9"),
        (0.012345, None, "0.0123"),
        (0.5, ".1%", "50.0%"),
        (12.0, ",d", "12"),
        (float("nan"), ".2f", GAP),
        (True, None, "yes"),
    ],
)
def test_numbers_are_readable(value, spec, text):
    assert format_number(value, spec) == text


def test_markdown_keeps_every_cell_as_text(table):
    tokens = MarkdownIt("commonmark").enable("table").parse(table.markdown())
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    assert ["".join(child.content for child in children) for children in inlines][2:-1:2] == AWKWARD


def test_html_keeps_every_cell_as_text_and_says_what_it_leaves_out(table):
    markup = table.html(most_rows=3)
    assert "&lt;script&gt;" in markup and "<script>" not in markup
    assert "3 more rows" in markup


def test_latex_escapes_and_uses_booktabs(table):
    latex = table.latex("trial")
    assert latex.isascii()
    assert r"50\% \& \_x\_ & -- \\" in latex
    assert r"\input" not in latex and r"\toprule" in latex and r"\hline" not in latex


@pytest.mark.exhaustive
@pytest.mark.parametrize("copies", [0, 1, 500])
def test_latex_compiles_at_any_length(table, tmp_path, copies):
    table = replace(table, rows=table.rows * copies)
    page = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        f"\n{table.latex('a')}"
        r"\end{document}"
    )
    (tmp_path / "page.tex").write_text(page)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_the_table_of_times_keeps_apart_what_the_table_of_cycles_does(tmp_path):
    document = invented_results(
        [({"variant": "base", "hedged": each}, 1000 + 2000 * each) for each in (False, True)]
    )
    cost = {"kind": "synth", "point": {"variant": "base"}, "result": {"period_ns": 2.0, "area_ge": 1000}}
    document["points"].append(document["points"][0] | cost)
    costs.time_at_own_clock(Report(Results(document), tmp_path))
    rows = (tmp_path / "tables/time.md").read_text().splitlines()[2:-2]
    assert [row.split(" | ")[-2] for row in rows] == ["2.00", "6.00"]


@pytest.mark.parametrize(
    ("ports", "note"),
    [
        ({"base": None, "keccak:mem=128": 128}, ""),
        ({"base": None, "keccak": 64}, " A coprocessor's own memory port has 64 bits."),
        (
            {"keccak": 64, "ascon:mem=32": 32},
            " A coprocessor's own memory port has 64 bits, unless mem says otherwise.",
        ),
    ],
)
def test_a_caption_states_the_wide_ports_that_no_name_does(ports, note):
    assert port_note(pd.DataFrame(ports.items(), columns=["variant", "knobs.mem"])) == note
