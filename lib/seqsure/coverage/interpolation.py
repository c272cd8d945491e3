"""What a smaller sample of the same reads would show. This needs no model."""

import numpy as np
from scipy.special import betainc, gammaln

from seqsure.arrays import Floats, Ints
from seqsure.coverage.histogram import Histogram

_BINOMIAL_FROM = 1e6  # sightings; from here on, drawing with or without replacement agrees to about 1e-5
_MOST_EXACT_TERMS = 20_000  # nor is the exact sum worth more terms than this for each fold
_MOST_ROWS = 1500  # longer histograms have their high counts rounded, to about a part in 500


def interpolate(histogram: Histogram, depth: int, folds: Floats) -> Floats:
    """Items expected to be seen `depth` times in each share (0 to 1) of the sightings (Heck et al. 1975).

    >>> interpolate(Histogram.of([1, 2], [2, 1]), 1, np.array([0.5, 1])).round(3).tolist()
    [1.833, 3.0]
    """
    enough = histogram.counts >= depth
    counts, items, total = histogram.counts[enough], histogram.items[enough].astype(float), histogram.total
    if total >= _BINOMIAL_FROM or depth * len(counts) > _MOST_EXACT_TERMS:
        means, items = _coarsened(counts.astype(float), items)
        chances = betainc(depth, means - depth + 1, folds[:, None])
    else:
        drawn, fewer = np.round(folds * total)[:, None, None], np.arange(depth)[:, None]
        ways = _log_choose(counts, fewer) + _log_choose(total - counts, drawn - fewer)
        chances = 1 - np.exp(ways - _log_choose(total, drawn)).sum(axis=1)
    covered: Floats = np.where(chances > 1e-8 * (total < _BINOMIAL_FROM), chances, 0) @ items
    return np.where(folds == 1, items.sum(), covered)


def _log_choose(n: Floats | Ints | int, k: Floats | Ints) -> Floats:
    """Minus infinity where k is below 0 or above n, at the poles of the gamma function."""
    ways: Floats = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return ways


def _coarsened(counts: Floats, items: Floats) -> tuple[Floats, Floats]:
    if len(counts) <= _MOST_ROWS:
        return counts, items
    groups = np.unique(np.round(250 * np.log(counts)), return_inverse=True)[1]
    sums = np.bincount(groups, items).astype(float)
    return np.bincount(groups, items * counts) / sums, sums
