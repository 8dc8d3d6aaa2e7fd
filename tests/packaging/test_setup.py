"""Set-up and `hbslab doctor`, on a machine made of a few commands and a stand-in for apt-get."""

import json
import re
import shutil
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement
from support.studies import hbslab

from hbslab.paths import data_root


def run_setup(folder, system, user_id):
    """The stand-ins record their arguments and fail, which ends set-up before it touches Python."""
    commands = folder / "bin"
    commands.mkdir()
    for name in ("bash", "env", "grep", "dirname", "gcc", "git"):
        (commands / name).symlink_to(shutil.which(name))
    record = f'echo "${{0##*/}} $*" >> "{folder}/log"; exit 1'
    for name, body in {"id": f"echo {user_id}", "sudo": record, "apt-get": record}.items():
        (commands / name).write_text(f"#!/bin/sh\n{body}\n")
        (commands / name).chmod(0o755)
    (folder / "os-release").write_text(system)
    (folder / "log").touch()
    shutil.copytree(data_root() / "scripts", folder / "scripts")
    environment = {"PATH": str(commands), "OS_RELEASE": str(folder / "os-release")}
    done = subprocess.run(
        [folder / "scripts/setup.sh"], env=environment, capture_output=True, text=True, check=False
    )
    return done, (folder / "log").read_text().splitlines()


@pytest.mark.parametrize(
    ("system", "user_id", "program"), [("ID=debian", 0, "apt-get"), ("ID=ubuntu", 1000, "sudo")]
)
def test_setup_names_what_it_installs_and_uses_sudo_only_if_not_root(tmp_path, system, user_id, program):
    done, calls = run_setup(tmp_path, system, user_id)
    named = done.stdout.removeprefix("Installing system packages:").split()
    assert {"python3-venv", "g++", "gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf"} <= set(named)
    assert "gcc" not in named
    assert calls[-1].startswith(program) and calls[-1].endswith(" ".join(named))


def test_elsewhere_setup_names_what_is_missing(tmp_path):
    done, calls = run_setup(tmp_path, "ID=fedora", 0)
    assert (done.returncode, calls) == (2, [])
    assert "gcc-riscv64-unknown-elf" in done.stderr


def test_every_dependency_is_pinned_by_a_plain_line():
    lines = [line for line in (data_root() / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    assert all(re.fullmatch(r"[a-z0-9-]+==[\w.]+", line) for line in lines)
    pinned = dict(line.split("==") for line in lines)
    project = tomllib.loads((data_root() / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        assert needed.specifier.contains(pinned[needed.name], prereleases=True)


def test_doctor_is_content_here():
    assert json.loads(hbslab("doctor", "--json").stdout)["ok"]


def test_doctor_names_each_missing_tool_with_its_command():
    tools = json.loads(hbslab("doctor", "--json", status=2, PATH="").stdout)["tools"]
    missing = {tool["name"]: tool["detail"] for tool in tools if not tool["ok"]}
    assert "sudo apt-get install gcc-riscv64-unknown-elf" in missing["RISC-V GCC"]
    assert "sudo apt-get install g++" in missing["host C++ compiler"]
    assert "sudo apt-get install opensta" in missing["OpenSTA"]
