"""Alternate alleles with each pool's frequency and depth: what the tests of association take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.genome.strings import Strings

COMMON = 0.1  # the least minor frequency of a site whose noise is near enough normal to learn from
_LEAST_COMMON_SITES = 50  # with fewer, the commonest there are must do
_MOST_ROWS, _MOST_CELLS = 40_000, 1_000_000  # in a sample


@dataclass(frozen=True)
class Sites:
    """A row for each alternate allele."""

    contig_names: Sequence[str]
    contig: Ints  # indexes `contig_names`
    position: Ints  # 0-based
    ref: Strings
    alt: Strings


@dataclass(frozen=True)
class Frequencies:
    """Alleles x pools. A pool with no reads has depth 0 and share 0."""

    share: Floats
    depth: Floats  # in independent reads, where those are known

    def __len__(self) -> int:
        return len(self.share)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Frequencies":
        return Frequencies(self.share[rows], self.depth[rows])

    def common(self) -> "Frequencies":
        mean = self.share.sum(axis=1) / np.maximum((self.depth > 0).sum(axis=1), 1)
        minor = np.minimum(mean, 1 - mean)
        return self[minor >= min(COMMON, np.sort(minor)[-_LEAST_COMMON_SITES:][0])]


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which alleles are tested. None of these looks at the groups, so none can bias a test."""

    min_count: int = 3  # reads of the rarer allele, over all pools
    min_frequency: float | None = None  # by default 0.01 for sync and mpileup, and 0 for a VCF
    min_depth: int = 1  # a shallower pool is missing at that site
    max_depth: int | None = None  # and so is a deeper one
    keep_marked: bool = False


class EvenSample:
    """Every 2^k-th row of all that are added, with k as small as memory allows."""

    def __init__(self, pools: int) -> None:
        self._most = max(min(_MOST_ROWS, _MOST_CELLS // pools), 2)
        self._parts: list[Frequencies] = []
        self._stride, self.seen = 1, 0

    def add(self, rows: Frequencies) -> None:
        self._parts.append(rows[np.arange(-self.seen % self._stride, len(rows), self._stride)])
        self.seen += len(rows)
        while self.seen > self._most * self._stride:
            self._parts, self._stride = [self.rows()[::2]], 2 * self._stride

    def rows(self) -> Frequencies:
        return Frequencies(
            np.concatenate([part.share for part in self._parts]),
            np.concatenate([part.depth for part in self._parts]),
        )
