from dataclasses import replace

import pytest
from support.known_answers import cases
from support.runs import prepare, run, simulate

from hbslab import cache
from hbslab.cache import code
from hbslab.errors import CheckError, InputError, ProgramError
from hbslab.runs import result as labels
from hbslab.runs.parse import parse_case
from hbslab.runs.request import Request
from hbslab.runs.result import Result
from hbslab.runs.runner import checked_result
from hbslab.sim import SPIKE

SMALL = "xmss:h=4"


def sign(**inputs):
    return run(Request("xmss-sign", "keccak", SMALL, **inputs))


def flipped(data, position=-1):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


@pytest.mark.parametrize(
    "request_",
    [
        Request("permutation", "keccak"),
        Request("hash", "keccak"),
        Request("xmss-chain", "keccak", SMALL),
        Request("xmss-keygen", "keccak", SMALL),
        Request("xmss-sign", "keccak", SMALL, schedule="precomputed"),
        Request("xmss-verify", "keccak", SMALL),
        Request("slh-keygen", "keccak"),
        Request("slh-sign", "keccak"),
        Request("slh-verify", "keccak"),
    ],
    ids=lambda request: request.workload,
)
@pytest.mark.sample("permutation", "hash", "xmss-sign", "*-verify")
def test_one_wrong_bit_in_any_output_fails_the_check(request_):
    prepared = (case := parse_case(request_)).build()
    execution = simulate(prepared.job)
    assert checked_result(case, prepared, execution).cycles == execution.cycles
    for symbol, value in execution.outputs.items():
        with pytest.raises(CheckError, match=request_.workload):
            checked_result(
                case, prepared, replace(execution, outputs={**execution.outputs, symbol: flipped(value)})
            )


def test_schedules_move_work_but_keep_the_signature():
    standard, early, precomputed = (
        sign(index=5, schedule=s) for s in ("standard", "early-auth", "precomputed")
    )
    assert standard.outputs == early.outputs == precomputed.outputs
    assert (standard.background_cycles, early.background_bytes) == (0, 0)
    assert early.cycles + early.background_cycles == pytest.approx(standard.cycles, abs=10)
    assert (precomputed.hashes, precomputed.chain_steps) == (1, 0)
    assert precomputed.background_cycles > early.background_cycles
    assert precomputed.background_bytes >= 67 * 16 * 32


@pytest.mark.parametrize("schedule", ["standard", "precomputed"])
def test_the_last_index_signs(schedule):
    assert sign(index=15, schedule=schedule).outputs["signature"].startswith("0000000f")


@pytest.mark.parametrize("position", [0, 3, 4, 40, -1])
def test_a_tampered_signature_is_a_result_and_not_an_error(position):
    signature = flipped(bytes.fromhex(sign().outputs["signature"]), position)
    assert run(Request("xmss-verify", "keccak", SMALL, signature=signature)).outputs["valid"] is False


def test_a_chosen_digest_sets_the_chain_lengths():
    lowest, highest = sign(digest=bytes(32)), sign(digest=b"\xff" * 32)
    assert (lowest.chain_steps, highest.chain_steps) == (3 + 12, 64 * 15)
    assert labels.CHOSEN_DIGEST in lowest.labels


def test_multi_tree_signing_across_a_tree_boundary():
    request = Request("xmss-sign", "keccak", "xmss:h=6,d=3,w=4", index=15)
    assert run(request).outputs["signature"].startswith("0f")
    assert run(replace(request, workload="xmss-verify", index=16)).outputs["valid"]


def test_a_tall_tree_has_a_stand_in_key_and_says_so():
    result = run(Request("xmss-verify", "keccak", "XMSS-SHAKE_20_256", index=777_777))
    assert result.outputs["valid"]
    assert result.labels == [labels.TIMING_MODEL, labels.STAND_IN_KEY]
    assert labels.NON_STANDARD in sign().labels


def test_hedged_signing_differs_from_deterministic_signing_and_verifies():
    request = Request("slh-sign", "keccak")
    hedged = run(replace(request, hedged=True)).outputs["signature"]
    assert hedged != run(request).outputs["signature"]
    verifying = replace(request, workload="slh-verify", signature=bytes.fromhex(hedged))
    assert run(verifying).outputs["valid"]
    assert not run(replace(verifying, context=b"other")).outputs["valid"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("case", cases("xmss_verify"), ids=lambda case: case["name"])
def test_xmss_verification_known_answers(case):
    inputs = {
        "public_key": case["pk"],
        "message": case["msg"],
        "signature": case["sig"],
        "params": case["name"],
    }
    try:
        valid = run(Request.from_json({"workload": "xmss-verify", "variant": "base", **inputs})).outputs[
            "valid"
        ]
    except InputError:
        valid = False
    assert valid == case["valid"]


def cached(request):
    case = parse_case(request)
    parts = [case.request().to_json(), repr(case.target.variant), case.target.tools()]
    return cache.lookup("result", cache.key(parts))


def test_a_result_is_cached_under_any_spelling_and_a_new_input_needs_no_build():
    first = run(Request("HASH", " Keccak:rounds=1", "SHAKE128", message=b"one"))
    assert cached(Request("hash", "keccak", message=b"one"))
    assert run(Request("hash", "keccak", message=b"one")) == first
    assert Result.from_json(first.to_json()) == first
    second = run(Request("hash", "keccak", message=b"two"))
    assert second.outputs != first.outputs
    assert second.provenance["source_hash"] == first.provenance["source_hash"]
    assert run(Request.from_json(first.provenance["inputs"]), use_cache=False) == first


def test_validation_is_idempotent_and_fills_in_the_hash_of_the_variant():
    request = parse_case(Request("xmss-sign", "ascon", message=b"abc")).request()
    assert (request.params, request.schedule, request.index) == (
        "XMSS-SHAKE_10_256:hash=ascon-xof",
        "standard",
        0,
    )
    assert parse_case(request).request() == request


def test_a_run_past_its_limit_is_stopped_with_its_place():
    job = prepare(Request("xmss-chain", "keccak", SMALL)).job
    with pytest.raises(ProgramError, match=r"did not end within 1,000 cycles.* at 0x8\w+ in \w+"):
        simulate(replace(job, max_cycles=1000))


def test_a_process_whose_code_was_edited_shares_no_results(monkeypatch):
    request = Request("hash", "keccak")
    run(request)
    assert cached(request)
    monkeypatch.setattr("hbslab.cache.code._AT_START", dict.fromkeys(code._AT_START, 0))
    assert cached(request) is None


def test_the_options_of_spike_are_part_of_the_key(monkeypatch):
    job = prepare(Request("hash", "base")).job
    before = SPIKE.key(job)
    monkeypatch.setattr("hbslab.sim.spike.MACHINE_OPTIONS", ("--isa=rv32imc",))
    assert SPIKE.key(job) != before


@pytest.mark.parametrize(
    ("variant", "params"),
    [
        ("base", "SLH-DSA-SHAKE-128f"),
        ("base", "SLH-DSA-SHA2-128f"),
        ("keccak", "SLH-DSA-SHAKE-128f"),
        ("ascon", "SLH-DSA-SHAKE-128f:hash=ascon-xof"),
        ("sha2-chain", "SLH-DSA-SHA2-128f"),
    ],
)
def test_the_expected_length_has_the_right_order_of_magnitude(variant, params):
    request = Request("slh-verify", variant, params)
    case = parse_case(request)
    assert 0.1 < case.workload.rough_cycles(case) / run(request).cycles < 10
