"""Items that are each seen at a steady rate of their own: a Poisson mixture."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc

from seqsure.arrays import Floats

_TABLE_POINTS = 6000  # across the rise of a Poisson tail, which is then interpolated to about 1e-6


@dataclass(frozen=True)
class Mixture:
    """`items[..., k]` items are seen `exp(log_rates[k])` times on average in the pilot.

    Ψ_r(t) = Σ items P(Poisson(rate × t) ≥ r). So no curve is negative, falls with t or rises with r.
    """

    log_rates: Floats
    items: Floats

    def __call__(self, depth: int, folds: Floats) -> Floats:
        """A value for each fold; for each row of `items`, if it has several."""
        reach = 7 / np.sqrt(depth)
        table = np.log(depth) + np.linspace(-reach - 25 / depth, np.log1p(reach + 25 / depth), _TABLE_POINTS)
        log_means = np.log(np.maximum(folds, 1e-300))[:, None] + self.log_rates
        chances: Floats = np.interp(log_means, table, gammainc(depth, np.exp(table)), left=0)
        return self.items @ chances.T


def spread_over(log_rates: Floats, places: Floats, items: Floats) -> Floats:
    """Share the items at each of `places` between the two nearest of the evenly spaced `log_rates`."""
    position = np.interp(places, log_rates, np.arange(len(log_rates)))
    below = np.minimum(position.astype(int), len(log_rates) - 2)
    upper = (position - below) * items
    shared = np.bincount(np.append(below, below + 1), np.append(items - upper, upper), len(log_rates))
    return shared.astype(float)
