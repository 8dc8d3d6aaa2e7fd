"""Energy from a netlist's toggles and the library's capacitances and energies."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache as remembered
from statistics import fmean

from hbslab.cost import liberty
from hbslab.cost.liberty import Group, LibertyError
from hbslab.cost.library import Library
from hbslab.cost.netlist import Netlist
from hbslab.cost.netlist_simulation import Activity
from hbslab.cost.timing import CLOCK
from hbslab.errors import InputError

_NANO = 1e9


@dataclass(frozen=True)
class Energy:
    """In nanojoules."""

    switching: float
    """Charging the input pins of cells."""
    internal: float
    """Inside cells."""
    clock: float
    """The clock pins of all flip-flops, in every cycle."""
    leakage: float

    @property
    def total(self) -> float:
        return self.switching + self.internal + self.clock + self.leakage


def _mean_of_tables(
    library: Library, groups: list[Group], kinds: tuple[str, ...], load: float, slew: float
) -> float:
    tables = [table for group in groups for table in group.groups(*kinds)]
    return fmean(liberty.look_up(table, library.templates, load, slew) for table in tables) if tables else 0.0


def typical_slew(library: Library) -> float:
    """The transition time of the smallest inverter, driving four of its kind and driven likewise."""
    inverter = library.inverter
    load = 4 * sum(pin.number("capacitance") for pin in inverter.inputs.values())
    arcs = [arc for pin in inverter.outputs.values() for arc in pin.groups("timing")]
    slew = 0.0
    for _ in range(8):
        slew = _mean_of_tables(library, arcs, ("rise_transition", "fall_transition"), load, slew)
    return slew


def check_energy_data(library: Library) -> None:
    has_tables = any(any(pin.groups("internal_power")) for pin in library.nand2.outputs.values())
    if not has_tables or not library.group.number("nom_voltage"):
        raise InputError(
            f"cannot estimate energy with {library.path}: it lacks internal_power or nom_voltage"
        )


def _leakage_watts(netlist: Netlist, library: Library) -> float:
    @remembered
    def of_cell(name: str) -> float:
        group = library.cells[name].group
        by_state = [state.number("value") for state in group.groups("leakage_power")]
        default = fmean(by_state) if by_state else library.group.number("default_cell_leakage_power")
        return group.number("cell_leakage_power", default)

    return sum(of_cell(gate.cell) for gate in netlist.gates) * library.unit("leakage_power_unit", "1nW")


def _estimate(netlist: Netlist, library: Library, activity: Activity, period_ns: float) -> Energy:
    slew, volts = typical_slew(library), library.unit("voltage_unit", "1V")
    joules_per_unit = library.farads * volts**2  # Liberty's unit of energy.
    half_v_squared = library.group.number("nom_voltage") ** 2 / 2

    @remembered
    def capacitance(cell: str, pin: str) -> float:
        group = library.cells[cell].inputs.get(pin)
        return group.number("capacitance") if group else 0.0

    @remembered
    def internal_per_toggle(cell: str, pin: str, load: float) -> float:
        group = library.cells[cell].inputs.get(pin) or library.cells[cell].outputs[pin]
        arcs = list(group.groups("internal_power"))
        return _mean_of_tables(library, arcs, ("rise_power", "fall_power", "power"), load, slew)

    loads: dict[str, float] = defaultdict(float)
    for cell, pins in netlist.gates:
        for pin, net in pins.items():
            loads[net] += capacitance(cell, pin)

    switching = internal = clock = 0.0
    for cell, pins in netlist.gates:
        for pin, net in pins.items():
            charge = capacitance(cell, pin) * half_v_squared
            inside = internal_per_toggle(cell, pin, loads[net] if pin in library.cells[cell].outputs else 0.0)
            if net == CLOCK:
                clock += 2 * activity.cycles * (charge + inside)
            else:
                switching += activity.toggles.get(net, 0) * charge
                internal += activity.toggles.get(net, 0) * inside
    scale = joules_per_unit * _NANO
    leakage = _leakage_watts(netlist, library) * activity.cycles * period_ns
    return Energy(switching * scale, internal * scale, clock * scale, leakage)


def estimate_energy(netlist: Netlist, library: Library, activity: Activity, period_ns: float) -> Energy:
    try:
        check_energy_data(library)
        return _estimate(netlist, library, activity, period_ns)
    except LibertyError as error:
        raise InputError(f"cannot use the liberty file {library.path}: {error}") from None
