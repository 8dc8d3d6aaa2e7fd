"""Turns what a simulator reports into a result."""

from typing import Any

from hbslab.build.program import Program
from hbslab.isa import Variant
from hbslab.sim.run import Execution, Simulator, simulator_versions
from hbslab.workloads import result
from hbslab.workloads.result import CallRow, FunctionRow, Result


def provenance_of(program: Program | None, simulator: Simulator) -> dict[str, Any]:
    """`program` is None for an ELF file that was built elsewhere."""
    if program is None:
        return {"tools": simulator_versions(simulator)}
    return {
        "tools": {**program.tools, **simulator_versions(simulator)},
        "flags": list(program.flags),
        "source_hash": program.key,
    }


def _basis(variant: Variant, simulator: Simulator) -> list[str]:
    if simulator == "rtl":
        return [result.RTL]
    return [result.TIMING_MODEL] if variant.has_rtl else [result.TIMING_MODEL, result.UNVERIFIED]


def result_of(execution: Execution, program: Program | None, variant: Variant, *, workload: str) -> Result:
    """The result of any program. Add what else is known of it with `dataclasses.replace`."""
    return Result(
        workload=workload,
        variant=variant.label,
        params=None,
        simulator=execution.simulator,
        cycles=execution.cycles,
        instructions=execution.instructions,
        background_cycles=execution.background_cycles,
        histogram=[
            {
                "mnemonic": row.mnemonic,
                "class": row.instruction_class,
                "count": row.count,
                "cycles": row.cycles,
            }
            for row in execution.histogram
        ],
        classes=execution.classes,
        functions=[
            FunctionRow(
                name=row.name, calls=row.calls, self_cycles=row.self_cycles, total_cycles=row.total_cycles
            )
            for row in execution.functions
        ],
        calls=[
            CallRow(caller=edge.caller, callee=edge.callee, calls=edge.calls, cycles=edge.total_cycles)
            for edge in execution.edges
        ],
        stalls=execution.stalls,
        device_cycles=execution.device_cycles,
        device_wait_cycles=execution.waiting_cycles,
        code_bytes=execution.code_bytes,
        stack_bytes=execution.peak_stack_bytes,
        static_ram_bytes=execution.static_ram_bytes,
        io_bytes=execution.io_bytes,
        labels=_basis(variant, execution.simulator),
        outputs={"stdout": execution.stdout},
        provenance=provenance_of(program, execution.simulator),
    )
