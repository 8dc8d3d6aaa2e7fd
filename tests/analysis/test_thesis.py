"""The report of `thesis`, drawn from a small real study of the same shape."""

import copy

import pytest
from support.studies import measure, write_study

from hbslab.analysis.report import Report
from hbslab.analysis.results import Results
from hbslab.analysis.studies import thesis
from hbslab.study.definition import built_in_studies, load_study


class Recording(Report):
    def __init__(self, document, folder):
        super().__init__(Results(document), folder)
        self.verdicts = []

    def finding(self, claim, holds, evidence):
        self.verdicts.append(holds)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    """A low tree and one index. Copies of Spike's points stand in for the RTL's, to spare six models."""
    folder = tmp_path_factory.mktemp("thesis")
    text = built_in_studies()["thesis"].read_text()
    edits = {
        "XMSS-SHAKE_10_256": "xmss:h=2",
        "{from = 320, to = 335}": "0",
        ', "rtl"': "",
        "\nnotebook": "\n#",
    }
    for old, new in edits.items():
        text = text.replace(old, new)
    measure(write_study(folder, text), folder)
    document = dict(Results.load(folder).document)
    for record in copy.deepcopy([each for each in document["points"] if each["group"] == "node"]):
        record["point"]["simulator"] = "rtl"
        document["points"].append(record)
    return document


def test_it_draws_all_that_the_study_maps_to_the_paper(document, tmp_path):
    report = Recording(document, tmp_path)
    for section in thesis.SECTIONS:
        section(report)
    assert {cover.ours for cover in load_study("thesis").covers} <= {
        path.stem for path in tmp_path.glob("*/*")
    }
    assert report.verdicts == [True] * 4


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        (lambda record: record["result"].update(cycles=record["result"]["cycles"] + 1), False),
        (lambda record: record["result"]["histogram"][0].update(count=0), False),
        (lambda record: record.update(result={}, error="it hung"), None),
    ],
    ids=["cycle", "histogram", "failed"],
)
def test_it_claims_no_check_on_rtl_that_did_not_pass(document, tmp_path, fault, verdict):
    document = copy.deepcopy(document)
    fault(document["points"][-1])
    report = Recording(document, tmp_path)
    thesis.rtl_check(report)
    assert report.verdicts == [verdict]


def test_a_variant_that_failed_leaves_gaps(document, tmp_path):
    document = copy.deepcopy(document)
    for record in document["points"]:
        if record["point"]["variant"] in (thesis.PROFILED, thesis.FASTEST):
            record.update(result={}, error="it trapped")
    report = Recording(document, tmp_path)
    for section in thesis.SECTIONS:
        section(report)
    assert report.verdicts == [None] * 4
