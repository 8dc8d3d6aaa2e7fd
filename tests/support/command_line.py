"""Runs the command line in this process, as a user would type it."""

import contextlib
import io
import json
import shlex
from dataclasses import dataclass

from hbslab.cli.main import main


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)

    @property
    def refusal(self):
        """The one line of a command that was refused."""
        assert (self.status, self.stdout) == (2, "")
        (line,) = self.stderr.splitlines()
        return line


def hbslab(command, *more):
    """`more` are further arguments that must not be split."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        status = main([*shlex.split(command), *map(str, more)])
    return Outcome(status, stdout.getvalue(), stderr.getvalue())
