"""Populations of items with known rates, among them the six of Deng and colleagues (2020)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaincinv, gammaln, ndtri

from seqsure.arrays import Floats
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.methods import Model
from seqsure.coverage.mixture import Mixture, spread_over

_STEP = 0.004  # between the log rates of the truth, which is then right to about 1e-5
_NEVER_SEEN = 1e-12
_DRAWN_SINGLY = 1000  # rows of a histogram with more items than this are thinned in one multinomial draw


@dataclass(frozen=True)
class Population:
    rates: Floats

    @classmethod
    def of_mean(cls, rates: Floats, mean: float = 1) -> "Population":
        return cls(rates * (mean / rates.mean()))

    def sample(self, random: np.random.Generator, effort: float = 1) -> Histogram:
        return Histogram.of(*np.unique(random.poisson(self.rates * effort), return_counts=True))

    @cached_property
    def truth(self) -> Mixture:
        """The number expected to be seen r times or more, at any effort."""
        logs = np.log(self.rates[self.rates > _NEVER_SEEN])
        grid = np.arange(logs.min(), logs.max() + 2 * _STEP, _STEP)
        return Mixture(grid, spread_over(grid, logs, np.ones(len(logs))))


def quantiles(items: int) -> Floats:
    return (np.arange(items) + 0.5) / items


def paper_population(model: Model, items: int = 1_000_000) -> Population:
    """Equal rates; gammas of shape 1 and 0.01; a log-normal with σ = 1; and two Zipf-Mandelbrot laws."""
    ranks = np.arange(1.0, items + 1)
    rates: Floats
    match model:
        case "p":
            rates = np.ones(items)
        case "nb1":
            rates = -np.log1p(-quantiles(items))
        case "nb2":
            rates = gammaincinv(0.01, quantiles(items))
        case "ln":
            rates = np.exp(ndtri(quantiles(items)))
        case "z":
            rates = 1 / (ranks + 100)
        case "zm":
            rates = (ranks + 100) ** -1.1
    return Population.of_mean(rates)


def thinned(histogram: Histogram, share: float, random: np.random.Generator) -> Histogram:
    """Keep each sighting with this chance."""
    counts, items = [], []
    for count, number in histogram.as_dict().items():
        if number <= _DRAWN_SINGLY:
            kept, numbers = random.binomial(count, share, number), np.ones(number, np.int64)
        else:
            reach = 10 * np.sqrt(count * share) + 30
            kept = np.arange(max(int(count * share - reach), 0), min(int(count * share + reach), count) + 1)
            logs = kept * np.log(share / (1 - share)) - gammaln(kept + 1) - gammaln(count - kept + 1)
            chances = np.exp(logs - logs.max())
            numbers = random.multinomial(number, chances / chances.sum())
        counts.append(kept)
        items.append(numbers)
    return Histogram.of(np.concatenate(counts), np.concatenate(items))
