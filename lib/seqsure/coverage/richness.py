"""How many molecules a library holds, and what share of its reads have been accounted for."""

import math
from functools import partial

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.estimate import ENDLESS, Band, Estimate, published_estimate, resampled
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.pade import fit_pade_to_sightings

_MOST_POINTS = 10  # of the quadrature, as in preseq


def lower_bound(histogram: Histogram, most_points: int = _MOST_POINTS) -> float:
    """The fewest items that could give this histogram (Daley and Smith 2016); with one point, Chao's bound.

    Gaussian quadrature on the moments ν_j = (j+1)! n_(j+1)/n_1 bounds the unseen by n_1 v' H⁻¹ v, where
    v_i = ν_i and H_ik = ν_(i+k+1). Points are added while the moments could be those of a distribution.

    >>> round(lower_bound(Histogram.of([1, 2], [100, 10])))
    610
    """
    once, twice = histogram.exactly(1), histogram.exactly(2)
    if not once or not twice:
        return histogram.distinct + once * (once - 1) / 2
    scale = once / (2 * twice)  # rates are measured in their mean, which keeps the matrices well scaled
    moments = np.array(
        [math.factorial(j + 1) * histogram.exactly(j + 1) / once * scale**j for j in range(2 * most_points)]
    )
    unseen = 0.0
    for points in range(1, most_points + 1):
        sums = np.add.outer(np.arange(points), np.arange(points))
        try:
            np.linalg.cholesky(moments[sums])
            root = np.linalg.cholesky(moments[sums + 1])
        except np.linalg.LinAlgError:
            break
        unseen = once * scale * float((np.linalg.solve(root, moments[:points]) ** 2).sum())
    return histogram.distinct + unseen


def lower_bound_band(copies: Estimate) -> Band:
    """The median over bootstraps, as preseq gives: the bound of one histogram is erratic."""
    if copies.histogram is None:
        return Band(*np.full((3, 1), np.nan))
    if not copies.settings.bootstraps:
        return Band(np.array([lower_bound(copies.histogram)]), *np.full((2, 1), np.nan))
    bounds = [[lower_bound(sample)] for sample in resampled(copies.histogram, copies.settings)]
    tail = (1 - copies.settings.confidence) / 2
    return Band(*np.quantile(bounds, [0.5, tail, 1 - tail], axis=0))


def population(copies: Estimate) -> Band:
    """The items that endless sequencing would find."""
    return copies.band(1, np.array([ENDLESS]))


class SampleCoverage:
    """Good's sample coverage: the chance that the next read is of an item already seen r times or more.

    1 − C_r(t) = Σ_(j≤r) j N_j(t)/(Nt), where N_j = Ψ_j − Ψ_(j+1). The share of the sightings so far that
    are of items seen at least r times, preseqR's k-mer fraction, is C_(r−1).
    """

    def __init__(self, copies: Estimate, sightings: float) -> None:
        if copies.histogram and copies.settings.method == "pade":
            fit = partial(fit_pade_to_sightings, greatest_order=copies.settings.greatest_order)
            copies = published_estimate(copies.histogram, fit, copies.settings)
        self._copies, self._sightings = copies, sightings

    def __call__(self, most: int, folds: Floats) -> Band:
        """A row for each r from 0 to `most`."""
        depths = range(1, most + 2)
        value = self._from_curves(np.array([self._copies.value(depth, folds) for depth in depths]), folds)
        draws = self._from_curves(np.array([self._copies.draws(depth, folds) for depth in depths]), folds)
        band = self._copies.summarise(value, draws.swapaxes(0, 1))
        return Band(band.value, band.low, np.minimum(band.high, 1))

    def _from_curves(self, covered: Floats, folds: Floats) -> Floats:
        sightings = (-np.diff(covered, axis=0, prepend=covered[:1]).T * np.arange(len(covered))).T
        unseen: Floats = np.cumsum(sightings, axis=0) / (self._sightings * folds)
        return np.clip(1 - unseen, 0, 1)
