"""Runs outside tools."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hbslab.errors import ProgramError, ToolError


def run_tool(
    command: Sequence[str | Path],
    *,
    timeout: float = 600,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    check: bool = True,
) -> subprocess.CompletedProcess[str]:
    """Runs a command to its end. With `check`, a failure is reported in the tool's own words."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            cwd=cwd,
            env=env,
            check=False,
        )
    except (FileNotFoundError, PermissionError) as error:
        raise ToolError(f"cannot start {name}: {error.strerror}; run 'hbslab doctor'") from None
    except subprocess.TimeoutExpired:
        raise ProgramError(f"{name} did not finish within {timeout:g} s") from None
    if check and done.returncode != 0:
        raise ProgramError(f"{name} failed:\n{(done.stderr or done.stdout).strip()}")
    return done
