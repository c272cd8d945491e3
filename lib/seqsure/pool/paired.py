"""Pairs of pools: the Cochran-Mantel-Haenszel statistic, and the drift that parts a pair over generations.

Each pool enters its 2 x 2 table with the number of independent draws that has its variance, 1/V. This is the
idea of Spitzer and colleagues (arXiv:1902.08127), who put pool size and drift into the test's variance.
"""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast, Noise

_SIZES = (1.0, 1e7)  # between which Ne is sought
_HALVINGS = 22
_SELECTED = 12  # a pair's χ² counts for no more than this, so that a few sweeps do not pass for drift
_CELLS = 100_000


@dataclass(frozen=True)
class Tables:
    """Sites x pairs. A pair that lacks reads in either pool has weight 0."""

    weight: Floats
    difference: Floats
    variance: Floats  # of weight x difference, given the table's margins
    mean: Floats
    imbalance: Floats  # the first pool's share of the draws, less the second's

    @classmethod
    def of(cls, rows: Frequencies, contrast: Contrast, noise: Noise) -> "Tables":
        draws, (first, second) = noise.weights(rows.depth), contrast.pairs
        n0, n1, y0, y1 = draws[:, first], draws[:, second], rows.share[:, first], rows.share[:, second]
        total = np.maximum(n0 + n1, 1 + 1e-9)
        weight, mean = n0 * n1 / total, (n0 * y0 + n1 * y1) / total
        variance = weight * np.maximum(mean * (1 - mean), 0) * total / (total - 1)
        return cls(weight, y1 - y0, variance, mean, (n0 - n1) / total)

    def cumulants(self) -> tuple[Floats, Floats]:
        """The third and fourth, of the hypergeometric distribution."""
        pq, ab = self.mean * (1 - self.mean), (1 - self.imbalance**2) / 4
        return self.variance * (1 - 2 * self.mean) * self.imbalance, self.variance * (
            1 - 6 * (pq + ab) + 30 * pq * ab
        )

    @property
    def score(self) -> Floats:
        return np.asarray((self.weight * self.difference).sum(axis=1))

    def disagreement(self) -> float:
        """How much more the pairs' scores scatter around their site's mean than their variance allows."""
        variance = self.variance.sum(axis=1, keepdims=True)
        shares = self.variance / np.maximum(variance, 1e-300)
        scatter = ((self.weight * self.difference - shares * self.score[:, None]) ** 2).sum(axis=1)
        expected = (self.variance * (1 - shares)).sum(axis=1)
        return float((np.minimum(scatter, _SELECTED * expected).sum() + 1) / (expected.sum() + 1))


def drift(contrast: Contrast, effective_size: float | None) -> Floats | float:
    """The variance that each pool's population has gained, over pq: 1 − (1 − 1/2Ne)^t for diploids."""
    if contrast.generations is None or effective_size is None:
        return 0.0
    return np.asarray(1 - (1 - 1 / (contrast.ploidy * effective_size)) ** contrast.generations)


def estimate_effective_size(sample: Frequencies, contrast: Contrast, chromosomes: Floats) -> float:
    """The Ne at which the pairs differ, over all sites, by as much as they are expected to."""
    sample = sample[:: 1 + sample.share.size // _CELLS]
    low, high = np.log(_SIZES)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        tables = Tables.of(sample, contrast, Noise.of_sampling(chromosomes, drift(contrast, np.exp(middle))))
        squares = np.minimum((tables.weight * tables.difference) ** 2, _SELECTED * tables.variance)
        low, high = (low, middle) if squares.sum() > tables.variance.sum() else (middle, high)
    return float(np.exp(middle))
