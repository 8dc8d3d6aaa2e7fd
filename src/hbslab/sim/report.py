"""Reads the report that spike-ext/host/session.cc writes, and explains a run that went wrong."""

from collections import Counter, defaultdict
from pathlib import Path

from hbslab.errors import CheckError, ProgramError
from hbslab.isa import Variant, load_catalog
from hbslab.isa.core import decode_core
from hbslab.sim.elf import UNKNOWN_FUNCTION, Elf, read_elf
from hbslab.sim.execution import CallEdge, CallPath, Execution, FunctionRow, InstructionCost, Span
from hbslab.sim.job import Job, Simulator, stack_range

_ILLEGAL_INSTRUCTION = 2
_CAUSES = {1: "instruction access fault", 2: "illegal instruction", 3: "breakpoint", 11: "environment call"}


def _why_illegal(word: int, variant: Variant) -> str:
    if instruction := variant.decode(word):
        guards = [each.text for each in (*instruction.range_guards, *instruction.require)]
        needs = [*guards, *(["a word-aligned address in RAM"] if instruction.memory else [])]
        return f"{instruction.disassemble(word)} needs {' and '.join(needs)}"
    for other in load_catalog().variants.values():
        if instruction := other.decode(word):
            return f"{variant.name} lacks {instruction.mnemonic}, which the variant {other.name} has"
    if (standard := decode_core(word)) and standard.needs_zbb:
        return f"{variant.name} lacks {standard.mnemonic}, which the variant zbb has"
    if standard and standard.kind == "csr":
        return f"the core has no CSR {word >> 20:#x}, or it is read-only"
    return f"{variant.name} has no such instruction"


def _failure(job: Job, elf: Elf, pc: int, outcome: str, detail: str) -> str:
    place = f"at {pc:#010x} in {elf.function_name(pc)}"
    if outcome == "limit":
        return f"the program did not end within {job.max_cycles:,} cycles; it was {place}"
    if outcome == "fault":
        return f"the program was stopped {place}: {detail}"
    cause, word = map(int, detail.split())
    text = f"the program trapped {place}: {_CAUSES.get(cause, f'cause {cause}')}"
    return (
        f"{text} {word:#010x}; {_why_illegal(word, job.variant)}" if cause == _ILLEGAL_INSTRUCTION else text
    )


def _cost(elf: Elf, variant: Variant, pc: int, word: int, *counts: int) -> InstructionCost:
    if custom := variant.decode(word):
        names = custom.mnemonic, custom.instruction_class, "custom"
    elif standard := decode_core(word, zbb=variant.has_zbb):
        names = standard.mnemonic, standard.instruction_class, standard.kind
    else:
        names = "illegal", "other", "illegal"
    return InstructionCost(pc, word, *names, elf.function_name(pc), *counts)


def _functions(
    names: list[str], rows: list[list[int]], costs: list[InstructionCost]
) -> tuple[FunctionRow, ...]:
    own: Counter[str] = Counter()
    for cost in costs:
        own[cost.function] += cost.cycles
    tallies = {names[number]: (calls, total) for number, calls, total in rows}
    functions = []
    for name in own.keys() | tallies.keys():
        calls, total = tallies.get(name, (0, 0))
        # Callers above the measured region are left out. Code entered by falling through has no frame.
        if own[name] or calls:
            functions.append(FunctionRow(name, calls, own[name], max(total, own[name])))
    return tuple(sorted(functions, key=lambda row: (-row.self_cycles, row.name)))


def _paths(names: list[str], rows: list[list[int]], shown: set[str]) -> tuple[CallPath, ...]:
    paths: list[tuple[str, ...]] = []
    for parent, function, _ in rows:
        above = paths[parent] if parent >= 0 else ()
        paths.append((*above, names[function]) if above or names[function] in shown else ())
    return tuple(CallPath(path, row[2]) for path, row in zip(paths, rows, strict=True) if row[2])


def read_report(job: Job, folder: Path, simulator: Simulator) -> Execution:
    """The result of the run in this folder. Raises ProgramError if the program did not end well."""
    elf = read_elf(job.elf)
    *lines, last = (folder / "report").read_text(errors="replace").splitlines()
    rows: defaultdict[str, list[list[int]]] = defaultdict(list)
    for line in lines:
        key, *numbers = line.split()
        rows[key].append([int(number) for number in numbers])
    program_cycles, cycles, background, peak_stack, console_cut = rows["totals"][0]
    stdout = (folder / "console").read_bytes().decode(errors="replace") + (
        "\n[output cut]\n" if console_cut else ""
    )
    printed = f"\nIts last output:\n{stdout[-2000:].rstrip()}" if stdout else ""

    _, pc, outcome, detail = [*last.split(" ", 3), ""][:4]
    # A large frame may skip the last words, so coming near the end counts.
    if (room := len(stack_range(job, elf))) and peak_stack > room - room // 16:
        raise ProgramError(
            f"the program overflowed its stack of {room >> 20} MiB; "
            f"it was last in {elf.function_name(int(pc))}{printed}"
        )
    if outcome != "exit":
        raise ProgramError(_failure(job, elf, int(pc), outcome, detail) + printed)
    if int(detail) != 0 and not job.allow_failure:
        raise ProgramError(f"the program ended with the status {detail}{printed}")

    costs = [_cost(elf, job.variant, *row) for row in sorted(rows["pc"]) if row[2]]
    if (accounted := sum(cost.cycles for cost in costs)) != cycles:
        raise CheckError(
            f"the profile adds up to {accounted} cycles, but the clock counted {cycles}: a bug in hbslab"
        )
    names = [UNKNOWN_FUNCTION, *(function.name for function in elf.functions)]
    functions = _functions(names, rows["function"], costs)
    shown = {function.name for function in functions}
    edges = [CallEdge(names[caller], names[callee], *tally) for caller, callee, *tally in rows["edge"]]
    return Execution(
        simulator=simulator,
        cycles=cycles,
        background_cycles=background,
        program_cycles=program_cycles,
        costs=tuple(costs),
        functions=functions,
        edges=tuple(edge for edge in edges if edge.caller in shown and edge.callee in shown),
        paths=_paths(names, rows["context"], shown),
        spans=tuple(Span(bool(is_background), length) for is_background, length in rows["span"]),
        outputs={place: (folder / f"out{number}").read_bytes() for number, place in enumerate(job.outputs)},
        stdout=stdout,
        exit_code=int(detail),
        code_bytes=elf.code_bytes,
        static_ram_bytes=elf.static_ram_bytes,
        io_bytes=elf.io_bytes,
        peak_stack_bytes=peak_stack if "hbs_fatal_trap" in elf.symbols else None,
    )
