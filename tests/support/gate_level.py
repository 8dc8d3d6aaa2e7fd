"""Runs small netlists on hbslab's gate-level simulator and on Icarus Verilog."""

import re

from hbslab.cost.circuit import Circuit, buses
from hbslab.cost.netlist import CLOCK, output_nets, verilog_name
from hbslab.cost.netlist_simulation import replay
from hbslab.tools.process import run_tool

WARM_UP = 2


def simulate(folder, netlist, library, energies, stimulus, expected=None, state=None):
    """Starts with the first of the `stimulus`, and returns the activity of the others.

    Each is a dictionary of ports. `expected` has `data_o` in each cycle, and `state` the first registers.
    """

    def in_hex(values):
        return " ".join(f"{value:x}" for value in values.values())

    state, outputs = state or {}, [f"{value:x}" for value in expected] if expected else ["-"] * len(stimulus)
    lines = [" ".join(state), " ".join(stimulus[0]), "data_o", f"start {in_hex(state)} {in_hex(stimulus[0])}"]
    lines += [f"cycle {in_hex(inputs)} {out}" for inputs, out in zip(stimulus[1:], outputs[1:], strict=True)]
    (folder / "recording").write_text("\n".join(lines))
    return replay(Circuit(netlist, library, energies), folder)


def icarus_toggles(folder, netlist, library, cells, words, sdf=None):
    """Returns each net's toggles while `data_i` takes the words after the first. `cells` is their Verilog."""
    bits = buses((net, net) for net in netlist.inputs)["data_i"]
    wiring = [f".{verilog_name(net)}(data[{bit}])" for bit, net in enumerate(bits)]
    nets = output_nets(netlist.gates, library)
    pins = [
        f"dut.g{number}.{pin}"
        for number, gate in enumerate(netlist.gates)
        for pin in gate.pins
        if pin in library.cells[gate.cell].outputs
    ]
    cycles = [f"#50 clock = 0; data = 'h{word:x}; #50 clock = 1;" for word in words]
    bench = [
        "`timescale 1ns/10fs",
        f"module bench; reg clock = 0, on = 0; reg [{len(bits) - 1}:0] data = 0;",
        f"netlist dut (.{CLOCK}(clock), {', '.join(wiring)});",
        *(f"integer n{i} = 0; always @({pin}) n{i} = n{i} + on;" for i, pin in enumerate(pins)),
        "initial begin",
        '$sdf_annotate("delays.sdf", dut);' if sdf else "",
        *cycles[:1] * WARM_UP,
        "#50 on = 1;",
        *cycles[1:],
        "#50;",
        *(f'$display("toggles %0d", n{i});' for i in range(len(pins))),
        "end endmodule",
    ]
    (folder / "bench.v").write_text("\n".join([*bench, netlist.to_verilog("netlist"), cells]))
    (folder / "delays.sdf").write_text(sdf or "")
    run_tool(["iverilog", "-gspecify", "-Ttyp", "-s", "bench", "-o", "bench", "bench.v"], cwd=folder)
    printed = run_tool(["vvp", "bench"], cwd=folder).stdout
    assert "SDF ERROR" not in printed and "Unable to match" not in printed, printed[:500]
    return dict(zip(nets, map(int, re.findall(r"toggles (\d+)", printed)), strict=True))
