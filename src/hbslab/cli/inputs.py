"""The options that give a workload its inputs, for every command that runs one."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from hbslab.cli.option_groups import with_group
from hbslab.errors import InputError
from hbslab.workloads.hexadecimal import parse_hex, raw_or_hex, read_limited
from hbslab.workloads.request import HEX_INPUTS, MAX_MESSAGE_BYTES, MAX_SIGNATURE_FILE_BYTES, Request


def _hex(summary: str) -> Any:
    return Option(metavar="HEX", help=summary)


def _number(name: str, summary: str) -> Any:
    return Option(name, metavar="N", help=summary)


@dataclass(frozen=True)
class Inputs:
    seed: Annotated[str | None, _hex("SK_SEED || SK_PRF || PUB_SEED.")] = None
    message: Annotated[str | None, _hex("The message; for permutation, the state.")] = None
    message_file: Annotated[Path | None, Option(metavar="FILE", help="The message, as raw bytes.")] = None
    message_bytes: Annotated[
        int | None, _number("--message-bytes", "Length of a derived message. Default: 32.")
    ] = None
    output_bytes: Annotated[
        int | None, _number("--output-bytes", "Length of a hash. Default: 32, or SHA-512's 64.")
    ] = None
    index: Annotated[int | None, _number("--index", "Which XMSS signature. Default: 0.")] = None
    schedule: Annotated[
        str | None, Option(metavar="NAME", help="Of XMSS signing: standard, early-auth or precomputed.")
    ] = None
    context: Annotated[str | None, _hex("SLH-DSA's context, up to 255 bytes.")] = None
    hedged: Annotated[bool, Option("--hedged", help="SLH-DSA's hedged signing.")] = False
    randomness: Annotated[str | None, _hex("Sign hedged with these n bytes.")] = None
    interface: Annotated[
        str | None, Option(metavar="NAME", help="FIPS 205's pure (default) or internal.")
    ] = None
    public_key: Annotated[str | None, _hex("Root and seed, in the standard's order, with no OID.")] = None
    signature: Annotated[str | None, _hex("The signature to verify.")] = None
    signature_file: Annotated[Path | None, Option(metavar="FILE", help="The same, as raw bytes or hex.")] = (
        None
    )
    digest: Annotated[str | None, _hex("XMSS signs these n bytes in the place of the message's hash.")] = None
    sample: Annotated[int, _number("--sample", "Each number derives other inputs.")] = 0

    def request(
        self, workload: str, variant: str, params: str | None, simulator: str, extensions: list[Path] | None
    ) -> Request:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in HEX_INPUTS:
            if values[name] is not None:
                values[name] = parse_hex(values[name], "--" + name.replace("_", "-"))
        for name in ("message", "signature"):
            if values.pop(f"{name}_file") is not None and values[name] is not None:
                raise InputError(f"give --{name} or --{name}-file, not both")
        if self.message_file is not None:
            values["message"] = read_limited(self.message_file, "--message-file", MAX_MESSAGE_BYTES)
        if self.signature_file is not None:
            content = read_limited(self.signature_file, "--signature-file", MAX_SIGNATURE_FILE_BYTES)
            values["signature"] = raw_or_hex(content, "--signature-file")
        values["hedged"] = self.hedged or None
        return Request(workload, variant, params, simulator, extensions=tuple(extensions or ()), **values)


def with_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's parameter `inputs: Inputs` by an option for each of its fields."""
    return with_group("inputs", Inputs, command)
