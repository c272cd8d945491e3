"""Tests of whether an allele's frequency differs between groups of pools, or follows a trait."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc, ndtr, stdtr

from seqsure.arrays import Floats
from seqsure.pool import dispersion, paired
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast, Noise, Test
from seqsure.pool.dispersion import Dispersion
from seqsure.pool.regression import Fit, regress

SMALLEST_P = 1e-300
_GUESSED_CHROMOSOMES = 100.0  # where the search for an unknown pool size starts
_NO_SCATTER = 1e-12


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
        if (used := (fit.spare > 0) & (fit.binomial > 0)).any():
            learnt = dispersion.from_replicates(fit.residual[used] / fit.binomial[used], fit.spare[used])
        else:
            used = (fit.tested == contrast.tested) & (fit.binomial > 0)
            learnt = dispersion.from_bulk(fit.explained[used] / fit.binomial[used], contrast.tested)
        return replace(tester, noise=noise, dispersion=learnt)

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
        skewness = (1 - 2 * fit.mean) * fit.lopsidedness * np.sqrt(scale / fit.binomial / fit.information**3)
        upper, lower = _unskewed(fit.effect / error, skewness)
        return Tested(fit.effect, error, stdtr(freedom, -upper) + stdtr(freedom, -lower))

    def _cmh(self, rows: Frequencies) -> Tested:
        tables, scale = paired.Tables.of(rows, self.contrast, self.noise), self.dispersion.scale
        score, weight, spread = (
            tables.score,
            tables.weight.sum(axis=1),
            np.sqrt(scale * tables.variance.sum(axis=1)),
        )
        upper, lower = _unskewed(score / spread, scale**2 * tables.third_moment.sum(axis=1) / spread**3)
        return Tested(score / weight, spread / weight, ndtr(-upper) + ndtr(-lower))


def _unskewed(statistic: Floats, skewness: Floats) -> tuple[Floats, Floats]:
    """How far out ±|statistic| lie on a normal scale, by Wilson and Hilferty's cube root.

    Where one group has far fewer draws than the other, a rare allele gives the statistic one long tail.
    """

    def distance(skew: Floats) -> Floats:
        root = np.cbrt(1 + skew * np.abs(statistic) / 2)
        return np.asarray(3 * np.abs(statistic) / (root * root + root + 1) + skew / 6)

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
