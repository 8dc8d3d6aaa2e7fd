"""Buffer trees, and the levels that the mapper gives the cells."""

from collections import Counter

import pytest

from hbslab.cost.buffering import with_buffers
from hbslab.cost.levels import cell_levels
from hbslab.cost.library_files import load_library
from hbslab.cost.netlist import Gate, Netlist, input_nets


def fan_of_chains(lengths):
    """One net that starts a chain of inverters of each length."""
    netlist = Netlist(["root"], {f"y{n}": f"{n}/{length}" for n, length in enumerate(lengths)})
    for n, length in enumerate(lengths):
        nets = ["root", *(f"{n}/{step + 1}" for step in range(length))]
        netlist.gates += [Gate("INVX1", {"A": nets[i], "Y": nets[i + 1]}) for i in range(length)]
    return netlist


@pytest.mark.parametrize(
    "lengths", [[1] * 1000, [1 + n // 9 for n in range(270)]], ids=["alike", "staggered"]
)
def test_a_tree_is_shallow_and_changes_no_logic(lengths):
    library, plain = load_library(), fan_of_chains(lengths)

    buffered = with_buffers(plain, library)

    arrivals = buffered.arrivals(library)
    assert 2 <= max(arrivals[f"{n}/1"] for n in range(len(lengths))) - 1 <= 4
    assert max(Counter(input_nets(buffered.gates, library)).values()) <= 10
    assert sorted(map(str, buffered.without_buffers(library).gates)) == sorted(map(str, plain.gates))


def test_the_most_urgent_load_hangs_on_the_root():
    library = load_library()
    assert with_buffers(fan_of_chains([1] * 100 + [9]), library).arrivals(library)["100/1"] == 1


def test_data_pins_of_flip_flops_are_loads_and_their_clock_is_not():
    library = load_library()
    registers = [Gate("DFFPOSX1", {"CLK": "clk_i", "D": "d", "Q": f"q{n}"}) for n in range(40)]

    loads = Counter(input_nets(with_buffers(Netlist(["clk_i", "d"], {}, registers), library).gates, library))

    assert loads.pop("clk_i") == 40 and max(loads.values()) <= 10


@pytest.mark.exhaustive
def test_a_slow_cell_counts_as_two_levels_and_a_larger_twin_not_at_all():
    levels = cell_levels(load_library("nangate45"))

    assert [levels[name] for name in ("NAND4_X1", "XOR2_X1", "NOR4_X1", "OR4_X1")] == [1, 1, 2, 2]
    assert "NAND2_X2" not in levels
