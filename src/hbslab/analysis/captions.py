"""Sentences that a caption needs when its table or figure stands alone, in a thesis. Each may be empty."""

from collections.abc import Iterable, Mapping

import pandas as pd

from hbslab.analysis.tables import Latex, format_number

CORE_PORT_BITS = 32


def listed(values: Iterable[object]) -> str:
    """Returns the distinct values as words: "a", "a and b", or "a, b and c"."""
    words = list(dict.fromkeys(map(format_number, values)))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def span(values: Iterable[float], spec: str | None = None) -> str:
    """Returns the range of the known values, as "1.2 to 3.4", or one value if they are written alike."""
    numbers = pd.Series(list(values), dtype=float)
    return " to ".join(dict.fromkeys(format_number(end, spec) for end in (numbers.min(), numbers.max())))


def port_note(points: pd.DataFrame) -> str:
    """Returns a sentence on a memory port wider than the core's, unless the variant's name gives it."""
    ports = points.reindex(columns=["variant", "knobs.mem"]).dropna()
    named = ports["variant"].astype(str).str.contains("mem=")
    widths = sorted({int(bits) for bits in ports.loc[~named, "knobs.mem"] if bits > CORE_PORT_BITS})
    if not widths:
        return ""
    exception = ", unless mem says otherwise" if named.any() else ""
    return f" A coprocessor's own memory port has {' or '.join(map(str, widths))} bits{exception}."


def ascon_note(points: pd.DataFrame) -> str:
    """Returns a sentence on Ascon-Xof if some of the points hash with it and others do not."""
    on_ascon = points["params"].astype(str).str.contains("hash=ascon-xof")
    if on_ascon.all() or not on_ascon.any():
        return ""
    return " The Ascon variants hash with Ascon-Xof, which is not a standard."


def equalities(values: Mapping[str, object]) -> Latex:
    """Returns parameters and their values as formulas, such as "h = 20 and w = 16"."""
    formulas = [f"{name} = {value}" for name, value in values.items()]
    return Latex(listed(f"${formula}$" for formula in formulas), listed(formulas))
