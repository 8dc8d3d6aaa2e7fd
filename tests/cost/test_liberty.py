import gzip
import re

import pytest
from support.command_line import hbslab
from support.small_designs import MIXER, STACK, design_of
from support.studies import write_study

from hbslab.cost import liberty
from hbslab.cost.delays import wire_capacitance
from hbslab.cost.library_files import default_liberty, liberty_file, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.timing import critical_path
from hbslab.errors import InputError
from hbslab.study.definition import load_study
from hbslab.study.points import expand
from hbslab.study.user_files import UserFiles

TEXT = default_liberty().read_text()


def without_cells(pattern):
    parts = re.split(r"(?m)^(?=cell ?\()", TEXT.rstrip().removesuffix("}"))
    return "".join(part for part in parts if not re.match(rf"cell ?\({pattern}", part)) + "}"


@pytest.mark.parametrize(
    ("function", "table"),
    [
        ("(!(A B))", 0b0111),
        ("A&B", 0b1000),
        ("A * B'", 0b0010),
        ("A+B", 0b1110),
        ("A ^ B", 0b0110),
        ("!A | A B", 0b1101),
        ("A ^ 1 B", 0b0100),
        ("(A | B)'", 0b0001),
    ],
)
def test_functions_follow_libertys_precedence(function, table):
    assert liberty.truth_table(function, ["A", "B"]) == table


def test_tables_interpolate_and_extrapolate_along_the_templates_axes():
    library = liberty.parse("""library (x) {
      lu_table_template (t) { variable_1 : input_net_transition
        variable_2 : total_output_net_capacitance; index_1 ("1, 2"); index_2 ("10, 20"); }
      cell_rise (t) { values ("0, 10", \\
                              "100, 110"); } }""")
    template, table = library.children

    assert liberty.Table.of(table, {"t": template}).at(load=15, slew=1.5) == 55
    assert liberty.Table.of(table, {"t": template}).at(load=30, slew=1) == 20
    with pytest.raises(liberty.LibertyError, match="does not fit"):
        liberty.Table.of(table, {})


@pytest.mark.parametrize(
    "data",
    [
        (TEXT + "/* } (the end) */\n").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=["plain", "windows", "utf-16", "gzip"],
)
def test_a_library_is_read_as_it_was_saved(tmp_path, data):
    path = tmp_path / "my célls.lib"
    path.write_bytes(data)

    library = load_library(path)

    assert (len(library.cells), library.nand2.area, library.farads) == (32, 24, 1e-12)
    assert library.cells["DFFSR"].pins_of("clear", "preset") == ["R", "S"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (None, "No such file"),
        (b"", "no 'library' group"),
        (b"module top; endmodule", "no 'library' group"),
        (b"\x7fELF\0\\x) {", "not Liberty text"),
        (gzip.compress(TEXT.encode(), mtime=0)[:999], "damaged gzip"),
        ((TEXT + TEXT).encode(), "several libraries"),
        (TEXT.replace("cell (AND2X2)", "cell (AND2X1)").encode(), "AND2X1 twice"),
        (TEXT.replace("setup_rising", "hold_rising").encode(), "DFFPOSX1 has no set-up time"),
        (TEXT.replace("time_unit", "include_file (more.lib); time_unit").encode(), "include_file"),
        (TEXT[: TEXT.index("cell_leakage_power")].encode(), "cut short"),
        (without_cells("NAND2").encode(), "no two-input NAND"),
        (without_cells("DFFSR").encode(), "asynchronous reset"),
        (TEXT.replace("cell_rise", "other").encode(), "no delay tables"),
        (TEXT.replace("area : 24", "area : large").encode(), "not a number"),
        (TEXT.replace("area : 96;", "").encode(), "DFFNEGX1 has no area"),
        (re.sub(r'(?s)(\(AOI21X1.*?values \( \\\s*")[\d.]+,', r"\1", TEXT).encode(), "AOI21X1 has a damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsuitable_library_is_named_with_the_reason(tmp_path, data, reason):
    path = tmp_path / "mine.lib"
    if data is not None:
        path.write_bytes(data)

    line = hbslab("synth --variant base --liberty", path).refusal

    assert str(path) in line and reason in line


def test_a_folder_is_no_library(tmp_path):
    assert "not a regular file" in hbslab("synth --variant base --liberty", tmp_path).refusal


def test_energy_needs_the_librarys_power_tables(tmp_path):
    path = tmp_path / "timing-only.lib"
    path.write_text(TEXT.replace("internal_power", "other"))

    assert "internal_power" in hbslab("energy hash --variant base --liberty", path).refusal


def test_pads_and_their_bidirectional_pins_are_passed_over(tmp_path):
    pad = """cell (PAD) { area : 1; pin (A) { direction : input; }
        pin (Y) { direction : output; function : "IO"; } }"""
    path = tmp_path / "with-pads.lib"
    path.write_text(TEXT.rstrip().removesuffix("}") + pad + "}")

    assert load_library(path).buffer.name == "BUFX2"


@pytest.fixture
def two_files(tmp_path):
    """The flip-flops are in a gzipped file of their own, in which two templates have swapped their names."""
    logic, storage = tmp_path / "logic.lib", tmp_path / "storage.lib.gz"
    logic.write_text(without_cells("DFF"))
    swapped = {"delay_template_5x5": "setup_template_3x5", "setup_template_3x5": "delay_template_5x5"}
    text = re.sub("|".join(swapped), lambda found: swapped[found[0]], without_cells("(?!DFF)"))
    storage.write_bytes(gzip.compress(text.encode()))
    return logic, storage


def test_a_library_in_two_files_gives_what_the_whole_one_does(tmp_path, two_files):
    design = design_of(tmp_path / "rtl", MIXER, STACK, parameters={"Rounds": 1})

    def cost(library):
        result = mapped(design, library)
        return result.figures, critical_path("trial", result, library).period_ns

    assert cost(liberty_file(two_files)) == cost(default_liberty())


def test_the_wire_load_model_counts_from_any_file_and_two_are_refused(tmp_path, two_files):
    def with_model(pattern, capacitance):
        path = tmp_path / f"wired-{capacitance}.lib"
        model = (
            f'default_wire_load : "w"; wire_load (w) {{ capacitance : {capacitance}; fanout_length (1, 2); }}'
        )
        path.write_text(without_cells(pattern).removesuffix("}") + model + "}")
        return path

    logic, storage = with_model("DFF", 3), two_files[1]

    assert [wire_capacitance(load_library(each), 1) for each in ([logic, storage], [storage, logic])] == [
        6,
        6,
    ]
    with pytest.raises(InputError, match="default_wire_load is"):
        load_library([logic, with_model("(?!DFF)", 4)])


def test_no_tool_takes_a_cell_that_is_left_out(tmp_path):
    design = design_of(tmp_path / "rtl", MIXER, STACK, parameters={"Rounds": 1})
    marked = tmp_path / "marked.lib"
    text = TEXT.replace("cell (DFFPOSX1) {", "cell (DFFPOSX1) { dont_use : true;")
    marked.write_text(re.sub(r"cell \((INV|BUF)\w+\) {", r"\g<0> dont_use : false;", text))

    def cells(library):
        return {gate.cell for gate in mapped(design, library).netlist.gates}

    usual, fewer = cells(default_liberty()), cells(liberty_file(marked, ["XOR*,XNOR2X?"]))
    assert usual & {"XOR2X1", "XNOR2X1"} and "DFFPOSX1" in usual
    assert not fewer & {"XOR2X1", "XNOR2X1", "DFFPOSX1"}


def test_files_that_make_no_library_are_refused_and_nothing_is_cached(tmp_path, two_files, monkeypatch):
    logic, storage = two_files
    whole, fast = tmp_path / "whole.lib", tmp_path / "fast.lib"
    whole.write_text(TEXT)
    fast.write_text(without_cells("DFF").replace("nom_voltage : 1.8", "nom_voltage : 1.98"))
    monkeypatch.setenv("HBSLAB_CACHE", str(tmp_path / "cache"))

    def refusal(first, *more):
        return hbslab("synth --variant base --liberty", first, *more).refusal

    assert f"{whole} and {logic} both define the cell AND2X1" in refusal(whole, "--liberty", logic)
    assert "nom_voltage is 1.98" in refusal(fast, "--liberty", storage)
    assert "repeat --liberty" in refusal(logic)
    assert "without NAND*: it has no two-input NAND" in refusal(whole, "--dont-use", "NAND*")
    assert "matches no cell; nearest: OAI22X1" in refusal(whole, "--dont-use", "OAI22X2")
    assert "nearest: nangate45" in refusal("nangate")
    assert not list(tmp_path.glob("cache/liberty/*/"))


def test_a_failed_download_names_the_fix_and_caches_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HBSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    line = hbslab("synth --variant base --liberty nangate45").refusal

    assert "cannot fetch Nangate45" in line and "--liberty FILE" in line
    assert not list(tmp_path.glob("cache/tools/*/"))


@pytest.mark.exhaustive
def test_nangate45_is_fetched_with_its_notice(tmp_path, monkeypatch):
    monkeypatch.setenv("HBSLAB_CACHE", str(tmp_path / "cache"))

    shown = hbslab("synth --variant base --liberty Nangate45 --dont-use NO_SUCH_CELL").stderr

    assert "Nangate Inc." in shown and "License Agreement" in shown
    assert load_library("nangate45").nand2.area == 0.798


def test_a_study_names_libraries_and_sends_all_their_files(tmp_path, two_files):
    text = """variants = "base"
        kind = "synth"
        libraries = ["Nangate45", "osu018", ["logic.lib", "storage.lib.gz", "!AOI*"]]"""
    nangate, osu, own = (entry.point for entry in expand(load_study(write_study(tmp_path, text))))
    bundle = UserFiles(()).bundle([nangate, osu, own])
    for path in two_files:
        path.unlink()

    assert bundle.unpack_for(nangate)["liberty"] == "nangate45" and osu.library() == default_liberty()
    assert len(load_library(bundle.unpack_for(own).library()).cells) == 32 - 2


def test_an_fpga_s_points_have_no_library_and_no_clock_gating(tmp_path):
    text = 'variants = "base"\n[groups.cost]\nkind = "synth"\nflows = ["fpga", "ecp5"]\n'
    text += 'libraries = ["osu018", "nangate45"]\nclock_gating = [false, true]'

    assert len(hbslab("study --dry-run --json", write_study(tmp_path, text)).json["points"]) == 2
