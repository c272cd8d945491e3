"""Counts positions by depth, at a cost that follows the reads and not the length of the genome."""

from collections.abc import Iterable

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from seqsure.arrays import Ints
from seqsure.coverage.histogram import Histogram
from seqsure.genome.spans import WINDOW, span_bounds
from seqsure.kernels import kernel


def depth_histogram(windows: Iterable[Iterable[Ints]]) -> Histogram:
    """Positions by depth, given each window's spans in any number of parts.

    Depth changes only where a span starts or ends. A bit marks each such position; only those are visited.
    """
    changes, marks = np.zeros(WINDOW + 64, np.int32), np.zeros(WINDOW // 64 + 1, np.int64)
    positions, deepest = np.zeros(1, np.int64), 0
    for parts in windows:
        most = 0
        for spans in parts:
            _mark(spans, changes, marks)
            most += len(spans)
        if most >= len(positions):
            known, positions = positions[: deepest + 1], np.zeros(2 * most, np.int64)
            positions[: len(known)] = known
        deepest = max(deepest, _sweep(changes, marks, positions))
    return Histogram.dense(positions[: deepest + 1])


@kernel
def _mark(spans: Ints, changes: Ints, marks: Ints) -> None:
    for index in range(len(spans)):
        start, end = span_bounds(spans[index])
        start, end = start & WINDOW - 1, (end - 1 & WINDOW - 1) + 1
        changes[start] += 1
        changes[end] -= 1
        marks[start >> 6] |= 1 << (start & 63)
        marks[end >> 6] |= 1 << (end & 63)


@kernel
def _sweep(changes: Ints, marks: Ints, positions: Ints) -> int:
    """Add a window to `positions`, clear it for the next, and return its greatest depth."""
    depth = deepest = previous = 0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            position = word * 64 + trailing_zeros(bits)
            positions[np.uint64(depth)] += position - previous
            depth += changes[np.uint64(position)]
            changes[np.uint64(position)] = 0
            deepest, previous, bits = max(deepest, depth), position, bits & bits - 1
    return deepest
