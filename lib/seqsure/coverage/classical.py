"""The five estimators that the paper compares with its own.

n_j items are seen j times, S = Σ n_j and N = Σ j n_j. Q(r, μ) is the chance that a Poisson count of mean μ
is r or more, which is the regularised incomplete gamma function.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaln, gammainc, gammaincc

from seqsure.arrays import Floats
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.roots import highest_point, positive_root

_SIZES = (1e-8, 1e7)  # beyond these a negative binomial is a log-series or a Poisson, to seven digits
_RARE_UP_TO = 10  # Chao and Shen's cut between rare and abundant items


@dataclass(frozen=True)
class Poisson:
    """Zero-truncated Poisson (Cohen 1960): λ/(1 − e^−λ) = N/S, and Ψ = S Q(r, λt)/(1 − e^−λ)."""

    population: float
    rate: float

    def __call__(self, depth: int, folds: Floats) -> Floats:
        return self.population * gammainc(depth, self.rate * folds)


def fit_poisson(histogram: Histogram) -> Poisson:
    mean = histogram.total / histogram.distinct
    rate = positive_root(lambda rate: -rate / math.expm1(-rate) - mean)
    return Poisson(-histogram.distinct / math.expm1(-rate), rate)


@dataclass(frozen=True)
class NegativeBinomial:
    """Zero-truncated negative binomial (Sampford 1955): Ψ = S P(NB(k, μt) ≥ r)/P(NB(k, μ) ≥ 1)."""

    population: float
    size: float
    mean: float

    @classmethod
    def matching(cls, distinct: float, sightings_each: float, size: float) -> "NegativeBinomial":
        """The one of this size that expects S items to be seen, N/S times each."""
        mean = positive_root(
            lambda mean: mean / chance_seen(mean, size) - sightings_each, 1e-20, sightings_each
        )
        return cls(distinct / chance_seen(mean, size), size, mean)

    def __call__(self, depth: int, folds: Floats) -> Floats:
        means = self.mean * folds
        return np.asarray(self.population * betainc(depth, self.size, means / (means + self.size)))

    def log_likelihood(self, histogram: Histogram) -> float:
        j, k, odds = histogram.counts, self.size, self.mean / self.size
        choices = -np.log(j) - betaln(j, k)
        shared = math.log(self.population / histogram.distinct) - k * math.log1p(odds)
        return float(histogram.items @ (choices - j * math.log1p(1 / odds) + shared))


def chance_seen(mean: float, size: float) -> float:
    """That a negative binomial count is not zero."""
    return -math.expm1(-size * math.log1p(mean / size))


def fit_negative_binomial(histogram: Histogram) -> NegativeBinomial:
    """Maximum likelihood. At each size the best mean is the one that reproduces N/S."""
    distinct, total = histogram.distinct, histogram.total

    def of_size(log_size: float) -> NegativeBinomial:
        return NegativeBinomial.matching(distinct, total / distinct, math.exp(log_size))

    low, high = map(math.log, _SIZES)
    return of_size(highest_point(lambda size: of_size(size).log_likelihood(histogram), low, high, 1e-4))


@dataclass(frozen=True)
class LogSeries:
    """Fisher, Corbet and Williams 1943: S = α ln(1 + N/α), and Ψ = α Σ_{j≥r} x^j/j with x = Nt/(Nt + α)."""

    alpha: float
    sightings: int

    def __call__(self, depth: int, folds: Floats) -> Floats:
        size = 1e-12  # the series is the limit of a negative binomial, whose tail needs no subtraction
        sightings = self.sightings * folds
        return self.alpha / size * betainc(depth, size, sightings / (sightings + self.alpha))


def fit_log_series(histogram: Histogram) -> LogSeries:
    total, distinct = histogram.total, histogram.distinct
    return LogSeries(positive_root(lambda alpha: alpha * math.log1p(total / alpha) - distinct), total)


@dataclass(frozen=True)
class BonehBonehCaron:
    """Boneh, Boneh and Caron 1998: each item's rate is its count, and U unseen items share n_1 between them.

    Ψ = Σ n_j [e^−j + Q(r, jt)] + U [e^(−n_1/U) − 1 + Q(r, n_1 t/U)], where U (1 − e^(−n_1/U)) = Σ n_j e^−j.
    """

    rates: Floats
    items: Floats
    offset: float

    def __call__(self, depth: int, folds: Floats) -> Floats:
        covered: Floats = self.offset + gammainc(depth, np.outer(folds, self.rates)) @ self.items
        return covered


def fit_boneh_boneh_caron(histogram: Histogram) -> BonehBonehCaron:
    rates, items, once = histogram.counts.astype(float), histogram.items.astype(float), histogram.exactly(1)
    missed = float(items @ np.exp(-rates))
    if once <= missed:
        return BonehBonehCaron(rates, items, missed)
    unseen = positive_root(lambda unseen: -unseen * math.expm1(-once / unseen) - missed)
    return BonehBonehCaron(np.append(rates, once / unseen), np.append(items, unseen), 0)


@dataclass(frozen=True)
class ChaoShen:
    """Chao and Shen 2004: Ψ = S + f_0 − f_0 e^(n_1/f_0) (1 − Q(r, n_1 t/f_0)), with f_0 items unseen."""

    seen: int
    unseen: float
    rate: float

    def __call__(self, depth: int, folds: Floats) -> Floats:
        short = math.exp(self.rate) * gammaincc(depth, self.rate * folds)
        return np.asarray(self.seen + self.unseen * (1 - short))


def fit_chao_shen(histogram: Histogram) -> ChaoShen:
    """Over the rare items: C = 1 − n_1/N, γ² = (S/C) Σ j(j−1) n_j/N² − 1, and f_0 = (S + n_1 γ²)/C − S."""
    is_rare = histogram.counts <= _RARE_UP_TO
    rare, once = Histogram(histogram.counts[is_rare], histogram.items[is_rare]), histogram.exactly(1)
    if not once:
        return ChaoShen(histogram.distinct, 0, 1)
    coverage = max(rare.total - once, 1) / rare.total
    spread = max(0, rare.distinct / coverage * 2 * rare.pairs / rare.total**2 - 1)
    unseen = max((rare.distinct + once * spread) / coverage - rare.distinct, 1)
    return ChaoShen(histogram.distinct, unseen, once / unseen)
