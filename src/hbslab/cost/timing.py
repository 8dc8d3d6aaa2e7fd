"""The clock period of a netlist, and where its critical path runs, by OpenSTA."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from hbslab import cache, progress
from hbslab.cost.clock_gating import with_ideal_clock
from hbslab.cost.library import Library
from hbslab.cost.library_files import load_library
from hbslab.cost.mapping import Mapped
from hbslab.cost.netlist import CLOCK, Netlist, output_nets, verilog_name
from hbslab.cost.workspace import LIBERTY, SynthesisError, sta_version, workspace

RESET = "rst_ni"
_TRIAL_PERIOD = 100


@dataclass(frozen=True)
class CriticalPath:
    period_ns: float
    """The time from the clock edge to the end of the set-up time."""
    start: str
    end: str
    gates: int
    report: str
    """OpenSTA's own report, gate by gate."""


def _load_commands(netlist: Netlist, library: Library, period: float) -> list[str]:
    """Returns the commands that load netlist.v, with ideal clock, reset and memories."""
    data_inputs = " ".join(verilog_name(port) for port in netlist.inputs if port not in (CLOCK, RESET))
    data_outputs = " ".join(verilog_name(port) for port, net in netlist.outputs.items() if net != CLOCK)
    return [
        f"read_liberty {LIBERTY}",
        "read_verilog netlist.v",
        "link_design netlist",
        f"create_clock -name clock -period {period} [get_ports {CLOCK}]",
        f"set_input_delay -clock clock 0 [get_ports {{{data_inputs}}}]",
        f"set_driving_cell -lib_cell {library.buffer.name} [get_ports {{{data_inputs}}}]",
        f"set_output_delay -clock clock 0 [get_ports {{{data_outputs}}}]",
    ]


def _analyse(subject: str, netlist: Netlist, library: Library) -> CriticalPath:
    def register_or_port(name: str) -> str:
        if instance := re.fullmatch(r"g(\d+)", name):
            return output_nets([netlist.gates[int(instance[1])]], library)[0]
        return "port " + next(p for p in [*netlist.inputs, *netlist.outputs] if verilog_name(p) == name)

    with workspace(subject) as work, progress.task(f"Timing {subject}"):
        work.use_library(library)
        work.write("netlist.v", netlist.to_verilog("netlist"))
        request = "report_checks -path_delay max -path_group clock -digits 4 > path.txt"
        work.sta("timing", [*_load_commands(netlist, library, _TRIAL_PERIOD), request], "path.txt")
        report = work.read("path.txt")
        found = re.search(r"Startpoint: (\S+).*?Endpoint: (\S+).*?(-?[\d.]+)\s+slack", report, re.DOTALL)
        if not found:
            raise SynthesisError(f"OpenSTA found no path in {subject} (log: {work.folder / 'timing.log'})")
    period = (_TRIAL_PERIOD - float(found[3])) * library.unit("time_unit") * 1e9
    on_path = {int(number) for number in re.findall(r" g(\d+)/", report)}
    gates = sum(not library.cells[netlist.gates[number].cell].flip_flop for number in on_path)
    start, end = register_or_port(found[1]), register_or_port(found[2])
    return CriticalPath(round(period, 3), start, end, gates, report)


def critical_path(subject: str, design: Mapped, liberty: Path) -> CriticalPath:
    def analyse() -> dict[str, object]:
        library = load_library(liberty)
        return asdict(_analyse(subject, with_ideal_clock(design.netlist, library), library))

    parts = [design.file, liberty, sta_version()]
    return CriticalPath(**cache.measured_value("timing", parts, analyse))
