"""YosysHQ's PicoRV32: one instruction at a time, with units on its coprocessor interface, PCPI."""

from hbslab.isa.cores.core import Core, StallCauses
from hbslab.isa.platform import RAM_BASE

PICORV32 = Core(
    name="picorv32",
    title="PicoRV32",
    package="pythondata-cpu-picorv32",
    version="1.0.post218",
    folder="verilog",
    patterns=("picorv32.v",),
    licence="verilog/COPYING",
    shell=("hbs_shell.sv", "hbs_cpu.sv"),
    register_file=None,
    boot_cycles=3,
    store_cycles=range(3, 5),
    unit_cycle=3,
    stall_causes=StallCauses(
        busy={"custom": "custom instruction's latency", "divide": "division", None: "multiplication"},
        held_back={
            **dict.fromkeys(("load", "store"), "steps of a load or store"),
            **dict.fromkeys(("branch", "jump", "jump_register"), "steps of a branch or jump"),
            "custom": "steps of a custom instruction",
            None: "steps of arithmetic",
        },
    ),
    reset_address=RAM_BASE,
    has_zbb=False,
    has_machine_mode=False,
    splits_accesses=False,
    unlabelled=(
        ("u_core.genblk1.pcpi_mul", "picorv32_pcpi_fast_mul"),
        ("u_core.genblk2.pcpi_div", "picorv32_pcpi_div"),
    ),
)
