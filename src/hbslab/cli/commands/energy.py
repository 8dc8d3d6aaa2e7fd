"""Estimate the energy of a workload or your program, from its toggles on the netlist."""

from typing import Any

from hbslab import api
from hbslab.api.records import Energy
from hbslab.cli import options
from hbslab.cli.output import print_fields, print_json, print_table
from hbslab.cli.results import choices_note, verdict_note

_OWN = {
    "slice": options.optional(
        int, "--slice", "CYCLES", "Simulate at most so many cycles, and scale the energy. Default: 100,000."
    ),
    "reach": options.optional(
        int, "--reach", "CYCLES", "Spread the slice over at most so many cycles. Default: 100,000,000."
    ),
    "access_pj": options.optional(
        str, "--access-pj", "PJ", "The energy of a 32-bit memory access, or fetch=PJ,read=PJ,write=PJ."
    ),
}
_PARTS = {
    "switching": "switching_nj",
    "inside cells": "internal_nj",
    "glitches": "glitch_nj",
    "clock pins": "clock_nj",
    "leakage": "leakage_nj",
    "total": "energy_nj",
}


def _on_the_netlist(found: Energy) -> str:
    if found.netlist_checked:
        return "all of them; its output and cycles are right"
    if found.simulated_cycles == found.cycles:
        return "all of them; its ports do what the RTL's do"
    where = "the region" if found.reached_cycles == found.cycles else f"the first {found.reached_cycles:,}"
    return f"{found.simulated_cycles:,}, in {found.windows:,} windows across {where}; the figures are scaled"


@options.taking(_OWN, options.CLOCK_GATING, options.LIBERTY, options.CASE, options.CACHE)
def command(
    subject: options.Subject, variant: options.Variant, as_json: options.Json = False, **given: Any
) -> None:
    found = api.energy(subject, variant, **given)
    if as_json:
        print_json(found.to_json())
        return
    rows = [(name, found[key], f"{found[key] / found.energy_nj:.1%}") for name, key in _PARTS.items()]
    title = f"{' '.join(subject)} on {found.variant}" + f" with {found.params}" * bool(found.params)
    title += f"{choices_note(found)}, on {found.library}" + " with clock gating" * found.clock_gating
    print_table(title + verdict_note(found.valid is False), ["energy", ">nJ", ">share"], rows)
    memory = "--access-pj gives it" if found.memory_nj is None else f"{found.memory_nj:,.2f} nJ"
    fields = {
        "cycles": found.cycles,
        "on the netlist": _on_the_netlist(found),
        "with delays": f"{found.glitch_cycles:,}; glitches ± {found.glitch_error_nj:,.2f} nJ, standard error"
        + " within the slice" * (found.simulated_cycles < found.cycles),
        "mean power": f"{found.power_mw:,.1f} mW at {1e3 / found.period_ns:,.0f} MHz",
        "memory words": f"{found.memory_fetches:,} fetched, {found.memory_reads:,} read, "
        f"{found.memory_writes:,} written",
        "memory energy": f"{memory}; it is not in the total",
    }
    print_fields(None, fields.items())
    print("An estimate from netlist toggles, from before layout: no clock tree, and no memories.")
