"""Whole variants. The default run synthesises `ascon`, and the plain core that its share is counted from."""

from itertools import product

import pytest
from support.command_line import hbslab
from support.runs import target
from support.studies import csv_rows, measure, write_study

from hbslab.cost.library_files import default_liberty, liberty_file
from hbslab.cost.mapping import mapped
from hbslab.cost.synthesis import cell_cost, clock_hz, design_of, fpga_cost
from hbslab.isa import load_catalog, resolve_variant
from hbslab.runs.case import Target

ADDED_GE_LIMITS = {"ascon": 12_000, "keccak-chain": 65_000, "sha2-chain": 43_000}
UNBUILT_WORDS = {"sha2-chain": 40}  # SHA-512's
EVERY_VARIANT = [
    pytest.param(name, marks=() if name == "ascon" else pytest.mark.exhaustive)
    for name in load_catalog().variants
]


def test_synth_prints_the_whole_cost_and_the_extensions_share():
    cost = hbslab("synth --variant ascon --json").json

    assert cost["area_ge"] == round(cost["area_um2"] / 24) == cost["core_ge"] + cost["added_ge"]
    assert cost["added_ge"] == cost["state_ge"] + cost["round_ge"] + cost["control_ge"]
    assert cost["state_ge"] >= 320 * 4 and cost["round_ge"] > 2_000 and cost["control_ge"] > 0
    assert 320 <= cost["added_flip_flops"] < 2 * 320 < cost["added_luts"] < cost["luts"]
    assert 1e9 / clock_hz(target("ascon")) == pytest.approx(cost["period_ns"])


def test_synth_shows_the_path_and_writes_the_netlist_but_overwrites_nothing(tmp_path):
    target = tmp_path / "netlist.v"

    shown = hbslab("synth --variant ascon --flow cells --path --netlist", target).stdout

    assert "round logic" in shown and "Startpoint" in shown and "LUTs" not in shown
    assert target.read_text().startswith("module hbs_cpu")
    assert "name a new file" in hbslab("synth --variant ascon --netlist", target).refusal
    assert "fpga" in hbslab("synth --variant ascon --flow fgpa").refusal


@pytest.mark.parametrize("name", EVERY_VARIANT)
def test_a_variant_keeps_its_state_and_meets_its_targets(name):
    variant = resolve_variant(name)
    cost = cell_cost(Target(variant))
    plain = mapped(design_of(target("base")), default_liberty()).figures
    whole = mapped(design_of(Target(variant)), default_liberty()).figures

    words = variant.state_words - UNBUILT_WORDS.get(name, 0)
    assert whole.flip_flops - plain.flip_flops >= 32 * words * (not cost.excludes_sram)
    assert cost.period_ns <= 1.08 * cost.core_period_ns
    assert cost.added_ge <= ADDED_GE_LIMITS.get(name, cost.added_ge)
    assert (fpga_cost(Target(variant)).added_luts > 0) == (cost.added_ge > 0)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "spec",
    [
        *(
            f"{name}:mem={bits}"
            for name in ("keccak-buf", "keccak-chain", "ascon-chain", "sha2-chain")
            for bits in (32, 256)
        ),
        *(f"keccak-chain:units={units}" for units in (2, 3)),
    ],
)
def test_port_width_and_units_cost_the_top_levels_about_a_tenth_of_the_clock_at_most(spec):
    cost = cell_cost(target(spec))

    assert cost.period_ns <= (1.105 if spec == "keccak-chain:mem=256" else 1.1) * cost.core_period_ns


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("spec", "library"),
    [
        *((name, "nangate45") for name in load_catalog().variants),
        *product(("keccak-pad:mem=256", "keccak-chain:mem=32"), ("osu018", "nangate45")),
    ],
)
def test_at_one_round_the_period_is_within_8_percent_of_the_core_s(spec, library):
    cost = cell_cost(target(spec), liberty_file(library))

    assert cost.period_ns <= 1.08 * cost.core_period_ns


@pytest.mark.exhaustive
def test_mapping_again_gives_the_same_luts():
    command = "synth --variant ascon-tight --flow fpga --no-cache --json"

    assert len({hbslab(command).json["luts"] for _ in range(3)}) == 1


@pytest.mark.exhaustive
def test_a_chain_unit_for_one_scheme_is_smaller():
    assert cell_cost(target("sha2-chain:mem=32,schemes=slh")).added_ge <= 31_000
    for name in ("keccak-chain", "ascon-chain"):
        assert cell_cost(target(f"{name}:schemes=slh")).added_ge < cell_cost(target(name)).added_ge


def test_a_study_takes_synthesis_and_energy_points(tmp_path):
    text = """variants = "ascon"
        [groups.cost]
        kind = "synth"
        flows = ["cells", "fpga"]
        [groups.energy]
        kind = "energy"
        workloads = "hash"
    """
    measure(write_study(tmp_path, text), tmp_path / "out", "--jobs", "1")

    cells, fpga, energy = csv_rows(tmp_path / "out")
    assert float(cells["area_ge"]) == cell_cost(target("ascon")).area_ge and not cells["luts"]
    assert float(fpga["luts"]) > 0 and not fpga["area_ge"]
    assert float(energy["energy_nj"]) > 0
