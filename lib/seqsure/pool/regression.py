"""Weighted least squares of the pools' frequencies at every site, with weights that follow each depth."""

from typing import NamedTuple

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.kernels import kernel, step
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast, Noise

_ALIASED = 1e-10  # a column with less of its spread left is made of earlier ones


class Fit(NamedTuple):
    """A value for each site."""

    mean: Floats
    effect: Floats  # the last column's coefficient
    information: Floats  # Σwx² of that column, less all that the others explain
    cubes: Floats  # Σwx³
    fourths: Floats  # Σwx⁴
    draws: Floats  # Σw
    explained: Floats  # sums of squares: of the tested columns,
    residual: Floats  # and of what no column explains
    tested: Floats  # the degrees of freedom of each
    spare: Floats
    log_determinant: Floats  # of X'WX, without the tested columns

    @property
    def binomial(self) -> Floats:
        """pq."""
        return self.mean * (1 - self.mean)


def regress(rows: Frequencies, contrast: Contrast, noise: Noise) -> Fit:
    out = np.zeros((len(rows), len(Fit._fields)))
    columns, blocks = contrast.columns, int(contrast.block.max()) + 1
    scratch = np.empty((len(columns) + 2, len(contrast.pools))), np.empty(len(columns)), np.empty((2, blocks))
    design = (columns, len(columns) - contrast.tested, contrast.block)
    _regress(rows.share, rows.depth, noise.fixed, noise.per_read, *design, *scratch, out)
    return Fit(*np.ascontiguousarray(out.T))


def group_means(rows: Frequencies, group: Ints, noise: Noise) -> tuple[Floats, Floats]:
    """Each group's weighted mean (NaN where it has no reads) and its total weight, as groups x sites."""
    sums, weights = np.zeros((2, int(group.max()) + 1, len(rows)))
    _sum_groups(rows.share, rows.depth, noise.fixed, noise.per_read, group, sums, weights)
    return np.divide(sums, weights, out=np.full(sums.shape, np.nan), where=weights > 0), weights


@kernel
def _sum_groups(
    share: Floats, depth: Floats, fixed: Floats, per_read: Floats, group: Ints, sums: Floats, weights: Floats
) -> None:
    for row in range(len(share)):
        for pool in range(len(group)):
            weight = depth[row, pool] / (fixed[pool] * depth[row, pool] + per_read[pool])
            sums[np.uint64(group[pool]), row] += weight * share[row, pool]
            weights[np.uint64(group[pool]), row] += weight


@kernel
def _regress(
    share: Floats,
    depth: Floats,
    fixed: Floats,
    per_read: Floats,
    columns: Floats,
    covariates: int,
    block: Ints,
    work: Floats,
    norms: Floats,
    by_block: Floats,
    out: Floats,
) -> None:
    """Gram and Schmidt's method, which drops a column that missing pools have made redundant."""
    weights, rest = work[-1], work[-2]
    for row in range(len(share)):
        total = mean = spare = explained = tested = log_determinant = 0.0
        for pool in range(len(block)):
            weights[pool] = depth[row, pool] / (fixed[pool] * depth[row, pool] + per_read[pool])
            rest[pool] = share[row, pool]
            total, mean = total + weights[pool], mean + weights[pool] * rest[pool]
            spare += weights[pool] > 0
        _centre(rest, weights, block, by_block)
        for number in range(by_block.shape[1]):
            if by_block[0, number] > 0:
                spare, log_determinant = spare - 1, log_determinant + np.log(by_block[0, number])
        for number in range(len(columns)):
            column = work[number]
            norm = norms[number] = _new_part(columns, number, weights, block, by_block, norms, work)
            if norm:
                effect = _remove(rest, column, weights, norm)
                spare -= 1
                if number < covariates:
                    log_determinant += np.log(norm)
                else:
                    explained, tested = explained + effect * effect * norm, tested + 1
                    out[row, 1], out[row, 2] = effect, norm
                    out[row, 3], out[row, 4] = _higher_moments(column, weights)
        out[row, 0], out[row, 5], out[row, 6] = mean / max(total, 1e-300), total, explained
        out[row, 7], out[row, 8] = _dot(rest, rest, weights), tested
        out[row, 9], out[row, 10] = spare, log_determinant


@step
def _new_part(
    columns: Floats, number: int, weights: Floats, block: Ints, by_block: Floats, norms: Floats, work: Floats
) -> float:
    """Put in `work` what the blocks and earlier columns leave of a column, and return its Σwx²."""
    column = work[number]
    for pool in range(len(block)):
        column[pool] = columns[number, pool]
    whole = _dot(column, column, weights)
    _centre(column, weights, block, by_block)
    for earlier in range(number):
        if norms[earlier]:
            _remove(column, work[earlier], weights, norms[earlier])
    norm = _dot(column, column, weights)
    return norm if norm > _ALIASED * whole else 0.0


@step
def _centre(values: Floats, weights: Floats, block: Ints, by_block: Floats) -> None:
    for number in range(by_block.shape[1]):
        by_block[0, number] = by_block[1, number] = 0
    for pool in range(len(block)):
        by_block[0, np.uint64(block[pool])] += weights[pool]
        by_block[1, np.uint64(block[pool])] += weights[pool] * values[pool]
    for number in range(by_block.shape[1]):
        by_block[1, number] /= max(by_block[0, number], 1e-300)
    for pool in range(len(block)):
        values[pool] -= by_block[1, np.uint64(block[pool])]


@step
def _remove(values: Floats, column: Floats, weights: Floats, norm: float) -> float:
    """Take from `values` what `column` explains, and return its coefficient."""
    slope = _dot(values, column, weights) / norm
    for pool in range(len(weights)):
        values[pool] -= slope * column[pool]
    return slope


@step
def _dot(first: Floats, second: Floats, weights: Floats) -> float:
    total = 0.0
    for pool in range(len(weights)):
        total += weights[pool] * first[pool] * second[pool]
    return total


@step
def _higher_moments(column: Floats, weights: Floats) -> tuple[float, float]:
    cubes = fourths = 0.0
    for pool in range(len(weights)):
        cube = weights[pool] * column[pool] * column[pool] * column[pool]
        cubes, fourths = cubes + cube, fourths + cube * column[pool]
    return cubes, fourths
