"""How studies scale: over cores, from the cache, and with the number of points.

Usage: study_scaling.py [POINTS]. It needs two idle cores, and about five minutes.
"""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

HBSLAB = [sys.executable, "-m", "hbslab"]
# Timing the same work twice on an idle machine differs by about this much.
NOISE = 1.05


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_study(folder: Path, points: int, cores: int) -> Usage:
    study = folder / "short.toml"
    study.write_text(f'workloads = "hash"\nvariants = "keccak"\nsamples = {points}\n')
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started = time.monotonic()
    process = subprocess.Popen(
        [*HBSLAB, "study", study, "--no-report", "--out", folder / "out"],
        env=os.environ | {"HBSLAB_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"the study failed; try 'hbslab study' on: {study.read_text()}")
    return Usage(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def run_uncached(folder: Path, points: int, cores: int) -> Usage:
    """With the builds cached, and no result."""
    for kind in ("points", "request", "result"):
        environment = os.environ | {"HBSLAB_CACHE": str(folder / "cache")}
        clear = [*HBSLAB, "cache", "clear", "--kind", kind]
        subprocess.run(clear, env=environment, stdout=subprocess.DEVNULL, check=True)
    usage = run_study(folder, points, cores)
    print(
        f"{points:,} points on {cores} core(s): {usage.seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU, "
        f"largest process {usage.peak_megabytes:.0f} MB",
        flush=True,
    )
    return usage


def main() -> int:
    points = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    print(f"Load before the start: {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory(prefix="hbslab-") as name:
        folder = Path(name)
        run_study(folder, 1, cores=1)
        one = run_uncached(folder, points, cores=1)
        two = run_uncached(folder, points, cores=2)
        cached = run_study(folder, points, cores=2)
        large = run_uncached(folder, 10 * points, cores=2)
    speedup = one.seconds / two.seconds
    time_ratio = large.seconds / 10 / two.seconds
    memory_ratio = large.peak_megabytes / 10 / two.peak_megabytes
    checks = {
        f"Two cores against one: {speedup:.2f} (target: at least 1.7)": speedup >= 1.7,
        f"Cached, before the report: {cached.seconds:.1f} s (target: under 10)": cached.seconds < 10,
        f"Time per point at ten times the points: {time_ratio:.2f} (target: 1)": time_ratio <= NOISE,
        f"Memory per point at ten times the points: {memory_ratio:.2f} (target: 1)": memory_ratio <= 1,
    }
    for line, met in checks.items():
        print(f"{line}{'' if met else ' MISSED'}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
