"""The options that several commands share. Each group maps a keyword of `hbslab.api` to its option."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Command = Callable[..., None]


def optional(kind: Any, names: str, metavar: str | None, summary: str, **more: Any) -> Any:
    """Returns the annotation of an option that may be left out."""
    return Annotated[kind | None, Option(*names.split(), metavar=metavar, help=summary, **more)]


def switch(name: str, summary: str) -> Any:
    return Annotated[bool, Option(name, help=summary)]


def _spooled(path: Path | None) -> Path | None:
    """Keeps what comes through a pipe, since a command may run a program several times."""
    from hbslab.runs.program_files import spooled

    return path and spooled(Path("/dev/stdin") if str(path) == "-" else path)


_VARIANT_HELP = "NAME[:knob=value,...]; 'hbslab list variants' shows them."
_SUBJECT = Argument(
    metavar="WORKLOAD | FILE...",
    help="One of 'hbslab list workloads', or C, C++, assembly, .o and .a files, or one ELF file.",
)
Subject = Annotated[list[str], _SUBJECT]
OptionalSubject = Annotated[list[str] | None, _SUBJECT]
Variant = Annotated[str, Option("--variant", metavar="V", help=_VARIANT_HELP)]
Variants = Annotated[list[str], Option("--variant", metavar="V", help=f"{_VARIANT_HELP} Repeat it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Rows = Annotated[int, Option("--rows", metavar="N", min=1, help="Lines in each table.")]

EXTENSIONS = {
    "extensions": optional(
        list[Path], "--extension", "DIR", "Also take the variants of this folder. May be repeated."
    )
}
PARAMS = {
    "params": optional(
        str,
        "--params",
        "P",
        "A parameter set with its knobs, or a hash or permutation; 'hbslab list params' shows them.",
    )
}
SIMULATOR = {
    "simulator": optional(
        str, "--sim", "spike|rtl", "Spike with the timing model (default), or the Verilated RTL."
    )
}
CACHE = {"no_cache": switch("--no-cache", "Measure again, even if the result is cached.")}
CORE = {"core": optional(str, "--core", "C", "The processor: cv32e40x (default) or picorv32.")}
TARGET = {
    "cflags": optional(str, "--cflags", "FLAGS", "Further flags for the compiler, after -O2 -g."),
    "compiler": optional(str, "--compiler", "C", "gcc (default), clang, or the path of a GCC or a Clang."),
    **CORE,
    "memory": optional(
        str, "--memory", "M", "ideal (default), sram:wait=N or flash:wait=N,line=BYTES,cache=BYTES."
    ),
    **EXTENSIONS,
}
INPUTS = {
    "seed": optional(str, "--seed", "HEX", "SK_SEED || SK_PRF || PUB_SEED; for LMS, SEED || I."),
    "message": optional(str, "--message", "HEX", "The message; for permutation, the state."),
    "message_file": optional(Path, "--message-file", "FILE", "The message, as raw bytes."),
    "message_bytes": optional(int, "--message-bytes", "N", "Length of a derived message. Default: 32."),
    "output_bytes": optional(int, "--output-bytes", "N", "Length of a hash. Default: 32, or SHA-512's 64."),
    "index": optional(int, "--index", "N", "Which XMSS or LMS signature. Default: 0."),
    "schedule": optional(str, "--schedule", "NAME", "Of XMSS and LMS: standard, early-auth or precomputed."),
    "context": optional(str, "--context", "HEX", "SLH-DSA's context, up to 255 bytes."),
    "context_text": optional(str, "--context-text", "TEXT", "The same, as text in UTF-8."),
    "hedged": switch("--hedged", "SLH-DSA's hedged signing."),
    "randomness": optional(str, "--randomness", "HEX", "Sign hedged with these n bytes."),
    "interface": optional(str, "--interface", "NAME", "FIPS 205's pure (default) or internal."),
    "pre_hash": optional(
        str, "--pre-hash", "HASH", "HashSLH-DSA, with sha256, sha512, shake128 or shake256."
    ),
    "public_key": optional(str, "--public-key", "HEX", "The key to verify with."),
    "public_key_file": optional(
        Path, "--public-key-file", "FILE", "The same: raw, hex, or a key or certificate in PEM or DER."
    ),
    "signature": optional(str, "--signature", "HEX", "The signature to verify."),
    "signature_file": optional(Path, "--signature-file", "FILE", "The same: raw, hex or base64."),
    "chunk_bytes": optional(
        int, "--chunk-bytes", "N", "Verify with the signature and the message arriving in pieces of N bytes."
    ),
    "digest": optional(
        str, "--digest", "HEX", "XMSS and LMS sign these n bytes in the place of the message's hash."
    ),
    "sample": optional(int, "--sample", "N", "Each number derives other inputs."),
}
PROGRAM = {
    "include": optional(
        list[Path], "-I --include", "DIR", "A folder of your program's headers. May be repeated."
    ),
    "defines": optional(
        list[str], "-D --define", "NAME[=VALUE]", "A macro for your program. May be repeated."
    ),
    "region": optional(
        str, "--region", "program|markers", "What to measure of it: the markers, if it has any."
    ),
    "function": optional(str, "--function", "NAME", "Measure this function, with its callees."),
    "max_cycles": optional(int, "--max-cycles", "N", "Stop a program that runs longer. Default: 3e10."),
    "expect_stdout": optional(str, "--expect-stdout", "TEXT", "Fail unless your program prints just this."),
    "args": optional(str, "--args", "WORDS", "Your program's arguments, split as a shell would."),
    "stdin": optional(
        Path, "--stdin", "FILE", "Its standard input; - is hbslab's own.", callback=_spooled, readable=False
    ),
    "data_files": optional(list[str], "--file", "[NAME=]FILE", "A file that it may read. May be repeated."),
}
CASE = PARAMS | TARGET | INPUTS | PROGRAM
SAVING = {
    "save_public_key": optional(
        Path, "--save-public-key", "FILE", "Also write the public key: raw, or as .pem or .der."
    ),
    "save_signature": optional(Path, "--save-signature", "FILE", "Also write the signature, raw."),
}
DEBUGGING = {
    "save_elf": optional(Path, "--save-elf", "FILE", "Also write the program that runs."),
    "trace": optional(Path, "--trace", "FILE", "Also write a line for each instruction of the region."),
    "pipeline": optional(
        Path, "--pipeline", "FILE", "Also draw what the core and the unit do: .svg, .pdf or .png."
    ),
    "waveform": optional(Path, "--waveform", "FILE", "Also write the RTL's signals to this VCD file."),
    "cycles": optional(
        str,
        "--cycles",
        "FIRST:LAST",
        "The cycles to trace, draw or record, from the program's first instruction.",
    ),
}
LIBERTY = {
    "liberty": optional(
        list[str],
        "--liberty",
        "NAME|FILE",
        "osu018 (default), nangate45, or your own cell library. Repeat it for a library in several files.",
    ),
    "dont_use": optional(
        list[str], "--dont-use", "CELLS", "Leave out these cells; * and ? are wildcards. May be repeated."
    ),
}
CLOCK_GATING = {
    "clock_gating": switch("--clock-gating", "Stop the clock of each register while it keeps its value.")
}
WORKERS = {
    "jobs": optional(int, "--jobs", "N", "Points at a time; by default one per core."),
    "scheduler": optional(str, "--scheduler", "ADDRESS", "Run on this Dask scheduler's workers."),
}


def taking(*groups: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Adds these options to a command, which gets those that were given as further keywords."""
    added = {name: annotation for group in groups for name, annotation in group.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**arguments: Any) -> None:
            if arguments.pop("no_cache", False):
                arguments["use_cache"] = False
            left_out = [name for name in added if arguments.get(name) is None or arguments[name] is False]
            command(**{name: value for name, value in arguments.items() if name not in left_out})

        keyword = inspect.Parameter.KEYWORD_ONLY
        own = [
            each.replace(kind=keyword)
            for each in inspect.signature(command).parameters.values()
            if each.kind is not each.VAR_KEYWORD
        ]
        more = [
            inspect.Parameter(
                name, keyword, default=False if kind.__origin__ is bool else None, annotation=kind
            )
            for name, kind in added.items()
        ]
        gathering.__signature__ = inspect.Signature([*own, *more])  # type: ignore[attr-defined]
        gathering.__annotations__ = {each.name: each.annotation for each in (*own, *more)}
        return gathering

    return decorate
