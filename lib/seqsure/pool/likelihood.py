"""The shares of four alleles that best explain weighted bases of known error rates.

A base of error rate e shows allele a with probability p_a(1 − e) + (1 − p_a)e/3. This is equation 9 of
Chen and colleagues (2012), with the error spread over the three wrong bases.
"""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Ints, Records
from seqsure.kernels import kernel, step
from seqsure.pool.duplicates import COPY_BINS, DEPTH_BINS, Redundancy, end_of_key, read_weight
from seqsure.pool.observations import QUALITIES, Observations

WORST_ERROR = 0.7  # at 0.75 a base says nothing
STATED_ERRORS = np.minimum(10 ** (-np.arange(QUALITIES) / 10), WORST_ERROR)
NO_ERRORS = np.zeros(QUALITIES)

_TOLERANCE, _MOST_STEPS = 1e-10, 50
_NO_CROWDING = np.zeros((DEPTH_BINS, COPY_BINS))


@dataclass(frozen=True)
class Evidence:
    """What one pool or individual shows at each site."""

    weights: Floats  # sites x alleles
    shares: Floats  # the same shape; 0 at a site with no reads
    error: Floats  # the mean chance that a base shows one given wrong allele

    @property
    def effective_depth(self) -> Floats:
        return np.asarray(self.weights.sum(axis=-1))


def weigh(
    observed: Observations, errors: Floats, redundancy: Redundancy | None = None, *, unique: bool = False
) -> Evidence:
    """Without `redundancy` every read weighs 1. With `unique`, only a key's best base of each allele does."""
    sites = len(observed.bounds) - 1
    evidence = Evidence(np.zeros((sites, 4)), np.zeros((sites, 4)), np.zeros(sites))
    crowding, ceiling = (redundancy.crowding, redundancy.ceiling) if redundancy else (_NO_CROWDING, 0.0)
    scratch = np.zeros((4, QUALITIES)), np.zeros((2, 4))
    results = evidence.weights, evidence.shares, evidence.error
    _weigh(observed.bounds, observed.seen, errors / 3, crowding, ceiling, unique, *scratch, *results)
    return evidence


@kernel
def _weigh(
    bounds: Ints,
    seen: Records,
    wrong: Floats,
    crowding: Floats,
    ceiling: float,
    unique: bool,
    table: Floats,
    work: Floats,
    weights: Floats,
    shares: Floats,
    error: Floats,
) -> None:
    for site in range(len(error)):
        first, stop = bounds[site], bounds[site + 1]
        depth = stop - first
        while first < stop:
            end = end_of_key(seen, first, stop)
            if unique:
                _add_best(seen, first, end, table)
            else:
                weight = read_weight(end - first, depth, crowding, ceiling)
                for index in range(first, end):
                    table[seen[index]["allele"], seen[index]["quality"]] += weight
            first = end
        if depth:
            error[site] = _start(table, wrong, weights[site], shares[site])
            _maximise(table, wrong, weights[site], shares[site], work)


@step
def _add_best(seen: Records, first: int, end: int, table: Floats) -> None:
    for allele in range(4):
        best = -1
        for index in range(first, end):
            if seen[index]["allele"] == allele:
                best = max(best, int(seen[index]["quality"]))
        if best >= 0:
            table[allele, best] += 1


@step
def _start(table: Floats, wrong: Floats, weights: Floats, shares: Floats) -> float:
    """Fill in each allele's weight and plain share, and return the mean of `wrong`."""
    total = expected = 0.0
    for allele in range(4):
        for quality in range(QUALITIES):
            weights[allele] += table[allele, quality]
            expected += table[allele, quality] * wrong[quality]
        total += weights[allele]
    for allele in range(4):
        shares[allele] = weights[allele] / total
    return expected / total


@step
def _maximise(table: Floats, wrong: Floats, weights: Floats, shares: Floats, work: Floats) -> None:
    """Reach the maximum that EM creeps towards, and empty `table`.

    There g_a = Σ w/(p_a + c), with c = (e/3)/(1 − 4e/3), is the same for every allele that is present.
    1/g_a is nearly linear in p_a, so Newton's method on it needs only a few steps.
    """
    slope, intercept = work[0], work[1]
    for _ in range(_MOST_STEPS):
        for allele in range(4):
            g = h = 0.0
            for quality in range(QUALITIES if weights[allele] else 0):
                if table[allele, quality]:
                    inverse = 1 / (shares[allele] + wrong[quality] / (1 - 4 * wrong[quality]))
                    g += table[allele, quality] * inverse
                    h += table[allele, quality] * inverse * inverse
            slope[allele], intercept[allele] = (g * g / h, shares[allele] - g / h) if g else (0.0, 0.0)
        if _move_to_level(slope, intercept, shares) < _TOLERANCE:
            break
    for allele in range(4):
        for quality in range(QUALITIES):
            table[allele, quality] = 0


@step
def _move_to_level(slope: Floats, intercept: Floats, shares: Floats) -> float:
    """Set p_a = max(0, intercept + slope x level) so that they sum to 1; return how far they moved."""
    level = moved = 0.0
    for _ in range(4):
        level = (1 - intercept[0] - intercept[1] - intercept[2] - intercept[3]) / (
            slope[0] + slope[1] + slope[2] + slope[3]
        )
        for allele in range(4):
            if intercept[allele] + slope[allele] * level < 0:
                slope[allele] = intercept[allele] = 0
    for allele in range(4):
        share = intercept[allele] + slope[allele] * level
        moved, shares[allele] = moved + abs(share - shares[allele]), share
    return moved
