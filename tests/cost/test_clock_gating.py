import random

import pytest
from support.command_line import hbslab
from support.gate_level import simulate
from support.small_designs import design_of, top

from hbslab.cost.clock_gating import gated_clocks
from hbslab.cost.energy import estimate_energy
from hbslab.cost.library_files import default_liberty, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.timing import critical_path
from hbslab.errors import CheckError

# Each has its RTL, and its next value and whether its clock must run, from the value, the data and `rst_ni`.
REGISTERS = {
    "enable": (
        "always_ff @(posedge clk_i) if (data_i[0]) data_o <= data_o + data_i;",
        lambda q, d, run: ((q + d) % 256 if d & 1 else q, d & 1),
    ),
    "synchronous reset": (
        """always_ff @(posedge clk_i)
          if (!rst_ni) data_o <= 8'h5a; else if (data_i[0]) data_o <= data_o + data_i;""",
        lambda q, d, run: (0x5A if not run else (q + d) % 256 if d & 1 else q, d & 1 or not run),
    ),
    "and-or": (
        """logic load, turn;
        assign {turn, load} = {data_i[1:0] == 2, data_i[1:0] == 1};
        always_ff @(posedge clk_i)
          data_o <= data_o & {8{!load && !turn}} | ~data_i & {8{load}}
              | {data_o[0], data_o[7:1]} & {8{turn}};""",
        lambda q, d, run: ({1: 255 - d, 2: q >> 1 | q % 2 << 7}.get(d % 4, q), d % 4 in (1, 2)),
    ),
}
CLOCK_GATE = """
cell (ICG) {
  area : 80;
  clock_gating_integrated_cell : "latch_posedge_precontrol";
  statetable ("CK E SE", "IQ") { table : "L L L : - : L, L L H : - : H, L H - : - : H, H - - : - : N"; }
  pin (IQ) { direction : internal; internal_node : "IQ"; }
  pin (CK) { direction : input; capacitance : 0.02; clock_gate_clock_pin : true; }
  pin (E) { direction : input; capacitance : 0.01; clock_gate_enable_pin : true; }
  pin (SE) { direction : input; capacitance : 0.01; clock_gate_test_pin : true; }
  pin (GCK) { direction : output; clock_gate_out_pin : true; state_function : "(CK & IQ)"; }
}
"""


def library_with(folder, change):
    (folder / "cells.lib").write_text(change(default_liberty().read_text()))
    return load_library(folder / "cells.lib")


def exercise(folder, netlist, library, step):
    """Runs the netlist from 0x33, checks each cycle's output, and counts the clocks that it needs."""
    chance = random.Random(1)
    stimulus = [{"data_i": chance.randrange(256), "rst_ni": chance.random() > 0.1} for _ in range(200)]
    values, pulses = [0x33], 0
    for inputs in stimulus[:-1]:
        value, clocked = step(values[-1], *inputs.values())
        values, pulses = [*values, value], pulses + bool(clocked)
    return simulate(folder, netlist, library, {}, stimulus, values, {"u_cpu.data_o": 0x33}), pulses


@pytest.mark.parametrize("gate", ["LATCH", "ICG"])
@pytest.mark.parametrize("register", REGISTERS)
def test_a_gated_register_is_clocked_just_when_it_changes(tmp_path, register, gate):
    body, step = REGISTERS[register]
    library = load_library()
    if gate == "ICG":
        library = library_with(tmp_path, lambda text: text[: text.rindex("}")] + CLOCK_GATE + "}")
    gated = mapped(design_of(tmp_path, top(body), clock_gating=True), library.path)

    activity, pulses = exercise(tmp_path, gated.netlist, library, step)

    (clock,) = set(gated_clocks(gated.netlist, library))
    assert activity.toggles[clock] == 2 * pulses
    assert [each.cell for each in gated.netlist.gates].count(gate) == 1
    assert (gated.figures.clock_gates, gated.figures.gated_flip_flops) == (1, 8)
    assert 0.3 < critical_path("trial", gated, library.path).period_ns < 2


def test_the_gate_is_paid_for_in_area_time_and_energy(tmp_path):
    library, body = load_library(), "always_ff @(posedge clk_i) if (data_i == 77) data_o <= data_i;"
    plain, gated = (
        mapped(design_of(tmp_path, top(body), clock_gating=on), library.path) for on in (False, True)
    )

    def clock_energy(design):
        activity, _ = exercise(tmp_path, design.netlist, library, lambda q, d, run: (d if d == 77 else q, 0))
        return estimate_energy(design.netlist, library, activity, 10).clock

    # osu018 gives its latch no area, so it counts as a flip-flop.
    assert gated.figures.area == sum(library.cells[each.cell].area for each in gated.netlist.gates) + 96
    assert critical_path("trial", gated, library.path).end.startswith("clock_gate/")
    assert 1 / 8 < clock_energy(gated) / clock_energy(plain) < 3 / 8


def test_a_gate_that_never_opens_is_caught(tmp_path):
    library, (body, step) = load_library(), REGISTERS["enable"]
    netlist = mapped(design_of(tmp_path, top(body), clock_gating=True), library.path).netlist
    next(each for each in netlist.gates if each.cell == "LATCH").pins["D"] = "$false"

    with pytest.raises(CheckError, match="another output than the RTL on data_o"):
        exercise(tmp_path, netlist, library, step)


def test_flip_flops_with_only_an_inverted_output_keep_their_registers_names(tmp_path):
    library = library_with(tmp_path, lambda text: text.replace('function : "DS0000"', 'function : "P0002"'))
    body, step = REGISTERS["and-or"]
    gated = mapped(design_of(tmp_path, top(body)), library.path)

    assert {each.pins["Q"] for each in gated.netlist.flip_flops(library)} == {
        f"!data_o[{n}]" for n in range(8)
    }
    exercise(tmp_path, gated.netlist, library, step)


def test_gating_needs_a_gate_or_a_latch_and_standard_cells():
    for command in ("synth --flow cells", "energy hash"):
        assert "no clock gate" in hbslab(f"{command} --variant base --clock-gating --dont-use LATCH").refusal
    assert "--clock-gating" in hbslab("synth --variant base --flow fpga --clock-gating").refusal


@pytest.mark.exhaustive
@pytest.mark.parametrize("library", ["osu018", "nangate45"])
def test_gating_saves_a_fifth_of_the_clock_s_energy_on_keccak_buf(library):
    command = f"energy xmss-chain --variant keccak-buf --liberty {library} --json"
    plain, gated = hbslab(command).json, hbslab(f"{command} --clock-gating").json

    assert gated["netlist_checked"] and gated["cycles"] == plain["cycles"]
    assert gated["clock_nj"] < 0.8 * plain["clock_nj"] and gated["energy_nj"] < plain["energy_nj"]
