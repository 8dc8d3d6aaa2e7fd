import json
import os
import re
import signal
import subprocess
from pathlib import Path

import nbformat
import pytest
from support.studies import finish, hbslab, invented_results, start, wait_until

from hbslab import api
from hbslab.analysis import published, render
from hbslab.analysis.index import write_index
from hbslab.analysis.pipeline import redraw
from hbslab.paths import data_root
from hbslab.study.definition import built_in_studies, load_study

TITLE = "<script>alert(1)</script> =SUM(1) 50% & _x_ ![x](picture.png)"


def write_results(folder, **study):
    variants = {"base": 1000, "keccak": 10, "ascon": None}
    points = [({"variant": v, "message_bytes": n}, c and c * n) for v, c in variants.items() for n in (1, 2)]
    document = invented_results(points, TITLE)
    document["study"].update(study)
    (folder / "results.json").write_text(json.dumps(document))


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """The default report, drawn where no simulator or compiler can be found."""
    folder = tmp_path_factory.mktemp("a report")
    write_results(folder)
    hbslab(
        "study", folder / "results.json", "--redraw", PATH="", HBSLAB_SPIKE="absent", cache=folder / "cache"
    )
    return folder


def test_the_default_report_has_each_figure_and_table_in_every_format(drawn):
    kinds = {(path.stem.partition("-")[0], path.suffix) for path in drawn.glob("*s/*")}
    pictures = {
        (kind, suffix)
        for kind in ("speed", "cycles", "sweep", "classes", "histogram", "code")
        for suffix in (".pdf", ".svg", ".png", ".csv", ".tex")
    }
    assert kinds == pictures | {("cycles", ".md"), ("cycles", ".tex")}
    assert "| keccak | 20 | 100.00 |" in (drawn / "tables/cycles.md").read_text()
    assert not (drawn / "cache").exists()


def test_the_report_is_self_contained_and_keeps_text_as_text(drawn):
    page = (drawn / "report.html").read_text()
    assert "<script" not in page and "<b>" not in page
    assert "<h1>&lt;script&gt;alert(1)&lt;/script&gt; =SUM(1) 50% &amp; _x_" in page
    assert all(
        target.startswith("data:") for target in re.findall(r'(?:src|<link [^>]*href)="([^"]*)"', page)
    )
    assert r"50\% \& \_x\_" in (drawn / "tables/cycles.tex").read_text()


def test_the_report_names_failed_points_and_the_kind_of_its_numbers(drawn):
    page = (drawn / "report.html").read_text()
    assert "2 of 6 points failed" in page and "it &lt;b&gt;trapped" in page
    assert "timing model" in page


def test_a_cell_that_raises_is_a_gap_and_later_cells_still_run(tmp_path):
    sources = [
        "from hbslab.analysis.report import Report\nreport = Report.open('elsewhere')",
        "1 / 0",
        "report.finding('It is fast.', report.results.frame()['cycles'].max() < 5, 'Measured.')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    write_results(tmp_path, notebook=str(tmp_path / "mine.ipynb"))
    run = redraw(tmp_path)
    assert run.report_errors == ["1 / 0: ZeroDivisionError: division by zero"]
    assert "Does not hold:</strong> It is fast." in run.report.read_text()


def test_the_python_interface_warns_of_what_was_not_drawn(tmp_path):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), tmp_path / "n.ipynb")
    (tmp_path / "mine.toml").write_text('workloads = "hash"\nvariants = "base"\nnotebook = "n.ipynb"')

    with pytest.warns(UserWarning, match="not drawn.*ZeroDivisionError"):
        results = api.study(tmp_path / "mine.toml", tmp_path / "out", jobs=1)

    assert results.frame()["ok"].all()


def test_a_built_in_report_is_drawn_again_only_if_its_results_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("HBSLAB_CACHE", str(tmp_path / "cache"))
    drawings = []

    def execute(notebook, folder, variables):
        drawings.append(Path(variables[render.FOLDER_VARIABLE], "drawn"))
        drawings[-1].write_text(str(len(drawings)))

    monkeypatch.setattr(render, "_execute", execute)
    for title, use_cache, count in [("A", True, 1), ("A", True, 1), ("A", False, 2), ("B", True, 3)]:
        write_results(tmp_path, title=title)
        render.draw_report(tmp_path / "results.json", tmp_path, use_cache=use_cache)
        assert (tmp_path / "drawn").read_text() == str(count)
        assert f"<h1>{title}</h1>" in (tmp_path / "report.html").read_text()


def test_ctrl_c_ends_the_notebook_and_leaves_no_half_report(tmp_path):
    cell = nbformat.v4.new_code_cell("open('started', 'w').close()\nimport time\ntime.sleep(3000)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mine.ipynb")
    write_results(tmp_path, notebook=str(tmp_path / "mine.ipynb"))
    process = start("study", tmp_path, "--redraw")
    wait_until(lambda: (tmp_path / "started").exists() or process.poll() is not None)
    process.send_signal(signal.SIGINT)
    assert finish(process, 130).stderr.splitlines()[-1].startswith("hbslab: interrupted")
    assert not list(tmp_path.rglob("report.html"))


@pytest.mark.parametrize(
    "path", sorted((data_root() / "analysis").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_notebooks_are_valid_and_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_the_studies_cover_every_item_of_the_three_papers_and_no_other():
    covered = {(cover.paper, cover.item) for name in built_in_studies() for cover in load_study(name).covers}
    listed = {(name, item) for name, source in published.sources().items() for item in source.items}
    assert covered == listed
    assert {paper for paper, _ in listed} >= {"pauls", "karl", "kagermeier"}


def test_the_index_links_only_what_was_drawn(tmp_path):
    (tmp_path / "thesis/figures").mkdir(parents=True)
    write_results(tmp_path / "thesis")
    (tmp_path / "thesis/report.html").touch()
    (tmp_path / "thesis/figures/software-profile.svg").touch()
    links = re.findall(r'<a href="([^"]*)"', write_index(tmp_path).read_text())
    assert links == ["thesis/report.html", "thesis/report.html#figures-software-profile"]


def chromium_messages(page, profile):
    """What Chromium's console shows for a page, with no name that can be resolved."""
    command = ["chromium", "--headless", "--disable-gpu", f"--user-data-dir={profile}"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []  # Its sandbox refuses root.
    offline = [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-proxy-server",
        "--disable-background-networking",
    ]
    done = subprocess.run(
        [*command, *offline, "--enable-logging=stderr", "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert "<h1>" in done.stdout
    return [line for line in done.stderr.splitlines() if ":CONSOLE" in line]


@pytest.mark.exhaustive
def test_the_report_opens_in_chromium_with_no_network_and_no_console_error(drawn, tmp_path):
    assert chromium_messages(drawn / "report.html", tmp_path / "profile") == []
    faulty = tmp_path / "faulty.html"
    faulty.write_text((drawn / "report.html").read_text().replace("<h1>", '<img src="absent.png"><h1>'))
    assert chromium_messages(faulty, tmp_path / "profile")
