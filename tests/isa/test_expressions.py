import random

from support.programs import run_c

from hbslab.isa.expression import Expression

TEXTS = [
    "a - b",
    "a * b + 7",
    "a // (b | 1) + a % (b | 1)",
    "ceil(bits(a, 9, 2), 3)",
    "min(a, b, 900) ^ max(a, b)",
    "a << (b & 31) >> 3",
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
    source = f"void show(uint32_t a, uint32_t b) {{ {prints} }} int main(void) {{ {calls} }}"
    printed = run_c(tmp_path, source, region="program").stdout
    expected = [each.evaluate({"a": a, "b": b}) for a, b in pairs for each in expressions]
    assert list(map(int, printed.split())) == expected


def test_functions_mean_what_the_manual_says():
    values = [Expression.parse(text).evaluate({}) for text in ("ceil(7, 2)", "bits(0xabcd, 11, 4)", "0 - 1")]
    assert values == [4, 0xBC, 0xFFFF_FFFF]
