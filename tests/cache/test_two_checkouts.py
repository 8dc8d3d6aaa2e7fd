"""Checkouts share a cache, and none sees where another lies."""

import json
import shutil
import subprocess
import sys

import pytest
from support.studies import cache_without_results

from hbslab.paths import SOURCE_FOLDERS, data_root


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_program_built_in_one_checkout_shows_its_lines_in_another(tmp_path, compiler):
    first, second, cache = (tmp_path / name for name in ("first", "second", "cache"))
    for folder in ("src", *SOURCE_FOLDERS):
        shutil.copytree(data_root() / folder, first / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (first / "own.c").write_text('#warning "mind this"\nint main(void) { return 0; } /* the line */\n')
    cache.mkdir()
    cache_without_results(cache)

    def profile(checkout):
        command = [
            sys.executable,
            "-m",
            "hbslab",
            "profile",
            "--json",
            "--annotate",
            "main",
            checkout / "own.c",
        ]
        variables = [f"PYTHONPATH={checkout / 'src'}", f"HBSLAB_CACHE={cache}"]
        command = ["env", *variables, *command, "--variant", "base", "--compiler", compiler]
        return subprocess.run(command, capture_output=True, text=True, check=True, cwd=checkout)

    profile(first)
    programs = sorted(cache.glob("program/*"))
    first.rename(second)
    done = profile(second)
    assert sorted(cache.glob("program/*")) == programs
    assert any("the line" in (row["source"] or "") for row in json.loads(done.stdout)["disassembly"])
    assert f"{second}/own.c:1" in done.stderr
    assert str(first) not in done.stdout + done.stderr
