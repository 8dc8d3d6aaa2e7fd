"""Whatever shows the cycles of a rejected signature says that it was rejected."""

import json

import pytest
from support.command_line import hbslab
from support.studies import invented_results

from hbslab import api
from hbslab.analysis import figures
from hbslab.analysis.pipeline import redraw
from hbslab.analysis.results import Results

PARAMS = "xmss:hash=ascon-xof,h=2,w=4"
VERIFY = f"xmss-verify --variant ascon --params {PARAMS}"


@pytest.fixture(scope="module")
def signatures():
    """The index of the bad one is 2^h, so it is rejected before any hash."""
    good = api.run("xmss-sign", "ascon", PARAMS).outputs["signature"]
    return {"good": good, "bad": "00000004" + good[8:]}


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("run", lambda found: found["outputs"]["valid"]),
        ("compare", lambda found: found["results"][0]["outputs"]["valid"]),
        ("profile --sequences", lambda found: found["outputs"]["valid"]),
        ("crosscheck", lambda found: found["valid"]),
        pytest.param("energy --slice 1000", lambda found: found["valid"], marks=pytest.mark.exhaustive),
    ],
)
def test_a_command(signatures, command, verdict):
    good, bad = (f"{command} {VERIFY} --signature {signature}" for signature in signatures.values())
    assert hbslab(bad).stdout.splitlines()[0].endswith("signature REJECTED")
    assert "reject" not in hbslab(good).stdout.lower()
    assert verdict(hbslab(f"{bad} --json").json) is False


def test_a_saved_result_that_a_profile_is_held_against(signatures, tmp_path):
    saved = tmp_path / "before.json"
    saved.write_text(hbslab(f"run {VERIFY} --json --signature {signatures['bad']}").stdout)
    lines = hbslab(f"profile {VERIFY} --against", saved).stdout.splitlines()
    assert [line.partition(":")[0] for line in lines if "REJECTED" in line] == ["Before"]
    assert hbslab(f"profile {VERIFY} --json --against", saved).json["before_valid"] is False


def test_frames_and_their_figures(signatures):
    good, bad = (api.run("xmss-verify", "ascon", PARAMS, signature=each) for each in signatures.values())
    assert ("rejected" in good.labels, "rejected" in bad.labels) == (False, True)
    table = api.frame([good, bad])
    for figure in (figures.comparison(table), figures.stacked_classes(table)):
        assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [
            "ascon",
            "ascon (rejected)",
        ]
    assert "rejected" in figures.sweep(table, "instructions").legends[0].get_texts()[0].get_text()
    assert "rejected" in figures.histogram(api.frame(bad, "histogram")).axes[0].get_xlabel()
    assert api.frame(bad, "functions")["rejected"].all()


def test_a_report(tmp_path):
    document = invented_results([({"variant": "base"}, 1000), ({"variant": "keccak"}, 10)])
    for point, valid in zip(document["points"], (True, False), strict=True):
        point["result"]["outputs"] = {"valid": valid}
    assert list(Results(document).summary()["rejected"]) == [False, True]
    (tmp_path / "results.json").write_text(json.dumps(document))
    assert redraw(tmp_path / "results.json").report_errors == []
    page, note = (tmp_path / "report.html").read_text(), "The signature was rejected at hash keccak shake128."
    assert f"<strong>{note}" in page
    assert all(note in part.partition("</figcaption>")[0] for part in page.split("<figcaption>")[1:])
    assert all(words in (tmp_path / "tables/cycles.md").read_text() for words in (note, "keccak (rejected)"))
