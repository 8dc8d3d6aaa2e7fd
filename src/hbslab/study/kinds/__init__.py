"""The kinds of point. Each module here defines `KIND`, and gives the kind its name."""

import pkgutil
from functools import cache
from importlib import import_module

from hbslab.errors import unknown_name
from hbslab.study.kind import Kind


def kind_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


@cache
def find_kind(name: str) -> Kind:
    if name not in kind_names():
        raise unknown_name("kind", name, kind_names())
    kind: Kind = import_module(f"{__name__}.{name.replace('-', '_')}").KIND
    return kind
