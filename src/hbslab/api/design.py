"""The functions that ask about a design: its cost, its latency, and its files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hbslab import cache
from hbslab.api.measuring import Place, Places, case_of, choices
from hbslab.api.records import Export, Latency, Synthesis
from hbslab.errors import InputError
from hbslab.parsing import check_range, choose, option
from hbslab.runs.parse import parse_target
from hbslab.runs.request import Request, as_list
from hbslab.schemes import parse_params, parse_signature_scheme

Quantity = str | float


def synth(
    variant: str,
    *,
    flow: str | None = None,
    seeds: int | None = None,
    liberty: Places | None = None,
    dont_use: str | Sequence[str] = (),
    clock_gating: bool = False,
    netlist: Place | None = None,
    core: str = "cv32e40x",
    extensions: Places = (),
    use_cache: bool = True,
) -> Synthesis:
    """Synthesises core and extension, as `hbslab synth` does. `flow` is "cells" or "fpga", or else both run.

    The flow "ecp5" places and routes, with so many `seeds`.
    `liberty` is a library's name or file, or a list of files, and `dont_use` has patterns for cells to leave
    out. `netlist` names a new Verilog file for the standard cells.
    """
    from hbslab.cost.ecp5 import MAX_SEEDS
    from hbslab.cost.library_files import liberty_file
    from hbslab.cost.synthesis import FLOWS, cost_record, netlist_verilog

    target = parse_target(Request.from_json(choices(locals())))
    flows = (choose("flow", flow, (*FLOWS, "ecp5")),) if flow else FLOWS
    if seeds is not None:
        if "ecp5" not in flows:
            raise InputError("--seeds belongs to place and route; add '--flow ecp5', or drop it")
        check_range("seeds", seeds, 1, MAX_SEEDS)
    if "cells" not in flows and (liberty or dont_use or clock_gating or netlist):
        raise InputError(
            "--liberty, --dont-use, --clock-gating and --netlist belong to standard cells; "
            "drop them or '--flow'"
        )
    if netlist and (Path(netlist).exists() or not Path(netlist).parent.is_dir()):
        raise InputError(f"cannot write {netlist}: name a new file in a folder that exists")
    library = liberty_file(liberty, as_list(dont_use)) if "cells" in flows else None
    with cache.bypassed(not use_cache):
        cost = cost_record(target, flows, library, clock_gating, seeds=seeds)
    if netlist:
        Path(netlist).write_text(netlist_verilog(target, library, clock_gating))
    return Synthesis(variant=target.variant.label, core=target.core.name, clock_gating=clock_gating, **cost)


def latency(
    variant: str | Sequence[str],
    params: str | Sequence[str] | None = None,
    *,
    rate: Quantity,
    clock: Quantity | None = None,
    message_bytes: Quantity = 32,
    schedule: str | None = None,
    index: int | None = None,
    streamed: bool = False,
    chunk_bytes: Quantity | None = None,
    verifier: str | None = None,
    verifier_clock: Quantity | None = None,
    frame_bytes: Quantity | None = None,
    frame_overhead: Quantity = 0,
    delay: Quantity = 0,
    budget: Quantity | None = None,
    worst_case: bool = False,
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
) -> Latency:
    """Models the time to sign, send and verify a message, as `hbslab latency` does.

    Quantities are text such as "1Gbit/s" and "100us", or numbers in Hz, bit/s, bytes and seconds.
    """
    from hbslab.cost.synthesis import clock_hz
    from hbslab.latency import quantities
    from hbslab.latency.question import Question, answer
    from hbslab.latency.setting import Link

    shared = {name: value for name, value in choices(locals()).items() if name not in ("variant", "params")}

    def read(parser: Any, value: Quantity | None, name: str, **rules: bool) -> Any:
        # With an exponent, a bare number is in the base unit.
        return (
            value
            if value is None
            else parser(value if isinstance(value, str) else f"{value:.17e}", name, **rules)
        )

    limit = read(quantities.seconds, budget, "--budget")
    if worst_case and limit is None:
        raise InputError("--worst-case says how to judge a budget; add one, such as --budget 100us")
    link = Link(
        read(quantities.bits_per_second, rate, "--rate"),
        read(quantities.byte_count, frame_bytes, "--frame-bytes"),
        read(quantities.byte_count, frame_overhead, "--frame-overhead", zero_allowed=True),
        read(quantities.seconds, delay, "--delay", zero_allowed=True),
    )
    question = Question(
        signers=[parse_target(Request.from_json(shared | {"variant": name})) for name in as_list(variant)],
        verifier=parse_target(Request.from_json(shared | {"variant": verifier})) if verifier else None,
        schemes=[parse_signature_scheme(text, "latency") for text in as_list(params or ())],
        link=link,
        message_bytes=read(quantities.byte_count, message_bytes, "--message-bytes", zero_allowed=True),
        clock=read(quantities.hertz, clock, "--clock"),
        verifier_clock=read(quantities.hertz, verifier_clock, "--verifier-clock"),
        schedule=schedule,
        index=index,
        streamed=streamed,
        chunk_bytes=read(quantities.byte_count, chunk_bytes, "--chunk-bytes"),
        budget=limit,
        worst_case=worst_case,
    )
    return Latency(**answer(question, clock_hz))


def export(
    variant: str,
    out: Place | None = None,
    params: str | None = None,
    *,
    workload: Places | None = None,
    ram_base: int | str | None = None,
    ram_size: int | str | None = None,
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    **options: Any,
) -> Export:
    """Writes a variant's software, RTL and a complete system into a new folder, as `hbslab export` does.

    The system's firmware is `workload`, or the files of a program, with the `options` of `run`.
    """
    from hbslab.export import gather
    from hbslab.export.ram import Ram
    from hbslab.paths import fill_folder, require_empty

    case = case_of(workload, locals(), check="exit") if workload else None
    target = case.target if case else parse_target(Request.from_json(choices(locals())))
    if not case and (given := [name for name, value in options.items() if value is not None]):
        name = {"defines": "define", "data_files": "file"}.get(given[0], given[0])
        raise InputError(f"{option(name)} is for the firmware; name one with --workload")
    label = target.variant.label
    folder = Path(out or "hbslab-" + re.sub(r"\W", "-", label.replace("=", "")))
    require_empty(folder)
    scheme = case.scheme if case else parse_params(params) if params else None
    files, firmware = gather(target, scheme, case, Ram.of(ram_base, ram_size))
    fill_folder(folder, files)
    return Export(variant=label, folder=folder, files=list(files), **(firmware.facts() if firmware else {}))
