"""What the chain back end does beyond the vectors: input at any alignment, and wiping."""

import random
import struct
from itertools import product
from pathlib import Path

import pytest

from hbslab.build.kernels import build_with_kernels
from hbslab.isa import resolve_variant
from hbslab.reference.hashes import digest
from hbslab.reference.parameters import HASHES
from hbslab.sim.run import Job, simulate
from hbslab.workloads.params import parse_params
from hbslab.workloads.plans.plan import kernel_defines

TESTS = Path(__file__).parents[1]
# Offset, length, output length and piece length: around a word, the buffer and the longest instruction.
HASH_CASES = [
    (offset, size, (1, 32, 131, 4100)[(offset + size) % 4], piece)
    for offset, size, piece in product(range(4), (0, 3, 128, 133, 4064, 9001), (1, 6, 127, 4100, 9001))
    if size < 4000 or piece > 100
]


@pytest.mark.parametrize(
    ("variant", "name", "level"),
    [
        ("keccak-chain", "shake256", "-O2"),
        ("keccak-chain", "turboshake128", "-O0"),
        ("ascon-chain", "ascon-xofa", "-Os"),
    ],
)
def test_hash_of_any_length_at_any_alignment(variant, name, level):
    variant, data = resolve_variant(variant), random.Random(0).randbytes(9008)
    expected = b"".join(2 * digest(name, data[at : at + size], out) for at, size, out, _ in HASH_CASES)
    defines = kernel_defines(HASHES[name], HASHES[name])
    program = build_with_kernels(variant, [TESTS / "couplings" / "hashes.c"], defines, flags=[level])
    inputs = {
        "hbs_bulk": data,
        "cases": b"".join(struct.pack("<4I", *case) for case in HASH_CASES),
        "case_count": struct.pack("<I", len(HASH_CASES)),
        "digests_at": struct.pack("<I", len(data)),
    }
    digests = ("hbs_bulk", len(data))
    assert simulate(Job(program.elf, variant, inputs, {digests: len(expected)})).outputs[digests] == expected


@pytest.mark.parametrize(
    ("variant", "params"),
    [("keccak-chain", "xmss:h=4"), ("ascon-chain", "SLH-DSA-SHAKE-128f:hash=ascon-xof")],
)
def test_closing_a_key_leaves_nothing_of_its_secret(variant, params):
    variant, params = resolve_variant(variant), parse_params(params)
    defines = kernel_defines(params, HASHES[params.hash])
    program = build_with_kernels(variant, [TESTS / "chain" / "closed_key.c"], defines)
    outputs = dict.fromkeys(["while_open", "once_closed"], 4 * sum(part.words for part in variant.state))
    first, second = (
        simulate(Job(program.elf, variant, {"pub_seed": bytes(params.n), "sk_seed": seed}, outputs)).outputs
        for seed in (b"a" * params.n, b"b" * params.n)
    )
    assert first["while_open"] != second["while_open"]
    assert first["once_closed"] == second["once_closed"]
