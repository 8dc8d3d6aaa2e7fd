"""Runs tasks on this machine's cores.

Each worker leads a process group, so that stopping it also stops its compilers and simulators. The standard
library's pools cannot do that, and lose every running task when one worker dies.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
from collections import Counter, deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait

from hbslab import progress
from hbslab.study.kind import Point
from hbslab.study.tasks import LOST, MAX_ATTEMPTS, Outcome, Task, perform, tools_of


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def start(self, task: Task) -> None:
        self.task = task
        with suppress(OSError):  # If it is dead, reading from it will tell.
            self.connection.send(task)

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self.connection.close()


class LocalPool:
    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs or usable_cores()

    def slots(self) -> int:
        return self._jobs

    def tools(self, points: Sequence[Point]) -> list[Mapping[str, str]]:
        return tools_of(points)

    def outcomes(self, tasks: Sequence[Task]) -> Generator[Outcome]:
        waiting = deque(tasks)
        deaths: Counter[str] = Counter()
        busy: dict[object, _Worker] = {}
        try:
            while waiting or busy:
                while waiting and len(busy) < self._jobs:
                    worker = _Worker()
                    busy[worker.connection] = worker
                    worker.start(waiting.popleft())
                for connection in wait([worker.connection for worker in busy.values()]):
                    worker = busy[connection]
                    try:
                        message = worker.connection.recv()
                    except (EOFError, OSError):
                        busy.pop(connection).stop()
                        deaths[worker.task.key] += 1
                        if deaths[worker.task.key] < MAX_ATTEMPTS:
                            waiting.appendleft(worker.task)
                        else:
                            yield Outcome(worker.task.key, error=LOST)
                        continue
                    if isinstance(message, str):
                        progress.notice(message)
                        continue
                    if waiting:
                        worker.start(waiting.popleft())
                    else:
                        busy.pop(connection).stop()
                    yield message
        finally:
            for worker in busy.values():
                worker.stop()


class _Relay(progress.Listener):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def notice(self, message: str) -> None:
        self._connection.send(message)


def _die_with_parent() -> None:
    """Kills the worker's group when standard input ends, which it does even if the parent was killed."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def _serve(connection: Connection) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    gc.set_threshold(100_000)  # A profile is tens of thousands of small objects, none of them in a cycle.
    with progress.listening(_Relay(connection)), suppress(EOFError, ConnectionError):
        while True:
            connection.send(perform(connection.recv()))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
