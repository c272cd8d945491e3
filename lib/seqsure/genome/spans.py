"""The stretches of the genome that reads and fragments cover.

A *span* is one number, `place << LENGTH_BITS | length`, so spans sort by place. None crosses from one
*window* of places into the next, so that each window's depth can be counted on its own.
"""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.contigs import Contigs
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import ReadBatch, consumes_read, consumes_reference, operation
from seqsure.kernels import kernel, step

WINDOW_BITS = 20
LENGTH_BITS = WINDOW_BITS + 1
WINDOW = 1 << WINDOW_BITS
LARGEST_GENOME = 1 << 38  # 275 Gb; the largest known has 160


@dataclass(frozen=True)
class Covering:
    """Rows, each with some spans: row 0's `counts[0]` come first in `spans`, then row 1's, and so on."""

    rows: Records
    counts: Ints
    spans: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, where: Bools) -> "Covering":
        return Covering(self.rows.compress(where), self.counts[where], self.spans_of(where))

    def spans_of(self, where: Bools) -> Ints:
        spans = np.empty(len(self.spans), np.int64)
        return spans[: _pick_spans(self.counts, self.spans, where, spans)]

    def is_sound(self, places: int) -> bool:
        """Whether kernels can trust it: counts that add up, and spans within one window of the genome."""
        starts, lengths = self.spans >> LENGTH_BITS, self.spans & (1 << LENGTH_BITS) - 1
        inside = (starts >= 0) & (starts < places) & (lengths > 0) & (starts % WINDOW + lengths <= WINDOW)
        adds_up = len(self.counts) == len(self) and self.counts.sum() == len(self.spans)
        return bool(adds_up and (self.counts >= 0).all() and inside.all())


def aligned_spans(batch: ReadBatch, wanted: Bools, contigs: Contigs, targets: Intervals) -> tuple[Ints, Ints]:
    """How many spans each record has, and the spans: where a `wanted` record has a base on a target."""
    counts = np.empty(len(batch), np.int32)
    room = 2 * len(batch)
    while True:
        spans = np.empty(room, np.int64)
        bounds = (contigs.offsets, targets.starts, targets.ends)
        needed = _align(batch.data, batch.reads, wanted, *bounds, counts, spans)
        if needed <= room:
            return counts, spans[:needed]
        room = needed


def united_spans(records: Covering, firsts: Ints, following: Ints) -> tuple[Ints, Ints]:
    """The same for fragments, whose records are chained from `firsts`: each position once. -1 has none."""
    counts, spans = np.empty(len(firsts), np.int32), np.empty(len(records.spans), np.int64)
    starts = np.empty(len(records) + 1, np.int64)
    total = _unite(records.counts, records.spans, starts, firsts, following, counts, spans)
    return counts, spans[:total]


@step
def span_bounds(span: int) -> tuple[int, int]:
    start = span >> LENGTH_BITS
    return start, start + (span & (1 << LENGTH_BITS) - 1)


@step
def running_starts(counts: Ints, starts: Ints) -> None:
    """Fill `starts`, which is one longer than `counts`, with where each row's spans start."""
    starts[0] = 0
    for row in range(len(counts)):
        starts[row + 1] = starts[row] + counts[row]


@kernel
def _pick_spans(counts: Ints, spans: Ints, where: Bools, picked: Ints) -> int:
    at = total = 0
    for row in range(len(counts)):
        for offset in range(counts[row] * where[row]):
            picked[total] = spans[at + offset]
            total += 1
        at += counts[row]
    return total


@kernel
def _align(
    data: Bytes,
    reads: Records,
    wanted: Bools,
    offsets: Ints,
    starts: Ints,
    ends: Ints,
    counts: Ints,
    spans: Ints,
) -> int:
    """Returns the number of spans, of which only those that fit are written."""
    total = 0
    for index in range(len(reads)):
        read, before = reads[index], total
        if wanted[index]:
            place, contig_end = offsets[read["contig"]] + read["position"], offsets[read["contig"] + 1]
            for number in range(read["operations"]):
                kind, length = operation(data, read["cigar"], number)
                if consumes_reference(kind):
                    if consumes_read(kind):
                        total = _add_on_target(
                            spans, total, place, min(place + length, contig_end), starts, ends
                        )
                    place += length
        counts[index] = total - before
    return total


@step
def _add_on_target(spans: Ints, total: int, start: int, end: int, starts: Ints, ends: Ints) -> int:
    target, high = 0, len(ends)
    while target < high:
        middle = target + high >> 1
        target, high = (middle + 1, high) if ends[middle] <= start else (target, middle)
    while target < len(ends) and max(start, starts[target]) < end:
        start = max(start, starts[target])
        stop = min(end, ends[target], (start | WINDOW - 1) + 1)
        if total < len(spans):
            spans[total] = start << LENGTH_BITS | stop - start
        total, target, start = total + 1, target + (stop == ends[target]), stop
    return total


@kernel
def _unite(
    counts: Ints, spans: Ints, starts: Ints, firsts: Ints, following: Ints, united_counts: Ints, united: Ints
) -> int:
    running_starts(counts, starts)
    total = 0
    for fragment in range(len(firsts)):
        record, end = firsts[fragment], total
        while record >= 0:
            end = _merge_in(united, total, end, spans, starts[record], starts[record + 1])
            record = following[record]
        end = _coalesce(united, total, end)
        united_counts[fragment], total = end - total, end
    return total


@step
def _merge_in(into: Ints, start: int, end: int, spans: Ints, first: int, stop: int) -> int:
    """Merge the sorted `spans[first:stop]` into the sorted `into[start:end]`, from the back."""
    merged_end = end + stop - first
    while stop > first:
        if end > start and into[end - 1] > spans[stop - 1]:
            into[end + stop - first - 1] = into[end - 1]
            end -= 1
        else:
            into[end + stop - first - 1] = spans[stop - 1]
            stop -= 1
    return merged_end


@step
def _coalesce(spans: Ints, start: int, end: int) -> int:
    """Join sorted spans that touch within a window, in place; return their new end."""
    last = start
    for index in range(start + 1, end):
        low, high = span_bounds(spans[last])
        next_low, next_high = span_bounds(spans[index])
        if next_low <= high and next_low >> WINDOW_BITS == low >> WINDOW_BITS:
            spans[last] += max(next_high - high, 0)
        else:
            last += 1
            spans[last] = spans[index]
    return min(last + 1, end)
