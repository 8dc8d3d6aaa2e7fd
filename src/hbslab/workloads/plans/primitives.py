"""The workloads `permutation` and `hash`."""

from hbslab.reference import hashes, permutations
from hbslab.reference.parameters import HashFunction, ceil_div
from hbslab.workloads import derived
from hbslab.workloads.operations import Work, one_hash
from hbslab.workloads.params import Permutation
from hbslab.workloads.plans.plan import Findings, Memory, Plan, expect, remembered, word
from hbslab.workloads.request import Request

_GUARD = b"\xa5"
_GUARD_BYTES = 32
_REMEMBERED_FROM_BYTES = 1 << 16


def permutation(request: Request, params: Permutation) -> Plan:
    state = request.message or derived.derive("state", request.sample, params.state_bytes)

    def check(memory: Memory) -> Findings:
        expect("the permuted state", memory["lanes"], permutations.permute(params.name, state))
        return Findings({"digest": memory["lanes"].hex()}, Work(0, 1, params.rounds))

    return Plan({"lanes": state}, {"lanes": len(state)}, check)


def hash_message(request: Request, function: HashFunction) -> Plan:
    message, size = derived.message(request), request.output_bytes or 0
    offset = _GUARD_BYTES * (ceil_div(len(message), _GUARD_BYTES) + 1)
    # The guard bytes show a back end that reads past the message or writes around the digest.
    before = message.ljust(offset + size + _GUARD_BYTES, _GUARD)

    def check(memory: Memory) -> Findings:
        after, arguments = memory["hbs_bulk"], (function.name, message, size)
        slow = len(before) >= _REMEMBERED_FROM_BYTES
        digest = remembered(hashes.digest, *arguments) if slow else hashes.digest(*arguments)
        expect("the digest", after[offset : offset + size], digest)
        untouched = before[:offset] + digest + before[offset + size :]
        expect("the memory around the digest", after, untouched, "what it held")
        return Findings({"digest": digest.hex()}, one_hash(function, len(message), size))

    inputs = {
        "hbs_bulk": before,
        "message_bytes": word(len(message)),
        "digest_bytes": word(size),
        "digest_offset": word(offset),
    }
    return Plan(inputs, {"hbs_bulk": len(before)}, check)
