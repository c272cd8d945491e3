"""Millions of short texts held as arrays, so that alleles and lines never become Python objects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints
from seqsure.kernels import kernel


@dataclass(frozen=True)
class Strings:
    """Text i is `data[starts[i]:ends[i]]`, in UTF-8. Texts may share or skip bytes, so indexing is cheap.

    >>> alleles = Strings.of(["A", "CT"])
    >>> join([alleles[np.array([1, 0, 1])], ";"]).tolist()
    ['CT;', 'A;', 'CT;']
    """

    data: Bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Strings":
        encoded = [text.encode(errors="surrogateescape") for text in texts]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        ends = np.cumsum(lengths)
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), ends - lengths, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Ints | Bools | slice) -> "Strings":
        return Strings(self.data, self.starts[which], self.ends[which])

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def only(self, where: Bools) -> "Strings":
        """These texts where `where` holds, and empty ones elsewhere."""
        return Strings(self.data, self.starts, np.where(where, self.ends, self.starts))

    def tolist(self) -> list[str]:
        data = self.data.data
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [str(data[start:end], "utf-8", "surrogateescape") for start, end in spans]


def join(parts: Sequence[Strings | str]) -> Strings:
    """Join texts row by row; a `str` stands in every row. The result's `data` is its rows, end to end."""
    (rows,) = {len(part) for part in parts if isinstance(part, Strings)}
    columns = [part if isinstance(part, Strings) else Strings.of([part]) for part in parts]
    lengths = np.zeros(rows, np.int64)
    for column in columns:
        lengths += column.lengths
    ends = np.cumsum(lengths)
    data = np.empty(ends[-1] if rows else 0, np.uint8)
    cursors = ends - lengths
    for column in columns:
        starts, stops = (np.ascontiguousarray(bounds, np.int64) for bounds in (column.starts, column.ends))
        _append(data, cursors, column.data, starts, stops)
    return Strings(data, ends - lengths, ends)


def chain(batches: Sequence[Strings]) -> Strings:
    """The texts of one batch after another's, holding on to none of the bytes that they skip."""
    packed = [join([batch]) for batch in batches] or [Strings.of([])]
    lengths = np.concatenate([batch.lengths for batch in packed])
    ends = np.cumsum(lengths)
    return Strings(np.concatenate([batch.data for batch in packed]), ends - lengths, ends)


@kernel
def _append(out: Bytes, cursors: Ints, data: Bytes, starts: Ints, ends: Ints) -> None:
    stride = 0 if len(starts) == 1 else 1
    for row in range(len(cursors)):
        start = starts[row * stride]
        length = ends[row * stride] - start
        for offset in range(length):  # unsigned, to spare numba's test for negative indices
            out[np.uint64(cursors[row] + offset)] = data[np.uint64(start + offset)]
        cursors[row] += length
