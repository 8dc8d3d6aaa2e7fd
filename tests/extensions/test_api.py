import re
from pathlib import Path

import pytest
from support.programs import write

import hbslab
from hbslab.errors import InputError, ProgramError


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "sum.c", "int main(void) { volatile int s = 0; for (int i = 0; i < N; i++) s += i; }")
    write(tmp_path, "levels.toml", 'workloads = "xmss-chain"\nvariants = ["keccak", "keccak-buf"]\n')
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert list(names["table"]["variant"]) == ["keccak", "keccak-pad", "keccak-buf"]
    assert (names["table"].filter(like="classes.").sum(axis=1) == names["table"]["cycles"]).all()
    assert hbslab.frame(names["profile"], "histogram")["cycles"].sum() == names["profile"].result.cycles
    assert names["results"].frame()["ok"].all()
    assert (tmp_path / "histogram.pdf").stat().st_size > 0


def test_bytes_and_hex_mean_the_same():
    assert hbslab.run("hash", "base", message=b"\x01") == hbslab.run("hash", "base", message="0x01")


def test_errors_are_raised(tmp_path):
    with pytest.raises(InputError, match="nearest: message"):
        hbslab.run("hash", "base", mesage=b"")
    failing = write(tmp_path, "fail.c", "int main(void) { return 4; }")
    with pytest.raises(ProgramError, match="status 4"):
        hbslab.profile(failing, "base")
    assert hbslab.profile(failing, "base", check=False).exit_code == 4
