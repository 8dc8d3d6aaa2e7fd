"""The recipe that turns a design into standard cells. docs/cost.md explains it.

Yosys makes generic gates and flip-flops. ABC maps each round module once, then the logic in front of the
rounds, then the rest. The linked netlist, with a copy of each round, is buffered and sized as a whole.
"""

import gzip
import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from hbslab import cache, progress
from hbslab.cost import clock_gating
from hbslab.cost.buffering import with_buffers
from hbslab.cost.design import Design
from hbslab.cost.levels import cell_levels, genlib
from hbslab.cost.library import Library
from hbslab.cost.library_files import load_library
from hbslab.cost.netlist import (
    ONE,
    ZERO,
    Gate,
    Netlist,
    TruthTables,
    area,
    input_nets,
    name_inverted_bits,
    output_nets,
)
from hbslab.cost.workspace import LIBERTY, Workspace, workspace, yosys_version
from hbslab.errors import CheckError

_TO_GENERIC_GATES = (
    *("opt -nodffe -nosdff", "opt -fast", "wreduce", "peepopt", "opt_clean", "alumacc", "memory -nordff"),
    *("opt -fast -full", "techmap", "opt -fast -purge"),
)
# The last level of depth is bought with copies of the multiplier's XORs, so the mapper gets 4% of slack.
_MAP = ("strash", "&get -n", "&dch", "&nf -R 4", "&put")
# With -c, ABC counts the library's wire-load model, as OpenSTA does.
_SIZE = ("topo", "buffer -s -c", "upsize -c", "dnsize -c")


@dataclass(frozen=True)
class Figures:
    area: float
    flip_flop_area: float
    round_area: float
    cells: int
    flip_flops: int
    rounds: int
    has_macro: bool
    clock_gates: int
    gated_flip_flops: int


@dataclass(frozen=True)
class Mapped:
    """A cached netlist."""

    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / "netlist.blif.gz"

    @property
    def netlist(self) -> Netlist:
        return Netlist.from_blif(gzip.decompress(self.file.read_bytes()).decode())

    @property
    def figures(self) -> Figures:
        return Figures(**json.loads((self.folder / "figures.json").read_text()))


@dataclass(frozen=True)
class _Elaborated:
    """What Yosys leaves: ports, logic as BLIF tables, and the instances of flip-flops and round modules."""

    inputs: list[str]
    outputs: list[str]
    tables: TruthTables
    instances: list[Gate]


def _elaborate(work: Workspace, design: Design) -> _Elaborated:
    script = [*work.reading(design), *_TO_GENERIC_GATES, *clock_gating.YOSYS_COMMANDS * design.clock_gating]
    script += ["tee -q -o latches.txt select -list t:$_DLATCH* %co1:+[Q] w:* %i"]
    script += ["tee -q -o loops.txt scc", f"dfflibmap -liberty {LIBERTY}", "setundef -zero -undriven"]
    work.yosys("elaborate", [*script, "opt_clean", "write_blif -noalias generic.blif"], "generic.blif")
    if latches := work.read("latches.txt").split():
        signal = latches[0].partition("/")[2]
        raise CheckError(f"{design.name} has a latch at {signal}; assign that signal on every path")
    if "Found an SCC" in work.read("loops.txt"):
        raise CheckError(f"{design.name} has a combinational loop; Verilator's UNOPTFLAT warning locates it")
    generic = _Elaborated([], [], TruthTables(), [])
    for line in work.read("generic.blif").splitlines():
        if line.startswith(".inputs"):
            generic.inputs.extend(line.split()[1:])
        elif line.startswith(".outputs"):
            generic.outputs.extend(line.split()[1:])
        elif line.startswith(".subckt"):
            generic.instances.append(Gate.from_blif(line.split()))
        elif not line.startswith(("#", ".model", ".end")):
            generic.tables.add(line)
    return generic


def _run_abc(work: Workspace, step: str, reading: list[str], blif: str, commands: tuple[str, ...]) -> Netlist:
    work.write(f"{step}-in.blif", blif)
    script = [*reading, f"read_blif {step}-in.blif", *commands, f"write_blif {step}-out.blif"]
    work.abc(step, script, f"{step}-out.blif")
    return Netlist.from_blif(work.read(f"{step}-out.blif"))


def _map_logic(
    work: Workspace,
    tables: TruthTables,
    sources: list[str],
    sinks: list[str],
    first: list[str],
    library: Library,
) -> Netlist:
    """Maps the logic to cells. ABC lets every path grow as long as the longest, and sees no round's delay.

    So the logic in front of the rounds, the nets `first`, is mapped first and alone, for its least depth.
    """
    work.write("cells.genlib", genlib(library))
    reading, (front, rest) = ["read_genlib cells.genlib"], tables.split(first)
    boundary = [net for net in dict.fromkeys([*first, *sinks, *rest.reads]) if net in front]
    early = Netlist()
    if boundary:
        found = _run_abc(work, "map-front", reading, front.to_blif(sources, boundary), _MAP)
        # ABC numbers its own nets from the same start in every run.
        kept = {net: net for net in [*sources, *boundary, ZERO, ONE]}
        early.gates = [gate.renamed(kept, "front/") for gate in found.gates]
        early.outputs = {port: kept.get(net) or f"front/{net}" for port, net in found.outputs.items()}
    computed = [net for net in dict.fromkeys(sinks) if net in rest]
    arrivals = early.arrivals(library, cell_levels(library))
    delayed = {port: arrivals.get(net, 0) for port, net in early.outputs.items()}
    blif = rest.to_blif([*sources, *boundary], computed, delayed)
    late = _run_abc(work, "map", reading, blif, _MAP) if computed else Netlist()
    return Netlist(sources, early.outputs | late.outputs, [*early.gates, *late.gates])


def _map_and_link(
    work: Workspace, generic: _Elaborated, rounds: dict[str, Netlist], library: Library
) -> Netlist:
    """Maps the logic between the instances, and puts a copy of its netlist in the place of each round."""
    flip_flops = [gate for gate in generic.instances if gate.cell not in rounds]
    sources = [*generic.inputs, *output_nets(flip_flops, library)]
    sinks = [*generic.outputs, *input_nets(flip_flops, library)]
    round_inputs: list[str] = []
    copies: list[Gate] = []
    aliases: dict[str, str] = {}
    for number, instance in enumerate(gate for gate in generic.instances if gate.cell in rounds):
        module, prefix = rounds[instance.cell], f"round{number}/"
        names = {ZERO: ZERO, ONE: ONE} | {port: instance.pins[port] for port in module.inputs}
        copies += [gate.renamed(names, prefix) for gate in module.gates]
        driven = {
            instance.pins[port]: names.get(net) or prefix + net
            for port, net in module.outputs.items()
            if port in instance.pins
        }
        aliases |= driven
        sources += driven
        round_inputs += [instance.pins[port] for port in module.inputs]

    logic = _map_logic(work, generic.tables, sources, sinks, round_inputs, library)
    aliases |= {port: net for port, net in logic.outputs.items() if port != net}
    outputs = {port: port for port in generic.outputs}
    linked = Netlist(generic.inputs, outputs, [*flip_flops, *logic.gates, *copies])
    return linked.joined(aliases).without_buffers(library)


def _size(work: Workspace, netlist: Netlist, library: Library) -> Netlist:
    """Chooses each gate's drive strength."""
    flip_flops, gates = netlist.clocked(library), netlist.logic(library)
    driven = set(output_nets(gates, library))
    sources = [net for net in dict.fromkeys(input_nets(gates, library)) if net not in driven]
    sinks = dict.fromkeys([*netlist.outputs.values(), *input_nets(flip_flops, library)])
    # Fresh names, because ABC would give its own gates' nets the very names that it chose last time.
    names = {net: f"w{number}" for number, net in enumerate(output_nets(gates, library))}
    logic = Netlist(sources, {names[net]: names[net] for net in sinks if net in driven})
    logic.gates = [gate.renamed(names) for gate in gates]
    # ABC sees no flip-flops, so is told that a small buffer drives each input and each output feeds a gate.
    load = max(library.capacitance(library.nand2.name, pin) for pin in library.nand2.inputs)
    load *= library.farads * 1e15
    work.write("boundary.constr", f"set_driving_cell {library.buffer.name}\nset_load {load:.3f}\n")
    reading = [f"read_lib -w {LIBERTY}", "read_constr boundary.constr"]
    sized = _run_abc(work, "size", reading, logic.to_blif(), _SIZE)
    outputs = {port: names.get(net, net) for port, net in netlist.outputs.items()}
    whole = Netlist(netlist.inputs, outputs, [*(gate.renamed(names) for gate in flip_flops), *sized.gates])
    return whole.joined({port: net for port, net in sized.outputs.items() if port != net})


def _synthesise(design: Design, liberty: Path, folder: Path) -> None:
    library = load_library(liberty)
    if design.clock_gating:
        clock_gating.require_gates(library)
    title = f"Mapping {design.name} to {library.name}"
    with workspace(design.name) as work, progress.task(title, 3) as advance:
        work.use_library(library)
        generic = _elaborate(work, design)
        name_inverted_bits([g for g in generic.instances if g.cell in library.cells], generic.tables, library)
        if design.clock_gating:
            generic.instances[:] = clock_gating.insert_gates(generic.instances, generic.tables, library)
        advance(1)
        counts = Counter(gate.cell for gate in generic.instances if gate.cell not in library.cells)
        if unknown := counts.keys() - design.rounds.keys():
            raise CheckError(f"{design.name} needs {min(unknown)}, for which {library.name} has no cell")
        with cache.bypassed(False):  # A round is a part that is built once.
            rounds = {name: mapped(design.rounds[name], liberty) for name in counts}
        linked = _map_and_link(work, generic, {name: part.netlist for name, part in rounds.items()}, library)
        advance(2)
        netlist = _size(work, with_buffers(linked, library), library)
        has_macro = work.found_macro()
    flip_flops, gated = netlist.flip_flops(library), clock_gating.gated_clocks(netlist, library)
    figures = Figures(
        area=area(netlist.gates, library),
        flip_flop_area=area(flip_flops, library),
        round_area=sum(count * rounds[name].figures.area for name, count in counts.items()),
        cells=len(netlist.gates),
        flip_flops=len(flip_flops),
        rounds=counts.total(),
        has_macro=has_macro,
        clock_gates=len(set(gated)),
        gated_flip_flops=len(gated),
    )
    (folder / "figures.json").write_text(json.dumps(asdict(figures)))
    (folder / "netlist.blif.gz").write_bytes(gzip.compress(netlist.to_blif().encode(), 1, mtime=0))


def mapped(design: Design, liberty: Path) -> Mapped:
    """Returns the design's netlist on this library, synthesised unless the cache has it."""
    parts = [design.key, liberty, yosys_version()]
    return Mapped(cache.measured("netlist", parts, lambda to: _synthesise(design, liberty, to)))
