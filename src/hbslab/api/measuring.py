"""The functions that run a workload or a user's program."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from hbslab import cache, progress
from hbslab.api.debugging import DebugFiles
from hbslab.api.records import Compared, Comparison, Crosscheck, Energy
from hbslab.api.saving import SavedFiles
from hbslab.errors import CheckError, ExitStatusError, InputError, nearest_names
from hbslab.parsing import option, whole_number
from hbslab.runs import runner
from hbslab.runs.built_in import WORKLOADS
from hbslab.runs.case import BASELINE, Case
from hbslab.runs.parse import parse_case, parse_target
from hbslab.runs.request import Request, as_list
from hbslab.runs.result import Result
from hbslab.runs.runner import Profile
from hbslab.runs.user_program import expect_printed
from hbslab.sim import RTL, SPIKE
from hbslab.sim.rtl import Waveform

Place = str | PathLike[str]
Places = Place | Sequence[Place]
_CHOICES = ("variant", "params", "simulator", "cflags", "compiler", "core", "memory", "extensions")


def choices(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Picks what belongs in a request from a function's `locals()`."""
    return {name: arguments[name] for name in _CHOICES if name in arguments} | dict(
        arguments.get("options", {})
    )


def subject(words: Places, *, files_first: bool = False) -> dict[str, Any]:
    """Returns the fields of a request for a workload's name, or for the files of a program."""
    listed = as_list(words)
    if not listed:
        raise InputError("give a workload, or .c and .S files, or one ELF file")
    name, is_file = str(listed[0]).strip().lower(), Path(listed[0]).is_file()
    if len(listed) == 1 and isinstance(listed[0], str):
        if name in WORKLOADS and not (is_file and files_first):
            return {"workload": name}
        if not is_file and not set(name) & set("./"):
            raise InputError(
                f"unknown workload {listed[0]!r}, and no file of that name; {nearest_names(name, WORKLOADS)}"
            )
    return {"files": listed}


def case_of(words: Places, arguments: Mapping[str, Any], **usual: Any) -> Case:
    """Parses a function's arguments. `usual` are its defaults for a user's program."""
    fields = subject(words, files_first=usual.pop("files_first", False))
    if "files" in fields:
        fields = {"workload": Path(fields["files"][0]).name, **usual, **fields}
    return parse_case(Request.from_json(fields | choices(arguments)))


@contextmanager
def _diagnosing(case: Case) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        from hbslab.verify.diagnosis import diagnosed

        raise diagnosed(case, error) from None


def _noticed(result: Result) -> Result:
    for notice in result.notices:
        progress.notice(notice)
    return result


def run(
    workload: Places,
    variant: str,
    params: str | None = None,
    *,
    simulator: str = "spike",
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    use_cache: bool = True,
    save_public_key: Place | None = None,
    save_signature: Place | None = None,
    save_elf: Place | None = None,
    trace: Place | None = None,
    pipeline: Place | None = None,
    waveform: Place | None = None,
    cycles: str | None = None,
    **options: Any,
) -> Result:
    """Runs a workload and checks its output, as `hbslab run` does.

    `options` are that command's inputs, such as `message`, `index` and `schedule`. Bytes may be given as hex.
    Given the files of a program, it takes the options of `profile`, and `expect_stdout`.
    `save_public_key` and `save_signature` name files for those outputs.
    `save_elf`, `trace`, `pipeline` and `waveform` name files to write; `cycles` limits them, as "FIRST:LAST".
    """
    case = case_of(workload, locals(), check="exit")
    saved = SavedFiles.of(locals(), case)
    DebugFiles.of(locals(), case.request().files).write(case)
    with _diagnosing(case), cache.bypassed(not use_cache):
        result = _noticed(runner.run(case))
    saved.write(result)
    return result


def profile(
    files: Places,
    variant: str,
    *,
    simulator: str = "spike",
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    include_dirs: Places = (),
    defines: Mapping[str, object] | Sequence[str] | None = None,
    flags: str = "",
    params: str | None = None,
    region: Literal["program", "markers"] | None = None,
    function: str | None = None,
    max_cycles: int | None = None,
    use_cache: bool = True,
    check: bool = True,
    save_elf: Place | None = None,
    trace: Place | None = None,
    pipeline: Place | None = None,
    waveform: Place | None = None,
    cycles: str | None = None,
    **options: Any,
) -> Profile:
    """Profiles C and assembly files, one ELF file or a workload, as `hbslab profile` does.

    `flags` are more `cflags`. With `check`, a non-zero exit status raises ExitStatusError.
    """
    cflags = f"{cflags} {flags}".strip()
    options = {
        "include": include_dirs,
        "defines": defines,
        "region": region,
        "function": function,
        "max_cycles": max_cycles,
    } | options
    case = case_of(files, locals(), files_first=True, workload="profile")
    DebugFiles.of(locals(), case.request().files).write(case)
    with _diagnosing(case), cache.bypassed(not use_cache):
        measured = runner.profile(case)
    _noticed(measured.result)
    if check and measured.exit_code != 0:
        raise ExitStatusError(f"the program ended with the status {measured.exit_code}")
    return measured


def compare(
    workload: Places,
    variant: str | Sequence[str] = (),
    params: str | None = None,
    *,
    baseline: str = BASELINE,
    time: bool = False,
    simulator: str = "spike",
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    use_cache: bool = True,
    **options: Any,
) -> Comparison:
    """Runs a workload or a program on one or more variants and on the baseline, as `hbslab compare` does.

    `options` are those of `run`. A program must print what it prints on the baseline, or `expect_stdout`;
    `check="exit"` asks for its status alone. `time` adds times at each variant's own clock.
    """
    names = [*as_list(variant), *as_list(options.pop("variants", ()))]
    if not names:
        raise InputError("name at least one variant to compare")
    arguments = dict(locals())
    same_output = options.get("check") in (None, "output") and options.get("expect_stdout") is None
    if same_output:
        options.pop("check", None)  # The baseline's output is the standard, which the runs are held to below.

    def case_on(name: str, **changes: Any) -> Case:
        return case_of(workload, arguments | {"variant": name} | changes, check="exit")

    listed = {(case := case_on(name)).request(): case for name in names}
    pairs = []
    for case in listed.values():
        # Software takes hours on the RTL, so a baseline that was not asked for runs on Spike.
        plain = case_on(baseline, params=case.params, simulator=SPIKE.name)
        pairs.append(
            (case, listed.get(replace(plain.request(), simulator=case.target.simulator.name), plain))
        )
    cases = listed | {plain.request(): plain for _, plain in pairs}
    with cache.bypassed(not use_cache):
        results = dict(zip(cases, runner.run_all([*cases.values()], "Comparing"), strict=True))

    for notice in dict.fromkeys(notice for result in results.values() for notice in result.notices):
        progress.notice(notice)

    def compared(case: Case, plain: Case) -> Compared:
        ours, theirs = results[case.request()], results[plain.request()]
        if same_output and "exit_code" in ours.outputs:
            expect_printed(
                ours.variant, ours.outputs["stdout"], theirs.outputs["stdout"], f"on {theirs.variant}"
            )
        entry = Compared(**vars(ours), speedup=theirs.cycles / ours.cycles, baseline_cycles=theirs.cycles)
        if not time:
            return entry
        from hbslab.cost.synthesis import clock_hz

        clock, plain_clock = clock_hz(case.target), clock_hz(plain.target)
        in_time = entry.speedup * clock / plain_clock
        return replace(entry, clock_mhz=clock / 1e6, time_us=1e6 * ours.cycles / clock, time_speedup=in_time)

    unlisted = [compared(case, case) for request, case in cases.items() if request not in listed]
    entries = [compared(*pair) for pair in pairs]
    return Comparison(entries[0].workload, pairs[0][1].target.variant.label, entries, unlisted)


def _command_line(words: Sequence[object], given: Mapping[str, Any]) -> str:
    """Spells keywords as the options of `hbslab crosscheck`."""
    line = ["hbslab", "crosscheck", *map(str, words)]
    usual = Request()
    for name, value in given.items():
        flag = option({"extensions": "extension", "defines": "define", "data_files": "file"}.get(name, name))
        if name == "args" and not isinstance(value, str | None):
            value = shlex.join(map(str, value))
        if isinstance(value, Mapping):
            value = [f"{key}={each}" for key, each in value.items()]
        for each in (
            []
            if value in (None, getattr(usual, name, None))
            else value
            if isinstance(value, list | tuple)
            else [value]
        ):
            text = each.hex() if isinstance(each, bytes) else str(each)
            line += [flag] if each is True else [f"{flag}={text}"] if text[:1] == "-" else [flag, text]
    return shlex.join(line)


def _crosscheck_random(count: int, given: dict[str, Any], waveform: Waveform | None) -> Crosscheck:
    from hbslab.verify import campaign

    seed = whole_number(str(given.pop("seed", 1)), "with --random, --seed")
    for name, value in given.items():
        if value and (name not in _CHOICES or name in ("params", "cflags")):
            raise InputError(f"{option(name)} does not apply to random programs; leave it out")
    target = parse_target(Request.from_json(given)).on(RTL)
    naming = _command_line((), given | {"variant": target.variant.label}).removeprefix("hbslab crosscheck ")
    found = campaign.run_random(target, count, seed, options=naming, waveform=waveform)
    return Crosscheck(
        **{name: value for name, value in target.names().items() if name != "simulator"},
        seed=seed,
        programs=found.programs,
        compared_instructions=found.instructions,
        cycles=found.cycles,
        interrupts=found.interrupts,
        agree=True,
        coverage={name: tally.counts for name, tally in found.coverage.items() if tally.counts},
    )


def crosscheck(
    workload: Places | None = None,
    variant: str = "",
    params: str | None = None,
    *,
    random: int | None = None,
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    save_elf: Place | None = None,
    trace: Place | None = None,
    pipeline: Place | None = None,
    waveform: Place | None = None,
    cycles: str | None = None,
    **options: Any,
) -> Crosscheck:
    """Compares Spike with the RTL, as `hbslab crosscheck` does. The first difference raises CheckError.

    It takes a workload or the files of a program, with the `options` of `run`. Or it runs `random`
    instructions of random programs, from the number `seed`.
    """
    from hbslab.verify.lockstep import crosscheck_case

    given = choices(locals())
    if (random is None) == (not workload):
        raise InputError("give either a workload, or your program's files, or --random N")
    if not workload:
        return _crosscheck_random(random or 0, given, DebugFiles.of(locals()).waveform_alone())
    case = case_of(workload, locals(), files_first=True).on(RTL)
    DebugFiles.of(locals(), case.request().files).write(case)
    with _diagnosing(case):
        agreement, result = crosscheck_case(case, _command_line(as_list(workload), given))
    _noticed(result)
    keys = ("cycles", "instructions", "background_cycles", "program_cycles")
    return Crosscheck(
        **identity(case),
        **({"valid": not result.rejected} if "valid" in result.outputs else {}),
        **({"exit_code": result.outputs["exit_code"]} if "exit_code" in result.outputs else {}),
        agree=True,
        compared_instructions=agreement.instructions,
        cycle_difference=agreement.spike.cycles - agreement.rtl.cycles,
        **{
            side.simulator: {key: getattr(side, key) for key in keys}
            for side in (agreement.spike, agreement.rtl)
        },
    )


def identity(case: Case) -> dict[str, Any]:
    names = {
        "workload": case.workload.name,
        **case.target.names(),
        "params": case.params,
    }
    files = {"program": " ".join(path.name for path in case.request().files)}
    return {name: value for name, value in names.items() if name != "simulator"} | (
        files if files["program"] else {}
    )


def energy(
    workload: Places,
    variant: str,
    params: str | None = None,
    *,
    slice: int | None = None,
    reach: int | None = None,
    clock_gating: bool = False,
    access_pj: float | str | Mapping[str, float] | None = None,
    liberty: Places | None = None,
    dont_use: str | Sequence[str] = (),
    cflags: str = "",
    compiler: str = "gcc",
    core: str = "cv32e40x",
    memory: str = "ideal",
    extensions: Places = (),
    use_cache: bool = True,
    **options: Any,
) -> Energy:
    """Estimates the energy of a workload or a program on the netlist, as `hbslab energy` does.

    It simulates at most `slice` cycles of the measured region, by default 100,000, and scales. They are
    spread over its first `reach` cycles, by default 100,000,000. `access_pj` is the energy of any memory
    access, or has one each for "fetch", "read" and "write".
    `options` are those of `run`.
    """
    from hbslab.cost.energy import measure_energy
    from hbslab.cost.library_files import liberty_file

    case = case_of(workload, locals(), check="exit")
    library = liberty_file(liberty, as_list(dont_use))
    with cache.bypassed(not use_cache):
        found = measure_energy(
            case, library, slice, reach=reach, clock_gating=clock_gating, access_pj=access_pj
        )
    return Energy(**identity(case), clock_gating=clock_gating, **found)
