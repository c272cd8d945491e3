"""Measures the four factors of Chen and colleagues (2012), and how well corrected counts fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc, erf

from seqsure.arrays import Bools, Floats, Ints
from seqsure.pool.bias_sample import BiasSample, Unit
from seqsure.pool.factors import Factors

WORST_BIAS_ERROR = 0.015  # a reference bias with a larger standard error would add more than it takes away
_LEAST_SITES = 10  # for that standard error to mean anything
_HETEROZYGOTE_DEPTH = 10  # effective, for a heterozygote to be told from the reads alone
_HETEROZYGOTE_READS, _HETEROZYGOTE_SHARE = 2.5, 0.15  # that each of its alleles then needs
_LEAST_EXPECTED = 2.5  # reads in a cell, for a χ² test
_BIASES = np.linspace(0.1, 0.9, 81)


@dataclass(frozen=True)
class SiteErrors:
    """A value for each unit at each covered site that does not vary."""

    depth: Floats
    raw: Floats  # the share of its bases that are wrong
    corrected: Floats

    @classmethod
    def of(cls, sample: BiasSample) -> "SiteErrors":
        plain = sample[sample.regular & ~sample.variable]
        depth = plain.counts.sum(axis=2, dtype=float)
        right, left = (
            plain.of_allele(values, plain.reference)[depth > 0] for values in (plain.counts, plain.shares)
        )
        return cls(depth[depth > 0], 1 - right / depth[depth > 0], np.maximum(1 - left, 0))

    @property
    def rate(self) -> float:
        return float(self.depth @ self.raw / max(self.depth.sum(), 1))

    @property
    def shape(self) -> float:
        """Of the gamma distribution of rates, from the pairs of errors that share a site."""
        wrong = self.depth * self.raw
        expected = self.rate**2 * (self.depth @ (self.depth - 1))
        excess = (wrong @ (wrong - 1) - expected + 10) / (expected + 10)  # ten pairs favour a shape of 1
        return float(1 / np.clip(excess, 1e-3, 100))

    def by_depth(self) -> dict[str, Floats | Ints]:
        doublings, which = np.unique(np.log2(self.depth).astype(int), return_inverse=True)
        sites, bases = np.bincount(which), np.bincount(which, self.depth)
        return {
            "min_depth": 2**doublings,
            "max_depth": 2 ** (doublings + 1) - 1,
            "sites": sites,
            "error_rate": np.bincount(which, self.depth * self.raw) / bases,
            "corrected_error_rate": np.bincount(which, self.depth * self.corrected) / bases,
            "error_free": np.bincount(which, self.raw == 0) / sites,
            "corrected_error_free": np.bincount(which, self.corrected < 1e-6) / sites,
        }


@dataclass(frozen=True)
class Biallelic:
    """Sites x units, with the reference and the alternate allele along the first axis of the first two."""

    counts: Floats
    weights: Floats
    share: Floats  # of the alternate allele among the two

    @classmethod
    def of(cls, sample: BiasSample, alternate: Ints) -> "Biallelic":
        counts, weights, shares = (
            np.stack([sample.of_allele(values, allele) for allele in (sample.reference, alternate)])
            for values in (sample.counts, sample.weights, sample.shares)
        )
        return cls(counts, weights, shares[1] / np.maximum(shares.sum(axis=0), 1e-12))

    @property
    def depth(self) -> Floats:
        return np.asarray(self.weights.sum(axis=0))

    @property
    def leeway(self) -> Floats:
        """How far from half its reads a confident heterozygote's allele may lie."""
        return np.asarray(self.depth / 2 - np.maximum(_HETEROZYGOTE_READS, _HETEROZYGOTE_SHARE * self.depth))

    def confident_heterozygotes(self) -> Bools:
        balanced = np.abs(self.share - 0.5) * self.depth < self.leeway
        return np.asarray((self.depth >= _HETEROZYGOTE_DEPTH) & balanced)

    def called(self) -> Floats:
        """Each individual's share of the alternate allele, or NaN where too few reads can tell."""
        genotypes = np.where(self.confident_heterozygotes(), 0.5, self.share.round())
        return np.where(self.depth >= _HETEROZYGOTE_DEPTH, genotypes, np.nan)


@dataclass(frozen=True)
class ReferenceBias:
    value: float
    standard_error: float
    sites: int
    source: str

    @classmethod
    def from_genotypes(cls, seen: Biallelic, truth: Floats, blur: Floats) -> "ReferenceBias | None":
        """`truth` is each unit's known frequency, and `blur` the variance over pq that unequal shares add."""
        used = (truth > 0) & (truth < 1) & (seen.depth > 0)
        site, unit = np.nonzero(used)
        weight, truth, share = 1 / (1 / seen.depth[used] + blur[unit]), truth[used], seen.share[used]

        def expected(bias: float) -> Floats:
            return np.asarray(truth * (1 - bias) / (truth * (1 - bias) + (1 - truth) * bias))

        value = float(np.interp(0, [weight @ (share - expected(bias)) for bias in _BIASES], _BIASES))
        mean = expected(value)
        slope = float(weight @ (mean * (1 - mean))) / (value * (1 - value))
        return cls._of(value, site, weight * (share - mean), slope, "known genotypes")

    @classmethod
    def from_reads(cls, seen: Biallelic, heterozygous: Bools) -> "ReferenceBias | None":
        """Choosing balanced sites hides part of the bias: as much as it takes from their variance."""
        depth, excess = seen.depth[heterozygous], 0.5 - seen.share[heterozygous]
        z = 2 * seen.leeway[heterozygous] / np.sqrt(depth)
        slopes = depth * (1 - z * np.sqrt(2 / np.pi) * np.exp(-z * z / 2) / erf(z / np.sqrt(2)))
        shift = float(depth @ excess / max(slopes.sum(), 1))
        residuals, site = depth * excess - slopes * shift, np.nonzero(heterozygous)[0]
        return cls._of(0.5 + shift, site, residuals, slopes.sum(), "confident heterozygotes")

    @classmethod
    def _of(
        cls, value: float, site: Ints, residuals: Floats, slope: float, source: str
    ) -> "ReferenceBias | None":
        """A site's units share its quirks, so the standard error counts sites."""
        if (sites := len(np.unique(site))) < _LEAST_SITES:
            return None
        error = np.sqrt((np.bincount(site, residuals) ** 2).sum() * sites / (sites - 1)) / slope
        return cls(float(np.clip(value, _BIASES[0], _BIASES[-1])), float(error), sites, source)


def amplification(sample: BiasSample, units: Sequence[Unit], pools: Sequence[str]) -> dict[str, Any]:
    """A row for each unit. Its amplification is its reads for each molecule."""
    reads, molecules = (
        values[sample.regular].sum(axis=2, dtype=float) for values in (sample.counts, sample.weights)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, pool = reads.sum(axis=0) / molecules.sum(axis=0), np.array([unit.pool for unit in units])
        scatter = np.divide(
            (reads - mean * molecules) ** 2, molecules**2, out=np.zeros(reads.shape), where=reads > 0
        )
        return {
            "pool": [pools[unit.pool] for unit in units],
            "sample": [unit.name for unit in units],
            "depth": reads.sum(axis=0) / len(reads),
            "effective_depth": molecules.sum(axis=0) / len(reads),
            "share_of_pool": molecules.sum(axis=0) / np.bincount(pool, molecules.sum(axis=0))[pool],
            "amplification": mean,
            "amplification_sd": np.sqrt(scatter.sum(axis=0) / (reads > 0).sum(axis=0)),
        }


def fitted_factors(
    sample: BiasSample,
    units: Sequence[Unit],
    table: dict[str, Any],
    errors: SiteErrors,
    bias: ReferenceBias | None,
    share_cv: float,
) -> Factors:
    """`share_cv` stands unless barcodes show the shares themselves."""
    reads, molecules, copies = (
        float(values[sample.regular].sum(dtype=float)) + 1e-9
        for values in (sample.counts, sample.weights, sample.copies)
    )
    pool = np.array([unit.pool for unit in units])

    def cv_within_pools(values: Floats) -> float | None:
        own, values = pool[values > 0], values[values > 0]
        relative = values * np.bincount(own)[own] / np.bincount(own, values)[own]
        freedom = len(own) - len(np.unique(own))
        return float(min(np.sqrt(((relative - 1) ** 2).sum() / freedom), 10)) if freedom else None

    return Factors(
        error_rate=min(errors.rate, 0.5),
        error_shape=errors.shape,
        reference_bias=bias.value if bias and bias.standard_error <= WORST_BIAS_ERROR else None,
        duplicate_share=float(np.clip(1 - molecules / reads, 0, 0.9999)),
        copies_cv=float(np.sqrt(np.clip(copies * molecules / reads**2 - 1, 0, 1e4))),
        amplification_cv=cv_within_pools(table["amplification"]),
        share_cv=cv_within_pools(table["effective_depth"]) or share_cv,
    )


@dataclass(frozen=True)
class FitTests:
    """Pearson's χ² at each site or heterozygote."""

    statistics: Floats
    freedom: Floats

    @classmethod
    def of_alleles(cls, alternate: Floats, depth: Floats, bias: float) -> "FitTests":
        """Against the binomial distribution."""
        statistics = (alternate - depth * (1 - bias)) ** 2 / (depth * bias * (1 - bias))
        return cls(statistics, np.ones(len(depth)))

    @classmethod
    def of_shares(cls, depths: Floats, pool: Ints, deep: Floats) -> "FitTests":
        """Against the multinomial distribution of a pool's individuals. `deep` decides where to test."""
        statistics, freedom = [np.zeros(0)], [np.zeros(0)]
        for number in np.unique(pool):
            own = (pool == number) & depths.any(axis=0)
            counts = depths[deep[:, own].sum(axis=1) >= _LEAST_EXPECTED * own.sum()][:, own]
            if own.sum() > 1 and len(counts):
                expected = np.outer(counts.sum(axis=1), depths[:, own].sum(axis=0)) / depths[:, own].sum()
                statistics.append(((counts - expected) ** 2 / expected).sum(axis=1))
                freedom.append(np.full(len(counts), own.sum() - 1.0))
        return cls(np.concatenate(statistics), np.concatenate(freedom))

    @property
    def p_values(self) -> Floats:
        return np.asarray(chdtrc(self.freedom, self.statistics))


def goodness_of_fit(
    sample: BiasSample, units: Sequence[Unit], seen: Biallelic, heterozygous: Bools, bias: float
) -> dict[tuple[str, str], FitTests]:
    """The tests that the reads allow, by what is tested and whether before or after correction."""
    cells = heterozygous & (seen.depth >= 2 * _LEAST_EXPECTED)
    pool = np.array([unit.pool for unit in units])
    reads, molecules = (
        values[sample.regular].sum(axis=2, dtype=float) for values in (sample.counts, sample.weights)
    )
    tests = {
        ("alleles", "raw"): FitTests.of_alleles(seen.counts[1][cells], seen.counts.sum(axis=0)[cells], 0.5),
        ("alleles", "corrected"): FitTests.of_alleles(
            (seen.share * seen.depth)[cells], seen.depth[cells], bias
        ),
        ("individuals", "raw"): FitTests.of_shares(reads, pool, molecules),
        ("individuals", "corrected"): FitTests.of_shares(molecules, pool, molecules),
    }
    return {name: own for name, own in tests.items() if len(own.statistics)}


@dataclass(frozen=True, kw_only=True)
class BiasRun:
    factors: Factors
    errors: SiteErrors
    bias: ReferenceBias | None
    heterozygotes: Biallelic  # flattened
    amplification: dict[str, Any]
    fit: dict[tuple[str, str], FitTests]
    accuracy: dict[str, Any]
    truth: str  # what `accuracy` was measured against
    has_individuals: bool
    left_out: dict[str, int]
    notes: Sequence[str]

    @property
    def fit_table(self) -> dict[str, Any]:
        tests = self.fit.values()
        return {
            "test": [name for name, _ in self.fit],
            "counts": [stage for _, stage in self.fit],
            "tests": [len(own.statistics) for own in tests],
            "failing": [(own.p_values < 0.05).mean() for own in tests],
            "dispersion": [own.statistics.sum() / own.freedom.sum() for own in tests],
        }
