"""Chooses the cycles of a long region that run on the netlist."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise


def _offsets(length: int, count: int) -> Iterator[range]:
    """Cuts `length` cycles into equal parts, and yields a window in each, of `count` cycles in all.

    A window's place in its part is random, or a loop whose period divides the part would show one phase only.
    """
    parts, chance = min(count, math.ceil(2 * math.sqrt(count))), random.Random(0)
    shares = (count * part // parts for part in range(parts + 1))
    for before, after in pairwise(shares):
        start, stop, size = length * before // count, length * after // count, after - before
        first = start + int(chance.random() * (stop - start - size + 1))
        yield range(first, first + size)


def _placed(offsets: Iterable[range], spans: Sequence[range]) -> Iterator[range]:
    """Turns offsets within the region into cycles of the program. A window may fall into several spans."""
    number = passed = 0
    for window in offsets:
        while window:
            while window.start >= passed + len(spans[number]):
                passed, number = passed + len(spans[number]), number + 1
            piece = spans[number][window.start - passed : window.stop - passed]
            window = window[len(piece) :]
            yield piece


def choose_windows(spans: Sequence[range], count: int, reach: int) -> list[range]:
    """Returns windows of `count` cycles in all, spread over the first `reach` cycles of the region's spans.

    No two of them touch. They are the whole region, if it is no longer than `count`.
    """
    length = min(sum(map(len, spans)), max(reach, count))
    windows: list[range] = []
    for piece in _placed(_offsets(length, min(count, length)), spans):
        touches = bool(windows) and windows[-1].stop == piece.start
        windows.append(range(windows.pop().start, piece.stop) if touches else piece)
    return windows
