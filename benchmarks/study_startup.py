"""How quickly the command line answers when it has nothing to compute. Each figure is a median."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

HBSLAB = Path(sys.executable).with_name("hbslab")
REPEATS = 9
TARGET_SECONDS = {
    "--help": 0.3,
    "run xmss-verify --variant keccak-buf": 0.7,
    "latency --variant keccak-chain:rounds=3 --params XMSS-SHAKE_20_256 --clock 1GHz --rate 1Gbit/s "
    "--budget 100us": 2,
}


def timed(arguments: str) -> tuple[float, float]:
    """Seconds on the clock and on the CPU."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run([HBSLAB, *arguments.split()], capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    print(f"Load before the start: {os.getloadavg()[0]:.1f}")
    missed = False
    for arguments, target in TARGET_SECONDS.items():
        timed(arguments)
        seconds, cpu_seconds = map(median, zip(*(timed(arguments) for _ in range(REPEATS)), strict=True))
        missed |= seconds >= target
        verdict = "" if seconds < target else " MISSED"
        print(f"{arguments}: {seconds:.2f} s, {cpu_seconds:.2f} s of CPU (target: under {target}){verdict}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
