"""Whether an allele is more than errors, judged by the quality of each base that shows it.

Three good bases can prove an allele that ten poor ones cannot. The test is a likelihood ratio between an
allele of frequency p and errors whose rate differs from site to site as the `ErrorModel` says.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from seqsure.arrays import Bytes, Floats, Ints, Records
from seqsure.kernels import kernel
from seqsure.pool.calibration import Calibration
from seqsure.pool.duplicates import end_of_key, read_weight
from seqsure.pool.error_rates import over_all_tests
from seqsure.pool.observations import Observations


def chance_by_quality(
    observed: Sequence[Sequence[Observations]],
    rows: Ints,
    baseline: Bytes,
    shares: Floats,
    learnt: Calibration,
    duplicates: bool,
) -> Floats:
    """The p-value of each allele at some `rows` of the sites, whose `shares` are rows x pools x alleles."""
    model, shares = learnt.errors, np.nan_to_num(shares)
    depths = np.stack([sum(unit.depths[rows] for unit in units) for units in observed], axis=1)[..., None]
    shared = (shares * depths).sum(axis=1) / np.maximum(depths.sum(axis=1), 1)
    sums = np.zeros((len(observed), 5, len(rows), 4))
    for number, (units, own) in enumerate(zip(observed, learnt.pools, strict=True)):
        # Damage strikes good bases too: so does a substitution's excess, and the scatter of sites' rates.
        rates, mean = model.rates[number][baseline], model.rates[number].sum() / 12
        slope = np.minimum(rates / mean, 1)
        errors = (own.quality_errors / 3, slope, rates - slope * mean, rates * min(model.shape**-0.5, 1))
        redundancy = own.redundancy
        weights = (redundancy.crowding, float(duplicates and not redundancy.templates))
        for unit in units:
            tried = (np.ascontiguousarray(shares[:, number]), shared)
            _sum(unit.bounds, unit.seen, rows, baseline, *weights, *errors, *tried, sums[number])
    reads, count, expected, alone, together = sums.transpose(1, 2, 0, 3)
    private = _chance(alone - shares * reads, count, expected, model.shape)
    totals = (together - shared[:, None] * reads, count, expected)
    gain, count, expected = (values.sum(axis=1) for values in totals)
    return over_all_tests(_chance(gain, count, expected, model.shape), private)


def _chance(gain: Floats, count: Floats, expected: Floats, shape: float) -> Floats:
    """`gain` is the log-likelihood ratio if every site had the mean error rate.

    The tail is that of a Poisson count where reads are few, and that of a normal one where they are many.
    """
    ways = gammaln(count + shape) - gammaln(shape) - count * np.log(shape)
    ratio = np.maximum(
        gain - np.maximum(ways + expected - (count + shape) * np.log1p(expected / shape), 0), 0
    )
    return np.asarray(np.exp(-ratio) / np.sqrt(np.maximum(2 * np.pi * np.minimum(count, 2 * ratio), 1)))


@kernel
def _sum(
    bounds: Ints,
    seen: Records,
    rows: Ints,
    baseline: Bytes,
    crowding: Floats,
    ceiling: float,
    wrong: Floats,
    slope: Floats,
    offset: Floats,
    floor: Floats,
    own: Floats,
    shared: Floats,
    sums: Floats,
) -> None:
    """Add up the reads, each allele's reads and expected errors, and Σ log(1 + p/ε) for both values of p."""
    for row in range(len(rows)):
        first, stop = bounds[rows[row]], bounds[rows[row] + 1]
        depth, reads, errors = stop - first, 0.0, 0.0
        while first < stop:
            end = end_of_key(seen, first, stop)
            weight = read_weight(end - first, depth, crowding, ceiling)
            for index in range(first, end):
                allele, stated = seen[index]["allele"], wrong[seen[index]["quality"]]
                reads, errors = reads + weight, errors + weight * stated
                if allele != baseline[row]:
                    error = max(slope[row, allele] * stated + offset[row, allele], floor[row, allele])
                    sums[1, row, allele] += weight
                    sums[3, row, allele] += weight * np.log1p(own[row, allele] / error)
                    sums[4, row, allele] += weight * np.log1p(shared[row, allele] / error)
            first = end
        for allele in range(4):
            sums[0, row, allele] += reads
            sums[2, row, allele] += slope[row, allele] * errors + offset[row, allele] * reads
