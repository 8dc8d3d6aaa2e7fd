"""A user's copy of a study, with their extension and their rival in it."""

import json
import re
import subprocess
import sys

import pytest
from support import reports
from support.command_line import hbslab
from support.reports import small_results
from support.scaffold import scaffold
from support.studies import measure, write_study

from hbslab.analysis import designs
from hbslab.analysis.report import NotRunError, Report
from hbslab.analysis.results import Results
from hbslab.study.published import read_source

RIVAL = """format = 1
label = "Rival & Co, 50%"
citation = "Invented for this test"

[tables.one]
where = "Table 1"
rows = [
  {added_kge = 20, clock_mhz = 500},
  {params = "XMSS-SHAKE_10_256", node = 60, node_nj = 90, sign = 40_000, verify = 35_000},
  {params = "XMSS-SHAKE_20_256", node = 60, sign = 41_000, verify = 36_000},
  {params = "SLH-DSA-SHAKE-128f", keygen = 99_000, sign = 2_000_000, verify = 150_000},
]
"""
# These are about one variant, the check on RTL, other hashes, or other people's designs.
APART = re.compile(r"histogram-|software|published-|ascon|sha2|.*-(192|256)f|xmss-precomputed-")
OURS_ALONE = ("rtl-check", "node-histograms")


def with_own_designs(study, folder):
    """The stored results, with the points of keccak-buf once more under a user's name, and a rival."""
    results = small_results(study)
    for record in [each for each in results.document["points"] if each["point"]["variant"] == "keccak-buf"]:
        results.document["points"].append(json.loads(json.dumps(record).replace("keccak-buf", "mine")))
    (folder / "rival.toml").write_text(RIVAL)
    results.document["study"]["published"] = [read_source(folder / "rival.toml").model_dump(mode="json")]
    return results


@pytest.mark.parametrize("study", ["frontier", "thesis", "pareto"])
def test_a_user_s_variant_and_rival_stand_in_every_figure_and_table(study, tmp_path):
    report = reports.drawn(study, with_own_designs(study, tmp_path))

    shown = [(name, rows.to_csv()) for name, rows in report.data.items()]
    shown += [(name, str(table.rows)) for name, table in report.tables.items()]
    shown = [(name, text) for name, text in shown if not APART.search(name)]
    assert len(shown) > 5
    assert [name for name, text in shown if "mine" not in text] == []
    assert [name for name, text in shown if "Rival & Co" not in text and name not in OURS_ALONE] == []


def test_a_rival_s_time_is_at_our_core_s_clock_and_its_area_has_our_core(tmp_path):
    results = with_own_designs("pareto", tmp_path)
    core = results.frame(kind="synth", variant="base").iloc[0]
    work = designs.Work("XMSS-SHAKE_10_256", ("xmss-sign", "xmss-verify"), "early-auth")

    usual, stated = (
        designs.theirs(results, work, only_own=True, stated_clocks=each).iloc[0] for each in (False, True)
    )

    assert (usual["cycles"], usual["area_ge"]) == (75_000, core["area_ge"] + 20_000)
    assert (usual["time_us"], stated["time_us"]) == pytest.approx((75 * core["period_ns"], 150))


def test_a_copy_runs_under_its_folder_s_name_with_an_extension_and_a_rival(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scaffold(tmp_path)
    hbslab("new-study ours --from Thesis")
    text = (tmp_path / "ours/study.toml").read_text()
    text = re.sub(r"# (extensions|published)", r"\1", text).replace("myext", "demo")
    text = re.sub(r"variants = \[.*", 'variants = ["base", "demo"]', text).replace(', "rtl"', "")
    (tmp_path / "ours/study.toml").write_text(text.partition("[groups.signatures]")[0])
    (tmp_path / "ours/rival.toml").write_text(RIVAL, encoding="utf-8-sig", newline="\r\n")

    assert hbslab("study ours/study.toml --jobs 1 --json").json["report_errors"] == []

    numbers = (tmp_path / "results/ours/figures/node-cycles.csv").read_text()
    assert "demo" in numbers and '"Rival & Co, 50%",True,60' in numbers
    assert r"Rival \& Co, 50\%" in (tmp_path / "results/ours/tables/node-breakdown.tex").read_text()
    assert r"\newcommand{\oursNodeDemo}" in (tmp_path / "results/ours/numbers.tex").read_text()
    assert "thesis" in hbslab("new-study other --from thesys").refusal
    assert "ours" in hbslab("new-study ours --from thesis").refusal


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("sign = 40_000", 'sign = "40,000"', r"rival.toml:\d+.*positive number"),
        ("XMSS-SHAKE_10_256", "XMSS-SHAKE-10", r"rival.toml:\d+.*XMSS-SHAKE_10_256"),
        ("added_kge = 20", "added_kge = 20, area_kge = 60", "keep one"),
        ('where = "Table 1"', "", "where is missing"),
        ("label", "lable", "label"),
    ],
)
def test_a_mistake_in_published_figures_is_refused_with_its_place(tmp_path, old, new, cause):
    (tmp_path / "rival.toml").write_text(RIVAL.replace(old, new))
    study = write_study(tmp_path, 'workloads = "hash"\nvariants = "base"\npublished = ["rival.toml"]')

    assert re.search(cause, hbslab("study --dry-run", study).refusal)


def test_a_notebook_whose_study_has_not_run_offers_the_call_that_runs_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path, 'workloads = "hash"\nvariants = "base"')
    with pytest.raises(NotRunError, match="has not run") as refusal:
        Report.open("results/trial", study="trial.toml")

    exec(re.search("import hbslab.*", str(refusal.value))[0])

    assert "<table" in Report.open("results/trial", study="trial.toml").results._repr_html_()


def test_pandas_can_be_imported_beside_a_folder_of_results_named_bottleneck(tmp_path):
    measure(write_study(tmp_path, 'workloads = "hash"\nvariants = "base"'), tmp_path / "bottleneck")

    subprocess.run([sys.executable, "-c", "import pandas"], cwd=tmp_path, check=True)
    assert len(Results.load(tmp_path / "bottleneck").frame()) == 1
