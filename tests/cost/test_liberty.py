import gzip
import re

import pytest
from support.command_line import hbslab

from hbslab.cost import liberty
from hbslab.cost.library import default_liberty, load_library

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

    assert liberty.look_up(table, {"t": template}, load=15, slew=1.5) == 55
    assert liberty.look_up(table, {"t": template}, load=30, slew=1) == 20


@pytest.mark.parametrize(
    "data",
    [
        (TEXT + "/* } (the end) */\n").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
    ],
    ids=["plain", "windows", "utf-16"],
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
        (gzip.compress(b"library"), "compressed"),
        (TEXT[: TEXT.index("cell_leakage_power")].encode(), "cut short"),
        (without_cells("NAND2").encode(), "no two-input NAND"),
        (without_cells("DFFSR").encode(), "asynchronous reset"),
        (TEXT.replace("cell_rise", "other").encode(), "no delay tables"),
        (TEXT.replace("area : 24", "area : large").encode(), "not a number"),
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
