"""Exact counts of the hashing that each operation needs, from the standards and not from the kernels."""

from collections.abc import Sequence
from dataclasses import dataclass

from hbslab.reference.parameters import HASHES, HashFunction, Slh, Winternitz, Xmss

_ADDRESS_BYTES = 32


@dataclass(frozen=True)
class Work:
    """Hashes, the permutations that they take one by one, and the rounds that no implementation can avoid.

    Hashes that start alike can share the permutations over their common blocks; `fewest_rounds` allows that.
    """

    hashes: int = 0
    permutations: int = 0
    fewest_rounds: int = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(
            self.hashes + other.hashes,
            self.permutations + other.permutations,
            self.fewest_rounds + other.fewest_rounds,
        )

    def __rmul__(self, count: int) -> "Work":
        return Work(count * self.hashes, count * self.permutations, count * self.fewest_rounds)


def one_hash(function: HashFunction, input_bytes: int, output_bytes: int, shared_bytes: int = 0) -> Work:
    """`shared_bytes` of the input can be known in advance, or be the same as in an earlier hash."""
    permutations = function.permutations(input_bytes, output_bytes)
    own = permutations - shared_bytes // function.rate
    return Work(1, permutations, function.rounds + (own - 1) * function.inner_rounds)


def steps_to_sign(digits: Sequence[int]) -> int:
    return sum(digits)


def steps_to_verify(params: Winternitz, digits: Sequence[int]) -> int:
    return params.chains * (params.w - 1) - sum(digits)


class XmssWork:
    """The operations of RFC 8391."""

    def __init__(self, params: Xmss) -> None:
        self._params = params
        n = params.n
        # Two addresses may differ in their last byte alone.
        self.prf = self._keyed(n + _ADDRESS_BYTES, shared=n + _ADDRESS_BYTES - 1)
        self.secret = self._keyed(2 * n + _ADDRESS_BYTES, shared=2 * n + 23)
        self.step = 2 * self.prf + self._keyed(2 * n)
        self.node = 3 * self.prf + self._keyed(3 * n)
        self.l_tree = (params.chains - 1) * self.node
        self.chains = params.chains * (self.secret + (params.w - 1) * self.step)
        self.leaf = self.chains + self.l_tree

    def _keyed(self, input_bytes: int, shared: int = 0) -> Work:
        prefix = self._params.prefix_bytes
        return one_hash(HASHES[self._params.hash], prefix + input_bytes, self._params.n, prefix + shared)

    def message_hash(self, message_bytes: int, *, signer: bool) -> Work:
        """Only the signer knows r and the index before the message."""
        key_bytes = 3 * self._params.n
        return self._keyed(key_bytes + message_bytes, shared=key_bytes if signer else 0)

    def tree(self) -> Work:
        leaves = 1 << self._params.tree_height
        return leaves * self.leaf + (leaves - 1) * self.node

    def sign(self, message_bytes: int, steps: int, *, precomputed: bool = False) -> Work:
        """With the path, and the signatures of the upper layers, at hand."""
        digest = self.message_hash(message_bytes, signer=True)
        if precomputed:
            return digest
        return self.prf + digest + self._params.chains * self.secret + steps * self.step

    def verify(self, message_bytes: int, steps: int) -> Work:
        """`steps` counts the chains of all layers."""
        trees = self._params.d * self.l_tree + self._params.h * self.node
        return self.message_hash(message_bytes, signer=False) + steps * self.step + trees


class SlhWork:
    """The operations of FIPS 205. `message_bytes` includes the prefix of the pure interface."""

    def __init__(self, params: Slh) -> None:
        self._params = params
        self.f, self.node = self._tweaked(1), self._tweaked(2)
        self.compression = self._tweaked(params.chains)

    def _tweaked(self, nodes: int) -> Work:
        n = self._params.n
        shared = n + _ADDRESS_BYTES - 1
        return one_hash(HASHES[self._params.hash], n + _ADDRESS_BYTES + nodes * n, n, shared)

    def _message_hash(self, message_bytes: int) -> Work:
        params = self._params
        return one_hash(HASHES[params.hash], 3 * params.n + message_bytes, sum(params.digest_parts))

    def keygen(self) -> Work:
        params, leaves = self._params, 1 << self._params.tree_height
        return leaves * (params.chains * params.w * self.f + self.compression) + (leaves - 1) * self.node

    def sign(self, message_bytes: int) -> Work:
        """Each tree is built once, and the one-time signatures are taken from its chains on the way."""
        params, leaves = self._params, 1 << self._params.a
        randomiser = one_hash(HASHES[params.hash], 2 * params.n + message_bytes, params.n, 2 * params.n)
        fors = params.k * (2 * leaves * self.f + (leaves - 1) * self.node) + self._tweaked(params.k)
        return randomiser + self._message_hash(message_bytes) + fors + params.d * self.keygen()

    def verify(self, message_bytes: int, steps: int) -> Work:
        params = self._params
        fors = params.k * (self.f + params.a * self.node) + self._tweaked(params.k)
        trees = params.d * self.compression + params.h * self.node
        return self._message_hash(message_bytes) + fors + steps * self.f + trees
