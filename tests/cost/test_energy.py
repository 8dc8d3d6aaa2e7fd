from itertools import pairwise

import pytest
from support.command_line import hbslab

from hbslab import api
from hbslab.cost import energy as estimator
from hbslab.cost.energy import estimate_energy
from hbslab.cost.library_files import load_library
from hbslab.cost.mapping import Mapped
from hbslab.cost.netlist import Gate, Netlist
from hbslab.cost.netlist_simulation import Activity
from hbslab.cost.slices import choose_windows
from hbslab.errors import HbslabError

FAMILIES = ["base", "keccak-buf:rounds=3", "keccak-chain", "ascon-chain"]
FAMILIES += ["keccak-tight", "keccak-lsu", "ascon-fifo", "ascon-sram"]
TWO_PHASES = """
__attribute__((noipa)) unsigned work(unsigned x) {
  for (int i = 0; i < 150; i++) __asm__ volatile("divu x0, x0, %0" : : "r"(1));
  for (int i = 0; i < 700; i++) x = (x ^ x >> 13) * (x | 1) + i;
  return x;
}
int main(void) { return !work(0x9e3779b9); }
"""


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
    parts = [energy[f"{part}_nj"] for part in ("switching", "internal", "glitch", "clock", "leakage")]
    assert min(parts) > 0 and sum(parts) == pytest.approx(energy["energy_nj"], abs=0.001)


def test_a_slice_is_scaled_and_says_so():
    whole = hbslab("energy xmss-chain --variant ascon --json").json
    part = hbslab("energy xmss-chain --variant ascon --slice 1000 --json").json

    assert (part["simulated_cycles"], part["netlist_checked"]) == (1000, False)
    assert part["energy_nj"] == pytest.approx(whole["energy_nj"], rel=0.03)
    assert (
        "1,000, in 64 windows across the region"
        in hbslab("energy xmss-chain --variant ascon --slice 1000").stdout
    )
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


@pytest.mark.parametrize("count", [1, 7, 100, 1999, 2000, 5000])
def test_windows_have_the_slice_s_cycles_all_over_the_region(count):
    spans = [range(50, 550), range(550, 553), *(range(at, at + 3) for at in range(1000, 5990, 10))]
    region = [cycle for span in spans for cycle in span]

    windows = choose_windows(spans, count, reach=10**9)

    chosen = [cycle for window in windows for cycle in window]
    assert len(chosen) == min(count, 2000) and set(chosen) <= set(region)
    assert all(before.stop < after.start for before, after in pairwise(windows))
    for start in range(0, 2000, 500):
        assert len(set(chosen) & set(region[start : start + 500])) == pytest.approx(len(chosen) / 4, abs=6)
    assert choose_windows(spans, min(count, 100), reach=300)[-1].stop <= 350


def test_a_slice_sees_both_phases_of_a_program(tmp_path):
    (source := tmp_path / "main.c").write_text(TWO_PHASES)
    whole, spread, start = (
        api.energy(source, "ascon", function="work", **given)
        for given in ({}, {"slice": 1000}, {"slice": 1000, "reach": 1000})
    )

    assert spread.energy_nj == pytest.approx(whole.energy_nj, rel=0.03)
    assert spread.glitch_nj == pytest.approx(whole.glitch_nj, rel=0.1)
    assert start.glitch_nj < 0.5 * whole.glitch_nj
    assert (spread.reached_cycles, start.reached_cycles) == (whole.cycles, 1000)


@pytest.mark.parametrize(
    ("variant", "options"),
    [
        ("ascon", {}),
        pytest.param("keccak-buf", {"clock_gating": True}, marks=pytest.mark.exhaustive),
        pytest.param("ascon-sram", {}, marks=pytest.mark.exhaustive),
        pytest.param("ascon", {"core": "picorv32", "clock_gating": True}, marks=pytest.mark.exhaustive),
    ],
)
def test_windows_that_start_from_the_rtl_s_state_have_the_netlist_s_own_toggles(
    monkeypatch, variant, options
):
    def measured():
        found = api.energy(
            "xmss-chain", variant, slice=400, access_pj=5, use_cache=False, **options
        ).to_json()
        return {
            key: value for key, value in found.items() if key.endswith("_nj") or key.startswith("memory_")
        }

    alone = measured()
    monkeypatch.setattr(estimator, "_MOST_SKIPPED_ON_NETLIST", 0)
    monkeypatch.setattr(estimator, "_run_on_netlist", None)

    # PicoRV32 leaves three idle registers undefined, so each of these short windows starts with other values.
    assert measured() == pytest.approx(alone, rel=0.005 if "core" in options else 0.002)


@pytest.mark.exhaustive
def test_wait_states_cost_clock_energy_and_no_further_accesses():
    ideal, slow = (api.energy("permutation", "base", "ascon", memory=m) for m in ("ideal", "sram:wait=2"))

    assert slow.simulated_cycles == slow.cycles > 2 * ideal.cycles
    assert slow.clock_nj / slow.cycles == pytest.approx(ideal.clock_nj / ideal.cycles, rel=0.001)
    assert (slow.memory_reads, slow.memory_writes) == pytest.approx(
        (ideal.memory_reads, ideal.memory_writes), abs=1
    )


def test_memory_accesses_are_counted_and_priced_apart(tmp_path):
    (source := tmp_path / "main.c").write_text(
        "volatile int cell;\n"
        "__attribute__((noipa)) void work(void) {"
        " for (int i = 0; i < 100; i++) cell = cell + cell + cell; }\n"
        "int main(void) { work(); }\n"
    )
    plain, flat, each = (
        api.energy(source, "ascon", function="work", access_pj=given)
        for given in (None, 10, "Fetch=1, read=2.5,write=4")
    )

    # The pipeline may start the caller's next load within the region.
    assert plain.memory_reads in (300, 301) and (plain.memory_writes, plain.memory_nj) == (100, None)
    assert 0.5 * plain.cycles < plain.memory_fetches <= plain.cycles
    assert flat.memory_nj == pytest.approx(plain.memory_accesses / 100)
    assert each.memory_nj == pytest.approx((plain.memory_fetches + 2.5 * plain.memory_reads + 400) / 1000)
    assert each.energy_nj == plain.energy_nj


def test_the_words_of_a_unit_s_own_port_count_too():
    found, ran = (
        api.energy("hash", "ascon", message_bytes=800),
        api.energy("hash", "ascon", message_bytes=400),
    )

    assert found.memory_reads - ran.memory_reads == 100


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("-1", "picojoules"),
        ("2,5", "picojoules"),
        ("nan", "picojoules"),
        ("read=1", "lacks fetch"),
        ("reed=1", "read"),
    ],
)
def test_a_bad_energy_of_an_access_is_refused(given, complaint):
    assert complaint in hbslab(f"energy hash --variant ascon --access-pj={given}").refusal
