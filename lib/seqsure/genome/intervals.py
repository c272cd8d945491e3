"""Sets of positions, held as sorted intervals that do not touch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seqsure.arrays import Bools, Ints
from seqsure.genome.contigs import Contigs, plain_name


@dataclass(frozen=True)
class Intervals:
    """0-based, half-open intervals on one contig or, as places, on a whole genome.

    >>> list(Intervals.merged([5, 0, 8], [9, 2, 12]) - Intervals.merged([6], [7]))
    [(0, 2), (5, 6), (7, 12)]
    """

    starts: Ints
    ends: Ints

    @classmethod
    def merged(cls, starts: ArrayLike, ends: ArrayLike) -> "Intervals":
        """The union of intervals in any order."""
        starts, ends = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
        filled = ends > starts
        starts, ends = np.sort(starts[filled]), np.sort(ends[filled])
        gaps = starts[1:] > ends[:-1]
        return cls(np.append(starts[:1], starts[1:][gaps]), np.append(ends[:-1][gaps], ends[-1:]))

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.starts.tolist(), self.ends.tolist(), strict=True)

    def __or__(self, other: "Intervals") -> "Intervals":
        return Intervals.merged(np.append(self.starts, other.starts), np.append(self.ends, other.ends))

    def __and__(self, other: "Intervals") -> "Intervals":
        return (self._complement() | other._complement())._complement()

    def __sub__(self, other: "Intervals") -> "Intervals":
        return self & other._complement()

    @property
    def size(self) -> int:
        """The number of positions."""
        return int((self.ends - self.starts).sum())

    def contains(self, positions: Ints) -> Bools:
        return self.overlaps(positions, positions + 1)

    def overlaps(self, starts: Ints, ends: Ints) -> Bools:
        overlapping: Bools = np.searchsorted(self.starts, ends) > np.searchsorted(self.ends, starts, "right")
        return overlapping

    def _complement(self) -> "Intervals":
        return Intervals.merged(np.append(0, self.ends), np.append(self.starts, np.iinfo(np.int64).max))


NOWHERE = Intervals.merged([], [])


@dataclass(frozen=True)
class Regions:
    """Intervals by contig name, as a BED file gives them. `chr1` finds `1`, and `1` finds `chr1`."""

    by_contig: Mapping[str, Intervals]  # keyed by `plain_name`

    def on(self, contig: str) -> Intervals:
        return self.by_contig.get(plain_name(contig), NOWHERE)

    def places(self, contigs: Contigs) -> Intervals:
        """The regions as places, without whatever lies off these contigs."""
        starts, ends = [NOWHERE.starts], [NOWHERE.ends]
        for name, length, offset in zip(contigs.names, contigs.lengths, contigs.offsets, strict=False):
            if len(intervals := self.on(name)):
                starts.append(offset + np.minimum(intervals.starts, length))
                ends.append(offset + np.minimum(intervals.ends, length))
        return Intervals.merged(np.concatenate(starts), np.concatenate(ends))


def by_contig(places: Intervals, contigs: Contigs) -> Iterator[tuple[int, int, int]]:
    """Intervals of places as (contig number, start, end), cut where one contig meets the next."""
    firsts, lasts = contigs.locate(places.starts)[0].tolist(), contigs.locate(places.ends - 1)[0].tolist()
    for (start, end), first, last in zip(places, firsts, lasts, strict=True):
        for contig in range(first, last + 1):
            offset = int(contigs.offsets[contig])
            yield contig, max(start - offset, 0), min(end - offset, contigs.lengths[contig])
