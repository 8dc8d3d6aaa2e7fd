"""What every built-in report must do, on the stored results of a cut-down copy of its study."""

import json
import re
import subprocess
import zlib
from functools import cache
from types import SimpleNamespace

import pytest
from matplotlib.container import BarContainer
from support import reports
from support.reports import SMALL, Recording, add_sections, cells

from hbslab.analysis.pipeline import redraw
from hbslab.analysis.results import Results
from hbslab.analysis.tables import GAP
from hbslab.latency import counts
from hbslab.latency.model import CycleModel
from hbslab.study.definition import built_in_studies, load_study
from hbslab.study.points import expand

MEASURED = sorted(path.stem for path in SMALL.glob("*.toml"))
SOFTWARE = ("base-ref", "base", "zbb")


def invented_run(point, size):
    cycles = size * (
        100 + (point["message_bytes"] or 0) + (point["output_bytes"] or 0) + (point["sample"] or 0)
    )
    function = {"calls": 1, "self_cycles": cycles // 2, "total_cycles": cycles}
    return {
        "basis": "rtl" if point["simulator"] == "rtl" else "model",
        **dict.fromkeys(
            ("cycles", "instructions", "spike_cycles", "spike_instructions", "predicted"), cycles
        ),
        **dict.fromkeys(
            ("hashes", "permutations", "chain_steps", "instructions_compared", "interrupts"), 500
        ),
        **dict.fromkeys(("background_cycles", "background_bytes", "device_cycles", "device_wait_cycles"), 0),
        "classes": dict.fromkeys(("load", "store", "permutation", "other"), cycles / 4),
        "histogram": [{"mnemonic": "lw", "class": "load", "count": 1, "cycles": cycles}],
        "functions": [{"name": name, **function} for name in ("hbs_xmss_prepare", "keccak")],
        "calls": [{"caller": "hbs_xmss_prepare", "callee": "keccak", "calls": 1, "cycles": cycles}],
        "outputs": {"signed_digests": ["5a" * 32]},
        "compared": True,
    }


def invented_cost(point, size):
    areas = dict.fromkeys(("core_ge", "state_ge", "round_ge", "control_ge"), 10_000 + size)
    counted = dict.fromkeys(("cells", "luts", "flip_flops", "added_luts", "added_flip_flops"), size)
    energies = dict.fromkeys(("cycles", "simulated_cycles", "energy_nj", "clock_nj", "power_mw"), size)
    clock = {"library": "cells", "period_ns": 6.0, "core_period_ns": 5.0}
    if point.kind == "energy":
        return {"basis": "energy", **energies, **clock}
    return {
        "basis": "synthesis",
        "area_ge": sum(areas.values()),
        "added_ge": size,
        **areas,
        **counted,
        **clock,
    }


def invented_card(point, size):
    lists = [f"{step}_{what}" for step in ("sign", "prepare") for what in ("cycles", "writes")]
    sizes = [f"{what}_bytes" for what in ("signature", "key", "ram", "memory", "code")]
    return {
        "basis": "model",
        "first_index": point["index"] or 0,
        **{name: [size] * point["signatures"] for name in lists},
        **dict.fromkeys(
            [*sizes, "cycles", "keygen_cycles", "keygen_writes", "worst_wear", "write_cycles"], size
        ),
    }


def invented_model(point, size):
    operations = [counts.STEP, counts.PATH_NODE, "chain, w = 16", "leaf, w = 16", "table, w = 16"]
    costs = dict.fromkeys(counts.PHASES, dict.fromkeys(operations, size / 10))
    hash_name = "ascon-xof" if point["variant"].startswith("ascon") else "shake128"
    model = CycleModel(point["variant"], hash_name, 32, [4, 16], 1, costs, 1, 0.0, 0.0, [], True)
    return {"basis": "fit", **model.to_json()}


INVENTORS = {"synth": invented_cost, "energy": invented_cost, "card": invented_card, "fit": invented_model}


@cache
def entries(study):
    """The model's check has hundreds of like points, and is slow, so two settings stand for them."""
    return [
        entry
        for entry in expand(load_study(study))
        if not entry.group.startswith("unseen")
        or (entry.point["params"] == "XMSS-SHAKE_20_256" and entry.point["message_bytes"] <= 20)
    ]


def invented_study(study, fails):
    records = []
    for entry in entries(study):
        point = entry.point
        size = 100 + zlib.crc32(point["variant"].encode()) % 900
        result = {} if fails(entry) else INVENTORS.get(point.kind, invented_run)(point, size)
        axes = {"group": entry.group, "kind": point.kind, "point": dict(point.values), "knobs": entry.knobs}
        records.append({**axes, "result": result, "error": None if result else "it trapped"})
    return Results({"study": {"name": study, "title": study}, "points": records})


def drawn(study, fails=lambda entry: False, only=None):
    if study in MEASURED:
        return reports.drawn(study, lambda record: fails(SimpleNamespace(**record)), only)
    return add_sections(study, Recording(invented_study(study, fails)), only)


@cache
def drawn_whole(study):
    return drawn(study)


@pytest.mark.parametrize("study", MEASURED)
def test_each_figure_has_its_numbers_and_no_bar_on_a_logarithmic_axis(study):
    report = drawn_whole(study)
    for name, figure in report.pictures.items():
        assert report.data[name] is not None and len(report.data[name]), name
        for axes in figure.axes:
            for bars in filter(lambda each: isinstance(each, BarContainer), axes.containers):
                assert (
                    axes.get_xscale if bars.orientation == "horizontal" else axes.get_yscale
                )() == "linear", name


@pytest.mark.exhaustive
@pytest.mark.parametrize("study", MEASURED)
def test_the_notebook_runs_in_a_kernel_on_results_measured_now(study, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(reports.measured(study).document))
    assert redraw(tmp_path).report_errors == []


@pytest.mark.parametrize("study", built_in_studies())
def test_it_draws_what_the_index_maps_to_a_paper_and_names_wide_ports(study):
    report = drawn_whole(study)
    assert {cover.ours for cover in load_study(study).covers} <= {*report.figures, *report.tables}
    assert "Undecided" not in report.all_text()

    wide = {
        record["point"]["variant"]
        for record in report.results.records()
        if record["knobs"].get("mem", 0) > 32 and "mem=" not in record["point"]["variant"]
    }
    for name, table in report.tables.items():
        named = {word.strip(".,:") for word in str(table.caption).split()}
        named.update(
            *(cells(table, heading) for heading in ("Variant", "Design") if heading in table.headings)
        )
        if named & wide:
            assert re.search(r"\bport\b", table.markdown(), re.IGNORECASE), name


@pytest.mark.parametrize("study", built_in_studies())
@pytest.mark.parametrize(
    "fails",
    [lambda entry: entry.point["variant"] not in SOFTWARE, lambda entry: entry.point["variant"] in SOFTWARE],
    ids=["hardware", "software"],
)
@pytest.mark.sample("hardware-*")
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
    def fails(entry):
        return (entry.group, entry.point["variant"], entry.point["message_bytes"]) == ("unseen", "base", 2)

    table = drawn("latency", fails, "unseen_settings").tables["model-errors"]
    assert [cell == GAP for cell in cells(table, "Verify")] == [True, False, False]


def test_tables_made_from_whole_curves_say_that_points_are_missing():
    def fails(entry):
        return entry.group == "hash-keccak" and entry.point["message_bytes"] == 4096

    for section, name in (("crossover_points", "crossovers"), ("equations", "equations")):
        assert "8 runs failed" in drawn("coupling", fails, section).tables[name].caption


def test_only_what_shows_a_published_figure_names_one_as_its_source():
    tables = drawn_whole("frontier").tables
    assert "published" in tables["xmss-early-auth"].caption
    assert "published" not in tables["xmss-precomputed"].caption


def test_a_cross_check_in_which_every_run_differs_does_not_hold():
    assert "Does not hold" in drawn("crosscheck", lambda entry: True, "agreement").all_text()
