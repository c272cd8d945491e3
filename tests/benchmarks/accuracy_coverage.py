"""The coverage estimators' accuracy, each figure beside its target.

python -m tests.benchmarks.accuracy_coverage [--seed N] [--replicates N] [STUDY ...]
"""

import argparse
import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from seqsure.analyses.coverage import Reading, fit_library
from seqsure.analyses.coverage_validate import library_subjects, score
from seqsure.coverage.estimate import estimate
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.interpolation import interpolate
from seqsure.coverage.methods import Design, Settings
from seqsure.coverage.validation import relative_errors, run_trials
from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from seqsure.simulate.populations import Population, paper_population, quantiles
from tests.coverage.truth import (
    EVEN,
    curves,
    exome_error,
    expected_deeper,
    log_normal,
    mean_error,
    reference_histogram,
    sequenced_deeper,
)

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
ITEMS = 1_000_000
DEPTHS = np.arange(1, 101)
BAND_DEPTHS, BAND_FOLDS = (1, 2, 5, 10, 20), np.array([2.0, 5, 10, 20, 50, 100])
AUTO, PADE = Settings(), Settings(method="pade")


def twelve_models():
    for name in ("p", "nb1", "nb2", "ln", "z", "zm"):
        yield name.upper(), paper_population(name)
    yield (
        "Two modes",
        Population.of_mean(np.append(log_normal(EVEN, 700_000), 10 * log_normal(EVEN, 300_000))),
    )
    yield "Log-normal, CV 0.3", Population.of_mean(log_normal(EVEN))
    yield "The same at 0.1x", Population.of_mean(log_normal(EVEN), 0.1)
    yield "Log-normal, σ 1.5, at 0.1x", Population.of_mean(log_normal(1.5), 0.1)
    yield "Weibull, shape 0.5", Population.of_mean(stats.weibull_min.ppf(quantiles(ITEMS), 0.5))
    bulk = np.maximum(stats.norm.ppf(quantiles(940_000), 1, 0.25), 0.01)
    parts = [bulk, 0.3 * quantiles(50_000), 3 * log_normal(0.5, 10_000)]
    yield "Bulk, poorly mapped and repeats", Population.of_mean(np.concatenate(parts))


def unforeseen_rates(random):
    """Families that are not among `auto`'s shapes and that played no part in choosing its priors."""
    between, n = random.uniform, ITEMS
    normal, uniform = random.normal(size=n), random.random(n)
    atoms, half = random.lognormal(0, between(0.4, 1.5), 12), between(0.2, 1) * normal
    waves = np.cos(np.outer(normal, between(0.5, 3, 4)) + between(0, 6, 4)) @ random.normal(0, 0.2, 4)
    return {
        "triangular": random.triangular(between(0, 0.3), between(0.3, 1), 1, n),
        "U-shaped beta": random.beta(between(0.3, 0.9), between(0.3, 0.9), n),
        "log-Student": np.exp(np.clip(between(0.2, 0.8) * random.standard_t(between(4, 10), n), -9, 6)),
        "Birnbaum-Saunders": (half + np.sqrt(1 + half**2)) ** 2,
        "a dozen rates": random.choice(atoms, n, p=random.dirichlet(np.ones(12))),
        "replication timing": 2 ** (between(1, 3) * np.sin(np.pi * uniform)) * np.exp(0.15 * normal),
        "normal plus exponential": abs(1 + between(0.1, 0.4) * normal)
        + random.exponential(between(0.2, 3), n),
        "edges of targets": np.minimum(uniform / between(0.1, 0.6), 1) ** 2
        * random.gamma(between(3, 12), 1, n),
        "allele dropout": (
            random.lognormal(0, between(0.5, 1.5), (2, n)) * (random.random((2, n)) < 0.7)
        ).sum(0),
        "Rice": np.hypot(between(0, 3) + normal, random.normal(size=n)) ** between(1, 3),
        "warped log-normal": np.exp(between(0.4, 1.3) * normal + waves),
        "Lévy, cut off": 1 / (normal**2 + between(0.002, 0.1)),
    }


class Intervals:
    """Tallies bands against the truth, wherever ten items or more are expected."""

    def __init__(self):
        self.rows = []

    def add(self, band_at, truth):
        bands = [band_at(depth, BAND_FOLDS) for depth in BAND_DEPTHS]
        value, low, high = (
            np.array([getattr(band, side) for band in bands]) for side in ("value", "low", "high")
        )
        held = (low <= truth * (1 + 1e-6)) & (truth * (1 - 1e-6) <= high)
        self.rows.append(np.where(truth >= 10, [held, (high - low) / 2, value - truth], np.nan))

    def summary(self):
        rows = np.array(self.rows)
        held, half_widths, misses = rows[:, :, np.isfinite(rows[:, 0]).all(axis=0)].swapaxes(0, 1)
        width = np.median(np.median(half_widths, axis=0) / np.sqrt((misses**2).mean(axis=0)))
        return {"held": held.mean(), "half-width/RMSE": width}


def compare(population, random, replicates, depths=DEPTHS, genome_size=None):
    truth, band_truth = curves(population.truth, depths), curves(population.truth, BAND_DEPTHS, BAND_FOLDS)
    errors, intervals = [], Intervals()
    for _ in range(replicates):
        sample = population.sample(random)
        fits = [estimate(sample, settings, genome_size=genome_size) for settings in (AUTO, PADE)]
        errors.append([mean_error(fit.value, truth, depths) for fit in fits])
        intervals.add(fits[0].band, band_truth)
    return dict(zip(("auto", "pade"), np.mean(errors, axis=0), strict=True)) | intervals.summary()


def show(rows):
    table = pd.DataFrame(rows).T
    print(table.to_string(float_format="%.3f"), flush=True)
    return table


def verdict(what, figure, target):
    print(f"=> {what}: {figure:.3f} (target: {target})", flush=True)


def study_models(random, replicates):
    table = show({name: compare(model, random, 2 * replicates) for name, model in twelve_models()})
    verdict("mean error on the paper's six", table["auto"][:6].mean(), "at most 0.018")
    verdict("models with at most half of Padé's error", (table["auto"] <= table["pade"] / 2).sum(), "9 of 12")
    verdict("intervals that hold the truth", table["held"].mean(), "0.90 to 0.99")
    verdict("typical half-width over RMSE", table["half-width/RMSE"].median(), "under 3")


def study_unforeseen(random, replicates):
    rows = {}
    for mean in (0.3, 0.6, 1, 1.5, 3):
        for name, rates in unforeseen_rates(random).items():
            population = Population.of_mean(rates, mean)
            rows[f"{name} at {mean}x"] = compare(population, random, max(replicates // 3, 2), DEPTHS[::3])
    table = show(rows)
    verdict("mean error over Padé's", table["auto"].mean() / table["pade"].mean(), "at most 0.5")
    verdict("median ratio of the errors", (table["auto"] / table["pade"]).median(), "none")
    verdict("greatest excess over Padé's error", (table["auto"] - table["pade"]).max(), "never much")
    verdict("intervals that hold the truth", table["held"].mean(), "0.90 to 0.99")
    verdict("typical half-width over RMSE", table["half-width/RMSE"].median(), "under 3")


def study_genome(random, replicates):
    rows = {}
    for cv, reached in itertools.product((0.3, 0.15, 0.5), (1, 0.92, 0.6)):
        population = Population.of_mean(log_normal(np.sqrt(np.log1p(cv**2))), 0.1)
        count, size = replicates * (4 if cv == 0.3 else 1), round(ITEMS / reached)
        rows[f"CV {cv}, {reached:.0%} reachable"] = compare(population, random, count, DEPTHS[:50], size)
    table = show(rows)
    verdict("even coverage at 0.1x, all reachable", table["auto"].iloc[0], "at most 0.07")
    verdict("the same with 8% unreachable", table["auto"].iloc[1], "at most 0.07")
    rows = {}
    for spread, lost in ((EVEN, 0), (EVEN, 0.08), (0.15, 0.08), (EVEN, 0.4)):
        library = Library(contigs=Contigs(("chr1",), (400_000_000,)), unevenness=spread, lost_share=lost)
        rows[f"reads on 400 Mb, σ {spread:.2f}, {lost:.0%} lost"] = read_errors(
            library, 400_000, random, replicates
        )
    show(rows)


def read_errors(library, reads, random, replicates):
    depths, errors, intervals = DEPTHS[:30], [], Intervals()
    truth = expected_deeper(library, reads * np.arange(1, 101), depths)
    band_truth = truth[np.ix_(np.subtract(BAND_DEPTHS, 1), BAND_FOLDS.astype(int) - 1)]
    for _ in range(replicates):
        forecast = simulated_pilot(library, reads, random)
        per_fold = reads / forecast.effort.reads
        pade = Forecast(forecast.library, PADE)
        errors.append(
            [
                mean_error(lambda r, t, f=f, k=per_fold: f.expected(r, t * k), truth, depths)
                for f in (forecast, pade)
            ]
        )
        intervals.add(lambda r, t, f=forecast, k=per_fold: f.covered(r, t * k), band_truth)
    return dict(zip(("auto", "pade"), np.mean(errors, axis=0), strict=True)) | intervals.summary()


def simulated_pilot(library, reads, random):
    with tempfile.TemporaryDirectory() as folder:
        library.write(Path(folder) / "pilot.bam", reads, seed=int(random.integers(2**31)))
        return fit_library(Path(folder) / "pilot.bam", reading=Reading(threads=1))


def study_reads(random, replicates):
    genome = Library(contigs=Contigs(("chr1",), (30_000_000,)), unmapped_share=0.02, optical_share=0.005)
    libraries = {
        "even, 1% duplicates": replace(genome, molecules=6e6, lost_share=0.07),
        "uneven, 5% duplicates": replace(genome, molecules=1.2e6, unevenness=0.7, lost_share=0.02),
        "single cell": replace(genome, molecules=2e7, unevenness=1.5, lost_share=0.3),
        "very uneven single cell": replace(genome, molecules=2e7, unevenness=2.2, lost_share=0.2),
        "single-end": replace(genome, molecules=2e7, unevenness=0.5, paired=False),
    }
    table = show(
        {name: read_errors(library, 200_000, random, 2 * replicates) for name, library in libraries.items()}
    )
    verdict("intervals that hold the truth", table["held"].mean(), "0.90 to 0.99")
    verdict("typical half-width over RMSE", table["half-width/RMSE"].median(), "under 3")
    verdict("greatest excess over Padé's error", (table["auto"] - table["pade"]).max(), "at most 0.005")


def study_duplicates(random, replicates):
    """Pilots of 0.5x. The truth comes from really sequencing each library fifty times as deep."""
    rows, reads, depths = {}, 400_000, (1, 2, 5, 10, 20)
    contigs = Contigs(("chr1",), (80_000_000,))
    genome = Library(
        contigs=contigs, unmapped_share=0.02, optical_share=0.002, unevenness=0.4, lost_share=0.05
    )
    for cv, share in itertools.product((0.3, 1), (0.01, 0.05, 0.1, 0.2)):
        molecules = reads / 2 * (1 + cv**2) * (1 - share) / (2 * share)
        library = replace(genome, amplification_cv=cv, molecules=molecules)
        truth, misses = sequenced_deeper(library, 50 * reads, range(1, 200), random), []
        for _ in range(replicates):
            forecast = simulated_pilot(library, reads, random)
            fold = [50 * reads / forecast.effort.reads]
            predicted = np.append(forecast.bases(fold).value, forecast.table(depths, fold).value)
            misses.append(predicted - np.append(truth.sum(), truth[np.subtract(depths, 1)]))
        bases, *covered = np.abs(misses).mean(axis=0)
        row = rows[f"{share:.0%} duplicates, CV {cv}"] = {"mean depth": bases / truth.sum()}
        for depth, miss in zip(depths, covered, strict=True):
            row[f"r = {depth}"] = miss / truth[depth - 1] if truth[depth - 1] > 0.1 * truth[0] else np.nan
    table = show(rows)
    verdict("mean error at 50 fold", table.mean(axis=None), "at most 0.05")
    verdict("the same in the worst cell", table.max(axis=None), "at most 0.05")


def study_real(random, replicates):
    verdict("auto on SRR1301329_1M_read, r ≤ 5", exome_error(REFERENCE, AUTO), "at most 0.14")
    verdict("Padé on the same", exome_error(REFERENCE, PADE), "none")
    pools, tables, rows = REFERENCE / "pool/kg_pools", REFERENCE / "coverage/histograms", {}
    for path, share in (
        *((pools / name, 0.02) for name in ("poolA.bam", "poolB.bam", "poolC.cram", "poolD.cram")),
        (REFERENCE / "pool/mito_deep/NA12878_chrM.bam", 0.02),
        *((tables / f"{name}.tsv", 0.02) for name in ("SRR1301329_base", "SRR061157_k31", "SRR1301329_read")),
    ):
        reading = Reading(reference=pools / "chr20_slice.fa" if path.suffix == ".cram" else None, threads=1)
        (subject,) = library_subjects([path], Design(keep_duplicates=True), reading)
        settings = Settings(bootstraps=0, seed=int(random.integers(2**31)))
        trials = run_trials(
            subject, [share], methods=("auto", "pade"), replicates=replicates, settings=settings
        )
        rows[subject.name] = score(list(trials)).groupby("method")["error"].mean()
    rows["SRR1301329_1M_base against the whole run"] = exome_base_errors()
    table = show(rows)
    verdict("greatest excess over Padé's error", (table["auto"] - table["pade"]).max(), "at most 0.005")


def exome_base_errors():
    pilot, deep = (reference_histogram(REFERENCE, f"SRR1301329_{name}") for name in ("1M_base", "base"))
    shares, depths = np.linspace(pilot.total / deep.total, 1, 68), range(1, 21)
    truth = np.array([interpolate(deep, depth, shares) for depth in depths])
    fits = {settings.method: estimate(pilot, settings, run_length=67) for settings in (AUTO, PADE)}
    predicted = {name: curves(fit.value, depths, shares / shares[0]) for name, fit in fits.items()}
    return pd.Series({name: np.nanmean(relative_errors(rows, truth)) for name, rows in predicted.items()})


if __name__ == "__main__":
    studies = {
        name.removeprefix("study_"): study for name, study in globals().items() if name.startswith("study_")
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", metavar="|".join(studies))
    parser.add_argument("--seed", type=int, default=5150)
    parser.add_argument("--replicates", type=int, default=10)
    arguments = parser.parse_args()
    for name in arguments.studies or studies:
        print(f"\n## {name}")
        studies[name](np.random.default_rng(arguments.seed), arguments.replicates)
