"""A user's copy of a study, with their extension and their rival in it."""

import json
import re
import subprocess
import sys
import tomllib

import pandas as pd
import pytest
from support import reports
from support.command_line import hbslab
from support.reports import small_results
from support.scaffold import scaffold
from support.studies import measure, write_study

from hbslab.analysis import costs, designs
from hbslab.analysis.notebooks import run_sections
from hbslab.analysis.report import NotRunError, Report
from hbslab.analysis.results import Results
from hbslab.study.copies import study_files
from hbslab.study.definition import built_in_studies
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


def with_own_designs(study, folder, rival=RIVAL):
    """The stored results, with the points of keccak-buf once more under a user's name, and a rival."""
    results = small_results(study)
    for record in [each for each in results.document["points"] if each["point"]["variant"] == "keccak-buf"]:
        results.document["points"].append(json.loads(json.dumps(record).replace("keccak-buf", "mine")))
    (folder / "rival.toml").write_text(rival)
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


def rival_with(*rows, label="Rival"):
    listed = ", ".join(f"{{{row}}}" for row in rows)
    return f'format = 1\nlabel = "{label}"\ncitation = "Invented"\n[tables.t]\nwhere = "1"\nrows = [{listed}]'


def test_two_rows_for_one_work_stay_two_designs_and_a_row_s_cost_beats_the_shared_one(tmp_path):
    rival = rival_with(
        "clock_mhz = 100, area_kge = 50",
        'params = "XMSS-SHAKE_10_256", sign = 10_000, verify = 90_000',
        'params = "XMSS-SHAKE_10_256", sign_us = 40, verify_us = 10, period_ns = 2, added_kge = 9',
    )
    results = with_own_designs("pareto", tmp_path, rival)
    core = results.frame(kind="synth", variant="base")["area_ge"].iloc[0]
    work = designs.Work("XMSS-SHAKE_10_256", ("xmss-sign", "xmss-verify"), "early-auth")

    rows = designs.theirs(results, work, only_own=True)

    found = rows[["design", "cycles", "area_ge"]].to_numpy().tolist()
    assert found == [["Rival", 100_000, 50_000], ["Rival (2)", 25_000, core + 9_000]]
    assert "No schedule is stated for Rival and Rival (2)" in designs.cost_note(rows)


def test_a_rival_with_the_name_of_one_of_ours_stands_beside_it(tmp_path):
    rival = rival_with('params = "SLH-DSA-SHAKE-128f", sign = 9_000_000', label="SLotH")
    work = designs.Work("SLH-DSA-SHAKE-128f", ("slh-sign",))

    rows = designs.theirs(with_own_designs("pareto", tmp_path, rival), work).set_index("design", drop=False)

    assert list(rows["cycles"][["SLotH", "SLotH (2)"]]) == [4_638_463, 9_000_000]
    assert "not the author's" in designs.cost_note(rows)


@pytest.mark.parametrize(
    ("study", "section", "height", "figure"),
    [("frontier", "frontier", 20, "frontier"), ("pareto", "xmss", 10, "pareto-xmss-2")],
)
def test_a_rival_that_only_verifies_is_drawn(tmp_path, study, section, height, figure):
    rival = rival_with(f'params = "XMSS-SHAKE_{height}_256", verify = 20_000, added_kge = 9')

    rows = reports.drawn(study, with_own_designs(study, tmp_path, rival), section).data[figure]

    assert list(rows.loc[rows["design"] == "Rival", "cycles"]) == [20_000]


def test_another_height_gets_its_own_front_and_another_hash_is_named():
    results = small_results("pareto")
    moved = {"keccak-chain": "XMSS-SHAKE_20_256", "keccak-pad": "XMSS-SHA2_10_256"}
    for record in results.document["points"]:
        if record["group"] == "xmss" and (params := moved.get(record["point"]["variant"])):
            record["point"]["params"] = record["result"]["params"] = params

    report = reports.drawn("pareto", results, "xmss")

    assert "XMSS-SHA2_10_256 ran on keccak-pad" in report.figures["pareto-xmss"]
    assert "keccak-chain" not in set(report.data["pareto-xmss"]["design"])
    assert report.figures["pareto-xmss-2"].startswith("XMSS-SHAKE_20_256")


def test_the_default_library_and_another_are_never_mixed():
    results = small_results("unrolling")
    for record in [each for each in results.document["points"] if each["kind"] == "synth"]:
        results.document["points"].append(other := json.loads(json.dumps(record)))
        other["point"]["liberty"] = "nangate45"
        other["result"].update(library="N45", period_ns=1, core_period_ns=1)

    with pytest.raises(ValueError, match="differ in liberty"):
        costs.by_variant(results.frame(kind="synth"))
    report = reports.Recording(results)
    run_sections("default", report, ["cycles", "time_at_own_clock"])
    assert set(reports.cells(report.tables["time-2"], "Period (ns)")) == {"1.00"}
    assert "1.00" not in reports.cells(report.tables["time"], "Period (ns)")


def test_a_label_renames_an_unverified_variant_too(tmp_path):
    report = Report(small_results("unrolling"), tmp_path)
    report.labels = {"mine": "Ours"}

    report.table("trial", pd.DataFrame({"Design": ["mine (unverified)"]}), "", [])

    assert "Ours (unverified)" in (tmp_path / "tables/trial.md").read_text()


@pytest.mark.parametrize("study", built_in_studies())
def test_every_copy_has_its_folder_s_name(study):
    assert tomllib.loads(study_files(study, "mine")["study.toml"])["name"] == "mine"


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
        ("keygen = 99_000", "node = 30", r"rival.toml:\d+.*XMSS chain"),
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
