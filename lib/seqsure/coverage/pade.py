"""The paper's estimator: a rational function fitted to the rate at which new items are found.

Deng, Daley, Calabrese, Ren and Smith 2020, doi:10.1089/cmb.2019.0264, Algorithm 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seqsure.arrays import Floats
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.methods import GREATEST_ORDER

Complexes = NDArray[np.complex128]

_CANCELLING_DISTANCE = 1e-3  # a pole this near a zero is noise, and both are dropped
_FOLDS_THAT_MUST_RISE = np.linspace(1, 100, 1981)


@dataclass(frozen=True)
class Pade:
    """Ψ_r(t) = Σ c_i (t / (t − x_i))^r, equation 9 of the paper."""

    coefficients: Complexes
    poles: Complexes

    def __call__(self, depth: int, folds: Floats) -> Floats:
        t = folds[:, None]
        covered: Floats = ((t / (t - self.poles)) ** depth @ self.coefficients).real
        return covered

    @property
    def is_stable(self) -> bool:
        """The paper's two conditions: no pole to the right of zero, and Ψ_1 rising."""
        return bool((self.poles.real < 0).all() and (np.diff(self(1, _FOLDS_THAT_MUST_RISE)) >= 0).all())


def fit_pade(histogram: Histogram, greatest_order: int = GREATEST_ORDER) -> Pade:
    """The stable approximant of highest order. Order 1 is stable if some items were seen once, some more."""
    terms = _tail_sums(histogram, 2 * greatest_order)
    return _first_stable(map(_without_defects, _approximants(terms)), histogram)


def fit_pade_to_sightings(histogram: Histogram, greatest_order: int = GREATEST_ORDER) -> Pade:
    """The approximant that also has the right number of sightings, −Σ c_i/x_i = N, for sample coverage.

    N, N − S_1, N − S_1 − S_2, ... have the same poles as S_1, S_2, ..., and coefficients c_i (x_i − 1)/x_i.
    """
    remaining = histogram.total - np.cumsum([0, *_tail_sums(histogram, 2 * greatest_order - 1)])

    def rescaled(fit: Pade) -> Pade:
        fit = _without_defects(Pade(fit.coefficients * fit.poles / (fit.poles - 1), fit.poles))
        return Pade(
            fit.coefficients * histogram.total / -(fit.coefficients / fit.poles).sum().real, fit.poles
        )

    return _first_stable(map(rescaled, _approximants(remaining[remaining > 0])), histogram)


def _first_stable(fits: Iterator[Pade], histogram: Histogram) -> Pade:
    """With no item seen once there is none, and the curve is flat at what was seen (the paper's Remark)."""
    flat = Pade(np.array([histogram.distinct], complex), np.zeros(1, complex))
    with np.errstate(all="ignore"):
        return next((fit for fit in fits if fit.is_stable), flat)


def _tail_sums(histogram: Histogram, most: int) -> Floats:
    """S_1, S_2, ..., as far as they are above zero."""
    sums = np.cumsum(histogram.items[::-1])[::-1]
    depths = np.arange(1, min(most, histogram.counts[-1]) + 1)
    return sums[np.searchsorted(histogram.counts, depths)].astype(float)


def _approximants(terms: Floats) -> Iterator[Pade]:
    """The [m−1/m] approximants to Σ (−1)^i terms[i] (t − 1)^i, from the highest m down."""
    fraction = _continued_fraction(terms * (-1.0) ** np.arange(len(terms)))
    size = len(fraction) + 1
    earlier, latest = np.zeros((2, size)), np.zeros((2, size))  # a numerator and a denominator each
    earlier[1, 0], latest[:, 0] = 1, (terms[0], 1)
    convergents = []
    for coefficient in fraction:
        earlier, latest = latest, latest + coefficient * np.roll(earlier, 1, axis=1)
        convergents.append(latest)
    for order in range((len(fraction) + 1) // 2, 0, -1):
        numerator, denominator = convergents[2 * order - 2]
        if numerator[order - 1] and denominator[order]:
            zeros, poles = np.roots(numerator[order - 1 :: -1]) + 1, np.roots(denominator[order::-1]) + 1
            yield _partial_fractions(numerator[order - 1] / denominator[order], zeros, poles)


def _continued_fraction(series: Floats) -> list[float]:
    """The a_i of series[0] / (1 + a_1 u / (1 + a_2 u / ...)), by the quotient-difference algorithm."""
    fraction: list[float] = []
    earlier, column = np.zeros(len(series)), series[1:] / series[:-1]
    while len(column) and column[0] and np.isfinite(column[0]):
        fraction.append(-column[0])
        above = earlier[1 : len(column)]
        following = above + np.diff(column) if len(fraction) % 2 else above * column[1:] / column[:-1]
        earlier, column = column, following
    return fraction


def _partial_fractions(scale: float, zeros: Complexes, poles: Complexes) -> Pade:
    gaps = poles[:, None] - poles + np.eye(len(poles))
    residues = (poles[:, None] - zeros).prod(axis=1) / gaps.prod(axis=1)
    return Pade(scale * residues.astype(complex), poles.astype(complex))


def _without_defects(fit: Pade) -> Pade:
    """Drop each pole that a zero all but cancels, and that zero."""
    poles = fit.poles
    others = [np.atleast_1d(np.poly(np.delete(poles, index))) for index in range(len(poles))]
    numerator = (fit.coefficients @ np.array(others)).real
    if not np.isfinite(numerator).all():
        return fit
    zeros = []
    for zero in np.roots(numerator):
        nearest = np.argmin(abs(poles - zero))
        if abs(poles[nearest] - zero) < _CANCELLING_DISTANCE:
            poles = np.delete(poles, nearest)
        else:
            zeros.append(zero)
    return _partial_fractions(numerator[0], np.array(zeros), poles)
