"""Where the sources are read from, and where everything built goes."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

SOURCE_FOLDERS = ("isa", "spike-ext", "compiler", "rtl", "kernels")
"""Those in the data root that a result can depend on."""


def data_root() -> Path:
    """The folder that holds isa/, kernels/ and the rest: inside a wheel, or the checkout."""
    packaged = _PACKAGE / "data"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1]


def package_root() -> Path:
    """The folder of the Python sources, for cache keys that depend on them."""
    return _PACKAGE


def cache_root() -> Path:
    """$HBSLAB_CACHE, or hbslab/ in the user's cache folder."""
    if chosen := os.environ.get("HBSLAB_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hbslab"
