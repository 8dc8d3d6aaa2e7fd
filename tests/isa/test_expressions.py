import random
from itertools import product

import pytest
from support.programs import run_c

from hbslab.isa.expression import Expression, FixedBits

TEXTS = [
    "a - b",
    "a * b + 7",
    "a // (b | 1) + a % (b | 1)",
    "ceil(bits(a, 9, 2), 3)",
    "min(a, b, 900) ^ max(a, b)",
    "a << (b & 31) >> 3",
    "a << b | a >> b | a << 32",
    "1 <= a & 7 <= 5",
    "a > b and b != 0 or not a",
    "a if b & 1 else 0x10",
]


def test_python_and_c_agree(tmp_path):
    generator = random.Random(1)
    pairs = [
        (0, 0),
        (0xFFFF_FFFF, 1),
        *((generator.getrandbits(32), generator.getrandbits(9)) for _ in range(8)),
    ]
    expressions = [Expression.parse(text) for text in TEXTS]
    prints = "".join(f'printf("%lu ", {each.render("c", {"a": "a", "b": "b"})});' for each in expressions)
    calls = "".join(f"show({a}u, {b}u);" for a, b in pairs)
    show = f"__attribute__((noipa)) void show(uint32_t a, uint32_t b) {{ {prints} }}"
    source = f"{show} int main(void) {{ {calls} }}"
    printed = run_c(tmp_path, source, region="program").stdout
    expected = [each.evaluate({"a": a, "b": b}) for a, b in pairs for each in expressions]
    assert list(map(int, printed.split())) == expected


def test_functions_mean_what_the_manual_says():
    values = [Expression.parse(text).evaluate({}) for text in ("ceil(7, 2)", "bits(0xabcd, 11, 4)", "0 - 1")]
    assert values == [4, 0xBC, 0xFFFF_FFFF]


@pytest.mark.parametrize(
    ("text", "about_bits", "others"),
    [
        ("a >> 14 == 0 and bits(a, 7, 5) == 0", 2, 0),
        ("(a | b) >> 8 == 0", 2, 0),
        ("bits(a, 31, 26) == 32 and a != b", 1, 1),
        ("a & 0xf0 == 0x30", 1, 0),
        ("not bits(b, 1, 0)", 1, 0),
        ("bits(a, 1, 0) == 4", 0, 1),
        ("a >> 30 == 4", 0, 1),
        ("a >> 32 == 0", 0, 1),
        ("a | b == 1", 0, 1),
        ("(a + 1) >> 8 == 0", 0, 1),
        ("a == 0 or b == 0", 0, 1),
    ],
)
def test_a_split_condition_holds_just_when_the_whole_does(text, about_bits, others):
    whole = Expression.parse(text)
    parts = whole.split()
    words = [0, 3, 4, 0x35, 0xFFFF_FFFF, 0x8000_0001, *(1 << bit for bit in range(32))]

    def holds(part, values):
        if isinstance(part, FixedBits):
            return values[part.name] & part.mask == part.value
        return part.evaluate(values)

    assert (sum(isinstance(part, FixedBits) for part in parts), len(parts)) == (
        about_bits,
        about_bits + others,
    )
    for a, b in product(words, repeat=2):
        values = {"a": a, "b": b}
        assert all(holds(part, values) for part in parts) == bool(whole.evaluate(values))
