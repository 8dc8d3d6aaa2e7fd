"""Puts a tree of buffers on each net that has many loads, with the most urgent loads nearest to its root.

ABC's own trees hang each less urgent group of loads on the one before, up to twenty buffers deep.
"""

import heapq
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from hbslab.cost.library import Library
from hbslab.cost.netlist import ONE, ZERO, Gate, Netlist, output_nets

_ROOT_LOADS, _BUFFER_LOADS, _RELAXED_LOADS = 5, 10, 14
# A net whose paths have less than this share of the longest one's gates gets fewer, fuller buffers. The
# multiplier's paths have few gates for their delay, so the share must not be higher.
_RELAXED_SHARE = 2 / 3
_SPREAD = 3  # Loads count as at most so many gates less urgent than the most urgent. This bounds the depth.


class _Load(NamedTuple):
    remaining: int
    """The gates on the longest path from this pin on."""
    order: int
    pins: dict[str, str]
    pin: str


def with_buffers(netlist: Netlist, library: Library) -> Netlist:
    """Returns the netlist with its trees. Clock and reset stay ideal nets, since layout makes theirs."""
    logic, clocked = (
        [gate.renamed({}) for gate in gates] for gates in (netlist.logic(library), netlist.clocked(library))
    )
    arrivals = netlist.arrivals(library)
    longest, order = max(arrivals.values(), default=0), count()
    (buffer_input,), (buffer_output,) = library.buffer.inputs, library.buffer.outputs
    loads: dict[str, list[_Load]] = defaultdict(list)
    buffers: list[Gate] = []

    def add_tree(net: str) -> int:
        """Returns the gates on the longest path from the net on, with its new buffers."""
        found = loads.pop(net, [])
        urgent = max((load.remaining for load in found), default=0)
        is_relaxed = arrivals.get(net, 0) + urgent < _RELAXED_SHARE * longest
        width = _RELAXED_LOADS if is_relaxed else _BUFFER_LOADS
        at_root = width if is_relaxed or len(found) <= _ROOT_LOADS + 1 else _ROOT_LOADS
        heap = sorted(load._replace(remaining=max(load.remaining, urgent - _SPREAD)) for load in found)
        while len(heap) > at_root:
            size = min(width, len(heap), len(heap) - at_root + 1 + width // 2)
            group, branch = [heapq.heappop(heap) for _ in range(size)], f"buffer/{len(buffers)}"
            for load in group:
                load.pins[load.pin] = branch
            buffers.append(Gate(library.buffer.name, {buffer_input: net, buffer_output: branch}))
            heapq.heappush(heap, _Load(group[-1].remaining + 1, next(order), buffers[-1].pins, buffer_input))
        return max((load.remaining for load in heap), default=0)

    for cell, pins in clocked:
        for pin in library.cells[cell].pins_of("next_state"):
            loads[pins[pin]].append(_Load(0, next(order), pins, pin))
    for gate in reversed(logic):
        remaining = 1 + max(map(add_tree, output_nets([gate], library)))
        for pin in library.cells[gate.cell].inputs:
            loads[gate.pins[pin]].append(_Load(remaining, next(order), gate.pins, pin))
    for net in [net for net in loads if net not in (ZERO, ONE)]:
        add_tree(net)
    return Netlist(netlist.inputs, netlist.outputs, [*clocked, *logic, *buffers])
