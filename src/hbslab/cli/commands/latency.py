"""Model the time to sign, send and verify a message, and find the settings that meet a budget."""

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from hbslab.cli import options
from hbslab.cli.output import print_json, print_table
from hbslab.errors import InputError
from hbslab.isa import Variant
from hbslab.workloads.latency import quantities
from hbslab.workloads.latency.end_to_end import FITTED, SIMULATED, SLH_SAMPLES
from hbslab.workloads.latency.link import Link
from hbslab.workloads.latency.model import CycleModel
from hbslab.workloads.latency.question import Question, answer
from hbslab.workloads.latency.setting import MICROSECONDS, Latency
from hbslab.workloads.result import SCHEMA

Record = dict[str, Any]


def _option(name: str, metavar: str, summary: str) -> Any:
    return Option(name, metavar=metavar, help=summary)


def _synthesised_clock(variant: Variant) -> float:
    from hbslab.cost.clock import clock_hz

    return clock_hz(variant)


def _link(rate: str, frame: str | None, overhead: str, delay: str) -> Link:
    return Link(
        quantities.bits_per_second(rate, "--rate"),
        None if frame is None else quantities.byte_count(frame, "--frame-bytes"),
        quantities.byte_count(overhead, "--frame-overhead", zero_allowed=True),
        quantities.seconds(delay, "--delay", zero_allowed=True),
    )


def _ranked(latencies: Sequence[Latency], budget: float | None, *, worst_case: bool) -> list[Record]:
    records = [latency.to_json() for latency in latencies]
    if budget is None:
        return records
    judged = "worst_us" if worst_case else "total_us"
    for record in records:
        record["margin_us"] = MICROSECONDS * budget - record[judged]
        record["meets_budget"] = record["margin_us"] >= 0
    return sorted(records, key=lambda record: record[judged])


def _name(record: Record) -> str:
    return ", ".join(filter(None, [record["params"], record["schedule"], "streamed" * record["streamed"]]))


def _print_breakdown(record: Record) -> None:
    spreads = record["distribution_us"]
    stages = [("Sign", spreads["sign"]), ("Transmit", dict.fromkeys(spreads["sign"], record["transmit_us"]))]
    stages += [("Verify", spreads["verify"]), ("Total", spreads["total"])]
    print_table(
        f"{_name(record)}: latency in us",
        ["Stage", *(">" + name.capitalize() for name in spreads["sign"])],
        [(stage, *spread.values()) for stage, spread in stages],
    )
    for role, variant, clock, cycles in (
        ("Signer", "variant", "clock_hz", "sign_cycles"),
        ("Verifier", "verifier", "verifier_clock_hz", "verify_cycles"),
    ):
        print(f"{role}: {record[variant]} at {record[clock] / 1e6:,.5g} MHz, {record[cycles]:,.0f} cycles")
    print(
        f"Link: {record['message_bytes']:,} B of message and {record['signature_bytes']:,} B of signature, "
        f"{record['wire_bytes']:,} B in all at {record['rate_bits_per_second'] / 1e6:,.6g} Mbit/s"
    )
    print(f"Lower bound: {record['lower_bound_us']:,.2f} us, an efficiency of {record['efficiency']:.1%}")
    if record["background_cycles"]:
        table = f", and a table of {record['background_bytes']:,} B" * bool(record["background_bytes"])
        print(f"Background: {record['background_cycles']:,.0f} cycles for each signature{table}")
    print(f"Highest steady rate: {record['messages_per_second']:,.1f} messages/s")


def _print_settings(title: str, records: Sequence[Record]) -> None:
    times = ("sign_us", "transmit_us", "verify_us", "total_us", "worst_us")
    print_table(
        title,
        [
            "Variant",
            "Setting",
            ">Sign",
            ">Transmit",
            ">Verify",
            ">Total",
            ">Worst",
            ">Efficiency",
            ">Messages/s",
            ">Table, B",
        ],
        [
            (
                record["variant"],
                _name(record),
                *(record[key] for key in times),
                f"{record['efficiency']:.1%}",
                float(record["messages_per_second"]),
                record["background_bytes"] or None,
            )
            for record in records
        ],
    )


def _print_budget(records: Sequence[Record], budget_us: float, *, worst_case: bool) -> None:
    goal = f"{budget_us:,.6g} us in the {'worst case' if worst_case else 'mean'}"
    if meeting := [record for record in records if record["meets_budget"]]:
        _print_settings(f"{len(meeting)} of {len(records)} settings meet {goal} (times in us)", meeting)
        return
    _print_settings(f"None of {len(records)} settings meets {goal}. The nearest (times in us):", records[:1])
    miss = -records[0]["margin_us"]
    print(f"It misses by {miss:,.2f} us, or {miss / budget_us:.1%}.")


def _print_model(model: CycleModel) -> None:
    costs = [(phase, name, cost) for phase, each in model.costs.items() for name, cost in each.items()]
    print_table(
        f"Costs on {model.variant} ({model.hash}, n = {model.n})", ["Phase", "Operation", ">Cycles"], costs
    )
    print_table(
        "Runs that the fit did not see",
        ["Parameters", "Operation", ">Message, B", ">Cycles", ">Model's error"],
        [
            (c["params"], c["operation"], c["message_bytes"], c["simulated"], f"{c['error']:+.2%}")
            for c in model.checks
        ],
    )


def _print_basis(records: Sequence[Record], models: Sequence[CycleModel], *, synthesised: bool) -> None:
    for model in models:
        print(
            f"XMSS on {model.variant}: a model fitted to {model.runs} runs on Spike, "
            f"within {model.unseen_error:.2%} of {len(model.checks)} others. "
            f"Best and worst allow {model.allowance:.1%} and {model.slack_cycles:,.0f} cycles for its error."
            + ("" if model.verified else " The extension has no RTL, so its cycles are unverified.")
        )
    if any(record["basis"] == SIMULATED for record in records):
        print(f"SLH-DSA: {SLH_SAMPLES} messages on Spike. Its best and worst are only those seen.")
    if any(record["basis"] == FITTED and record["streamed"] for record in records):
        print(
            "Streamed: the stages overlap, so they add up to more than the total. Best and worst are bounds."
        )
    if synthesised:
        print("Clocks that were not given are synthesis estimates on the osu018 library (180 nm).")


def command(
    variants: Annotated[list[str], _option("--variant", "V", "The signer's variant. May be repeated.")],
    rate: Annotated[str, _option("--rate", "RATE", "Of the link: 1Gbit/s, 100 Mbps, 12.5MB/s.")],
    params: Annotated[list[str] | None, _option("--params", "P", "XMSS or SLH-DSA. May be repeated.")] = None,
    schedule: Annotated[
        str | None, _option("--schedule", "NAME", "standard, early-auth or precomputed.")
    ] = None,
    clock: Annotated[
        str | None, _option("--clock", "FREQUENCY", "Such as 1GHz. Default: from synthesis.")
    ] = None,
    message_bytes: Annotated[str, _option("--message-bytes", "N", "The message's length.")] = "32",
    verifier: Annotated[str | None, _option("--verifier", "V", "Default: the signer's variant.")] = None,
    verifier_clock: Annotated[
        str | None, _option("--verifier-clock", "FREQUENCY", "Default: as --clock.")
    ] = None,
    frame_bytes: Annotated[str | None, _option("--frame-bytes", "N", "Most payload in a frame.")] = None,
    frame_overhead: Annotated[str, _option("--frame-overhead", "N", "Bytes that each frame adds.")] = "0",
    delay: Annotated[str, _option("--delay", "TIME", "Propagation delay, such as 5us.")] = "0",
    streamed: Annotated[bool, Option("--streamed", help="Send and check chains as they are made.")] = False,
    index: Annotated[
        int | None, _option("--index", "N", "One signature. Default: the key's whole life.")
    ] = None,
    budget: Annotated[
        str | None, _option("--budget", "TIME", "List the w and schedules that meet it.")
    ] = None,
    worst_case: Annotated[bool, Option("--worst-case", help="Hold the worst case to the budget.")] = False,
    show_model: Annotated[
        bool, Option("--model", help="Also show the fitted costs and their errors.")
    ] = False,
    extensions: options.Extensions = None,
    as_json: options.Json = False,
) -> None:
    """Model the time from a message's arrival at the signer to the verifier's verdict."""
    limit = None if budget is None else quantities.seconds(budget, "--budget")
    if worst_case and limit is None:
        raise InputError("--worst-case says how to judge a budget; add one, such as --budget 100us")
    question = Question(
        tuple(variants),
        tuple(params or ()),
        _link(rate, frame_bytes, frame_overhead, delay),
        quantities.byte_count(message_bytes, "--message-bytes", zero_allowed=True),
        clock=None if clock is None else quantities.hertz(clock, "--clock"),
        verifier=verifier,
        verifier_clock=None
        if verifier_clock is None
        else quantities.hertz(verifier_clock, "--verifier-clock"),
        schedule=schedule,
        index=index,
        streamed=streamed,
        search=limit is not None,
        extensions=tuple(extensions or ()),
    )
    found = answer(question, _synthesised_clock)
    records = _ranked(found.latencies, limit, worst_case=worst_case)
    if as_json:
        extra = {} if limit is None else {"budget_us": MICROSECONDS * limit}
        models = [model.to_json() for model in found.models]
        print_json({"schema": SCHEMA, **records[0], **extra, "settings": records, "models": models})
        return
    for model in found.models if show_model else ():
        _print_model(model)
    if limit is not None:
        _print_budget(records, MICROSECONDS * limit, worst_case=worst_case)
    elif len(records) > 1:
        _print_settings("Latency in us", records)
    else:
        _print_breakdown(records[0])
    _print_basis(records, found.models, synthesised=clock is None)
