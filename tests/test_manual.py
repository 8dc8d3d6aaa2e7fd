"""Runs the manual's examples in Python, the shell and TOML, page by page, as a reader would.

`make test` leaves out the slow commands, but checks their options. tests/extensions/ follows the tutorial.
"""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from support.command_line import hbslab
from support.programs import write
from support.scaffold import scaffold
from support.toolchains import gcc_without_library

from hbslab import api
from hbslab.analysis import published
from hbslab.cost.library_files import default_liberty
from hbslab.study.definition import load_study
from hbslab.study.points import expand

ROOT = Path(__file__).parents[1]
SCAFFOLD = ROOT / "isa/scaffold/README.md"
BLOCK = re.compile(r"^ *```(python|sh|toml)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), SCAFFOLD]
    if BLOCK.search(page.read_text()) and page.name != "tutorial.md"
]
# Whole studies, and whatever needs synthesis, an RTL model, a fit, or a plug-in that few other tests build.
SLOW = re.compile(
    r"hbslab (study (?!.*--dry-run)|(synth|energy|crosscheck|latency|card|compare|export) )|--sim rtl"
    r"|results/|^pdflatex |^dask |^spike |make -C|kernels.generator$|write_cycles|_20_256|balanced=1"
)
# These change the machine. tests/packaging/ installs the wheel.
INSTALLS = re.compile(r"(sudo apt-get|pip) install |hbslab doctor --fetch")
MAIN = "int main(void) { volatile int s = 0; for (int i = 0; i < COUNT; i++) s += i; return 0; }"
BUFFERS = BLOCK.search((ROOT / "docs/studies.md").read_text())[2]


def _study(name):
    assert hbslab(f"study {name} --no-report").status == 0


def _elf(path):
    write(path.parent, "main.c", MAIN.replace("COUNT", "9"))
    shutil.copy(api.profile("main.c", "base").job.elf, path)


# What examples take the reader to have. Each is made when an example first names it.
GIVEN = {
    "main.c": lambda path: path.write_text(MAIN.replace("COUNT", "9")),
    "sort.c": lambda path: path.write_text(MAIN.replace("COUNT", "N")),
    "sum.c": lambda path: path.write_text(MAIN.replace("COUNT", "N")),
    "util.c": lambda path: path.write_text("int util(void) { return 1; }"),
    "util.S": lambda path: path.write_text(".globl util\nutil: ret\n"),
    "lib/*.c": lambda path: write(Path(), "lib/util.c", "int util(void) { return 1; }"),
    "-I include": lambda path: Path("include").mkdir(),
    "program.elf": _elf,
    "main.cpp": lambda path: path.write_text(MAIN.replace("COUNT", "9")),
    "libmine.a": lambda path: path.write_text("!<arch>\n"),
    "key.bin": lambda path: path.write_bytes(bytes(32)),
    "numbers.txt": lambda path: path.write_text("1 2 3"),
    "riscv/bin/riscv32-unknown-elf-gcc": gcc_without_library,
    "DIR": lambda path: hbslab("export --variant base", path),
    "my-folder": lambda path: scaffold(path.parent / "new", "mine").rename(path),
    "my-cells.lib": lambda path: shutil.copy(default_liberty(), path),
    ".venv": lambda path: path.symlink_to(sys.prefix),
    "buffers.toml": lambda path: path.write_text(BUFFERS),
    "levels.toml": lambda path: path.write_text(BUFFERS),
    "results/buffers": lambda path: _study(write(Path(), "buffers.toml", BUFFERS)),
    "results/thesis": lambda path: _study("thesis"),
    "results/frontier": lambda path: _study("frontier"),
}


class Reader:
    """Works in the current folder. Without `patient`, slow examples are only checked."""

    def __init__(self, patient, stack):
        self.patient, self.stack, self.names = patient, stack, {}
        self.environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def provide(self, example):
        for name, make in GIVEN.items():
            if name in example and not Path(name).exists():
                make(Path(name).absolute())

    def python(self, text):
        if "SLURMCluster" in text:  # It needs a cluster.
            compile(text, "example", "exec")
        else:
            self.provide(text)
            exec(text, self.names)

    def toml(self, text):
        keys = tomllib.loads(text)
        if "citation" in keys:
            assert published.Source(**keys).tables
            return
        self.provide(text)
        study = write(Path(), "example.toml", text if "variants" in keys else BUFFERS + text)
        assert not any(entry.refusal for entry in expand(load_study(study)))
        if self.patient:
            self.command(f"hbslab study {study}")

    def sh(self, text):
        for command in re.findall(r"(?m)^.*<<'END'\n(?s:.*?)^END$|^.+", text.replace("\\\n", " ")):
            self.command(command if "<<" in command else re.sub(r"\s+#.*", "", command))

    def command(self, line):
        if INSTALLS.match(line):
            return
        if SLOW.search(line) and not self.patient:
            if line.startswith("hbslab "):
                assert hbslab("", *shlex.split(line)[1:], "--help").status == 0, line
            return
        self.provide(line)
        line, environment = re.sub(r"\b8786\b", str(self.port), line), dict(self.environment)
        if re.match(r"make \w", line):  # CI runs these targets, and this test is part of one.
            line = f"make --dry-run -C {shlex.quote(str(ROOT))} {line.removeprefix('make ')}"
        if line.startswith("hbslab cache"):
            environment["HBSLAB_CACHE"] = str(Path("own cache").absolute())
            write(Path("own cache/points", "0" * 64), "result.json", "{}")
        if line.startswith("python -m"):  # These write into the checkout, so they get a copy.
            left_out = shutil.ignore_patterns(".*", "results", "tests", "__pycache__")
            shutil.copytree(ROOT, Path(), ignore=left_out, dirs_exist_ok=True)
            environment["PYTHONPATH"] = str(Path("src").absolute())
        if line.endswith("&"):
            server = subprocess.Popen(shlex.split(line[:-1]), env=environment, start_new_session=True)
            self.stack.callback(_stop, server)
        else:
            done = subprocess.run(["bash", "-c", line], env=environment, capture_output=True, check=False)
            assert done.returncode == 0, f"{line}\n{done.stderr.decode()[-2000:]}"


def _stop(server):
    with suppress(ProcessLookupError):
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()


@pytest.mark.parametrize("pace", ["quick", pytest.param("patient", marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, pace, tmp_path, monkeypatch):
    monkeypatch.chdir(scaffold(tmp_path, "myext") if page == SCAFFOLD else tmp_path)
    with ExitStack() as stack:
        reader = Reader(pace == "patient", stack)
        for language, text in BLOCK.findall(page.read_text()):
            getattr(reader, language)(text)


def test_commands_and_published_tables_named_in_the_prose_exist():
    prose = "\n".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    calls, commands = (
        set(re.findall(rf"`({start}[^`\n]*)`", prose)) for start in (r"published\.", "hbslab ")
    )
    assert calls and commands
    for call in calls:
        eval(call)
    for command in commands:
        # An option that the prose names without its value takes the first --help for it.
        assert hbslab(f"{command.removeprefix('hbslab')} --help --help").status == 0, command
