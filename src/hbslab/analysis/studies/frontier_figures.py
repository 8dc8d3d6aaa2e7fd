"""The README's picture, and the short numbers of its table."""

from collections.abc import Collection, Sequence

import pandas as pd
from matplotlib.figure import Figure

from hbslab.analysis import costs, designs, style
from hbslab.analysis.area_time import area_time
from hbslab.analysis.captions import port_note
from hbslab.analysis.results import Results
from hbslab.analysis.tables import Text, format_number


def short(cycles: float) -> str:
    """Formats cycles with three digits and a suffix, such as 1.23 M."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if cycles >= 0.9995 * size:
            return f"{cycles / size:#.3g}".removesuffix(".") + f" {suffix}"
    return format_number(cycles)


def background(row: "pd.Series[float]") -> str:
    """Returns the cycles and memory that a schedule spends in the background, as text, if it has any."""
    if not row["background_cycles"] > 0:
        return ""
    memory = f", {row['background_bytes'] / 1e3:.0f} kB" if row["background_bytes"] else ""
    return f"+{short(row['background_cycles'])}{memory}"


@style.styled
def picture(results: Results, works: Sequence[designs.Work], variants: Collection[str]) -> Figure:
    """Draws area against time for each work. It has no caption, so it says itself what its numbers are."""
    panels: dict[Text, pd.DataFrame] = {
        work.title: designs.beside(
            designs.ours(results, work, variant=list(variants)), designs.theirs(results, work)
        )
        for work in works
    }
    library = costs.on_library(results.frame(kind="synth"))
    note = f"Ours are at their own clocks, as synthesis estimates them{library}."
    note += designs.cost_note(pd.concat(panels.values()))
    note += port_note(results.frame(kind="run", variant=list(variants)))
    return area_time(panels, columns=len(works), height=4.2, note=note)
