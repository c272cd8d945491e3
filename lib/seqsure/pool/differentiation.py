"""Hudson's FST, corrected for the sampling of chromosomes and of reads, and summed over windows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Ints

_WINDOW_BITS = 36  # of a key; the contig's number takes the rest


def diversities(means: Floats, draws: Floats) -> tuple[Floats, Floats]:
    """The chance that two chromosomes differ within a group, and between two groups, at each site.

    `means` and `draws` are groups x sites. A mean of n independent draws shows only 1 − 1/n of the diversity.
    """
    present = draws > 1
    p, groups = np.where(present, means, 0), present.sum(axis=0)
    within = (2 * p * (1 - p) * draws / np.where(present, draws - 1, 1)).sum(axis=0)
    between = 2 * (p.sum(axis=0) * (groups - p.sum(axis=0)) - (p * (1 - p)).sum(axis=0))
    return (groups > 1) * within / np.maximum(groups, 1), between / np.maximum(groups * (groups - 1), 1)


def fst(within: Floats, between: Floats) -> Floats:
    """Of a site or, from sums, of many. It is unbiased and so can fall below 0."""
    return np.asarray(1 - within / np.where(between > 1e-12, between, np.nan))


@dataclass(frozen=True)
class Windows:
    """The windows that hold a tested allele, in order of contig and position."""

    keys: Ints
    sums: Floats  # (alleles, within, between) x windows

    @classmethod
    def of(cls, contig: Ints, position: Ints, width: int, within: Floats, between: Floats) -> "Windows":
        keys = contig.astype(np.int64) << _WINDOW_BITS | np.clip(position // width, 0, 2**_WINDOW_BITS - 1)
        return cls.merged([cls(keys, np.stack([np.ones(len(keys)), within, between]))])

    @classmethod
    def merged(cls, parts: Sequence["Windows"]) -> "Windows":
        keys, which = np.unique(np.concatenate([part.keys for part in parts]), return_inverse=True)
        columns = np.concatenate([part.sums for part in parts], axis=1)
        return cls(keys, np.stack([np.bincount(which, column, len(keys)) for column in columns]))

    @property
    def contig(self) -> Ints:
        return self.keys >> _WINDOW_BITS

    @property
    def number(self) -> Ints:
        """Within its contig."""
        return np.asarray(self.keys % 2**_WINDOW_BITS)
