"""What every result depends on besides its own inputs: hbslab's sources, and the outside tools."""

from collections.abc import Mapping
from functools import cache as remembered

from hbslab import cache
from hbslab.loaded_code import stale_mark
from hbslab.paths import SOURCE_FOLDERS, data_root, package_root
from hbslab.tools import compilers

# These only present results, or hold the source folders.
_IRRELEVANT = {"analysis", "cli", "data", "__pycache__"}


def source_digest() -> str:
    """A hash of every file of hbslab that can change a result. It is the same in a checkout and a wheel."""
    python = {path.name: path for path in package_root().iterdir() if path.name not in _IRRELEVANT}
    visible = {name: path for name, path in python.items() if not name.startswith(".")}
    return cache.key(visible, [data_root() / folder for folder in SOURCE_FOLDERS], *stale_mark())


@remembered
def simulation_tools(*, rtl: bool) -> Mapping[str, str]:
    """The versions of what builds and runs a program on Spike, and with `rtl` on Verilator too."""
    from hbslab.sim.run import simulator_versions

    versions = compilers.riscv_versions() | {
        "host_cc": compilers.tool_version(compilers.host_cc()),
        "host_cxx": compilers.tool_version(compilers.host_cxx()),
    }
    return versions | simulator_versions("spike") | (simulator_versions("rtl") if rtl else {})
