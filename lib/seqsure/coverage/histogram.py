"""How many items (positions, molecules, k-mers) were seen once, twice, and so on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqsure.arrays import Ints


@dataclass(frozen=True, eq=False)
class Histogram:
    """`items[i]` items were seen exactly `counts[i]` times. Counts rise from 1 or more; no row is empty.

    >>> histogram = Histogram.of([2, 0, 1, 2], [5, 99, 10, 1])
    >>> histogram.counts.tolist(), histogram.items.tolist(), histogram.distinct, histogram.total
    ([1, 2], [10, 6], 16, 22)
    """

    counts: Ints
    items: Ints

    @classmethod
    def of(cls, counts: ArrayLike, items: ArrayLike) -> "Histogram":
        """From rows in any order. Repeated counts are added, and items never seen are dropped."""
        counts, items = np.asarray(counts, np.int64), np.asarray(items, np.int64)
        seen = (counts > 0) & (items > 0)
        distinct, rows = np.unique(counts[seen], return_inverse=True)
        sums = np.zeros(len(distinct), np.int64)
        np.add.at(sums, rows, items[seen])
        return cls(distinct, sums)

    @classmethod
    def dense(cls, items: Ints) -> "Histogram":
        """From an array whose element j is the number of items seen j times."""
        counts = np.flatnonzero(items)
        return cls.of(counts, items[counts])

    def __add__(self, other: "Histogram") -> "Histogram":
        return Histogram.of(np.append(self.counts, other.counts), np.append(self.items, other.items))

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Histogram) and self.as_dict() == other.as_dict()

    @property
    def distinct(self) -> int:
        """The paper's S: items seen at all."""
        return int(self.items.sum())

    @property
    def total(self) -> int:
        """The paper's N: sightings."""
        return int(self.counts @ self.items)

    def at_least(self, count: int) -> int:
        """The paper's S_r: items seen `count` times or more."""
        return int(self.items[self.counts >= count].sum())

    def exactly(self, count: int) -> int:
        """The paper's n_j."""
        return int(self.items[self.counts == count].sum())

    @property
    def pairs(self) -> float:
        """Pairs of sightings that are of one item."""
        return float((self.counts * (self.counts - 1.0)) @ self.items / 2)

    @property
    def typical_count(self) -> int:
        """The count of the item to which the median sighting belongs."""
        return int(self.counts[np.searchsorted(np.cumsum(self.counts * self.items), self.total / 2)])

    def as_dict(self) -> dict[int, int]:
        return dict(zip(self.counts.tolist(), self.items.tolist(), strict=True))


EMPTY = Histogram.of([], [])
