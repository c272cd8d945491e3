"""A case-control study of pools: its power by formula, and the best design that a budget buys."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expi, gammaincinv, ndtr, ndtri, stdtrit

from seqsure.arrays import Floats
from seqsure.errors import UsageError
from seqsure.pool.factors import Factors

BASE_RISK = 0.01  # of disease with no copy of the allele; each copy multiplies it by the relative risk
_DEPTH_QUANTILES = (np.arange(64) + 0.5) / 64
_LEAST_POOLS, _MOST_POOLS, _LARGEST_POOL = (
    2,
    2000,
    10_000,
)  # that a budget is tried on; one pool shows no scatter
_LEAST_DEPTH, _MOST_DEPTH = 5, 100_000


@dataclass(frozen=True, kw_only=True)
class Design:
    pools: int = 50  # of cases, and as many of controls
    size: int = 12  # diploid individuals in a pool
    depth: float = 500  # mean reads over a site in one pool, duplicates included
    depth_cv: float = 0.5  # of that depth, from pool to pool at one site


class Power(NamedTuple):
    genotyping: Floats  # of every individual, without error
    simplified: Floats  # the t-test on raw counts, were unequal shares the only flaw
    full: Floats  # the same test, with all four factors
    corrected: Floats  # the two-stage test on corrected frequencies, with all four factors


@dataclass(frozen=True, kw_only=True)
class Budget:
    total: float
    pool_cost: float  # of making one library
    individual_cost: float
    depth_cost: float  # of covering one pool's targets once
    most_individuals: int | None = None  # in each group

    def cost(self, design: Design) -> float:
        each = self.pool_cost + design.size * self.individual_cost + design.depth * self.depth_cost
        return 2 * design.pools * each


@dataclass(frozen=True, kw_only=True)
class Prospects:
    """What was found out about a design. The last three are tables, by column."""

    design: Design
    factors: Factors
    frequency: float  # of the allele that is sought
    relative_risk: float
    alpha: float
    simulations: int
    budget: Budget | None
    power: dict[str, Floats]
    accuracy: dict[str, Floats]
    choices: dict[str, Floats]  # the designs that the budget buys, the best first

    def at(self, relative_risk: float) -> dict[str, float]:
        """The power of each analysis, at the frequency that is sought."""
        row = (self.power["frequency"] == self.frequency) & (self.power["relative_risk"] == relative_risk)
        return {name: float(column[row][0]) for name, column in list(self.power.items())[2:]}


def genotype_shares(frequency: ArrayLike, relative_risk: ArrayLike) -> tuple[Floats, Floats]:
    """Of controls and of cases: the shares with 0, 1 and 2 copies, along the last axis."""
    p, risk, copies = np.asarray(frequency)[..., None], np.asarray(relative_risk)[..., None], np.arange(3)
    population, disease = [1, 2, 1] * p**copies * (1 - p) ** (2 - copies), BASE_RISK * risk**copies
    controls, cases = population * (1 - disease), population * disease
    return controls / controls.sum(axis=-1, keepdims=True), cases / cases.sum(axis=-1, keepdims=True)


def expected_power(
    design: Design,
    frequency: ArrayLike,
    relative_risk: ArrayLike,
    factors: Factors | None = None,
    alpha: float = 0.05,
) -> Power:
    """The chance of finding an allele, by normal approximation. Frequency and risk may be arrays.

    >>> round(float(expected_power(Design(), 0.3, 1.3).genotyping), 2)
    0.86
    """
    factors, n = factors or Factors(), (np.array(design.pools), np.array(design.size), np.array(design.depth))
    controls, cases = (shares @ [0, 0.5, 1] for shares in genotype_shares(frequency, relative_risk))
    p, gap = (controls + cases) / 2, np.abs(cases - controls)

    def power(variance: Floats, freedom: float) -> Floats:
        """Given one pool's variance; the noncentral t distribution is taken as normal."""
        shift, t = gap / np.sqrt(2 * variance / design.pools), stdtrit(freedom, 1 - alpha / 2)
        centre, spread = t * (1 - 1 / (4 * freedom)), np.sqrt(1 + t * t / (2 * freedom))
        return np.asarray(ndtr((shift - centre) / spread) + ndtr((-shift - centre) / spread))

    def of_t_test(factors: Factors) -> Floats:
        molecules = _depths(design.depth_cv) * design.depth * (1 - factors.duplicate_share)
        per_read = _mean_reciprocal(molecules) * (1 + factors.copies_cv**2)
        pooling = _pooling(n[1], (1 + factors.share_cv**2) * (1 + (factors.amplification_cv or 0) ** 2))
        variance = p * (1 - p) * (pooling + (1 - pooling) * per_read) + _errors(p, n[2], factors)
        return power(variance, 2 * design.pools - 2)

    shift, z = gap / np.sqrt(p * (1 - p) / design.pools / design.size), ndtri(1 - alpha / 2)
    corrected = _corrected_variance(n[1], n[2], design.depth_cv, p, factors)
    return Power(
        np.asarray(ndtr(shift - z) + ndtr(-shift - z)),
        of_t_test(factors.simplified()),
        of_t_test(factors),
        power(corrected, 1e6),  # the other sites lend their degrees of freedom
    )


def best_designs(budget: Budget, design: Design, frequency: float, factors: Factors) -> list[Design]:
    """For each number of pools, the size and depth that measure a difference best; the best of all first."""
    pools, size = (
        np.unique(np.geomspace(least, most, 400).round())
        for least, most in ((_LEAST_POOLS, _MOST_POOLS), (1, _LARGEST_POOL))
    )
    size = np.minimum(size, np.floor((budget.most_individuals or np.inf) / pools[:, None]))
    spare = budget.total / (2 * pools[:, None]) - budget.pool_cost - size * budget.individual_cost
    depth = np.minimum(np.floor(spare / budget.depth_cost), _MOST_DEPTH)
    possible = (size >= 1) & (depth >= _LEAST_DEPTH)
    if not possible.any():
        least = budget.cost(Design(pools=_LEAST_POOLS, size=1, depth=_LEAST_DEPTH))
        raise UsageError(
            f"--budget is below {least:,.6g}, the cost of the smallest study", parameter="budget"
        )
    variance = np.full(possible.shape, np.inf)
    variance[possible] = _corrected_variance(
        size[possible], depth[possible], design.depth_cv, np.array(frequency), factors
    )
    best, least_variance = variance.argmin(axis=1), variance.min(axis=1) / pools
    return [
        replace(
            design, pools=int(pools[row]), size=int(size[row, best[row]]), depth=float(depth[row, best[row]])
        )
        for row in np.argsort(least_variance, kind="stable")
        if possible[row].any()
    ]


def _depths(depth_cv: float) -> Floats:
    """Equally likely multiples of the mean depth."""
    shape = max(depth_cv, 1e-3) ** -2
    return np.asarray(gammaincinv(shape, _DEPTH_QUANTILES) / shape)


def _mean_reciprocal(means: Floats) -> float:
    """Of the Poisson counts with these means that are above 0."""
    small = np.clip(means, 1e-6, 500)  # beyond which exp overflows, and the reciprocal of the mean will do
    sums = np.exp(-small) * (expi(small) - np.euler_gamma - np.log(small)) * small / np.maximum(means, small)
    return float(sums.sum() / -np.expm1(-small).sum())


def _pooling(size: Floats, unevenness: float) -> Floats:
    """The variance of the allele's share of a pool's DNA, over pq. `unevenness` is 1 + CV² of the shares."""
    return np.asarray(unevenness / (2 * (size + unevenness - 1)))


def _errors(p: Floats, depth: Floats, factors: Factors) -> Floats:
    """The variance that sequencing errors add, by chance and through their rate's own scatter."""
    rate = factors.error_rate
    return np.asarray(
        rate * (p + (1 - p) / 3) / depth + (rate * ((1 - p) / 3 - p)) ** 2 / factors.error_shape
    )


def _corrected_variance(size: Floats, depth: Floats, depth_cv: float, p: Floats, factors: Factors) -> Floats:
    """Of a pool, when each is weighted by its own precision."""
    pooling, molecules = _pooling(size, 1 + factors.share_cv**2), depth * (1 - factors.duplicate_share)
    weights = (
        1 / (pooling + (1 - pooling) / (molecules * multiple + 1e-12)) for multiple in _depths(depth_cv)
    )
    return np.asarray(p * (1 - p) * len(_DEPTH_QUANTILES) / sum(weights) + _errors(p, depth, factors))
