"""What every built-in report must do, on a thinned copy of its study's real results."""

import json
import re
import subprocess
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from matplotlib.container import BarContainer
from support import reports
from support.reports import Recording, cells, small_results

from hbslab.analysis.notebooks import section_names
from hbslab.analysis.pipeline import redraw
from hbslab.analysis.tables import GAP
from hbslab.study.definition import built_in_studies, load_study
from hbslab.study.points import expand

SOFTWARE = ("base-ref", "base", "zbb")
RELEASED_CALLS = (Path(__file__).parents[1] / "released/sections.txt").read_text().split()


def drawn(study, fails, only=None):
    return reports.drawn(study, small_results(study, fails), only)


drawn_whole = cache(reports.drawn)


def has_bars_on_a_logarithmic_axis(axes):
    bars = [each for each in axes.containers if isinstance(each, BarContainer)]
    scales = {axes.get_xscale() if each.orientation == "horizontal" else axes.get_yscale() for each in bars}
    return bool(scales - {"linear"})


@pytest.mark.parametrize("study", built_in_studies())
def test_it_draws_what_the_index_maps_to_a_paper_with_its_numbers_and_names_wide_ports(study):
    report = drawn_whole(study)
    assert {cover.ours for cover in load_study(study).covers} <= {*report.figures, *report.tables}
    undecided = [claim for claim, holds in report.verdicts.items() if holds is None]
    assert all("fewest LUTs" in claim for claim in undecided), undecided  # That one is within the noise.
    for name, figure in report.pictures.items():
        assert report.data[name] is not None and len(report.data[name]), name
        assert not any(map(has_bars_on_a_logarithmic_axis, figure.axes)), name

    wide = {
        record["point"]["variant"]
        for record in report.results.records()
        if record["knobs"].get("mem", 0) > 32 and "mem=" not in record["point"]["variant"]
    }
    for name, table in report.tables.items():
        assert [heading for heading in table.headings if set(cells(table, heading)) == {GAP}] == [], name
        named = {word.strip(".,:") for word in str(table.caption).split()}
        named.update(
            *(cells(table, heading) for heading in ("Variant", "Design") if heading in table.headings)
        )
        if named & wide:
            assert re.search(r"\bport\b", table.markdown(), re.IGNORECASE), name


@pytest.mark.parametrize("study", built_in_studies())
@pytest.mark.parametrize(
    "fails",
    [
        lambda record: record["point"]["variant"] not in SOFTWARE,
        lambda record: record["point"]["variant"] in SOFTWARE,
    ],
    ids=["hardware", "software"],
)
@pytest.mark.sample("hardware-thesis", "hardware-pareto", "hardware-unrolling", "hardware-smartcard")
def test_failed_points_leave_gaps(study, fails):
    assert not re.search(r"\bnan\b", drawn(study, fails).all_text())


@pytest.mark.exhaustive
@pytest.mark.parametrize("study", built_in_studies())
def test_every_table_fits_a_page_of_150_mm(study, tmp_path):
    tables = "".join(table.latex(name) for name, table in drawn_whole(study).tables.items())
    preamble = r"\documentclass{article}\usepackage{booktabs}\textwidth=150mm\begin{document}"
    (tmp_path / "page.tex").write_text(f"{preamble}\n{tables}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_a_failed_run_is_not_hidden_in_the_models_largest_error():
    def fails(record):
        point = record["point"]
        return (record["group"], point["variant"], point.get("message_bytes")) == ("unseen", "base", 2)

    table = drawn("latency", fails, "unseen_settings").tables["model-errors"]
    assert [cell == GAP for cell in cells(table, "Verify")] == [True, False, False]


def test_tables_made_from_whole_curves_say_that_points_are_missing():
    def fails(record):
        return record["group"] == "hash-keccak" and record["point"]["message_bytes"] == 4096

    for section, name in (("crossover_points", "crossovers"), ("equations", "equations")):
        assert "8 runs failed" in drawn("coupling", fails, section).tables[name].caption


def test_only_what_shows_a_published_figure_names_one_as_its_source():
    tables = drawn_whole("frontier").tables
    assert "published" in tables["xmss-early-auth"].caption
    assert "published" not in tables["xmss-precomputed"].caption


def test_a_cross_check_in_which_every_run_differs_does_not_hold():
    assert "Does not hold" in drawn("crosscheck", lambda record: True, "agreement").all_text()


def test_the_calls_of_the_first_release_s_notebooks_still_draw():
    for call in RELEASED_CALLS:
        module, _, section = call.rpartition(".")
        assert callable(getattr(import_module(f"hbslab.analysis.{module}"), section))
    report = Recording(small_results("unrolling"))
    import_module("hbslab.analysis.studies.unrolling").optima(report)
    assert list(report.tables) == ["optima"]


def test_prose_takes_the_port_s_width_from_the_results():
    results = small_results("thesis")
    for record in results.document["points"]:
        if "mem" in record["knobs"]:
            record["knobs"]["mem"] = 128
    text = reports.drawn("thesis", results).all_text()
    assert "128 bits" in text and not re.search(r"\b64.bit", text)


@pytest.mark.exhaustive
@pytest.mark.parametrize("study", built_in_studies())
def test_each_section_runs_alone_and_the_whole_in_a_kernel(study, tmp_path):
    results = small_results(study)
    for section in section_names(study):
        reports.drawn(study, results, section)
    (tmp_path / "results.json").write_text(json.dumps(results.document))

    assert redraw(tmp_path).report_errors == []
    for figure in tmp_path.glob("figures/*.pdf"):
        assert b"/Type3" not in figure.read_bytes() and figure.with_suffix(".csv").exists()


@pytest.mark.exhaustive
@pytest.mark.parametrize("study", built_in_studies())
def test_the_stored_points_are_still_those_of_the_study(study):
    def named(group, kind, point):
        return group, kind, point["variant"], point.get("workload")

    now = {named(each.group, each.point.kind, each.point.values) for each in expand(load_study(study))}
    stored = {named(each["group"], each["kind"], each["point"]) for each in small_results(study).records()}
    assert stored <= now, "store them again with tests/support/reports.py"
