"""Runs a job on the simulator of the caller's choice."""

from pathlib import Path

from hbslab import cache
from hbslab.isa import Variant
from hbslab.loaded_code import stale_mark
from hbslab.paths import data_root, package_root
from hbslab.sim.execution import Execution
from hbslab.sim.job import Job, Simulator

__all__ = ["Execution", "Job", "Simulator", "simulate", "simulator_key", "simulator_versions"]


def simulate(job: Job, simulator: Simulator = "spike") -> Execution:
    if simulator == "rtl":
        from hbslab.sim.rtl import run_rtl

        return run_rtl(job)
    from hbslab.sim.spike import run_spike

    return run_spike(job)


def simulator_versions(simulator: Simulator) -> dict[str, str]:
    """The outside tools that the simulator consists of."""
    if simulator == "rtl":
        from hbslab.sim.rtl import rtl_versions

        return rtl_versions()
    from hbslab.tools.spike import find_spike

    return {"spike": find_spike().version}


def simulator_key(variant: Variant, simulator: Simulator) -> str:
    """A digest of everything but the job that a result depends on. It builds nothing."""
    if simulator == "rtl":
        from hbslab.sim.rtl import rtl_key

        model = rtl_key(variant)
    else:
        from hbslab.build.plugin import plugin_key
        from hbslab.sim.spike import MACHINE_OPTIONS

        model = cache.key(plugin_key(variant), MACHINE_OPTIONS)
    readers = [Path(__file__).with_name(f"{name}.py") for name in ("elf", "job", "report", "execution")]
    classes = {each.mnemonic: each.instruction_class for each in variant.instructions}
    decoding = [data_root() / "isa/base", package_root() / "isa/core.py"]
    return cache.key(model, readers, classes, *decoding, *stale_mark())
