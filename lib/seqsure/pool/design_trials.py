"""The simulation of Chen and colleagues (2012): many studies of one design, and how each turned out.

Individuals of one genotype are drawn together, so a pool takes a dozen random numbers whatever its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri

from seqsure.arrays import Floats, Ints
from seqsure.errors import UsageError
from seqsure.parallel import ordered_map
from seqsure.pool.alleles import Frequencies
from seqsure.pool.association import Tester
from seqsure.pool.contrast import Contrast, Noise
from seqsure.pool.design import Design, genotype_shares
from seqsure.pool.dispersion import Dispersion, from_replicates
from seqsure.pool.factors import FACTORS, Factors
from seqsure.pool.regression import regress
from seqsure.progress import report_progress

ACCURACY_FREQUENCIES = (0.01, *(round(0.05 * step, 2) for step in range(1, 20)), 0.99)
TESTS = ("genotyping", "simplified", "full", "corrected", "chi_square")
MOST_POOLS_DRAWN, MOST_AT_ONCE = 3e8, 4e6  # about 5 minutes; and about 1 GB for each thread
_POOLS_FOR_ACCURACY = 10  # for each study asked for, since a factor's share is a small difference


@dataclass(frozen=True)
class Sequenced:
    """Pools at one site."""

    reads: Floats
    raw: Floats  # the share of reads that show the allele
    molecules: Floats
    corrected: Floats  # what remains of it once duplicates, bias and the mean error are taken out


def draw_genotypes(shares: Floats, size: int, shape: tuple[int, ...], rng: np.random.Generator) -> Ints:
    """The individuals of each pool with 0, 1 and 2 copies, along the first axis."""
    return np.ascontiguousarray(np.moveaxis(rng.multinomial(size, shares, shape), -1, 0))


def allele_share(by_genotype: Floats | Ints) -> Floats:
    return np.asarray((by_genotype[1] / 2 + by_genotype[2]) / np.maximum(by_genotype.sum(axis=0), 1e-300))


def sequence(
    genotypes: Ints, depth: Floats | float, design: Design, factors: Factors, rng: np.random.Generator
) -> Sequenced:
    """`depth` is the mean, which may differ from pool to pool."""

    def summed(count: Floats | Ints, cv: float | None) -> Floats:
        """The total of `count` gamma variables of mean 1."""
        return rng.standard_gamma(count / cv**2) * cv**2 if cv else count.astype(float)

    dna, bias = summed(genotypes, factors.share_cv), 1 / (factors.reference_bias or 0.5) - 1
    share, yielded = allele_share(dna), 1 - factors.duplicate_share
    mean = summed(np.ones(share.shape), design.depth_cv) * depth * yielded
    ref, alt = rng.poisson(mean * (1 - share)), rng.poisson(mean * share * bias)
    ref_reads, alt_reads = (summed(molecules, factors.copies_cv) / yielded for molecules in (ref, alt))
    if factors.amplification_cv:
        amplified = allele_share(dna * summed(genotypes, factors.amplification_cv) / np.maximum(genotypes, 1))
        ref_reads *= (1 - amplified) / np.maximum(1 - share, 1e-12)
        alt_reads *= amplified / np.maximum(share, 1e-12)
    others, shown = (
        np.maximum(reads.round(), 1).astype(np.int64) * (n > 0)
        for reads, n in ((ref_reads, ref), (alt_reads, alt))
    )
    reads, misread = np.maximum(others + shown, 1), np.zeros(share.shape, np.int64)
    if factors.error_rate:
        rate = np.minimum(factors.error_rate * summed(np.ones(share.shape), factors.error_shape**-0.5), 0.75)
        misread = rng.binomial(others, rate / 3) - rng.binomial(shown, rate)
    unbiased = alt / np.maximum(alt + ref * bias, 1e-12)
    corrected = np.clip(unbiased + misread / reads - factors.error_rate * (1 - 4 * unbiased) / 3, 0, 1)
    return Sequenced(
        (others + shown).astype(float),
        (shown + misread) / reads,
        (ref + alt).astype(float),
        corrected * (ref + alt > 0),
    )


@dataclass(frozen=True, kw_only=True)
class Trials:
    design: Design
    factors: Factors
    studies: int = 1000
    alpha: float = 0.05
    seed: int = 1
    threads: int = 2

    def accuracy(self) -> dict[str, Floats]:
        """The RMSE of one pool's frequency under each model, and each factor's share of what they add."""
        rows = ordered_map(self._errors, ACCURACY_FREQUENCIES, self.threads)
        simplified, full, corrected, *alone = np.array(list(rows)).T
        added = np.maximum(np.array(alone) - simplified, 0)
        shares = added / np.where(added.any(axis=0), added.sum(axis=0), np.nan)
        return {
            "frequency": np.array(ACCURACY_FREQUENCIES),
            "rmse_simplified": np.sqrt(simplified),
            "rmse_full": np.sqrt(full),
            "rmse_corrected": np.sqrt(corrected),
            **{f"share_{name}": share.round(3) for name, share in zip(FACTORS, shares, strict=True)},
        }

    def power(self, frequencies: Sequence[float], relative_risks: Sequence[float]) -> dict[str, Floats]:
        """The share of studies in which each of TESTS is significant."""
        cells = [(frequency, risk) for risk in relative_risks for frequency in frequencies]
        drawn = 2 * self.design.pools * self.studies
        if drawn > MOST_AT_ONCE or drawn * len(cells) > MOST_POOLS_DRAWN:
            most = int(min(MOST_AT_ONCE, MOST_POOLS_DRAWN / len(cells)) / 2 / self.design.pools)
            message = f"with these pools, frequencies and risks, at most {most:,} studies can be simulated"
            raise UsageError(f"{message}; lower --simulations, or shorten the lists", parameter="simulations")
        rows = []
        for row in ordered_map(self._significant, cells, self.threads):
            rows.append(row)
            report_progress("Simulating studies", len(rows) / len(cells))
        columns = (*np.array(cells, float).T, *np.array(rows).T)
        return dict(zip(("frequency", "relative_risk", *TESTS), columns, strict=True))

    def _random(self, *cell: float) -> np.random.Generator:
        """A cell's result depends on no other cell."""
        return np.random.default_rng([self.seed, *(round(value * 1e9) for value in cell)])

    def _errors(self, frequency: float) -> list[float]:
        rng, shape = self._random(frequency), (_POOLS_FOR_ACCURACY * self.studies,)
        genotypes = draw_genotypes(genotype_shares(frequency, 1)[0], self.design.size, shape, rng)
        models = [self.factors.simplified(), self.factors, *map(self.factors.simplified, FACTORS)]
        pools = [
            sequence(genotypes, self.design.depth, self.design, model, self._random(frequency, 0))
            for model in models
        ]
        estimates = [(own.raw, own.reads > 0) for own in pools]
        estimates.insert(2, (pools[1].corrected, pools[1].reads > 0))
        return [float(((shares - allele_share(genotypes))[seen] ** 2).mean()) for shares, seen in estimates]

    def _significant(self, cell: tuple[float, float]) -> list[float]:
        design, rng = self.design, self._random(*cell)
        groups = [
            draw_genotypes(shares, design.size, (self.studies, design.pools), rng)
            for shares in genotype_shares(*cell)
        ]
        genotypes = np.concatenate(groups, axis=2)
        simple, full = (
            sequence(genotypes, design.depth, design, model, rng)
            for model in (self.factors.simplified(), self.factors)
        )
        chromosomes = np.full(2 * design.pools, 2.0 * design.size)
        contrast = Contrast.of_two_groups(design.pools, design.pools, chromosomes)
        t_test = Tester("t", contrast, Noise.equal(len(chromosomes)))
        corrected = Frequencies(full.corrected, full.molecules)
        tests = [
            t_test(Frequencies(simple.raw, simple.reads)),
            t_test(Frequencies(full.raw, full.reads)),
            self._two_stage(Tester("two-stage", contrast, Noise.of_sampling(chromosomes)), corrected)(
                corrected
            ),
        ]
        t_tests_exist = [design.pools > 1] * 2 + [True]
        return [
            self._chi_square(allele_share(genotypes), np.broadcast_to(chromosomes, full.raw.shape)),
            *(
                float((test.p_value < self.alpha).mean()) if exists else np.nan
                for test, exists in zip(tests, t_tests_exist, strict=True)
            ),
            self._chi_square(full.raw, full.reads),
        ]

    def _two_stage(self, tester: Tester, rows: Frequencies) -> Tester:
        """The studies stand in for a study's other sites or, with no replicates, theory does."""
        fit = regress(rows, tester.contrast, tester.noise)
        if not (used := (fit.spare > 0) & (fit.binomial > 0)).any():
            return replace(tester, dispersion=Dispersion(1 + self.factors.share_cv**2, 1e6))
        return replace(
            tester, dispersion=from_replicates(fit.residual[used] / fit.binomial[used], fit.spare[used])
        )

    def _chi_square(self, share: Floats, count: Floats) -> float:
        """Pearson's test on each group's summed counts."""
        (a, b), (m, n) = (
            values.reshape(self.studies, 2, -1).sum(axis=2).T for values in (share * count, count)
        )
        margins = m * n * (a + b) * (m + n - a - b)
        return float(
            (((m + n) * (a * n - b * m) ** 2 > chdtri(1, self.alpha) * margins) & (margins > 0)).mean()
        )
