"""Lets several commands share a dataclass of options."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_group(name: str, group: Callable[..., object], command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's parameter `name` by an option for each field of the dataclass `group`."""
    own = [each for each in inspect.signature(command).parameters.values() if each.name != name]
    added = list(inspect.signature(group).parameters.values())

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        values = group(**{each.name: arguments.pop(each.name) for each in added})
        command(**{name: values}, **arguments)

    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*own, *added)]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathering
