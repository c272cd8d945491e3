"""Rows set aside on disk and read back by bucket, so that grouping them takes little memory."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seqsure.arrays import Ints
from seqsure.genome.spans import Covering
from seqsure.kernels import kernel

RUN_SIZE = 24 << 20  # bytes gathered before they are sorted by bucket and written
_NO_SPANS = np.empty(0, np.int64)


@dataclass(frozen=True)
class _Column:
    """One array of a run: bucket b's rows are `bounds[b]` to `bounds[b + 1]`, from `offset` in the file."""

    offset: int
    bounds: Ints


class Spool:
    """Holds rows whose size is a multiple of 8 bytes, and their spans if they have any.

    One thread adds; once `parts` or `filled` has been called, any number may read. The file has no name,
    so it is gone however the process ends.
    """

    def __init__(self, dtype: DTypeLike, buckets: int) -> None:
        self._dtype = np.dtype(dtype)
        self._file = tempfile.TemporaryFile(prefix="seqsure-")  # noqa: SIM115 (closed by __exit__)
        self._sizes = np.zeros(buckets, np.int64)
        self._waiting: list[tuple[Ints, Covering]] = []
        self._waiting_bytes = 0
        self._runs: list[list[_Column]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, buckets: Ints, rows: Covering | NDArray[Any]) -> None:
        """Put each row in the bucket given for it. A spool takes either `Covering`s or plain rows."""
        if len(buckets):
            covering = (
                rows if isinstance(rows, Covering) else Covering(rows, np.empty(0, np.int32), _NO_SPANS)
            )
            self._waiting.append((buckets, covering))
            self._waiting_bytes += covering.rows.nbytes + covering.spans.nbytes
        if self._waiting_bytes >= RUN_SIZE:
            self._write_run()

    def filled(self) -> list[int]:
        """The buckets that are not empty."""
        self._write_run()
        return np.flatnonzero(self._sizes).tolist()

    def parts(self, rows: int) -> list[range]:
        """Ranges of buckets that together hold every row, about `rows` in each."""
        self._write_run()
        part_of = (np.cumsum(self._sizes) - 1) // rows
        firsts = [np.searchsorted(part_of, part) for part in np.unique(part_of[self._sizes > 0])]
        return list(map(range, firsts, [*firsts[1:], len(self._sizes)]))

    def read(self, buckets: range) -> Covering:
        """The rows of some buckets. Those of one bucket are in the order in which they were added."""
        dtypes = (self._dtype, np.dtype(np.int32), _NO_SPANS.dtype)
        columns = ([run[index] for run in self._runs if index < len(run)] for index in range(3))
        return Covering(
            *(self._load(column, dtype, buckets) for column, dtype in zip(columns, dtypes, strict=True))
        )

    def stream(self, bucket: int) -> Iterator[NDArray[Any]]:
        """A bucket's plain rows, a part at a time, for a bucket of any size."""
        for rows, *_ in self._runs:
            if rows.bounds[bucket] < rows.bounds[bucket + 1]:
                yield self._load([rows], self._dtype, range(bucket, bucket + 1))

    def _load(self, columns: list[_Column], dtype: np.dtype[Any], buckets: range) -> NDArray[Any]:
        extents = [
            (
                column.offset,
                *(int(column.bounds[end]) * dtype.itemsize for end in (buckets.start, buckets.stop)),
            )
            for column in columns
        ]
        data = np.empty(sum(stop - start for _, start, stop in extents), np.uint8)
        at = 0
        for offset, start, stop in extents:
            if stop > start:
                at += os.preadv(self._file.fileno(), [data.data[at : at + stop - start]], offset + start)
        return data.view(dtype)

    def _write_run(self) -> None:
        if not self._waiting:
            return
        row_bounds, span_bounds = np.zeros((2, len(self._sizes) + 1), np.int64)
        for buckets, covering in self._waiting:
            _tally(buckets, covering.counts, row_bounds[1:], span_bounds[1:])
        self._sizes += row_bounds[1:]
        row_bounds, span_bounds = np.cumsum(row_bounds), np.cumsum(span_bounds)

        has_spans = len(self._waiting[0][1].counts) > 0
        rows = np.empty((row_bounds[-1], self._dtype.itemsize // 8), np.int64)
        counts, spans = np.empty(len(rows) * has_spans, np.int32), np.empty(span_bounds[-1], np.int64)
        next_row, next_span = row_bounds.copy(), span_bounds.copy()
        for buckets, covering in self._waiting:
            words = covering.rows.view(np.int64).reshape(len(buckets), -1)
            _scatter(
                buckets, (words, covering.counts, covering.spans), next_row, next_span, (rows, counts, spans)
            )
        self._waiting, self._waiting_bytes = [], 0

        row_bounds, span_bounds = row_bounds.astype(np.int32), span_bounds.astype(np.int32)
        arrays = [(rows, row_bounds), (counts, row_bounds), (spans, span_bounds)][: 3 if has_spans else 1]
        self._runs.append([self._write(array, bounds) for array, bounds in arrays])

    def _write(self, array: Ints, bounds: Ints) -> _Column:
        column = _Column(self._file.tell(), bounds)
        self._file.write(array.data)
        self._file.flush()
        return column


@kernel
def _tally(buckets: Ints, counts: Ints, rows: Ints, spans: Ints) -> None:
    for row in range(len(buckets)):
        rows[buckets[row]] += 1
    for row in range(len(counts)):
        spans[buckets[row]] += counts[row]


@kernel
def _scatter(
    buckets: Ints,
    source: tuple[Ints, Ints, Ints],
    next_row: Ints,
    next_span: Ints,
    target: tuple[Ints, Ints, Ints],
) -> None:
    (rows, counts, spans), (new_rows, new_counts, new_spans) = source, target
    at = 0
    for row in range(len(buckets)):
        bucket = np.uint64(buckets[row])
        place = np.uint64(next_row[bucket])
        next_row[bucket] += 1
        for word in range(rows.shape[1]):
            new_rows[place, word] = rows[row, word]
        if len(counts):
            new_counts[place] = counts[row]
            for offset in range(counts[row]):
                new_spans[np.uint64(next_span[bucket] + offset)] = spans[at + offset]
            next_span[bucket] += counts[row]
            at += counts[row]
