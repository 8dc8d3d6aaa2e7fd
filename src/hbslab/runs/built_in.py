"""Our own workloads: the operations of the schemes, each with its program in kernels/programs/."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from hbslab.build import audit
from hbslab.build.kernels import kernels_dir
from hbslab.build.program import WARNINGS, Program
from hbslab.errors import CheckError, CompileError, InputError, ProgramError
from hbslab.isa import Variant
from hbslab.parsing import check_range, choose, option
from hbslab.reference.parameters import HASHES
from hbslab.runs import result as labels
from hbslab.runs.case import Case, Executable, Fault, Workload
from hbslab.runs.result import Result
from hbslab.schemes import OPERATIONS, Scheme, SignatureScheme, verification
from hbslab.schemes.inputs import SCHEDULES, Inputs
from hbslab.schemes.scheme import Operation
from hbslab.schemes.vectors import Vector, word
from hbslab.sim.execution import Execution
from hbslab.sim.job import Job

# Cycles per permutation, with the work around it. Only the order of magnitude matters.
_IN_SOFTWARE = {"keccak": 20_000, "ascon": 2_000, "sha2": 8_000}
_IN_HARDWARE = {"keccak": 150, "ascon": 30, "sha2": 100}
# A unit for SHA-256 leaves SHA-512 to software, and the limit must allow for that.
_AT_WORST_IN_HARDWARE = _IN_HARDWARE | {"sha2": _IN_SOFTWARE["sha2"]}
# A run is stopped after so many times that. The user's flags may turn optimisation off.
_RUNAWAY_SOFTWARE, _RUNAWAY_HARDWARE, _RUNAWAY_FLAGS = 10, 100, 20
_START_UP_CYCLES, _RUNAWAY_PER_PIECE = 5_000_000, 2_000
_LONGEST_SIGNATURE_BYTES = 100_000
_MAX_FLASH_MESSAGE_BYTES, _FLASH_STEP_BYTES = 24 << 20, 64 << 10
# Spike tells the true length of a shorter run in seconds, so no guess is announced for one.
_LONG_RUN_CYCLES = 1_000_000_000
_AUDIT_SECONDS = 25


def _room_in_flash(message_bytes: int) -> int:
    """Returns the room for a message, in steps, so that most lengths share one program."""
    if message_bytes > _MAX_FLASH_MESSAGE_BYTES:
        raise InputError(
            f"a message in flash has up to {_MAX_FLASH_MESSAGE_BYTES:,} bytes, not {message_bytes:,}; "
            "use a shorter one, or another memory"
        )
    return (message_bytes // _FLASH_STEP_BYTES + 1) * _FLASH_STEP_BYTES


@dataclass(frozen=True)
class BuiltIn(Workload):
    name: str
    operation: Operation[Any]

    @property
    def products(self) -> tuple[str, ...]:
        return self.operation.products

    @property
    def _verifies(self) -> bool:
        return "signature" in self.operation.inputs

    def takes(self, scheme: Scheme) -> bool:
        return bool(scheme.family == self.operation.default_params.family)

    def identify(self, named: Scheme | None, inputs: Inputs) -> tuple[Scheme | None, Inputs]:
        if not self._verifies or (named and not self.takes(named)):
            return named, inputs
        return verification.identify(
            self.operation.default_params, cast(SignatureScheme | None, named), inputs
        )

    def scheme_for(self, variant: Variant, named: Scheme | None = None) -> Scheme:
        """Chooses the parameters. A variant without the usual hash takes its first one that fits."""
        usual: Scheme = self.operation.default_params
        if named and not self.takes(named):
            raise InputError(
                f"{self.name} needs {usual.description} such as {usual.name}, "
                f"but {named.name} is {named.description}"
            )
        if named or usual.hash_function(variant).name in variant.hashes:
            return named or usual
        for name in variant.hashes:
            with suppress(InputError):
                if not (own := usual.with_hash(HASHES[name])).why_unsupported(variant):
                    return own
        return usual

    def complete(self, inputs: Inputs, scheme: Scheme | None) -> Inputs:
        taken = self.operation.inputs
        if inputs.schedule is not None:
            schedule = choose("schedule", inputs.schedule, SCHEDULES)
            inputs = replace(inputs, schedule=None if schedule == "standard" else schedule)
        ignored: dict[str, Any] = dict.fromkeys(self.operation.ignored)
        inputs = replace(inputs, **ignored)
        for name in inputs.given():
            if name not in (*taken, "sample"):
                takers = ", ".join(other.name for other in OPERATIONS.values() if name in other.inputs)
                raise InputError(f"{self.name} takes no {option(name)}; it is for {takers}")
        check_range("sample", inputs.sample, 0, 2**32 - 1)
        inputs = inputs.with_checked_pieces()
        assert scheme
        if self._verifies:
            verification.check_length(cast(SignatureScheme, scheme), inputs)
        return scheme.complete(inputs.with_message_length() if "message_bytes" in taken else inputs, taken)

    def _cycles(self, case: Case, per_permutation: dict[str, int]) -> int:
        assert case.scheme
        family = case.scheme.hash_function(case.target.variant).family
        return self.operation.permutations(case.scheme, case.inputs) * per_permutation[family]

    def rough_cycles(self, case: Case) -> int:
        return self._cycles(case, _IN_HARDWARE if case.target.variant.has_unit else _IN_SOFTWARE)

    def _cycle_limit(self, case: Case) -> int:
        """Returns the limit. A user's extension may speed up only part of the hash, so it gets software's."""
        variant = case.target.variant
        if variant.has_unit and variant.built_in:
            limit = _RUNAWAY_HARDWARE * self._cycles(case, _AT_WORST_IN_HARDWARE)
        else:
            limit = _RUNAWAY_SOFTWARE * self._cycles(case, _IN_SOFTWARE)
        others = self.operation.other_permutations(case.scheme, case.inputs)
        limit += _RUNAWAY_SOFTWARE * others * max(_IN_SOFTWARE.values())
        if case.inputs.chunk_bytes:
            delivered = (case.inputs.message_bytes or 0) + _LONGEST_SIGNATURE_BYTES
            limit += _RUNAWAY_PER_PIECE * delivered // case.inputs.chunk_bytes
        limit = (_START_UP_CYCLES + limit) * case.target.memory.worst_slowdown
        return limit * (_RUNAWAY_FLAGS if case.target.toolchain.cflags else 1)

    def _job(self, case: Case, *, audited: bool = False) -> tuple[Vector, Program, Job]:
        scheme, target = case.scheme, case.target
        assert scheme
        vector = self.operation.vector(scheme, case.inputs)
        vector = self.operation.on_variant(vector, scheme, case.inputs, target.variant)
        name = self.name.replace("-", "_")
        if size := case.inputs.chunk_bytes:
            name, vector = (
                "verify_in_pieces",
                replace(vector, inputs={**vector.inputs, "chunk_bytes": word(size)}),
            )
        own = dict(vector.defines)
        if self._verifies and target.memory.has_flash:
            own["FLASH_MESSAGE_BYTES"] = _room_in_flash(len(vector.inputs["hbs_bulk"]))
        defines = scheme.defines(target.variant)
        folders, modules = audit.parts(defines) if audited else ([], [])
        program = target.build(
            [kernels_dir() / "programs" / f"{name}.c"],
            {**defines, "HBS_AUDIT": 1} if audited else defines,
            include_dirs=folders,
            own_defines=own,
            modules=[*vector.modules, *modules],
            flags=WARNINGS,
            verifier=bool(case.inputs.chunk_bytes),
        )
        job = target.job(
            program.elf,
            inputs={symbol: value for symbol, value in vector.inputs.items() if value},
            outputs=dict(vector.outputs),
            max_cycles=self._cycle_limit(case),
            expected_cycles=guess if (guess := self.rough_cycles(case)) > _LONG_RUN_CYCLES else None,
        )
        return vector, program, job

    def first_fault(self, case: Case, max_cycles: int | None = None) -> Fault | None:
        simulator = case.target.simulator
        try:
            job = self._job(case, audited=True)[2]
            limit = max_cycles or int(_AUDIT_SECONDS * simulator.cycles_per_second)
            found = simulator.measure(replace(job, max_cycles=limit, expected_cycles=0))
        except (CompileError, ProgramError):
            return None
        text = found.stdout.partition(audit.MARK)[2].rstrip()
        return Fault(text, job, found.program_cycles) if text else None

    def _failed_check(self, case: Case, error: CheckError, printed: str) -> CheckError:
        fault = self.first_fault(case)
        lines = [f"{self.name} on {case.target.variant.label} with {case.params}: {error}"]
        lines += [f"The program printed:\n{printed[-2000:].rstrip()}"] * bool(printed)
        return CheckError("\n".join([*lines, *([fault.text] if fault else [])]))

    def build(self, case: Case) -> Executable:
        vector, program, job = self._job(case)
        scheme = case.scheme
        assert scheme

        def check(execution: Execution, result: Result) -> Result:
            try:
                found = vector.check({symbol: execution.outputs[symbol] for symbol in vector.outputs})
            except CheckError as error:
                raise self._failed_check(case, error, execution.stdout) from None
            notices, outputs = [*result.notices, *found.notices], dict(found.outputs)
            if outputs.get("valid") is False:
                notices += verification.explain_rejection(cast(SignatureScheme, scheme), case.inputs)
            if "signature" in outputs and case.inputs.message is None:
                outputs["message"] = case.inputs.actual_message().hex()
            caveats = {
                labels.NON_STANDARD: not scheme.standard and not scheme.draft,
                labels.DRAFT: scheme.draft,
                labels.CHOSEN_DIGEST: case.inputs.digest,
                labels.REJECTED: found.outputs.get("valid") is False,
            }
            return replace(
                result,
                hashes=found.work.hashes,
                permutations=found.work.permutations,
                chain_steps=found.chain_steps,
                state_bytes=found.state_bytes,
                background_bytes=found.background_bytes,
                labels=[
                    *result.labels,
                    *found.labels,
                    *vector.labels,
                    *(label for label in caveats if caveats[label]),
                ],
                notices=notices,
                outputs=outputs | ({"stdout": execution.stdout} if execution.stdout else {}),
            )

        return Executable(program, job, check)


WORKLOADS = {name: BuiltIn(name, operation) for name, operation in OPERATIONS.items()}
