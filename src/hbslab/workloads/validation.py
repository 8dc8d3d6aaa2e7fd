"""Checks a request before anything is built, and brings it into its one spelling."""

from dataclasses import replace

from hbslab.errors import InputError, unknown_name
from hbslab.isa import load_catalog
from hbslab.reference.parameters import HashFunction
from hbslab.workloads import catalog
from hbslab.workloads.catalog import Workload
from hbslab.workloads.params import Params, Permutation, SlhParams, XmssParams, parse_params
from hbslab.workloads.request import INPUTS, MAX_MESSAGE_BYTES, MAX_OUTPUT_BYTES, Request

DEFAULT_MESSAGE_BYTES = 32
DEFAULT_OUTPUT_BYTES = 32
MAX_CONTEXT_BYTES = 255

_KINDS = {
    Permutation: "a permutation",
    HashFunction: "a hash function",
    XmssParams: "an XMSS parameter set",
    SlhParams: "an SLH-DSA parameter set",
}


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def choose(kind: str, text: str, valid: tuple[str, ...]) -> str:
    if text.strip().lower() not in valid:
        raise unknown_name(kind, text, valid)
    return text.strip().lower()


def _check_size(name: str, value: bytes | None, size: int, content: str) -> None:
    if value is not None and len(value) != size:
        raise InputError(f"{option(name)} has {len(value):,} bytes, but needs {size:,}: {content}")


def _check_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise InputError(f"{option(name)} is {value:,}, but must be {lowest} to {highest:,}")


def _only_inputs_of(workload: Workload, request: Request) -> Request:
    if request.schedule is not None:
        schedule = choose("schedule", request.schedule, catalog.SCHEDULES)
        # Verification takes the options of signing, and no schedule changes the signature.
        needless = workload.name == "xmss-verify" or schedule == "standard"
        request = replace(request, schedule=None if needless else schedule)
    for name in INPUTS:
        if getattr(request, name) is not None and name not in workload.inputs:
            takers = ", ".join(other.name for other in catalog.WORKLOADS.values() if name in other.inputs)
            raise InputError(f"{workload.name} takes no {option(name)}; it is for {takers}")
    return request


def _with_message(request: Request) -> Request:
    if request.message is None:
        size = DEFAULT_MESSAGE_BYTES if request.message_bytes is None else request.message_bytes
        _check_range("message_bytes", size, 0, MAX_MESSAGE_BYTES)
        return replace(request, message_bytes=size)
    if request.message_bytes not in (None, len(request.message)):
        raise InputError("give a message or --message-bytes, not both")
    if len(request.message) > MAX_MESSAGE_BYTES:
        raise InputError(f"the message is over the limit of {MAX_MESSAGE_BYTES:,} bytes")
    return replace(request, message_bytes=len(request.message))


def _for_hash(request: Request, function: HashFunction) -> Request:
    size = request.output_bytes
    if size is None:
        size = function.digest_bytes or DEFAULT_OUTPUT_BYTES
    _check_range("output_bytes", size, 1, function.digest_bytes or MAX_OUTPUT_BYTES)
    return replace(request, output_bytes=size)


def _check_key_material(request: Request, params: XmssParams | SlhParams, key_layout: str) -> None:
    n = params.n
    _check_size("seed", request.seed, 3 * n, f"SK_SEED, SK_PRF and PUB_SEED of {n} bytes each")
    _check_size("public_key", request.public_key, 2 * n, f"{key_layout} of {n} bytes each, with no OID")
    _check_size("signature", request.signature, params.signature_bytes, f"a signature of {params.name}")


def _for_xmss(request: Request, params: XmssParams, workload: Workload) -> Request:
    _check_key_material(request, params, "the root and PUB_SEED")
    _check_size("digest", request.digest, params.n, "one node")
    if "index" not in workload.inputs:
        return request
    index, last = request.index or 0, 2**params.h - 1
    if not 0 <= index <= last:
        raise InputError(f"--index {index} is out of range: {params.name} signs with 0 to {last}")
    schedule = request.schedule or "standard" if "schedule" in workload.inputs else None
    return replace(request, index=index, schedule=schedule)


def _for_slh(request: Request, params: SlhParams, workload: Workload) -> Request:
    _check_key_material(request, params, "PK.seed and PK.root")
    _check_size("randomness", request.randomness, params.n, "one node")
    if "context" not in workload.inputs:
        return request
    usual = "internal" if params.round3 else "pure"
    interface = choose("interface", request.interface or usual, ("pure", "internal"))
    if params.round3 and (request.context or interface == "pure"):
        raise InputError(
            f"{params.name} predates contexts and the pure interface; use an SLH-DSA set for them"
        )
    if request.context and interface == "internal":
        raise InputError("the internal interface has no context; leave out --context or --interface")
    if request.context and len(request.context) > MAX_CONTEXT_BYTES:
        raise InputError(
            f"--context has {len(request.context):,} bytes, but FIPS 205 allows at most {MAX_CONTEXT_BYTES}"
        )
    hedged = request.hedged or request.randomness is not None
    return replace(request, interface=interface, hedged=hedged or None, context=request.context or None)


def _with_inputs(request: Request, params: Params, workload: Workload) -> Request:
    _check_range("sample", request.sample, 0, 2**32 - 1)
    if "message_bytes" in workload.inputs:
        request = _with_message(request)
    if isinstance(params, HashFunction):
        return _for_hash(request, params)
    if isinstance(params, XmssParams):
        return _for_xmss(request, params, workload)
    if isinstance(params, SlhParams):
        return _for_slh(request, params, workload)
    _check_size("message", request.message, params.state_bytes, "the state, as little-endian 64-bit words")
    return request


def validate(request: Request) -> Request:
    """The request with canonical names and its defaults filled in. It needs no tool."""
    workload = catalog.find_workload(request.workload)
    variants = load_catalog(request.extensions)
    variant = variants.resolve(request.variant)
    simulator = choose("simulator", request.simulator, catalog.SIMULATORS)
    params = (
        catalog.default_params(workload, variant) if request.params is None else parse_params(request.params)
    )
    if not isinstance(params, workload.takes):
        raise InputError(
            f"{workload.name} needs {_KINDS[workload.takes]} such as {workload.default_params}, "
            f"but {params.name} is {_KINDS[type(params)]}"
        )
    request = _with_inputs(_only_inputs_of(workload, request), params, workload)
    catalog.require_support(params, variant, variants.variants.values())
    if simulator == "rtl" and not variant.has_rtl:
        raise catalog.Unsupported(f"{variant.label} has no RTL; use --sim spike, or describe its 'rtl'")
    return replace(
        request,
        workload=workload.name,
        variant=variant.label,
        params=params.name,
        simulator=simulator,
        extensions=()
        if variant.built_in
        else tuple(path.expanduser().resolve() for path in request.extensions),
    )
