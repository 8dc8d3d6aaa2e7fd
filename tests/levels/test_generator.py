"""kernels/generator, run as a maintainer runs it."""

import subprocess
import sys

from hbslab.paths import data_root


def generate(*arguments):
    command = [sys.executable, "-m", "kernels.generator", *arguments]
    return subprocess.run(command, cwd=data_root(), capture_output=True, text=True, timeout=60, check=False)


def test_the_check_passes_on_fresh_files_and_names_an_edited_one(tmp_path):
    assert generate("--folder", tmp_path).returncode == 0
    assert generate("--check", "--folder", tmp_path).returncode == 0

    edited = tmp_path / "ascon_zbb.inc"
    text = edited.read_text().replace("rori", "srli", 1)
    edited.write_text(text)
    done = generate("--check", "--folder", tmp_path)
    assert (done.returncode, edited.read_text()) == (1, text)
    assert "ascon_zbb.inc is stale" in done.stderr
