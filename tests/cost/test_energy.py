import pytest
from support.command_line import hbslab

from hbslab import api
from hbslab.cost.energy import estimate_energy
from hbslab.cost.library_files import load_library
from hbslab.cost.mapping import Mapped
from hbslab.cost.netlist import Gate, Netlist
from hbslab.cost.netlist_simulation import Activity
from hbslab.errors import HbslabError

FAMILIES = ["base", "keccak-buf:rounds=3", "keccak-chain", "ascon-chain"]
FAMILIES += ["keccak-tight", "keccak-lsu", "ascon-fifo", "ascon-sram"]


def test_a_toggling_flip_flop_costs_what_the_library_says():
    library = load_library()
    gates = [Gate("DFFPOSX1", {"CLK": "clk_i", "D": "d", "Q": "q"}), Gate("INVX1", {"A": "q", "Y": "d"})]
    netlist = Netlist(["clk_i"], {}, gates)

    idle, busy = (
        estimate_energy(
            netlist, library, Activity(1000, 1000, {"d": toggles, "q": toggles}, {}, ""), period_ns=10
        )
        for toggles in (0, 1000)
    )

    # By osu018's tables, in pF, pJ and nW. A thousand events of 1 pJ are 1 nJ.
    assert 0.06 < library.typical_slew < 0.24
    assert busy.switching == pytest.approx((0.00882947 + 0.00932456) * 1.8**2 / 2)
    assert 0.0069 + 0.1103 < busy.clock - 0.0279235 * 1.8**2 < 0.0070 + 0.1298
    assert busy.leakage == pytest.approx((0.160725 + 0.0221741) * 1e-9 * 10_000)
    assert 0.1 < busy.internal < 0.2
    assert (idle.switching, idle.internal, idle.clock) == (0, 0, busy.clock)


@pytest.mark.parametrize(
    "variant", ["ascon", *(pytest.param(v, marks=pytest.mark.exhaustive) for v in FAMILIES)]
)
def test_the_netlist_gives_the_known_answer_in_spikes_cycles(variant):
    energy = hbslab(f"energy hash --variant {variant} --message 616263 --no-cache --json").json
    run = hbslab(f"run hash --variant {variant} --message 616263 --json").json

    assert energy["netlist_checked"] and energy["simulated_cycles"] == energy["cycles"] == run["cycles"]
    parts = [energy[f"{part}_nj"] for part in ("switching", "internal", "clock", "leakage")]
    assert min(parts) > 0 and sum(parts) == pytest.approx(energy["energy_nj"], abs=0.001)


def test_a_slice_is_scaled_and_says_so():
    whole = hbslab("energy xmss-chain --variant ascon --json").json
    part = hbslab("energy xmss-chain --variant ascon --slice 1000 --json").json

    assert (part["simulated_cycles"], part["netlist_checked"]) == (1000, False)
    assert part["energy_nj"] == pytest.approx(whole["energy_nj"], rel=0.03)
    assert "the first 1,000" in hbslab("energy xmss-chain --variant ascon --slice 1000").stdout
    assert "at least 1" in hbslab("energy xmss-chain --variant ascon --slice 0").refusal


def test_one_wrong_flip_flop_in_the_netlist_is_caught(monkeypatch):
    read = Mapped.netlist.fget

    def with_a_stuck_bit(mapped):
        netlist = read(mapped)
        victim = next(g for g in netlist.gates if "u_impl" in g.pins.get("Q", "") and "[100]" in g.pins["Q"])
        victim.pins["D"] = "$false"
        return netlist

    api.energy("hash", "ascon")
    monkeypatch.setattr(Mapped, "netlist", property(with_a_stuck_bit))

    with pytest.raises(HbslabError, match="another output"):
        api.energy("hash", "ascon", use_cache=False)


def test_a_program_s_energy_follows_its_region(tmp_path):
    source = tmp_path / "main.c"
    source.write_text(
        "#include <stdio.h>\n"
        "__attribute__((noipa)) int work(int x) { for (int i = 0; i < 50; i++) x = x * 77 + i; return x; }\n"
        'int main(void) { puts(work(1) + work(2) ? "done" : ""); }\n'
    )
    whole, part = (api.energy(source, "ascon", function=name) for name in (None, "work"))
    assert whole.netlist_checked and part.netlist_checked
    assert part.cycles == api.profile(source, "ascon", function="work").result.cycles < whole.cycles
    assert part.energy_nj < whole.energy_nj
    assert part.clock_nj / part.cycles == pytest.approx(whole.clock_nj / whole.cycles, rel=0.001)
