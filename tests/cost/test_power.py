"""The power that a library states, against cells whose answers can be worked out on paper, and OpenSTA."""

import pytest
from support.small_designs import design_of, top

from hbslab.cost.delays import wire_capacitance
from hbslab.cost.energy import estimate_energy
from hbslab.cost.liberty import LibertyError
from hbslab.cost.library_files import default_liberty, liberty_file, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.netlist import output_nets
from hbslab.cost.netlist_simulation import Activity
from hbslab.cost.power import Power
from hbslab.cost.workspace import LIBERTY, workspace


def energy(rise, fall, **attributes):
    lines = "".join(f'{name} : "{value}"; ' for name, value in attributes.items())
    tables = f'rise_power (scalar) {{ values ("{rise}"); }} fall_power (scalar) {{ values ("{fall}"); }}'
    return f"internal_power () {{ {lines}{tables} }}"


def leakage(value, **attributes):
    lines = "".join(f'{name} : "{text}"; ' for name, text in attributes.items())
    return f"leakage_power () {{ {lines}value : {value}; }}"


def pin(name, *groups, function=""):
    tables = ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
    delays = "".join(f'{kind} (scalar) {{ values ("1"); }} ' for kind in tables)
    if function:
        head = f'direction : output; function : "{function}"; timing () {{ {delays} }}'
    else:
        head = "direction : input; timing () { timing_type : setup_rising; }"
    return f"pin ({name}) {{ {head} {' '.join(groups)} }}"


@pytest.fixture
def with_cell(tmp_path):
    def power(*groups):
        text = default_liberty().read_text().rstrip().removesuffix("}")
        (tmp_path / "cells.lib").write_text(f"{text} cell (C) {{ area : 99; {' '.join(groups)} }} }}")
        return Power(load_library(tmp_path / "cells.lib"))

    return power


def test_supplies_add_up_and_inputs_take_turns(with_cell):
    tables = [
        energy(4, 2, related_pin="A", related_pg_pin="VDD"),
        energy(1, 1, related_pin="A", related_pg_pin="VSS"),
        energy(8, 6, related_pin="B", related_pg_pin="VDD"),
        energy(2, 4, related_pin="B", related_pg_pin="VSS"),
    ]
    power = with_cell(pin("A"), pin("B"), pin("Y", *tables, function="!(A B)"))

    assert power.internal_energy("C", "Y", 0, 0) == pytest.approx(((3 + 1) + (7 + 3)) / 2)


def test_an_output_s_tables_weigh_as_often_as_their_input_can_toggle_it(with_cell):
    tables = [
        energy(10, 10, related_pin="A", when="!B & !C"),
        energy(20, 20, related_pin="A"),
        energy(99, 99, related_pin="A", when="B & C"),
        energy(50, 50, related_pin="B C"),
    ]
    power = with_cell(pin("A"), pin("B"), pin("C"), pin("Y", *tables, function="!(A + B C)"))

    # A toggles Y in three states of B and C, of which two take the default. B and C do so in one state each.
    assert power.internal_energy("C", "Y", 0, 0) == pytest.approx((10 + 2 * 20 + 2 * 50) / 5)


def test_an_input_s_tables_weigh_as_often_as_their_condition_holds(with_cell):
    hidden = [
        energy(4, 8, when="!B * !C * Y", related_pg_pin="VDD"),
        energy(1, 3, when="(B ^ C) * Y", related_pg_pin="VDD"),
        energy(2, 2, when="!B * Y", related_pg_pin="VSS"),
    ]
    power = with_cell(pin("A", *hidden), pin("B"), pin("C"), pin("Y", function="!(A B C)"))

    assert power.internal_energy("C", "A", 0, 0) == pytest.approx(6 / 4 + 2 / 2 + 2 / 2)


def test_a_flip_flop_is_toggled_by_its_clock_and_not_by_its_reset(with_cell):
    clock = [
        energy(2, 4, when="RN & (D ^ Q)"),
        energy(5, 5, when="RN & !(D ^ Q)"),
        energy(99, 99, when="!RN"),
    ]
    output = [energy(6, 8, related_pin="CK"), energy(0, 99, related_pin="RN")]
    storage = 'ff (IQ, IQN) { next_state : "D"; clocked_on : "CK"; clear : "!RN"; }'
    power = with_cell(storage, pin("D"), pin("RN"), pin("CK", *clock), pin("Q", *output, function="IQ"))

    assert power.internal_energy("C", "CK", 0, 0) == pytest.approx((3 + 5) / 2)
    assert power.internal_energy("C", "Q", 0, 0) == pytest.approx(7)


def test_a_clock_gate_pays_its_clock_s_table_while_closed_and_its_output_s_while_open(with_cell):
    clock = pin("CK", "clock_gate_clock_pin : true;", energy(4, 2, when="!E & !GCK"))
    output = pin("GCK", energy(8, 6, related_pin="CK"), function="CK & IQ")
    latch = 'latch (IQ, IQN) { enable : "!CK"; data_in : "E"; }'
    power = with_cell(latch, clock, pin("E", "clock_gate_enable_pin : true;"), output)
    closed, further = (power.internal_energy("C", name, 0, 0) for name in ("CK", "GCK"))

    assert (closed, closed + further) == pytest.approx((3, 7))


def test_a_cell_without_power_tables_is_named_and_not_counted_as_free(with_cell):
    power = with_cell(pin("A"), pin("Y", function="!A"))

    with pytest.raises(LibertyError, match="--dont-use C"):
        power.internal_energy("C", "Y", 0, 0)


@pytest.mark.parametrize(
    ("groups", "mean"),
    [
        (["cell_leakage_power : 7;"], 7),
        ([leakage(6, related_pg_pin="VDD"), leakage(0, related_pg_pin="VSS")], 6),
        ([leakage(8, when="A B * !Y"), leakage(4, when="Y"), leakage(99)], 8 / 4 + 4 * 3 / 4),
        ([leakage(8, when="A B"), leakage(4)], 8 / 4 + 4 * 3 / 4),
        (["cell_leakage_power : 4;", leakage(8, when="A B")], 8 / 4 + 4 * 3 / 4),
        ([leakage(2, when=state, related_pg_pin=pg) for state in ("A", "!A") for pg in ("VDD", "VSS")], 4),
    ],
)
def test_leakage_adds_up_supplies_and_weighs_states(with_cell, groups, mean):
    power = with_cell(*groups, pin("A"), pin("B"), pin("Y", function="!(A B)"))

    assert power.leakage("C") == pytest.approx(mean)


def test_a_wire_s_load_follows_the_library_s_default_model(tmp_path):
    model = """default_wire_load : "small";
        wire_load (large) { capacitance : 9; fanout_length (1, 9); }
        wire_load (small) { capacitance : 0.5; slope : 3; fanout_length (2, 4); fanout_length (4, 6); }"""
    (tmp_path / "cells.lib").write_text(
        f"{default_liberty().read_text().rstrip().removesuffix('}')} {model} }}"
    )
    library = load_library(tmp_path / "cells.lib")

    assert [wire_capacitance(library, pins) for pins in (1, 2, 3, 4, 6)] == [0.5, 2, 2.5, 3, 6]
    assert wire_capacitance(load_library(), 5) == 0


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("osu018", "AOI* OAI* MUX* *3X*"),
        pytest.param("nangate45", "AOI* OAI* MUX* *[34]_X* X*", marks=pytest.mark.exhaustive),
    ],
)
def test_opensta_reports_the_same_power_at_the_same_activity(tmp_path, name, left_out):
    """Debian's OpenSTA gives every table of an output a fixed weight, which is right only for two inputs."""
    library = load_library(liberty_file(name, [left_out]))
    design = design_of(tmp_path, top("assign data_o = data_i * {data_i[3:0], data_i[7:4]} + data_i;"))
    netlist = mapped(design, library.path).netlist
    script = [f"read_liberty {LIBERTY}", "read_verilog netlist.v", "link_design netlist"]
    script += [
        "create_clock -period 10 [get_ports clk_i]",
        "set_input_delay -clock clk_i 0 [get_ports data_i*]",
    ]
    script += ["set_power_activity -global -activity 0.2 -duty 0.5", "report_power -digits 5 > power.txt"]
    with workspace("trial") as work:
        work.use_library(library)
        work.write("netlist.v", netlist.to_verilog("netlist"))
        work.sta("power", script, "power.txt")
        total = next(line for line in work.read("power.txt").splitlines() if line.startswith("Total"))
    internal, switching, leaking = (1e4 * float(watts) for watts in total.split()[1:4])
    toggles = dict.fromkeys(output_nets(netlist.gates, library), 200)

    ours = estimate_energy(netlist, library, Activity(1000, 1000, toggles, {}, ""), period_ns=10)

    # That version also charges every toggle for both a rise and a fall.
    assert (ours.internal, ours.switching, ours.leakage) == pytest.approx(
        (internal / 2, switching, leaking), rel=0.05
    )
