import hashlib
import random

import ascon
import pytest
import xoflib
from support.known_answers import HASH_FILES, cases, hash_cases

from hbslab.reference import hashes
from hbslab.reference.parameters import HASHES
from hbslab.reference.permutations import ascon_p, keccak_p, permute

INDEPENDENT = {
    "turboshake128": lambda message, length: xoflib.turbo_shake128(0x1F, message).read(length),
    "turboshake256": lambda message, length: xoflib.turbo_shake256(0x1F, message).read(length),
    "ascon-xof": lambda message, length: ascon.hash(message, "Ascon-Xof", length),
    "ascon-xofa": lambda message, length: ascon.hash(message, "Ascon-Xofa", length),
    "ascon-hash": lambda message, length: ascon.hash(message, "Ascon-Hash", 32)[:length],
}


@pytest.mark.parametrize("name", [name for name in HASH_FILES if hash_cases(name)])
def test_known_answers(name):
    for message, expected in hash_cases(name):
        assert hashes.digest(name, message, len(expected)) == expected


@pytest.mark.parametrize("name", INDEPENDENT)
def test_agrees_with_an_independent_package(name):
    generator = random.Random(name)
    for size in (0, 1, 7, 8, 9, 135, 136, 168, 200):
        message = generator.randbytes(size)
        assert hashes.digest(name, message, 29) == INDEPENDENT[name](message, 29)


@pytest.mark.parametrize("name", HASHES)
@pytest.mark.parametrize("shared_prefix", [0, 16, 41])
def test_a_batch_equals_its_messages_one_by_one(name, shared_prefix):
    generator = random.Random(shared_prefix)
    prefix = generator.randbytes(shared_prefix)
    messages = [prefix + generator.randbytes(41 - shared_prefix) for _ in range(20)]
    assert hashes.digests(name, messages, 20) == [hashes.digest(name, message, 20) for message in messages]


def test_keccak_is_the_permutation_inside_shake():
    padded_empty_message = b"\x1f" + bytes(166) + b"\x80" + bytes(32)
    assert permute("keccak", padded_empty_message)[:168] == hashlib.shake_128().digest(168)


@pytest.mark.parametrize(
    ("permutation", "case"),
    [(keccak_p, case) for case in cases("keccak_p1600")] + [(ascon_p, case) for case in cases("ascon_p")],
)
def test_permutation_known_answers(permutation, case):
    output = permutation([int(word, 16) for word in case["input"]], case["rounds"])
    assert output == [int(word, 16) for word in case["output"]]
