"""Tests of whether an allele's frequency differs between groups of pools, or follows a trait."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri, fdtrc, ndtr, stdtr

from seqsure.arrays import Floats
from seqsure.pool import dispersion, paired
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast, Noise, Test
from seqsure.pool.dispersion import Dispersion
from seqsure.pool.regression import Fit, regress

SMALLEST_P = 1e-300
_GUESSED_CHROMOSOMES = 100.0  # where the search for an unknown pool size starts
_LEAST_DISPERSION = 0.01  # beside that guess; with known sizes, nothing can make it less than 1
_CERTAIN = 1e6  # degrees of freedom
_NO_SCATTER = 1e-12
_MOST_KURTOSIS, _FURTHEST = 0.2, 4.5  # beyond these, a series in the kurtosis cannot be trusted


@dataclass(frozen=True)
class Tested:
    """A value for each site. One that cannot be tested has a NaN p-value."""

    effect: Floats
    standard_error: Floats
    p_value: Floats


@dataclass(frozen=True)
class Tester:
    """A test, with all that it has learnt from a sample of the sites."""

    test: Test
    contrast: Contrast
    noise: Noise
    dispersion: Dispersion = Dispersion(1.0, 0.0)  # noqa: RUF009 (it is frozen)
    effective_size: float | None = None

    @classmethod
    def learn(
        cls, test: Test, contrast: Contrast, sample: Frequencies, effective_size: float | None = None
    ) -> "Tester":
        pools, sample = len(contrast.pools), sample.common()
        if test == "t":
            return cls(test, contrast, Noise.equal(pools))
        chromosomes = (
            np.full(pools, _GUESSED_CHROMOSOMES) if contrast.chromosomes is None else contrast.chromosomes
        )
        if contrast.generations is not None and effective_size is None:
            effective_size = paired.estimate_effective_size(sample, contrast, chromosomes)
        noise = Noise.of_sampling(chromosomes, paired.drift(contrast, effective_size))
        tester = cls(test, contrast, noise, effective_size=effective_size)
        if test == "cmh":
            scale = max(paired.Tables.of(sample, contrast, noise).disagreement(), 1.0)
            return replace(tester, dispersion=Dispersion(scale, np.inf))
        noise = dispersion.balance_stages(sample, contrast, noise)
        fit = regress(sample, contrast, noise)
        tester = replace(tester, noise=noise)
        if (used := (fit.spare > 0) & (fit.binomial > 0)).any():
            squares = fit.residual[used] / fit.binomial[used]
            return replace(tester, dispersion=dispersion.from_replicates(squares, fit.spare[used]))
        least = 1.0 if contrast.chromosomes is not None else _LEAST_DISPERSION
        learnt = Dispersion(1.0, _CERTAIN)
        for _ in range(2):  # the statistics are χ² only once their shape is mended, which needs the scale
            p_values = replace(tester, dispersion=replace(learnt, freedom=_CERTAIN))(sample).p_value
            statistics = learnt.scale * chdtri(contrast.tested, p_values[~np.isnan(p_values)])
            learnt = dispersion.from_bulk(statistics, contrast.tested, least)
        return replace(tester, dispersion=learnt)

    def __call__(self, rows: Frequencies) -> Tested:
        with np.errstate(divide="ignore", invalid="ignore"):
            tested = (
                self._cmh(rows)
                if self.test == "cmh"
                else self._f_test(regress(rows, self.contrast, self.noise))
            )
        return replace(tested, p_value=np.clip(tested.p_value, SMALLEST_P, 1))

    def _f_test(self, fit: Fit) -> Tested:
        scale, freedom = self.dispersion.moderated(fit.residual / fit.binomial, fit.spare)
        variance = scale * fit.binomial
        variance[(fit.tested == 0) | (freedom < 1) | ~(variance > _NO_SCATTER)] = np.nan
        if self.contrast.tested > 1:
            nothing = np.full(len(variance), np.nan)
            return Tested(nothing, nothing, fdtrc(fit.tested, freedom, fit.explained / fit.tested / variance))
        error = np.sqrt(variance / fit.information)
        if self.test == "t":
            return Tested(fit.effect, error, 2 * stdtr(freedom, -np.abs(fit.effect / error)))
        pq, squared = fit.binomial, fit.information**2
        skewness = (1 - 2 * fit.mean) * fit.cubes * np.sqrt(scale / (pq * squared * fit.information))
        kurtosis = scale * ((1 - 6 * pq) * fit.fourths / squared - 3 * (1 - 4 * pq) / fit.draws) / pq
        upper, lower = _as_normal(fit.effect / error, skewness, kurtosis)
        return Tested(fit.effect, error, stdtr(freedom, -upper) + stdtr(freedom, -lower))

    def _cmh(self, rows: Frequencies) -> Tested:
        tables, scale = paired.Tables.of(rows, self.contrast, self.noise), self.dispersion.scale
        score, weight, spread = (
            tables.score,
            tables.weight.sum(axis=1),
            np.sqrt(scale * tables.variance.sum(axis=1)),
        )
        third, fourth = (cumulant.sum(axis=1) for cumulant in tables.cumulants())
        fourth *= self.effective_size is None  # drift lengthens the tails that few draws would cut short
        upper, lower = _as_normal(score / spread, scale**2 * third / spread**3, scale**3 * fourth / spread**4)
        return Tested(score / weight, spread / weight, ndtr(-upper) + ndtr(-lower))


def _as_normal(statistic: Floats, skewness: Floats, kurtosis: Floats) -> tuple[Floats, Floats]:
    """How far out ±|statistic| lie on a normal scale.

    Where one group has far fewer draws, a rare allele gives the statistic one long tail, which Wilson and
    Hilferty's cube root takes in. Few draws cut both tails short: Cornish and Fisher's term lets them out.
    """
    size, excess = np.abs(statistic), np.clip(kurtosis - 1.5 * skewness**2, -_MOST_KURTOSIS, _MOST_KURTOSIS)
    stretch = 1 - excess * (np.minimum(size, _FURTHEST) ** 2 - 3) / 24

    def distance(skew: Floats) -> Floats:
        root = np.cbrt(1 + skew * size / 2)
        return np.asarray(3 * size * stretch / (root * root + root + 1) + skew / 6)

    return distance(skewness), distance(-skewness)


class FalseDiscoveries:
    """Benjamini and Hochberg's q-values. It sorts `p_values` in place, and holds as many numbers again."""

    def __init__(self, p_values: Floats) -> None:
        p_values.sort()
        self.ranked = p_values
        q_values = np.arange(1.0, len(p_values) + 1)
        np.divide(p_values, q_values, out=q_values)
        q_values *= len(p_values)
        np.minimum.accumulate(q_values[::-1], out=q_values[::-1])
        steps = np.append(
            q_values[1:] > q_values[:-1], True
        )  # far fewer than the p-values, and quicker to search
        self._limits, self._q_values = p_values[steps], q_values[steps]

    def q_values(self, p_values: Floats) -> Floats:
        return np.asarray(self._q_values[np.searchsorted(self._limits, p_values)])

    def count(self, fdr: float) -> int:
        passing = self._limits[self._q_values <= fdr]
        return int(np.searchsorted(self.ranked, passing[-1], "right")) if len(passing) else 0
