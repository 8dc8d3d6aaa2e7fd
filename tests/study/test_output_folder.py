import io

import pytest

from hbslab.errors import InputError
from hbslab.study.output import OutputFolder
from hbslab.study.records import write_csv


def publish(folder, files, keep=()):
    output = OutputFolder(folder)
    output.claim(["results.csv"])
    with output.replacing(keep) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_only_our_own_stale_files_are_deleted(tmp_path):
    publish(tmp_path, {"results.csv": "1", "figures/old.png": "1", "figures/edited.png": "1"})
    (tmp_path / "figures/mine.png").write_text("mine")
    (tmp_path / "figures/edited.png").write_text("edited")
    publish(tmp_path, {"figures/new.png": "2"}, keep=["results.csv"])
    assert contents(tmp_path) == {
        "results.csv": "1",
        "figures/new.png": "2",
        "figures/mine.png": "mine",
        "figures/edited.png": "edited",
    }


def test_a_file_that_was_edited_is_set_aside_not_overwritten(tmp_path):
    publish(tmp_path, {"table.tex": "1"})
    (tmp_path / "table.tex").write_text("edited")
    publish(tmp_path, {"table.tex": "2"})
    assert contents(tmp_path) == {"table.tex": "2", "table.kept1.tex": "edited"}


def test_someone_elses_results_are_refused(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        publish(tmp_path, {"results.csv": "1"})
    assert contents(tmp_path) == {"results.csv": "mine"}


def test_a_failure_while_writing_leaves_the_old_files(tmp_path):
    publish(tmp_path, {"results.csv": "1"})
    with pytest.raises(OSError, match="full"), OutputFolder(tmp_path).replacing() as draft:
        (draft / "results.csv").write_text("half")
        raise OSError("full")
    assert contents(tmp_path) == {"results.csv": "1"}


def test_text_is_no_formula_in_csv():
    file = io.StringIO()
    write_csv(file, ["group", "change"], [{"group": "=SUM(1)", "change": -3}])
    assert file.getvalue().splitlines()[1] == ",,,,'=SUM(1),-3"
