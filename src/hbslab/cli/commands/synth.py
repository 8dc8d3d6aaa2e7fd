"""Synthesise a variant: area, clock period, LUTs and flip-flops."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from hbslab import api
from hbslab.cli import options
from hbslab.cli.output import print_fields, print_json, print_table
from hbslab.errors import InputError
from hbslab.isa.cores import DEFAULT_CORE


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
    if cost["clock_gating"]:
        fields["clock gates"] = f"{cost['clock_gates']:,}, for {cost['gated_flip_flops']:,} flip-flops"
    print_fields(None, fields.items())


def _print_fpga(label: str, cost: Mapping[str, Any]) -> None:
    rows = [
        ("LUTs", cost["luts"], cost["added_luts"]),
        ("flip-flops", cost["flip_flops"], cost["added_flip_flops"]),
        ("DSP blocks", cost["dsps"], None),
    ]
    print_table(f"{label} on Xilinx 7", ["resource", ">total", ">added"], rows)


def _print_ecp5(label: str, cost: Mapping[str, Any]) -> None:
    rows = [
        ("LUTs", cost["ecp5_luts"], cost["ecp5_added_luts"]),
        ("flip-flops", cost["ecp5_flip_flops"], cost["ecp5_added_flip_flops"]),
        ("multipliers", cost["ecp5_dsps"], None),
    ]
    print_table(f"{label} on {cost['ecp5_device']}", ["resource", ">total", ">added"], rows)
    spread = (
        f"the median of {cost['seeds']} seeds, from {cost['fmax_min_mhz']:.1f} to {cost['fmax_max_mhz']:.1f}"
    )
    fields = {
        "clock": f"{cost['fmax_mhz']:.1f} MHz ({spread if cost['seeds'] > 1 else 'one seed'})",
        "wires": f"{cost['wire_share']:.0%} of the critical path",
    }
    print_fields(None, fields.items())
    print("nextpnr's timing after place and route, without memories.")


_OWN = {
    "flow": options.optional(
        str, "--flow", "cells|fpga|ecp5", "Only standard cells, only Xilinx 7, or place and route on an ECP5."
    ),
    "seeds": options.optional(int, "--seeds", "N", "How often to place and route. Default: 3."),
    "netlist": options.optional(
        Path, "--netlist", "FILE", "Write the standard-cell netlist to a new Verilog file."
    ),
}


@options.taking(_OWN, options.CLOCK_GATING, options.LIBERTY, options.CORE, options.EXTENSIONS, options.CACHE)
def command(
    variant: options.Variant,
    path: Annotated[bool, Option("--path", help="Also print the critical path, gate by gate.")] = False,
    as_json: options.Json = False,
    **given: Any,
) -> None:
    if path and given.get("flow", "").strip().lower() in ("fpga", "ecp5"):
        raise InputError("--path belongs to standard cells; drop it or '--flow'")
    cost = api.synth(variant, **given).to_json()
    if as_json:
        print_json(cost)
        return
    label = cost["variant"] + f" ({cost['core']})" * (cost["core"] != DEFAULT_CORE.name)
    if "area_ge" in cost:
        _print_cells(label, cost)
    if path:
        print(cost["provenance"]["timing_report"])
    if "luts" in cost:
        _print_fpga(label, cost)
    if "fmax_mhz" in cost:
        _print_ecp5(label, cost)
    else:
        print("Synthesis estimates, without wires, clock tree and memories.")
    if cost["excludes_sram"]:
        print("The extension's own SRAM is left out too.")
