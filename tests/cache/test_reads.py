"""An entry follows everything that was read to make it, and nothing else."""

import ast
import json
import os
import shutil

import pytest
from support.command_line import hbslab
from support.programs import write
from support.scaffold import edit, scaffold
from support.small_designs import design_of, top
from support.studies import csv_rows, measure, write_study

from hbslab import cache
from hbslab.build import compilation
from hbslab.build.program import build_program
from hbslab.cache.code import import_closure
from hbslab.cost import mapping
from hbslab.cost.library_files import default_liberty
from hbslab.errors import EditedError
from hbslab.isa import resolve_variant
from hbslab.paths import data_root, package_root
from hbslab.tools.toolchain import GCC

NOPS = '#define TUNING __asm__ volatile(".rept {}\\nnop\\n.endr")\n'
SIGMA = "hbs_sha2_big_sigma0(uint32_t x) {"


def cycles(folder, *more):
    command = "run hash --params sha256 --variant demo --json --extension"
    return hbslab(command, folder, *more).json["cycles"]


def test_a_study_follows_an_included_file_of_any_name(tmp_path):
    folder = scaffold(tmp_path)
    edit(folder / "backend/hbs_backend.h", "#if HBS_HASH_IS", "#include <tuning.def>\n#if HBS_HASH_IS")
    edit(folder / "backend/hbs_backend.h", SIGMA, f"{SIGMA} TUNING;")
    study = write_study(folder, 'extensions = "."\nworkloads = "hash"\nvariants = "demo"\nparams = "sha256"')

    def studied(nops):
        write(folder, "backend/tuning.def", NOPS.format(nops))
        return measure(study, folder / "out")["measured"], int(csv_rows(folder / "out")[0]["cycles"])

    (_, first), (_, second), again = studied(0), studied(2), studied(0)
    assert second >= first + 2 * 64
    assert again == (0, first)


def test_a_behaviour_follows_a_file_that_a_macro_names(tmp_path):
    folder = scaffold(tmp_path)
    edit(folder / "behaviour.h", "#include <bit>", '#include <bit>\n#define MORE "more.def"\n#include MORE')
    edit(folder / "behaviour.h", "int(amount)", "int(amount) + EXTRA")
    command = ("profile --variant demo --extension", folder, folder / "example.c")
    for extra, status in ((0, 0), (1, 1)):
        write(folder, "more.def", f"#define EXTRA {extra}\n")
        assert hbslab(*command).status == status


def test_a_new_header_that_shadows_ours_is_used(tmp_path):
    folder = scaffold(tmp_path)
    before = cycles(folder)
    ours = (data_root() / "kernels/include/hbs/backend/sha2.h").read_text()
    write(
        folder, "backend/hbs/backend/sha2.h", f"#define hbs_sha2_big_sigma0 2 + hbs_sha2_big_sigma0\n{ours}"
    )
    assert "reference" in hbslab("run hash --params sha256 --variant demo --extension", folder).stderr
    shutil.rmtree(folder / "backend/hbs")
    assert cycles(folder) == before


def test_a_new_source_of_a_back_end_is_compiled(tmp_path):
    folder = scaffold(tmp_path)
    cycles(folder)
    write(folder, "backend/more.c", "#error seen\n")
    assert "seen" in hbslab("run hash --params sha256 --variant demo --extension", folder).stderr


def test_a_run_follows_the_description(tmp_path):
    folder = scaffold(tmp_path)
    before = cycles(folder)
    edit(folder / "demo.yaml", "rtl: {", "# rtl: {")
    edit(folder / "demo.yaml", "pure: true", "pure: true\n    latency: 3")
    assert cycles(folder) > before


PROBE = "#if __has_include({})\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n"


@pytest.mark.parametrize(
    ("text", "cflags", "name", "first", "second"),
    [
        (PROBE.format('"a/b.cfg"'), "", "a/b.cfg", None, ""),
        ('#define NAME "a/b.cfg"\n' + PROBE.format("NAME"), "", "a/b.cfg", None, ""),
        ("#include <limits.h>\n#define VALUE CHAR_BIT", "-Inew", "new/limits.h", None, "#define CHAR_BIT 9"),
        ("#include <v.h>", "-isystem far", "far/v.h", "#define VALUE 1", "#define VALUE 2"),
        ("", "-include v.h", "v.h", "#define VALUE 1", "#define VALUE 2"),
        ("", "@options", "options", "-DVALUE=1", "-DVALUE=2"),
        ('__asm__(".data\\nv: .incbin \\"v\\"");extern char v;\n#define VALUE v', "", "v", "1", "2"),
        ("extern char v;\n#define VALUE (int)&v", "-L. -lv", "libv.a", "v = 1;", "v = 2;"),
    ],
    ids=["probe", "computed probe", "new folder", "system", "forced", "options", "binary", "library"],
)
def test_a_program_follows_whatever_its_tools_read(tmp_path, monkeypatch, text, cflags, name, first, second):
    monkeypatch.chdir(tmp_path)
    source = write(tmp_path, "main.c", text + "\nint main(void) { return VALUE; }")
    images = []
    for content in (first, second):
        if content is not None:
            write(tmp_path, name, content + "\n")
        built = build_program(resolve_variant("base"), [source], toolchain=GCC.with_cflags(cflags))
        images.append(hbslab("profile --variant base --json", built.elf).stdout)
    assert len({json.loads(image)["outputs"]["exit_code"] for image in images}) == 2


def test_a_variable_that_leads_the_compiler_elsewhere_counts(tmp_path, monkeypatch):
    source = write(tmp_path, "main.c", "#include <v.h>\nint main(void) { return VALUE; }")
    inputs = []
    for value in (1, 2):
        header = write(tmp_path, f"{value}/v.h", f"#define VALUE {value}")
        monkeypatch.setenv("CPATH", str(header.parent))
        inputs.append(header in build_program(resolve_variant("base"), [source]).inputs)
    assert inputs == [True, True]


def test_an_unrelated_file_builds_nothing(tmp_path, monkeypatch):
    source = write(tmp_path, "main.c", "int main(void) {}")
    first = build_program(resolve_variant("base"), [source], include_dirs=[tmp_path])
    write(tmp_path, "results/notes.h", "")
    monkeypatch.setattr(compilation, "_run", None)
    assert build_program(resolve_variant("base"), [source], include_dirs=[tmp_path]) == first


def test_an_edit_during_a_compilation_is_not_kept(tmp_path, monkeypatch):
    source, run = write(tmp_path, "main.c", "int main(void) { return 1; }"), compilation._run

    def run_and_edit(compiler, arguments):
        said = run(compiler, arguments)
        if source in arguments:
            source.write_text("int main(void) { return 2; }")
        return said

    with monkeypatch.context() as patch, pytest.raises(EditedError, match=r"main\.c"):
        patch.setattr(compilation, "_run", run_and_edit)
        build_program(resolve_variant("base"), [source])
    assert "status 2" in hbslab("profile --variant base", source).stderr


def test_a_netlist_follows_a_file_that_a_macro_names(tmp_path):
    text = '`define NAME "../more/body.def"\n' + top("`include `NAME")
    for body, flip_flops in (
        ("assign data_o = ~data_i;", 0),
        ("always_ff @(posedge clk_i) data_o <= ~data_i;", 8),
    ):
        write(tmp_path, "more/body.def", body)
        assert (
            mapping.mapped(design_of(tmp_path / "rtl", text), default_liberty()).figures.flip_flops
            == flip_flops
        )


def test_an_edit_during_synthesis_does_not_reach_the_netlist_of_the_old_text(tmp_path, monkeypatch):
    text = top(f"assign data_o = ~data_i; localparam int Unique = {int.from_bytes(os.urandom(3))};")
    design, load = design_of(tmp_path, text), mapping.load_library

    def edit_and_load(liberty):
        design.sources[0].write_text(top("always_ff @(posedge clk_i) data_o <= data_i;"))
        return load(liberty)

    monkeypatch.setattr(mapping, "load_library", edit_and_load)
    mapping.mapped(design, default_liberty())
    monkeypatch.undo()
    assert mapping.mapped(design_of(tmp_path, text), default_liberty()).figures.flip_flops == 0


def test_an_entry_is_not_kept_if_a_file_in_its_key_changes_meanwhile(tmp_path):
    given = write(tmp_path, "cells.lib", str(tmp_path))
    with pytest.raises(EditedError, match=r"cells\.lib"):
        cache.remembered("trial", given, lambda: given.write_text("edited"))


def imports_by_ast(module, path):
    for statement in ast.parse(path.read_text()).body:
        if not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"):
            for node in ast.walk(statement):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    assert node.level == 0, f"{module} has a relative import, which the cache cannot follow"
                    yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_the_import_closure_holds_all_that_python_would_import():
    paths = {path: path.relative_to(package_root().parent) for path in package_root().rglob("*.py")}
    modules = {
        ".".join(inner.with_suffix("").parts).removesuffix(".__init__"): p for p, inner in paths.items()
    }
    for module, path in modules.items():
        assert {module, *imports_by_ast(module, path)} & modules.keys() <= import_closure(module).keys()
    assert {"hbslab.cost.design", "hbslab.cost.liberty"} <= import_closure("hbslab.cost.mapping").keys()
    assert "hbslab.isa" not in import_closure("hbslab.cost.mapping") | import_closure(compilation.__name__)
