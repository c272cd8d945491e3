"""Counts a library's molecules and depths from evidence that arrives in any order.

Three groupings follow one another, each through a spool on disk: pending records by name, into fragments;
fragments by key, into molecules; spans by window, into depths. So no sort order is needed, and memory
holds only one bucket at a time.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

import numpy as np

from seqsure.arrays import Ints
from seqsure.coverage.depth import depth_histogram
from seqsure.coverage.evidence import COPY, NO_READS, Evidence, add_counts, assemble
from seqsure.coverage.histogram import EMPTY, Histogram
from seqsure.formats.spool import Spool
from seqsure.genome.identities import IDENTITY
from seqsure.genome.molecules import Molecules, key_buckets
from seqsure.genome.spans import LENGTH_BITS, WINDOW_BITS
from seqsure.parallel import ordered_map
from seqsure.progress import report_progress

_BUCKETS = 1024  # a billion fragments then come back 50 MB at a time
_ROWS_AT_ONCE = 40_000  # their hash table fits the processor's cache
_WINDOWS_AT_ONCE = 32


@dataclass(frozen=True)
class Counts:
    """The histograms of a `Pilot`, under the same names."""

    depth: Histogram | None
    depth_all_copies: Histogram
    molecules: Histogram
    molecules_without_optical: Histogram
    chance_pairs: float


class Census:
    """`add` all the evidence, then `count` once."""

    def __init__(self, places: int, keep_duplicates: bool, threads: int) -> None:
        self.reads = NO_READS
        self._keep_duplicates, self._threads = keep_duplicates, threads
        self._stack = ExitStack()
        self._pending = self._stack.enter_context(Spool(IDENTITY, _BUCKETS))
        self._copies = self._stack.enter_context(Spool(COPY, _BUCKETS))
        self._all_spans, self._distinct_spans = (
            self._stack.enter_context(Spool(np.int64, (places >> WINDOW_BITS) + 1)) for _ in range(2)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add(self, evidence: Evidence) -> None:
        copies, pending = evidence.copies, evidence.pending
        self.reads = add_counts(self.reads, evidence.reads)
        self._pending.add((pending.rows["name"] & _BUCKETS - 1).astype(np.int32), pending)
        self._copies.add(key_buckets(copies.rows, _BUCKETS), copies.rows if self._keep_duplicates else copies)
        self._all_spans.add(_windows(copies.spans), copies.spans)

    def count(self) -> Counts:
        parts = self._pending.parts(_ROWS_AT_ONCE)
        for done, evidence in enumerate(ordered_map(self._join_pending, parts, self._threads)):
            report_progress("Joining mates", done / len(parts))
            self.add(evidence)

        molecules = without_optical = EMPTY
        chance_pairs = 0.0
        parts = self._copies.parts(_ROWS_AT_ONCE)
        for done, (seen, apart, chance, spans) in enumerate(ordered_map(self._group, parts, self._threads)):
            report_progress("Finding duplicates", done / len(parts))
            molecules, without_optical, chance_pairs = (
                molecules + seen,
                without_optical + apart,
                chance_pairs + chance,
            )
            self._distinct_spans.add(_windows(spans), spans)

        depth = None if self._keep_duplicates else self._depths(self._distinct_spans, "Counting depth")
        all_copies = self._depths(self._all_spans, "Counting depth with duplicates")
        return Counts(depth, all_copies, molecules, without_optical, chance_pairs)

    def _join_pending(self, buckets: range) -> Evidence:
        return assemble(self._pending.read(buckets), final=True)

    def _group(self, buckets: range) -> tuple[Histogram, Histogram, float, Ints]:
        fragments = self._copies.read(buckets)
        molecules, counted = Molecules(fragments.rows), fragments.rows["counted"] != 0
        copies = molecules.copies(counted)
        apart = copies - molecules.optical_copies(copies, counted)
        spans = fragments.spans
        if not self._keep_duplicates:
            spans = fragments.spans_of(molecules.representatives(fragments))
        seen = Histogram.dense(np.bincount(copies))
        return seen, Histogram.dense(np.bincount(apart)), molecules.chance_pairs(copies), spans

    def _depths(self, spool: Spool, task: str) -> Histogram:
        windows, histogram = spool.filled(), EMPTY
        size = min(_WINDOWS_AT_ONCE, len(windows) // (4 * self._threads) + 1)
        groups = [windows[start : start + size] for start in range(0, len(windows), size)]
        parts = ordered_map(lambda group: depth_histogram(map(spool.stream, group)), groups, self._threads)
        for done, part in enumerate(parts):
            report_progress(task, done / len(groups))
            histogram += part
        return histogram


def _windows(spans: Ints) -> Ints:
    return (spans >> LENGTH_BITS + WINDOW_BITS).astype(np.int32)
