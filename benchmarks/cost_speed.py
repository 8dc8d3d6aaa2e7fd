"""The CPU time of synthesis and of energy, beside that of another checkout.

python benchmarks/cost_speed.py [CHECKOUT]    The targets are over a checkout of 9cb480d
"""

import os
import subprocess
import sys
from pathlib import Path

TARGETS = {
    "synth --variant keccak-chain --flow cells": 1.25,
    "energy xmss-chain --variant keccak-chain": 3.0,
}


def cpu_seconds(checkout: Path, command: str) -> float:
    """Runs the command once to fill the cache with its builds, and then measures it again."""
    words = [checkout / ".venv/bin/hbslab", *command.split()]
    subprocess.run(words, check=True, capture_output=True)
    started = sum(os.times()[:4])
    subprocess.run([*words, "--no-cache"], check=True, capture_output=True)
    return sum(os.times()[:4]) - started


def main() -> int:
    missed = False
    for command, target in TARGETS.items():
        seconds = cpu_seconds(Path(__file__).parents[1], command)
        line = f"{command}: {seconds:.1f} s"
        for other in sys.argv[1:]:
            ratio = seconds / cpu_seconds(Path(other), command)
            line += f", {ratio:.2f} of the other's (target: {target})" + " MISSED" * (ratio > target)
            missed |= ratio > target
        print(line, flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
