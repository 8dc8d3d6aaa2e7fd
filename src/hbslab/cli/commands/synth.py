"""Synthesise a variant: area, clock period, LUTs and flip-flops."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from hbslab.cli import options
from hbslab.cli.output import print_fields, print_json, print_table
from hbslab.errors import InputError


def _print_cells(label: str, cost: Mapping[str, Any]) -> None:
    parts = {"plain core": "core_ge", "added": "added_ge"}
    parts |= {"  state": "state_ge", "  round logic": "round_ge", "  control": "control_ge"}
    rows = [(name, cost[key], f"{cost[key] / cost['area_ge']:.1%}") for name, key in parts.items()]
    total = ("total", cost["area_ge"], "100.0%")
    print_table(f"{label} on {cost['library']}", ["part", ">GE", ">share"], [*rows, total])
    period, plain, path = cost["period_ns"], cost["core_period_ns"], cost["critical_path"]
    fields = {
        "area": f"{cost['area_um2']:,.0f} um2 in {cost['cells']:,} cells",
        "period": f"{period:.2f} ns ({1e3 / period:,.0f} MHz)",
        "plain core": f"{plain:.2f} ns ({period / plain - 1:+.1%} with the extension)",
        "critical path": f"{path['gates']} gates",
        "  from": path["start"],
        "  to": path["end"],
    }
    print_fields(None, fields.items())


def _print_fpga(label: str, cost: Mapping[str, Any]) -> None:
    rows = [
        ("LUTs", cost["luts"], cost["added_luts"]),
        ("flip-flops", cost["flip_flops"], cost["added_flip_flops"]),
        ("DSP blocks", cost["dsps"], None),
    ]
    print_table(f"{label} on Xilinx 7", ["resource", ">total", ">added"], rows)


def command(
    variant: options.Variant,
    liberty: Annotated[
        Path | None, Option(metavar="FILE", help="Your own cell library, in place of osu018.", readable=False)
    ] = None,
    flow: Annotated[
        str | None, Option(metavar="cells|fpga", help="Only the standard-cell or the Xilinx figures.")
    ] = None,
    path: Annotated[bool, Option("--path", help="Also print the critical path, gate by gate.")] = False,
    netlist: Annotated[
        Path | None, Option(metavar="FILE", help="Write the standard-cell netlist to a new Verilog file.")
    ] = None,
    extension: options.Extensions = None,
    no_cache: options.NoCache = False,
    json: options.Json = False,
) -> None:
    from hbslab.cost.synthesis import FLOWS, cost_record, netlist_verilog
    from hbslab.isa import resolve_variant

    chosen = resolve_variant(variant, extension or ())
    flows = (flow.strip().lower(),) if flow else FLOWS
    if flows == ("fpga",) and (liberty or path or netlist):
        raise InputError(
            "--liberty, --path and --netlist belong to standard cells; drop them or '--flow fpga'"
        )
    if netlist and (netlist.exists() or not netlist.parent.is_dir()):
        raise InputError(f"cannot write {netlist}: name a new file in a folder that exists")
    cost = cost_record(chosen, flows, liberty, refresh=no_cache)
    if netlist:
        netlist.write_text(netlist_verilog(chosen, liberty))
    if json:
        print_json({"schema": 1, "variant": chosen.label, **cost})
        return
    if "cells" in flows:
        _print_cells(chosen.label, cost)
    if path:
        print(cost["provenance"]["timing_report"])
    if "fpga" in flows:
        _print_fpga(chosen.label, cost)
    print("Synthesis estimates, without wires, clock tree and memories.")
    if cost["excludes_sram"]:
        print("The extension's own SRAM is left out too.")
