"""Finds where the LUTs of ascon-tight go, on Xilinx 7. docs/fpga.md explains the figures."""

from dataclasses import replace
from pathlib import Path

from hbslab.cost import fpga
from hbslab.cost.synthesis import design_of, fpga_cost
from hbslab.isa import resolve_variant
from hbslab.runs.case import Target

STATE = Path(__file__).with_name("tight_state.sv")


def main() -> None:
    target = Target(resolve_variant("ascon-tight"))
    whole = design_of(target)
    ours = [path for path in whole.sources if path.name.startswith(("hbs_isa_pkg", "hbs_ascon"))]
    state = replace(whole, name="the state", top="tight_state", sources=(*ours, STATE))

    def luts(ports: int, unit: int, swaps: int = 0) -> int:
        return fpga.resources(replace(state, parameters={"Ports": ports, "Unit": unit, "Swaps": swaps})).luts

    for ports in (1, 2):
        plain, fixed, either = luts(ports, 0), luts(ports, 1), luts(ports, 1, 1)
        print(
            f"{ports} write ports: {plain} LUTs; the round adds {fixed - plain}, "
            f"and the choice of byte order {either - fixed}"
        )
    print(f"In the core, ascon-tight adds {fpga_cost(target).added_luts:,}")


if __name__ == "__main__":
    main()
