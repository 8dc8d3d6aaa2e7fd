"""How long work tells whoever is watching. The library prints nothing; the command line listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]


class Listener:
    """Ignores everything. Subclass it to show progress."""

    def notice(self, message: str) -> None:
        """Something that the user should read now, such as the estimate for a long run."""

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        """Spans one piece of work, and yields a function that takes the amount done so far."""
        yield lambda done: None


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def notice(message: str) -> None:
    _listener.get().notice(message)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Advance]:
    with _listener.get().task(description, total) as advance:
        yield advance
