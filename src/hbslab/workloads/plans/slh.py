"""The SLH-DSA workloads. The reference makes the keys, and the signatures that are verified."""

from hbslab.reference import slh
from hbslab.workloads import derived
from hbslab.workloads.operations import SlhWork, steps_to_verify
from hbslab.workloads.params import SlhParams
from hbslab.workloads.plans.plan import Findings, Memory, Plan, expect, expect_verdict, remembered, word
from hbslab.workloads.request import Request


def _public_key(request: Request, params: SlhParams) -> bytes:
    return remembered(slh.public_key, params, derived.seed(request, params.n))


def _secret_key(request: Request, params: SlhParams) -> bytes:
    return derived.seed(request, params.n)[: 2 * params.n] + _public_key(request, params)


def _internal_message(request: Request) -> bytes:
    message = derived.message(request)
    return slh.pure_message(message, request.context or b"") if request.interface == "pure" else message


def _signature(request: Request, params: SlhParams) -> bytes:
    seed, randomness = derived.seed(request, params.n), derived.randomness(request, params.n)
    return remembered(
        slh.sign, params, seed, _public_key(request, params), _internal_message(request), randomness
    )


def _message_inputs(request: Request) -> dict[str, bytes]:
    message, context = derived.message(request), request.context or b""
    return {
        "hbs_bulk": message,
        "message_bytes": word(len(message)),
        "context": context,
        "context_bytes": word(len(context)),
        "pure": word(request.interface == "pure"),
    }


def keygen(request: Request, params: SlhParams) -> Plan:
    def check(memory: Memory) -> Findings:
        expect("the key", memory["key"], _secret_key(request, params))
        return Findings({"public_key": memory["key"][2 * params.n :].hex()}, SlhWork(params).keygen())

    return Plan({"seed": derived.seed(request, params.n)}, {"key": 4 * params.n}, check)


def sign(request: Request, params: SlhParams) -> Plan:
    def check(memory: Memory) -> Findings:
        expect("the signature", memory["signature"], _signature(request, params))
        outputs = {"public_key": _public_key(request, params).hex(), "signature": memory["signature"].hex()}
        return Findings(outputs, SlhWork(params).sign(len(_internal_message(request))))

    randomness = derived.randomness(request, params.n)
    inputs = _message_inputs(request) | {
        "key": _secret_key(request, params),
        "hedged": word(randomness is not None),
        "randomness": randomness or bytes(params.n),
    }
    return Plan(inputs, {"signature": params.signature_bytes}, check)


def verify(request: Request, params: SlhParams) -> Plan:
    key = request.public_key or _public_key(request, params)
    signature = request.signature or _signature(request, params)

    def check(memory: Memory) -> Findings:
        message = _internal_message(request)
        *signed, root = slh.signed_digests(params, key, message, signature)
        valid = root == key[params.n :]
        expect_verdict(memory, valid)
        steps = sum(steps_to_verify(params, params.digits(digest)) for digest in signed)
        outputs = {"public_key": key.hex(), "valid": valid}
        return Findings(outputs, SlhWork(params).verify(len(message), steps), steps)

    return Plan(_message_inputs(request) | {"public_key": key, "signature": signature}, {"valid": 4}, check)
