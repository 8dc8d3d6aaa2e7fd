"""Place and route. The default run places designs of a few LUTs; a whole core takes minutes."""

import pytest
from support.command_line import hbslab
from support.small_designs import MIXER, STACK, design_of, top
from support.studies import csv_rows, measure, write_study

from hbslab.cost import ecp5
from hbslab.errors import ToolError
from hbslab.tools import nextpnr


def stack(folder, rounds):
    return design_of(folder / str(rounds), MIXER, STACK, parameters={"Rounds": rounds})


def test_copied_rounds_are_placed_and_timed_with_their_wires(tmp_path):
    deep, plain = (
        stack(tmp_path, 12),
        design_of(tmp_path, top("always_ff @(posedge clk_i) data_o <= ~data_i;")),
    )

    cost = ecp5.ecp5_cost(deep, plain, seeds=3)

    # A round is a LUT for each bit, which the last shares with the XOR. A constant takes one too.
    assert (cost.ecp5_added_luts, cost.ecp5_flip_flops, cost.ecp5_added_flip_flops) == (11 * 8, 8, 0)
    assert 12 * 8 <= cost.ecp5_luts <= 12 * 8 + 2
    clocks = sorted(ecp5.routed(deep, seed).fmax_mhz for seed in (1, 2, 3))
    assert [cost.fmax_min_mhz, cost.fmax_mhz, cost.fmax_max_mhz] == pytest.approx(clocks, abs=0.01)
    assert cost.fmax_min_mhz < cost.fmax_max_mhz
    # Twelve LUTs take about 3 ns by themselves.
    assert 2.5 < 1e3 / cost.fmax_mhz * (1 - cost.wire_share) < 4.5 and cost.wire_share > 0.4


@pytest.mark.exhaustive
def test_a_path_from_port_to_port_is_timed(tmp_path):
    body = "assign data_o = data_i / {4'b0, data_i[3:0] ^ data_i[7:4]};"
    assert ecp5.routed(design_of(tmp_path, top(body)), 1).fmax_mhz < 100


@pytest.mark.exhaustive
def test_a_design_that_does_not_fit_is_told_what_it_lacks(tmp_path):
    body = """
      logic [157:0][7:0] product_q;
      always_ff @(posedge clk_i) begin
        product_q[0] <= data_i;
        for (int i = 1; i < 158; i++) product_q[i] <= 16'(product_q[i-1]) * 16'(data_i) >> 4;
      end
      assign data_o = product_q[157];"""

    with pytest.raises(ecp5.DoesNotFitError, match="needs 157 multipliers, and there are 156"):
        ecp5.packed(design_of(tmp_path, top(body)))


def test_a_failed_download_names_the_fix_and_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HBSLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")

    with pytest.raises(ToolError, match=r"cannot install nextpnr.*HBSLAB_NEXTPNR"):
        nextpnr.fetch()

    assert nextpnr.is_missing() and not [path for path in (tmp_path / "tools").iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--seeds 2", "--flow ecp5"),
        ("--flow ecp5 --seeds 0", "1 to 100"),
        ("--flow ecp5 --path", "standard cells"),
        ("--flow ecp5 --liberty nangate45", "standard cells"),
    ],
)
def test_options_of_another_flow_are_refused(options, cause):
    assert cause in hbslab(f"synth --variant base {options}").refusal


@pytest.mark.exhaustive
def test_the_plain_core_by_command_and_in_a_study(tmp_path):
    cost = hbslab("synth --variant base --flow ecp5 --seeds 1 --json").json
    study = write_study(
        tmp_path, 'variants = "base"\n[groups.fpga]\nkind = "synth"\nflows = "ecp5"\nplacement_seeds = 1'
    )
    measure(study, tmp_path / "out")

    assert 25 < cost["fmax_mhz"] < 80 and 5_000 < cost["ecp5_luts"] < 12_000 and cost["ecp5_added_luts"] == 0
    assert "luts" not in cost and "area_ge" not in cost and "nextpnr" in cost["provenance"]["tools"]
    assert float(csv_rows(tmp_path / "out")[0]["fmax_mhz"]) == cost["fmax_mhz"]
    assert "one seed" in hbslab("synth --variant base --flow ecp5 --seeds 1").stdout
