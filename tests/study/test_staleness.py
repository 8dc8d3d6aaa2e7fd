"""A change to anything that a result depends on reaches the result, through every cache on the way."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from support import command_line
from support.studies import csv_rows, hbslab, measure, write_study

from hbslab import Results
from hbslab.cost.library_files import default_liberty
from hbslab.isa import resolve_variant
from hbslab.paths import SOURCE_FOLDERS, data_root
from hbslab.study.definition import load_study
from hbslab.study.kinds.design import Synth
from hbslab.study.local_pool import LocalPool
from hbslab.study.points import expand
from hbslab.study.tasks import Task, perform
from hbslab.study.user_files import UserFiles
from hbslab.tools import conda
from hbslab.tools.spike import find_spike
from hbslab.tools.toolchain import GCC

STUDY = 'workloads = "hash"\nvariants = "keccak"\nsimulator = "{}"'
NOP = '__asm__ volatile("nop");'


def measured(folder, simulator="spike", status=0, **variables):
    measure(write_study(folder, STUDY.format(simulator)), folder / "out", status=status, **variables)
    return csv_rows(folder / "out")[0]


@pytest.fixture
def edited(tmp_path):
    """Makes a copy of the product with one edit, and returns the variables that select it."""

    def edit(name, old, new):
        copy = tmp_path / "copy"
        for folder in ("src", *SOURCE_FOLDERS):
            shutil.copytree(data_root() / folder, copy / folder)
        text = (copy / name).read_text()
        assert old in text
        (copy / name).write_text(text.replace(old, new, 1))
        return {"PYTHONPATH": str(copy / "src")}

    return edit


@pytest.mark.parametrize(
    "change",
    [
        ("kernels/programs/hash.c", "hbs_region_end();", f"{NOP} hbs_region_end();"),
        ("compiler/include/hbs_runtime.h", "HBS_MARKER(3)", f"{NOP} HBS_MARKER(3)"),
        ("src/hbslab/tools/toolchain.py", '"-O2"', '"-O1"'),
        ("isa/keccak.yaml", 'latency: "max(', 'latency: "5 + max('),
    ],
    ids=["source", "header", "flag", "description"],
)
@pytest.mark.sample("header", "description")
def test_an_edit_changes_the_cycles(tmp_path, edited, change):
    assert measured(tmp_path)["cycles"] != measured(tmp_path, **edited(*change))["cycles"]


@pytest.mark.parametrize(
    ("simulator", "change"),
    [
        ("spike", ("spike-ext/keccak/keccak_unit.h", "step * knob::rounds", "0 * step")),
        ("rtl", ("rtl/keccak/hbs_keccak_rounds.sv", "8'h01", "8'h03")),
    ],
    ids=["behaviour", "rtl"],
)
@pytest.mark.sample("behaviour")
def test_a_fault_in_the_hardware_is_not_hidden_by_an_earlier_result(tmp_path, edited, simulator, change):
    assert measured(tmp_path, simulator)["ok"] == "True"
    assert "reference" in measured(tmp_path, simulator, status=1, **edited(*change))["error"]


def newer(path, real, option, more=""):
    """The real tool under another version."""
    path.parent.mkdir(parents=True, exist_ok=True)
    banner = f'[ "$1" = {option} ] && echo 99.0 && echo 99.0 >&2 && exit'
    path.write_text(f'#!/bin/sh\n{banner}\nexec "{real}" "$@" {more}\n')
    path.chmod(0o755)
    return str(path)


def test_another_compiler_changes_the_cycles(tmp_path):
    newer(tmp_path / "next-gcc", GCC.program(), "--version", more="-O1")
    for name in ("ld", "objdump", "addr2line"):
        (tmp_path / f"next-{name}").symlink_to(GCC.program(name))
    assert (
        measured(tmp_path)["cycles"] != measured(tmp_path, HBSLAB_RISCV_PREFIX=f"{tmp_path}/next-")["cycles"]
    )


def test_another_simulator_voids_only_the_points_that_use_it(tmp_path):
    study = write_study(tmp_path, STUDY.replace('"{}"', '["spike", "rtl"]'))
    measure(study, tmp_path / "out")

    def states(**variables):
        listed = json.loads(hbslab("study", study, "--dry-run", "--json", **variables).stdout)
        return [point["state"] for point in listed["points"]]

    verilator = newer(tmp_path / "verilator", conda.program("verilator"), "--version")
    spike = newer(tmp_path / "bin/spike", find_spike().program, "--help")
    (tmp_path / "include").symlink_to(find_spike().include)
    assert states() == ["cached", "cached"]
    assert states(HBSLAB_VERILATOR=verilator) == ["cached", "to measure"]
    assert states(HBSLAB_SPIKE=spike)[0] == "to measure"


def test_another_yosys_or_opensta_voids_a_synthesis_point(tmp_path):
    study = write_study(tmp_path, 'kind = "synth"\nvariants = "base"')
    script = (
        "from hbslab.study import definition, execution\n"
        f"print(execution.dry_run(definition.load_study({str(study)!r}), execution.Options()).keys)"
    )
    newer(tmp_path / "bin/sta", shutil.which("sta"), "-version")
    changes = [
        {},
        {"HBSLAB_YOSYS": newer(tmp_path / "yosys", conda.program("yosys"), "-V")},
        {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"},
    ]
    keys = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | each) for each in changes
    }
    assert len(keys) == len(changes)


@pytest.fixture
def extension_study(tmp_path):
    """A study inside an extension, whose back end includes a header from outside the extension."""
    folder = tmp_path / "home/mine"
    shutil.copytree(resolve_variant("base-ref").backend.folder, folder / "backend")
    header = folder / "backend/hbs_backend.h"
    header.write_text('#include "../../outside.h"\n' + header.read_text())
    (folder.parent / "outside.h").write_text("\n")
    variant = {"name": "mine", "summary": "Mine", "extends": "base-ref", "backend": {"folder": "backend"}}
    description = {"format": 1, "name": "mine", "summary": "Mine", "variants": [variant]}
    (folder / "mine.yaml").write_text(json.dumps(description))
    return write_study(folder, 'workloads = "hash"\nvariants = "mine"\nextensions = "."')


def test_an_extension_counts_with_what_it_includes_and_without_its_results(extension_study):
    out = extension_study.parent / "results"
    measure(extension_study, out)
    assert measure(extension_study, out)["measured"] == 0
    (extension_study.parents[1] / "outside.h").write_text("#error edited\n")
    assert "edited" in measure(extension_study, out, status=1)["failures"][0]


def test_a_patched_spike_with_the_same_banner_voids_its_points(tmp_path):
    study = write_study(tmp_path, STUDY.format("spike"))
    (tmp_path / "include").symlink_to(find_spike().include)
    spike = newer(tmp_path / "bin/spike", find_spike().program, "--version")
    measure(study, tmp_path / "out")
    listed = json.loads(hbslab("study", study, "--dry-run", "--json", HBSLAB_SPIKE=spike).stdout)
    assert listed["points"][0]["state"] == "to measure"


@pytest.mark.parametrize(("name", "text"), [("../outside.h", "// Edited\n"), ("mine.yaml", "half: [")])
@pytest.mark.sample("../outside.h*")
def test_an_edit_during_a_study_shows_in_its_report_its_results_and_its_status(
    extension_study, tmp_path, monkeypatch, name, text
):
    extension_study.write_text(extension_study.read_text() + "\nsamples = 2")
    path, out = (extension_study.parent / name).resolve(), tmp_path / "out"
    original = path.read_text()

    def outcomes(_, tasks):
        yield perform(tasks[0])
        path.write_text(text)
        yield perform(tasks[1])
        path.write_text(original)  # Not even an edit that is undone may pass.

    monkeypatch.setattr(LocalPool, "outcomes", outcomes)
    done = command_line.hbslab("study --out", out, extension_study)
    monkeypatch.undo()
    assert done.status == 1
    assert json.loads((out / "results.json").read_text())["mixed"] == [str(path)]
    assert all(f"{path} changed while" in said for said in (done.stderr, (out / "report.html").read_text()))
    with pytest.warns(UserWarning, match="changed while"):
        Results.load(out)
    assert measure(extension_study, out)["measured"] == 1


@pytest.mark.parametrize("edit", ["", "/* Edited */"])
def test_a_point_fails_if_its_library_is_edited_meanwhile(tmp_path, monkeypatch, edit):
    library, text = tmp_path / "cells.lib", default_liberty().read_text()
    library.write_text(text)
    study = write_study(tmp_path, 'variants = "base"\n[groups.cost]\nkind = "synth"\nlibraries = "cells.lib"')
    monkeypatch.setattr(Synth, "measure", lambda *_, fresh: {"area_ge": library.write_text(text + edit)})
    outcome = perform(Task("key", expand(load_study(study))[0].point, {}))
    assert ("cells.lib was edited" in str(outcome.error)) == bool(edit)


def test_an_extension_runs_where_its_folder_does_not_exist(extension_study):
    point = expand(load_study(extension_study))[0].point
    task = Task("key", point, {})
    at_home = perform(task)
    bundle = UserFiles(point.extensions).bundle([point])
    shutil.rmtree(extension_study.parents[1])
    elsewhere = perform(replace(task, point=bundle.unpack_for(point)))
    assert elsewhere.error is None
    assert elsewhere.result["cycles"] == at_home.result["cycles"]
    outside = f"file:{extension_study.parent}/backend/../../outside.h"
    assert bundle.renamed_for_sender(elsewhere.reads)[outside] == at_home.reads[outside]
