import random
import re
from dataclasses import replace

import pytest
from support.gate_level import icarus_toggles, simulate
from support.small_designs import design_of

from hbslab.cost.delays import Delays
from hbslab.cost.energy import toggle_energies
from hbslab.cost.library_files import default_liberty, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.netlist import CLOCK, Gate, Netlist, output_nets
from hbslab.cost.workspace import LIBERTY, workspace
from hbslab.paths import data_root

LIBRARY = load_library()
# Logic with the shape of a hash's round: a layer of XORs, and then chi.
ROUNDS = """
module top #(parameter int Rounds = 1) (
    input logic clk_i, input logic [31:0] data_i, output logic [31:0] data_o);
  logic [31:0] state_q, stage[Rounds+1];
  always_ff @(posedge clk_i) state_q <= data_i;
  assign stage[0] = state_q;
  for (genvar i = 0; i < Rounds; i++) mix_round u_round (.state_i(stage[i]), .state_o(stage[i+1]));
  assign data_o = stage[Rounds];
endmodule
module mix_round (input logic [31:0] state_i, output logic [31:0] state_o);
  logic [31:0] x, y;
  assign x = state_i;
  assign y = x ^ {x[4:0], x[31:5]} ^ {x[10:0], x[31:11]} ^ {x[17:0], x[31:18]} ^ {x[26:0], x[31:27]};
  assign state_o = y ^ (~{y[0], y[31:1]} & {y[1:0], y[31:2]});
endmodule
"""
KECCAK = """
module top #(parameter int Rounds = 1) (
    input logic clk_i, input logic [1599:0] data_i, output logic [1599:0] data_o);
  logic [1599:0] state_q;
  always_ff @(posedge clk_i) state_q <= data_i;
  hbs_keccak_rounds #(.Rounds(Rounds)) u_rounds (.state_i(state_q), .step_i('0), .state_o(data_o));
endmodule
"""


def rounds(folder, count, texts=(ROUNDS,)):
    return mapped(design_of(folder, *texts, parameters={"Rounds": count}), LIBRARY.path).netlist


def words(count, bits=32):
    chance = random.Random(1)
    return [0, *(chance.getrandbits(bits) for _ in range(count))]


def run(folder, netlist, energies, given):
    """A word is at the port for one cycle before the register takes it, and Icarus counts from there."""
    return simulate(folder, netlist, LIBRARY, energies, [{"data_i": word} for word in [*given, given[-1]]])


def by_icarus(toggles, activity, energies):
    return sum((count - activity.toggles[net]) * energies[net] for net, count in toggles.items())


def ladder(stages, buffers, load=0):
    """Each XOR takes the flip-flop's output, and the XOR before it through some buffers."""
    gates, last = [Gate("DFFPOSX1", {"CLK": CLOCK, "D": "data_i", "Q": "q"})], "q"
    for stage in range(1, stages + 1):
        for number in range(buffers):
            gates.append(Gate("BUFX2", {"A": last, "Y": (last := f"late{stage}.{number}")}))
        gates.append(Gate("XOR2X1", {"A": "q", "B": last, "Y": (last := f"x{stage}")}))
    gates += [Gate("INVX8", {"A": last, "Y": f"load{number}"}) for number in range(load)]
    return Netlist([CLOCK, "data_i"], {"data_o": last}, gates)


@pytest.mark.parametrize(
    ("stage", "plain", "glitches"), [(1, 0, 2), (2, 1, 2), (3, 0, 4), (4, 1, 4), (5, 0, 6)]
)
def test_the_nth_xor_of_a_ladder_toggles_once_more_than_the_one_before(tmp_path, stage, plain, glitches):
    activity = run(tmp_path, ladder(5, buffers=6), {"q": 1e-9, f"x{stage}": 1}, [0, 1] * 5 + [0])

    assert activity.toggles["q"] == 10 and activity.toggles[f"x{stage}"] == 10 * plain
    assert activity.glitches[:2] == (pytest.approx(10 * glitches), 0)


@pytest.mark.parametrize(("buffers", "load", "glitches"), [(0, 0, 0), (2, 0, 2), (2, 8, 0)])
def test_a_pulse_that_is_shorter_than_a_gate_s_delay_is_swallowed(tmp_path, buffers, load, glitches):
    activity = run(tmp_path, ladder(1, buffers, load), {"q": 1e-9, "x1": 1}, [0, 1, 0])

    assert activity.glitches.energy == pytest.approx(2 * glitches)


def test_with_the_same_delays_icarus_counts_the_same_toggles(tmp_path, monkeypatch):
    netlist, given, chance = rounds(tmp_path, 3), words(40), random.Random(2)
    energies = {net: chance.randrange(1, 100) for net in output_nets(netlist.gates, LIBRARY)}
    delays = {net: [chance.randrange(5000, 25000) / 1e5 for _ in "rf"] for net in energies}
    monkeypatch.setattr(Delays, "through", lambda _, gate, out, pins: [delays[gate.pins[out]]] * len(pins))
    activity = run(tmp_path, netlist, energies, given)

    # Every gate becomes a module of its own, with a continuous assignment, whose delay is inertial.
    modules, own = [], Netlist(netlist.inputs, netlist.outputs)
    cells = {}
    for number, (name, pins) in enumerate(netlist.gates):
        cell = cells[f"cell{number}"] = LIBRARY.cells[name]
        ((output, pin),) = cell.outputs.items()
        function = "s" if cell.flip_flop else re.sub(r"(?<=[\w)]) (?=[\w(!])", "&", pin.text("function"))
        storing = "reg s; always @(posedge CLK) s <= D;" if cell.flip_flop else ""
        rise, fall = delays[pins[output]]
        modules.append(
            f"module cell{number} (input {', '.join(cell.inputs)}, output {output}); {storing}"
            f" assign #({rise}, {fall}) {output} = {function.replace('+', '|')}; endmodule"
        )
        own.gates.append(Gate(f"cell{number}", pins))
    toggles = icarus_toggles(tmp_path, own, replace(LIBRARY, cells=cells), "\n".join(modules), given)

    assert activity.glitches.energy > sum(activity.toggles[net] * energies[net] for net in energies)
    # Toggles at the very same time are a race in Verilog.
    assert activity.glitches.energy == pytest.approx(by_icarus(toggles, activity, energies), rel=0.001)


def independent_toggles(folder, netlist, given):
    """Takes the delays from OpenSTA, the cells from the library's Verilog, and the toggles from Icarus."""
    with workspace("trial") as work:
        work.use_library(LIBRARY)
        work.write("netlist.v", netlist.to_verilog("netlist"))
        script = [f"read_liberty {LIBERTY}", "read_verilog netlist.v", "link_design netlist"]
        script += [f"create_clock -period 100 [get_ports {CLOCK}]", "write_sdf -digits 4 -divider . out.sdf"]
        work.sta("sdf", script, "out.sdf")
        # Icarus reads only the typical one of three values, and no wires or checks.
        sdf = re.sub(r"\((-?[\d.]+)::(-?[\d.]+)\)", r"(\1:\2:\2)", work.read("out.sdf"))
    cells = re.findall(r"\(CELL\s+\(CELLTYPE \"[A-Z].*?(?=\(CELL\s|\(TIMINGCHECK|\)\s*\Z)", sdf, re.DOTALL)
    closed = [cell + ")" * (cell.count("(") - cell.count(")")) for cell in cells]
    sdf = f'(DELAYFILE (SDFVERSION "3.0") (TIMESCALE 1ns) {"".join(closed)})'
    models = default_liberty().with_suffix(".v").read_text().replace("1ns/10ps", "1ns/10fs")
    return icarus_toggles(folder, netlist, LIBRARY, models, given, sdf)


@pytest.mark.parametrize(
    ("design", "count"),
    [("small", 1), ("small", 3), *(pytest.param("keccak", n, marks=pytest.mark.exhaustive) for n in (1, 2))],
)
def test_icarus_agrees_with_delays_and_cells_of_its_own(tmp_path, design, count):
    if design == "keccak":
        sources = [
            (data_root() / f"rtl/keccak/hbs_keccak_{name}.sv").read_text() for name in ("round", "rounds")
        ]
        netlist, given = rounds(tmp_path, count, [*sources, KECCAK]), words(8, 1600)
    else:
        netlist, given = rounds(tmp_path, count), words(40)
    energies = toggle_energies(netlist, LIBRARY).of_data

    activity = run(tmp_path, netlist, energies, given)

    theirs = by_icarus(independent_toggles(tmp_path, netlist, given), activity, energies)
    print(f"hbslab has {activity.glitches.energy / theirs:.3f} of Icarus's glitch energy.")
    # Icarus never cancels the event of a path delay, so it shifts some edges that Verilog's rule would not.
    assert activity.glitches.energy == pytest.approx(theirs, rel=0.1)


def test_a_sample_of_busy_and_quiet_cycles_is_within_its_stated_error(tmp_path):
    netlist, chance, given = rounds(tmp_path, 2), random.Random(3), [0]
    energies = toggle_energies(netlist, LIBRARY).of_data
    for _ in range(1200):
        given.append(
            given[-1] ^ (chance.getrandbits(32) if chance.random() < 0.1 else 1 << chance.randrange(32))
        )

    sampled = run(tmp_path, netlist, energies, given).glitches

    exact = 0
    for first in range(0, 1200, 60):  # So few cycles are all simulated.
        part = given[first : first + 61]
        state = {"u_cpu.state_q": part[0]}
        stimulus = [{"data_i": word} for word in [*part, part[-1]]]
        found = simulate(tmp_path, netlist, LIBRARY, energies, stimulus, state=state).glitches
        assert found.standard_error == 0
        exact += found.energy
    assert sampled.cycles < 600 and 0 < sampled.standard_error < 0.02 * exact
    assert abs(sampled.energy - exact) < 3 * sampled.standard_error
