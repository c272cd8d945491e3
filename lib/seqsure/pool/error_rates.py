"""How often sequencing shows a wrong allele, and whether a site has more of one than that explains.

Each site has an error rate of its own, drawn from a gamma distribution, so its count of a wrong allele is
negative binomial. The rates are measured: qualities say nothing of damage, PCR errors or misalignment.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, exp1, expit, gammainc, gammaln

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.kernels import kernel, step
from seqsure.pool.likelihood import STATED_ERRORS, WORST_ERROR
from seqsure.pool.observations import QUALITIES, Observations
from seqsure.pool.pileup import UNKNOWN

LEAST_READS = 2  # of an allele, over all pools, for a site to be called variable

_USUAL_RATE = 1e-3  # of one given wrong base
_PRIOR_ERRORS = 3  # what a broader estimate is worth beside the errors that were counted
_SHAPES = np.array([0.25, 0.5, 1, 2, 4, 8, 16, 64, 256])
_USUAL_SHAPE = 2
_RAREST_VARIANT = 0.005  # in one pool: rarer alleles are taken for errors while the rates are learnt
_PLAINLY_VARIANT = 0.02  # and commoner ones for variants, at the start
_MOST_VARIANTS = 0.05  # as a share of all possible alleles
_SITES_TO_FIT = 15_000
_ROUNDS = 5
_BEST_ERROR = 1e-5  # no quality is believed beyond this


@dataclass(frozen=True)
class ErrorModel:
    rates: Floats  # pools x true base x base shown
    shape: float

    def expected(self, depths: Floats | Ints, reference: Bytes) -> Floats:
        """Errors for each site, pool and allele, given `depths` (sites x pools)."""
        return np.asarray(self.rates.transpose(1, 0, 2)[reference] * depths[..., None])

    def chances(self, counts: Floats | Ints, reference: Bytes) -> Floats:
        """The p-value of each site and allele, given `counts` of sites x pools x alleles."""
        return chance_as_errors(counts, self.expected(counts.sum(axis=2), reference), self.shape)


def usual_errors(pools: int) -> ErrorModel:
    return ErrorModel(np.tile(_USUAL_RATE * (1 - np.eye(4)), (pools, 1, 1)), _USUAL_SHAPE)


def fit_errors(counts: Ints, reference: Bytes) -> ErrorModel:
    """Fit a mixture of errors and true variants to `counts` (sites x pools x bases) by EM."""
    usable = np.flatnonzero((counts.sum(axis=1).argmax(axis=1) == reference) & counts.any(axis=(1, 2)))
    usable = usable[:: 1 + len(usable) // _SITES_TO_FIT]
    counts, reference = counts[usable], reference[usable]
    model = usual_errors(counts.shape[1])
    if not len(usable):
        return model
    depths, wrong = counts.sum(axis=2), reference[:, None] != np.arange(4)
    seen, total = counts.sum(axis=1)[wrong], np.repeat(depths.sum(axis=1), 3)
    as_variant = np.log(_chance_if_variant(seen, total, _RAREST_VARIANT / counts.shape[1]) + 1e-300)
    values, which = np.unique(seen, return_inverse=True)
    shapes = _SHAPES[:, None]
    constants = (gammaln(values + shapes) - gammaln(shapes) - gammaln(values + 1))[:, which]
    is_error = (counts <= 2 + _PLAINLY_VARIANT * depths[..., None]).all(axis=1)[wrong].astype(float)
    for _ in range(_ROUNDS):
        weights = np.zeros(wrong.shape)
        weights[wrong] = is_error
        errors, bases = _tallies(counts, depths, reference, weights)
        rates = errors / bases * (1 - np.eye(4))
        # A site is judged by the others alone: in a short, deep target a variant would set its own rate.
        others = errors.transpose(1, 0, 2)[reference] - counts * weights[:, None]
        others /= bases.transpose(1, 0, 2)[reference] - depths[..., None] * weights[:, None]
        mean = np.einsum("spa,sp->sa", others, depths)[wrong]
        as_error = (
            constants
            + seen * np.log(mean)
            + shapes * np.log(shapes)
            - (seen + shapes) * np.log(mean + shapes)
        )
        variants = np.clip(1 - is_error.mean(), 1e-4, _MOST_VARIANTS)
        odds = as_error - as_variant + np.log((1 - variants) / variants)
        best = np.argmax(np.logaddexp(odds, 0).sum(axis=1) - np.log(_SHAPES / _USUAL_SHAPE) ** 2 / 2)
        model, is_error = ErrorModel(rates, float(_SHAPES[best])), expit(odds[best])
    return model


def _chance_if_variant(seen: Ints, depth: Ints, rarest: float) -> Floats:
    """The chance of a count, for frequencies whose density is 1/p from `rarest` up."""
    some = np.maximum(seen, 1)
    density = np.where(seen > 0, (1 - gammainc(some, rarest * depth)) / some, exp1(rarest * depth))
    return np.asarray(density / -math.log(rarest))


def _tallies(counts: Ints, depths: Ints, reference: Bytes, weights: Floats) -> tuple[Floats, Floats]:
    """Each pool's errors and bases for each substitution, with a few more at its rate of them all."""
    own = [reference == base for base in range(4)]
    errors = np.stack([np.einsum("spa,sa->pa", counts[rows], weights[rows]) for rows in own], axis=1)
    bases = np.stack([depths[rows].T @ weights[rows] for rows in own], axis=1)
    overall = (errors.sum(axis=(1, 2)) + 1) / (bases.sum(axis=(1, 2)) + 1 / _USUAL_RATE)
    return errors + _PRIOR_ERRORS, bases + _PRIOR_ERRORS / overall[:, None, None]


def errors_by_quality(plain: Observations, reference: Bytes) -> Floats:
    """The real error rate of each quality at sites that do not vary, shrunk towards the stated one."""
    qualities, stated = plain.seen["quality"], np.maximum(STATED_ERRORS, _BEST_ERROR)
    bases = np.bincount(qualities, minlength=QUALITIES)
    errors = np.bincount(qualities, plain.seen["allele"] != reference[plain.site], QUALITIES)
    scaled = stated * (errors.sum() + _PRIOR_ERRORS) / (bases @ stated + _PRIOR_ERRORS)
    # Reads with no qualities claim the best, so the prior is never worth more than a thousand bases.
    worth = np.minimum(_PRIOR_ERRORS / scaled, 1000)
    return np.asarray(np.minimum((errors + worth * scaled) / (bases + worth), WORST_ERROR))


def baseline(counts: Ints, reference: Bytes) -> Bytes:
    """The base that errors depart from: the reference's, or where that is unknown the commonest."""
    return np.where(reference == UNKNOWN, counts.sum(axis=1).argmax(axis=1), reference).astype(np.uint8)


def chance_as_errors(counts: Floats | Ints, expected: Floats, shape: float) -> Floats:
    """The p-value of each site and allele, given arrays of sites x pools x alleles."""

    def tail(count: Floats | Ints, mean: Floats) -> Floats:
        chances = np.ones(mean.shape)
        above = (count > mean) & (mean > 0)
        chances[above] = betainc(count[above], shape, mean[above] / (mean[above] + shape))
        return chances

    return over_all_tests(tail(counts.sum(axis=1), expected.sum(axis=1)), tail(counts, expected))


def over_all_tests(shared: Floats, private: Floats) -> Floats:
    """Each pool is tested for a private allele and their sum for a shared one.

    This is Bonferroni's correction for those tests, and for the three alleles that a site can have.
    """
    pools = private.shape[1]
    chances = 2 * np.minimum(shared, pools * private.min(axis=1)) if pools > 1 else shared
    return np.asarray(np.minimum(3 * chances, 1))


def screen(counts: Ints, reference: Bytes, model: ErrorModel, threshold: float) -> Bools:
    """Quickly mark every position that could pass `threshold`. `counts` is positions x pools x bases."""
    possible = np.zeros(len(counts), np.bool_)
    _screen(
        counts,
        reference,
        model.rates,
        float(model.shape),
        math.log(threshold / 3),
        np.zeros((2, 4)),
        possible,
    )
    return possible


@kernel
def _screen(
    counts: Ints, reference: Bytes, rates: Floats, shape: float, limit: float, sums: Floats, possible: Bools
) -> None:
    pools = counts.shape[1]
    in_one = limit - math.log(pools)
    for position in range(len(possible)):
        base, shown = reference[position], 0
        if _most_other_reads(counts[position], base) < LEAST_READS:
            continue
        for allele in range(4):
            sums[0, allele] = sums[1, allele] = 0
        for pool in range(pools):
            depth = 0
            for allele in range(4):
                depth += counts[position, pool, allele]
            for allele in range(4 if depth else 0):
                count = counts[position, pool, allele]
                mean = depth * rates[pool, base, allele] if base != UNKNOWN else 0.0
                sums[0, allele], sums[1, allele] = sums[0, allele] + count, sums[1, allele] + mean
                possible[position] |= pools > 1 and _is_unlikely(count, mean, shape, in_one)
        for allele in range(4):
            shown += sums[0, allele] >= LEAST_READS
            possible[position] |= _is_unlikely(sums[0, allele], sums[1, allele], shape, limit)
        possible[position] |= base == UNKNOWN and shown > 1


@step
def _most_other_reads(counts: Ints, base: int) -> int:
    """Of any one allele but `base`, over all pools."""
    a = c = g = t = 0
    for pool in range(len(counts)):
        a, c, g, t = a + counts[pool, 0], c + counts[pool, 1], g + counts[pool, 2], t + counts[pool, 3]
    return max(a * (base != 0), c * (base != 1), g * (base != 2), t * (base != 3))


@step
def _is_unlikely(count: float, mean: float, shape: float, limit: float) -> bool:
    """The chance of exactly this count, which is less than that of the whole tail, is below the limit."""
    if count < LEAST_READS or count <= 1.001 * mean + 1 or mean == 0:
        return False
    ways = math.lgamma(count + shape) - math.lgamma(shape) - math.lgamma(count + 1.0)
    return ways + count * math.log(mean / (mean + shape)) - shape * math.log1p(mean / shape) < limit
