"""The exported system, built and run with its own Makefile."""

import json
import re
import shutil
import subprocess

import pytest
from support.command_line import hbslab
from support.programs import write
from support.scaffold import edit, scaffold

from hbslab import api
from hbslab.build.verilator import settings
from hbslab.isa import load_catalog
from hbslab.paths import data_root
from hbslab.tools import conda
from hbslab.tools.process import run_tool

# Programs on the same hardware share one simulator. The second has a device, one bank, and an odd RAM.
MACHINES = {
    "cv32e40x": {"variant": "keccak-chain", "core": "cv32e40x"},
    "picorv32": {"variant": "ascon-fifo", "core": "picorv32"},
}
RAMS = {"cv32e40x": {"ram_size": "64KiB"}, "picorv32": {"ram_base": "0x20020000", "ram_size": "96K"}}
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("hbs_runtime", "stdio", "stdlib", "unistd"))
TALKS = """
int main(int count, char **words) {
  const unsigned start = hbs_cycles();
  char *text = malloc(100);
  const int length = snprintf(text, 100, "%d %s 100%% in %u", count, words[1], start);
  write(1, text, 0);
  return write(1, text + 1, length - 1) != length - 1 || puts("!") < 0;
}"""
MARKED = """
static void work(int steps) { for (volatile int i = 0; i < steps; i++) {} }
int main(void) {
  hbs_region_end(); work(3);
  hbs_region_begin(); work(5); puts("inside");
  hbs_region_begin(); work(7); hbs_region_end(); work(11);
  hbs_background_begin(); work(13); hbs_region_begin(); work(17); hbs_region_end(); work(19);
  hbs_background_begin(); work(23); hbs_region_begin(); work(29);
  return 0;
}"""


def make(folder, *words):
    command = ["make", "-s", "-C", folder, *words]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def expect_pass(done, cycles):
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith(f"\ncycles: {cycles}\nPASS\n")


class Machine:
    def __init__(self, core, folder):
        self.choices, self.ram, self.folder = MACHINES[core], RAMS[core], folder
        api.export(out=folder, workload="xmss-chain", **self.choices, **self.ram)
        done = make(folder, "build/simulator", "SIM_CXXFLAGS=-O0")
        assert done.returncode == 0, done.stderr

    def export(self, out, workload, **options):
        api.export(out=out, workload=workload, **self.choices, **self.ram, **options)
        (out / "build").mkdir()
        shutil.copy(self.folder / "build/simulator", out / "build")
        return out

    def own(self, text):
        write(self.folder, "own.c", HEADERS + text)
        return make(self.folder, "sim", "SOURCES=own.c", "HBS_KERNEL_SOURCES=", "MAX_CYCLES=50000")


@pytest.fixture(scope="module", params=MACHINES)
def machine(request, tmp_path_factory):
    return Machine(request.param, tmp_path_factory.mktemp("system") / "the $export")


def test_a_workload_takes_the_cycles_of_run(machine):
    done = make(machine.folder, "sim", "HBSLAB=false")

    expect_pass(done, api.run("xmss-chain", **machine.choices).cycles)
    assert "outputs: right" in done.stdout


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TALKS, {"args": "'é t'"}),
        (MARKED, {}),
        pytest.param(MARKED, {"region": "program"}, marks=pytest.mark.exhaustive),
        pytest.param(TALKS, {"args": "x", "cflags": "-Os -flto"}, marks=pytest.mark.exhaustive),
        pytest.param(TALKS, {"args": "x", "compiler": "clang"}, marks=pytest.mark.exhaustive),
    ],
    ids=["prints", "markers", "markers ignored", "lto", "clang"],
)
def test_a_program_prints_and_counts_as_in_run(machine, tmp_path, text, options):
    source = write(tmp_path, "mine.c", HEADERS + text)
    known = api.run(source, **machine.choices, **options)

    done = make(machine.export(tmp_path / "out", source, **options), "sim")

    expect_pass(done, known.cycles)
    assert done.stdout.startswith(known.outputs["stdout"])


def test_a_wrong_output_or_count_fails(machine, tmp_path):
    words = (machine.folder / "system/firmware.hex").read_text().split()
    # The last word of the first output's entry in what is expected is its CRC.
    words[-1024 - 64 + 4] = "00000000"
    spoilt = write(tmp_path, "spoilt.hex", "\n".join([*words, ""]))
    expected = (machine.folder / "system/expected.txt").read_text()
    slower, longer = (
        write(tmp_path, name, text) for name, text in (("a", expected[:-1] + "0\n"), ("b", expected + "x"))
    )

    for setting, said in [
        (f"FIRMWARE={spoilt}", "outputs: wrong"),
        (f"EXPECTED={slower}", "in line 4"),
        (f"EXPECTED={longer}", "in line 5"),
        ("MAX_CYCLES=100", "raise MAX_CYCLES"),
    ]:
        done = make(machine.folder, "sim", setting)
        assert (
            done.returncode != 0
            and said in done.stdout
            and "FAIL" in done.stdout
            and "PASS" not in done.stdout
        )


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('puts("mine"); return 0;', r"mine\n\nexit status: 0\ncycles: \d+\nPASS"),
        ("return -3;", r"exit status: -3\n.*\nFAIL"),
        ("return *(volatile int *)0x12345678;", r"outside the memory map, at 0x12345678\n.*\nFAIL"),
        (
            "extern int __stack_top[]; ((volatile int *)__stack_top)[2048] = 1;",
            r"outside the memory map.*\n.*\nFAIL",
        ),
        ("char c; read(0, &c, 1);", r"other than write, number 63\n.*\nFAIL"),
        ('__asm__(".word 0xffffffff");', r"(stopped by a trap|exit status: 130)\n.*\nFAIL"),
    ],
    ids=["passes", "status", "unmapped", "past the RAM", "call", "trap"],
)
def test_firmware_that_is_built_in_the_export_says_how_it_ended(machine, body, said):
    done = machine.own(f"int main(void) {{ {body} }}")

    assert re.search(said, done.stdout), done.stdout + done.stderr
    assert (done.returncode == 0) == said.endswith("PASS")


def test_the_system_passes_the_lint(machine, tmp_path):
    waivers = (
        (data_root() / "rtl/system/waivers.vlt")
        .read_text()
        .replace('"core/*"', f'"*/{machine.choices["core"]}/*"')
    )
    command = ["env", *map("=".join, settings().items()), conda.program("verilator"), "--lint-only", "-Wall"]
    sources = [
        write(tmp_path, "waivers.vlt", waivers),
        "system/waivers.vlt",
        "-F",
        "system/files.f",
        "system/hbs_testbench.sv",
    ]
    options = ["--timing", "--timescale", "1ns/1ns", "--top-module", "hbs_testbench"]
    run_tool([*command, *options, *sources], cwd=machine.folder)


def undocumented(folder):
    sources = [*folder.glob("rtl/*.sv"), *folder.glob("system/*.sv")]
    code = re.sub(r"//.*", "", "\n".join(path.read_text() for path in sources))
    names = set(re.findall(r"\b(?:u|gen)_\w+(?:\[\w+\])?(?:\.\w+)+", code))
    ports = re.findall(r"(?m)^ +(?:input|output) .* (\w+),?$", (folder / "rtl/hbs_cpu.sv").read_text())
    assert len(names) > 4 and len(ports) > 20
    return [name for name in (*names, *ports) if f"`{name}`" not in (folder / "README.md").read_text()]


def test_the_readme_names_every_port_and_hierarchical_reference(machine):
    assert undocumented(machine.folder) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ram-size 1000", "multiple of 4 KiB"),
        ("--ram-size 32M", "up to 16 MiB"),
        ("--ram-size lots", "such as 128KiB"),
        ("--ram-base 80000000", "multiple of 0x10000"),
        ("--ram-base 0x80010000 --ram-size 96KiB", "multiple of 0x20000"),
        ("--ram-base 0x40000000", "devices"),
        ("--ram-base 0x100000000", "below 0xfc000000"),
        ("--workload xmss-chain --ram-size 8K", "it needs"),
        ("--workload xmss-chian", "xmss-chain"),
        ("--message 00", "--workload"),
        ("--workload main.c --function main", "hbs_region_begin()"),
        ("--workload main.c --stdin main.c", "no standard input"),
        ("--workload main.elf", "give its sources"),
    ],
)
def test_what_the_system_cannot_do_is_refused(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("main.c", "main.elf"):
        write(tmp_path, name, "int main(void) { return 0; }")

    assert cause in hbslab(f"export --variant keccak-chain {options} out").refusal
    assert not (tmp_path / "out").exists()


@pytest.mark.exhaustive
def test_the_ram_grows_with_the_heap(tmp_path):
    source = write(
        tmp_path, "big.c", HEADERS + "int main(void) { void *volatile p = malloc(80000); return !p; }"
    )

    assert api.export("base", tmp_path / "out", workload=source).ram_size == 256 << 10
    assert (
        "more heap"
        in hbslab("export --variant base --ram-size 64K --workload", source, tmp_path / "o").refusal
    )


@pytest.mark.exhaustive
def test_an_extension_has_a_system_if_it_has_rtl(tmp_path):
    folder = scaffold(tmp_path)
    done = api.export("demo", tmp_path / "out", workload=folder / "example.c", extensions=folder)
    expect_pass(make(done.folder, "sim"), api.run(folder / "example.c", "demo", extensions=folder).cycles)

    text = (folder / "demo.yaml").read_text()
    edit(folder / "demo.yaml", re.search(r"(?m)^( +)rtl:.*\n(\1 .*\n)*", text)[0], "")
    assert (
        "no RTL"
        in hbslab("export --variant demo --workload hash --extension", folder, tmp_path / "a").refusal
    )
    assert "no system" in hbslab("export --variant demo --extension", folder, tmp_path / "b").stderr
    assert "has no RTL" in make(tmp_path / "b", "sim").stderr and make(tmp_path / "b", "run").returncode == 0


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("variant", "workload", "options"),
    [
        ("keccak-chain", "slh-verify", {}),
        ("keccak-chain:mem=256", "xmss-sign", {"schedule": "precomputed", "ram_base": 0x1C00_0000}),
        ("keccak-chain:mem=32", "slh-verify", {"core": "picorv32", "pre_hash": "sha256"}),
        ("sha2-chain", "lms-sign", {"ram_base": 0x10_0000}),
        *((name, "hash", {"message_bytes": 300}) for name in load_catalog().variants),
    ],
)
def test_every_variant_takes_the_cycles_of_run(tmp_path, variant, workload, options):
    api.export(variant, tmp_path, workload=workload, **options)
    known = api.run(workload, variant, **{name: each for name, each in options.items() if name != "ram_base"})

    expect_pass(make(tmp_path, "sim"), known.cycles)
    assert undocumented(tmp_path) == []


@pytest.mark.exhaustive
def test_a_ram_at_zero_works_and_its_count_is_not_called_that_of_run(tmp_path):
    exported = hbslab("export --variant ascon --core picorv32 --workload xmss-chain --ram-base 0", tmp_path)

    assert (
        "are not compared" in exported.stderr
        and "cycles" not in (tmp_path / "system/expected.txt").read_text()
    )
    assert make(tmp_path, "sim").stdout.endswith("PASS\n")


@pytest.mark.exhaustive
def test_the_bitstream_has_the_firmware_in_block_ram(tmp_path):
    api.export("ascon", tmp_path, core="picorv32", workload="xmss-chain")

    done = make(tmp_path, "fpga", "DIVIDER=2")

    assert done.returncode == 0 and "PASS at 12.50 MHz" in done.stdout, done.stdout + done.stderr
    assert b"LFE5U-85F" in (tmp_path / "build/ulx3s.bit").read_bytes()[:100]
    cells = json.loads((tmp_path / "build/ulx3s.json").read_text())["modules"]["hbs_ulx3s"]["cells"].values()
    blocks = [cell["parameters"] for cell in cells if cell["type"] == "DP16KD"]
    ones = sum(
        bits.count("1") for block in blocks for name, bits in block.items() if name.startswith("INITVAL")
    )
    words = (tmp_path / "system/firmware.hex").read_text().split()
    assert len(blocks) == 32 and ones == sum(int(word, 16).bit_count() for word in words)
