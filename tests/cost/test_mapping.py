import random
import re
import shutil
from pathlib import Path

import pytest
from support.small_designs import MIXER, STACK, design_of, mix, top

from hbslab import cache
from hbslab.cost import fpga, liberty
from hbslab.cost.library_files import default_liberty, load_library
from hbslab.cost.mapping import mapped
from hbslab.cost.netlist import ONE, ZERO
from hbslab.cost.timing import critical_path
from hbslab.cost.workspace import SynthesisError, yosys_version
from hbslab.errors import CheckError

LIBERTY = default_liberty()


def stack(folder, rounds, **options):
    return design_of(folder, MIXER, STACK, parameters={"Rounds": rounds}, **options)


def next_state(netlist, state, data):
    library = load_library()
    flip_flops = {gate.pins["Q"]: gate for gate in netlist.flip_flops(library)}
    registers = [flip_flops[f"data_o[{bit}]"] for bit in range(8)]
    values = {ZERO: False, ONE: True} | {f"data_i[{bit}]": bool(data >> bit & 1) for bit in range(8)}
    values |= {gate.pins["Q"]: bool(state >> bit & 1) for bit, gate in enumerate(registers)}
    for name, pins in netlist.logic(library):
        cell = library.cells[name]
        for output, pin in cell.outputs.items():
            inputs = {each: values[pins[each]] for each in cell.inputs}
            values[pins[output]] = liberty.evaluate(pin.text("function"), inputs)
    return sum(values[gate.pins["D"]] << bit for bit, gate in enumerate(registers))


@pytest.mark.parametrize("replicate", [True, False])
def test_copied_rounds_compute_what_flat_ones_do(tmp_path, replicate):
    with cache.bypassed():
        result = mapped(stack(tmp_path / 'a "quoted" földer $HOME', 3, replicate=replicate), LIBERTY)
    chance = random.Random(1)

    assert result.figures.rounds == (3 if replicate else 0)
    for _ in range(20):
        state, data = chance.randrange(256), chance.randrange(256)
        assert next_state(result.netlist, state, data) == mix(mix(mix(state))) ^ data


def test_each_round_adds_its_area_its_delay_and_its_luts(tmp_path):
    designs = [stack(tmp_path, rounds) for rounds in (1, 3)]
    one, three = (mapped(design, LIBERTY) for design in designs)
    short, long = (critical_path("trial", each, LIBERTY) for each in (one, three))
    few, many = map(fpga.resources, designs)

    assert three.figures.round_area == 3 * one.figures.round_area > 0
    assert three.figures.area - one.figures.area == pytest.approx(2 * one.figures.round_area, rel=0.15)
    assert three.figures.flip_flop_area == 8 * 96
    assert long.period_ns > short.period_ns + 0.3 and long.gates >= short.gates + 4
    assert long.start.startswith("data_o[") and long.end.startswith("data_o[")
    assert (many.luts - few.luts, many.flip_flops) == (16, 8)


def test_a_round_shares_luts_with_the_multiplexer_behind_it(tmp_path):
    body = """
      logic [7:0] mixed;
      mix_round u_round (.state_i(data_o), .state_o(mixed));
      always_ff @(posedge clk_i) data_o <= rst_ni ? mixed : data_i;"""

    # Each bit is a function of five inputs, so takes one LUT.
    assert fpga.resources(design_of(tmp_path, MIXER, top(body))).luts == 8


def test_a_stack_may_mix_kinds_of_round_with_logic_between_them(tmp_path):
    other = MIXER.replace("mix_round", "other_round").replace("= 3", "= 2")
    unused = MIXER.replace("mix_round", "unused_round")
    body = """
      logic [7:0] first, second, third;
      mix_round u_first (.state_i(data_o), .state_o(first));
      other_round u_second (.state_i(first ^ data_i), .state_o(second));
      mix_round u_third (.state_i(second), .state_o(third));
      always_ff @(posedge clk_i) data_o <= third;"""

    assert fpga.resources(design_of(tmp_path, MIXER, other, unused, top(body))).luts == 3 * 8


def test_logic_in_front_of_the_rounds_does_not_grow_to_the_depth_of_other_logic(tmp_path):
    body = """
      logic [31:0] a_q, b_q, other_q, sum;
      logic [7:0] mixed, mixed_q;
      assign sum = a_q + b_q;
      mix_round u_round (.state_i(sum[31:24]), .state_o(mixed));
      always_ff @(posedge clk_i) begin
        {a_q, b_q, mixed_q} <= {a_q[23:0], b_q, data_i, mixed};
        other_q <= OTHER;
      end
      assign data_o = mixed_q ^ other_q[31:24];"""

    def gates_before_the_register(other):
        library = load_library()
        design = design_of(tmp_path, MIXER, top(body.replace("OTHER", other)))
        netlist = mapped(design, LIBERTY).netlist.without_buffers(library)
        registers = [gate.pins for gate in netlist.flip_flops(library)]
        netlist.outputs = {pins["Q"]: pins["D"] for pins in registers if pins["Q"].startswith("mixed_q")}
        return max(map(netlist.arrivals(library).get, netlist.outputs.values()))

    deep = "32'(a_q[31:24] * b_q[7:0] * b_q[15:8]) << 8"
    assert gates_before_the_register(deep) == gates_before_the_register("a_q")


def test_a_round_with_a_parameter_is_synthesised_flat(tmp_path):
    tunable = MIXER.replace("localparam int Turn = 3;", "parameter int Turn = 3;")

    assert design_of(tmp_path, tunable, STACK).rounds == {}
    assert list(design_of(tmp_path, MIXER, STACK).rounds) == ["mix_round"]


def test_a_round_may_set_the_parameter_of_a_module_inside_it(tmp_path):
    inner = "module turn #(int By = 1) (input logic a, output logic b); assign b = a; endmodule"
    outer = "module outer_round (input logic a, output logic b); turn #(.By(2)) u (.*); endmodule"
    tunable = "module turn_round import some::*; #(int By = 1) (input logic a); endmodule"

    assert list(design_of(tmp_path, inner, outer, tunable, STACK).rounds) == ["outer_round"]


def test_a_users_library_sets_area_and_time(tmp_path):
    text = re.sub(r"area : (\d+)", lambda found: f"area : {int(found[1]) / 2}", LIBERTY.read_text())
    smaller = tmp_path / "half size.lib"
    smaller.write_text(text.replace('time_unit : "1ns"', 'time_unit : "100ps"'))
    design = stack(tmp_path, 1)
    usual, own = mapped(design, LIBERTY), mapped(design, smaller)

    assert own.figures.flip_flop_area == usual.figures.flip_flop_area / 2
    assert critical_path("trial", own, smaller).period_ns == pytest.approx(
        critical_path("trial", usual, LIBERTY).period_ns / 10, rel=0.2
    )


def test_the_key_follows_content_and_not_place(tmp_path):
    def key(name, *texts, header="`define MASK 1", **options):
        design = design_of(tmp_path / name, *texts, **options)
        (tmp_path / name / "mask.svh").write_text(header)
        return design.key

    including = '`include "mask.svh"\n' + STACK
    keys = [
        key("a", MIXER, including),
        key("b", MIXER.replace("= 3", "= 2"), including),
        key("c", MIXER, including, header="`define MASK 2"),
        key("d", MIXER, including, parameters={"Rounds": 2}),
    ]

    assert len(set(keys)) == len(keys)
    assert key("elsewhere", "// A remark.\n" + MIXER, including) == keys[0]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("always_latch if (data_i[0]) data_o = data_i;", "latch at data_o"),
        ("assign data_o = {data_o[0], data_o[7:1]} ^ data_i;", "combinational loop"),
        ("mix_round u (.state_i(data_o ^ data_i), .state_o(data_o));", "loop through its round"),
    ],
)
def test_latches_and_loops_are_refused(tmp_path, body, complaint):
    with pytest.raises(CheckError, match=complaint):
        mapped(design_of(tmp_path, MIXER, top(body)), LIBERTY)


def test_a_failed_synthesis_shows_the_first_error_and_its_log_and_caches_nothing(tmp_path):
    design = design_of(tmp_path, top("assign data_o = first_mistake;\nassign second_mistake[0] = 1;"))

    with pytest.raises(SynthesisError, match=r"part0\.sv:2.*first_mistake") as failure:
        mapped(design, LIBERTY)

    log = Path(re.search(r"log: (.*)\)", str(failure.value))[1])
    assert "second_mistake" in log.read_text()
    assert cache.lookup("netlist", cache.key([design.key, LIBERTY, yosys_version()])) is None
    shutil.rmtree(log.parent)


def test_a_memory_macro_is_left_out(tmp_path):
    macro = """module hbs_sram (input logic clk_i, input logic [7:0] wdata_i, output logic [7:0] rdata_o);
      always_ff @(posedge clk_i) rdata_o <= wdata_i; endmodule"""
    design = design_of(tmp_path, macro, top("hbs_sram u (.clk_i, .wdata_i(~data_i), .rdata_o(data_o));"))
    result = mapped(design, LIBERTY)

    assert (result.figures.has_macro, result.figures.flip_flops, result.figures.cells) == (True, 0, 8)
    assert critical_path("trial", result, LIBERTY).period_ns < 1
    assert fpga.resources(design) == fpga.Resources(luts=8, flip_flops=0, dsps=0, has_macro=True)
