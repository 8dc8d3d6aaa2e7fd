"""Writes the README's headline table and docs/frontier.png from the results of the study `frontier`.

docs/headline.json keeps the table and one run behind each of its figures. A test repeats those runs, so the
README cannot go stale unnoticed, and the test does not need the whole study.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from hbslab.analysis import designs
from hbslab.analysis.pipeline import RESULTS_FOLDER
from hbslab.analysis.results import Results
from hbslab.analysis.studies import frontier_data as data
from hbslab.analysis.studies.frontier_figures import background, picture
from hbslab.analysis.tables import GAP, format_number
from hbslab.errors import HbslabError, InputError
from hbslab.paths import data_root
from hbslab.study.definition import load_study
from hbslab.study.execution import Options, measure_study
from hbslab.study.kind import Point

FORMAT = 1
BEGIN, END = "<!-- headline:begin -->", "<!-- headline:end -->"
RECORD, FIGURE = Path("docs/headline.json"), Path("docs/frontier.png")
_NARROW, _UNROLLED = "keccak-chain:mem=32", "keccak-chain:rounds=3"
_KECCAK = ("base", "keccak-buf:rounds=3", _NARROW, _UNROLLED, f"{_UNROLLED},units=3")
_SUM, _PRECOMPUTED, _BACKGROUND = "XMSS sign + verify", "`precomputed`", "Background"
_XMSS = {"Chain node": data.NODE, _SUM: data.EARLY_AUTH, _PRECOMPUTED: data.PRECOMPUTED}
_COLUMNS = ("Chain node", _SUM, "SLH-DSA sign", "SLH-DSA verify", "kGE", "ns", "Basis")
_SCHEDULE_COLUMNS = {
    f"{_BACKGROUND} of {_SUM}": "Background, `early-auth`",
    _PRECOMPUTED: "Sign + verify, `precomputed`",
    f"{_BACKGROUND} of {_PRECOMPUTED}": "Background, `precomputed`",
}

Cells = dict[str, str]


@dataclass(frozen=True)
class Block:
    """The rows of one parameter set: ours, the published design, and the floor under `at_one_round`."""

    tasks: Mapping[str, data.Task]
    variants: tuple[str, ...]
    at_one_round: str
    rival: str | None = None


def _slh(params: str, variants: tuple[str, ...], at_one_round: str, rival: str | None) -> Block:
    tasks = {f"SLH-DSA {name}": data.slh(name, params) for name in ("sign", "verify")}
    return Block(tasks, variants, at_one_round, rival)


BLOCKS = {
    "SHAKE": [
        Block(_XMSS, _KECCAK, _NARROW, "Pauls"),
        _slh(data.SLH, (*_KECCAK, f"{_NARROW},schemes=slh"), _NARROW, "SLotH"),
    ],
    "SHA-256": [_slh(data.SLH_SHA2, ("zknh", "sha2-chain:mem=32"), "sha2-chain:mem=32", "SLotH")],
    "Ascon-Xof": [_slh(data.SLH_ASCON, ("ascon-chain:mem=32",), "", None)],
}
_TASKS = [
    (variant, task)
    for blocks in BLOCKS.values()
    for block in blocks
    for variant in block.variants
    for task in block.tasks.values()
]
VARIANTS = tuple(dict.fromkeys(variant for variant, _ in _TASKS))
_PICTURED = (data.EARLY_AUTH, data.slh("sign"))
# The picture has the smaller units too, or its front would not be that of all our designs.
_ONLY_PICTURED = ("zbb", "keccak-tight", "keccak", "keccak-pad", "keccak-buf")
_RIVALS = {"Pauls": "Pauls et al., 3 rounds per cycle", "SLotH": "SLotH, 1 round per cycle"}
_FLOOR = "Floor, 1 round per cycle"
_NOTES = """\
- Cycles are means over {messages} messages. SLH-DSA signing hardly depends on the message, so it has one,
  except on the chain units. XMSS is {xmss}, timed on a key with stand-in subtrees. SLH-DSA is 128f.
- `precomputed` prepares the next one-time key in the background too, and keeps it in the memory shown.
- A unit's memory port has 64 bits unless `mem` says otherwise. SLotH's bus has 32.
- Area and period are synthesis estimates for core plus extension on {library}.
- "RTL" says that a run of each figure agreed with the RTL in every cycle. "Model" ran on Spike alone.
- Pauls' sum is their projection, and their tree height is inferred.
- `hbslab study frontier` and `hbslab study sha2` measure every variant."""


def _figures(results: Results, task: data.Task, variant: str) -> "pd.Series[float]":
    row = data.measured_on(results, task, variant)
    if row[["cycles", "area_ge"]].isna().any():
        missing = f"'{task.title}' or the area of {variant}"
        raise InputError(f"the results lack {missing}; run 'hbslab study frontier'")
    return row


def _our_cells(results: Results, block: Block, variant: str) -> Cells:
    cells: Cells = {}
    for name, task in block.tasks.items():
        row = _figures(results, task, variant)
        cells |= {name: format_number(row["cycles"]), f"{_BACKGROUND} of {name}": background(row)}
        cells |= {"kGE": f"{row['area_ge'] / 1e3:.0f}", "ns": f"{row['period_ns']:.1f}"}
    on_rtl = all(data.in_lockstep(results, task, variant) for task in block.tasks.values())
    return cells | {"Basis": "RTL" if on_rtl else "Model"}


def _block_cells(results: Results, block: Block) -> Iterator[tuple[str, Cells]]:
    yield from ((f"`{variant}`", _our_cells(results, block, variant)) for variant in block.variants)
    if not block.rival:
        return
    for name, task in block.tasks.items():
        rivals = designs.theirs(results, task)
        theirs = rivals.loc[rivals["design"].str.startswith(block.rival), "cycles"]
        yield _RIVALS[block.rival], {name: format_number(min(theirs, default=None)), "Basis": "Published"}
        floor = _figures(results, task, block.at_one_round)["floor"]
        yield _FLOOR, {name: format_number(floor), "Basis": "Calculated"}


def _designs(results: Results, blocks: Sequence[Block]) -> dict[str, Cells]:
    """Returns our rows, the rivals' and the floor. A row says RTL only if that holds for all of it."""
    rows: defaultdict[str, Cells] = defaultdict(dict)
    for name, cells in (each for block in blocks for each in _block_cells(results, block)):
        rows[name] |= cells | ({"Basis": "Model"} if rows[name].get("Basis") == "Model" else {})
    return {name: rows[name] for name in sorted(rows, key=lambda name: (name == _FLOOR, name[0] != "`"))}


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    alignment = ["---" if heading in ("Design", "Basis") else "--:" for heading in headings]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, alignment, *rows))


def _layout(by_hash: Mapping[str, Mapping[str, Cells]], notes: str) -> str:
    """Returns one table that fits a screen, and the rest folded away below it."""
    main, schedules = [], []
    for hash_name, rows in by_hash.items():
        main.append([f"**With {hash_name}**", *[""] * len(_COLUMNS)])
        for name, cells in rows.items():
            main.append([name, *(cells.get(column, GAP) for column in _COLUMNS)])
            if cells.get(_PRECOMPUTED, GAP) != GAP:
                schedules.append([name, *(cells.get(column, GAP) for column in _SCHEDULE_COLUMNS)])
    parts = [
        _markdown(["Design", *_COLUMNS], main),
        "<details>\n<summary>XMSS's cycles in the background, and how the table was measured</summary>",
        _markdown(["Design", *_SCHEDULE_COLUMNS.values()], schedules),
        notes,
        "</details>",
    ]
    return "\n\n".join(parts)


def table(results: Results) -> str:
    notes = _NOTES.format(
        xmss=data.XMSS,
        messages=f"{_figures(results, data.EARLY_AUTH, VARIANTS[0])['messages']:.0f}",
        library=results.frame(kind="synth")["library"].dropna().iloc[0],
    )
    return _layout({name: _designs(results, blocks) for name, blocks in BLOCKS.items()}, notes)


def probes(results: Results) -> list[dict[str, Any]]:
    """Returns the first run behind each figure."""
    found = {}
    for variant, task in _TASKS:
        for where in task.filters():
            record = results.records(kind="run", variant=variant, **where)[0]
            figures = {name: record["result"][name] for name in ("cycles", "background_cycles")}
            found[json.dumps(record["point"])] = {"request": record["point"], **figures}
    return list(found.values())


def with_table(readme: str, text: str) -> str:
    """Returns the README with this text between its markers."""
    changed, count = re.subn(f"{BEGIN}.*?{END}", lambda _: f"{BEGIN}\n{text}\n{END}", readme, flags=re.DOTALL)
    if count != 1:
        raise InputError(f"README.md must have {BEGIN} and {END}, once, where the table is to stand")
    return changed


def write(results: Results, root: Path) -> None:
    text, readme = table(results), root / "README.md"
    changed = with_table(readme.read_text(encoding="utf-8"), text)
    record = {"format": FORMAT, "table": text.splitlines(), "runs": probes(results)}
    picture(results, _PICTURED, (*VARIANTS, *_ONLY_PICTURED)).savefig(root / FIGURE, dpi=200)
    (root / RECORD).write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    readme.write_text(changed, encoding="utf-8")


def _is_needed(point: Point) -> bool:
    tasks = [task for variant, task in _TASKS if variant == point["variant"]]
    tasks += _PICTURED * (point["variant"] in _ONLY_PICTURED and point.kind != "lockstep")
    return any(
        not point["params"] or (point["params"] == task.params and point["workload"] in task.workloads)
        for task in tasks
    )


def measure(jobs: int | None) -> Path:
    """Measures only the points that the table and the picture need, and returns the results' folder."""
    folder = RESULTS_FOLDER / "headline"
    measure_study(load_study("frontier"), folder, Options(jobs, only=_is_needed))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", help="the study's results; by default, measure what is needed")
    parser.add_argument("--jobs", type=int, help="points at a time; by default, one for each core")
    options = parser.parse_args()
    try:
        write(Results.load(options.results or measure(options.jobs)), data_root())
    except HbslabError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
