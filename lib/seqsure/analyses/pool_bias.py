"""The errors and biases of a protocol, measured on a fixed sample of its reads."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_reads import OpenPools, closing_early
from seqsure.analyses.pool_sites import KnownGenotypes, read_genotypes
from seqsure.arrays import Floats, Ints
from seqsure.errors import DataError, UsageError
from seqsure.formats.profile import write_profile
from seqsure.formats.sample_sheet import read_members
from seqsure.genome.intervals import NOWHERE, Intervals
from seqsure.pool import bias, calibration
from seqsure.pool.bias import Biallelic, BiasRun, ReferenceBias, SiteErrors
from seqsure.pool.bias_sample import BiasSample, Unit, units_of
from seqsure.pool.calibration import Calibration
from seqsure.pool.calls import Caller, GivenSites
from seqsure.pool.counts import Counts
from seqsure.pool.reads import FATES, USED
from seqsure.pool.study import Settings
from seqsure.words import listed

_BASES = 1e9  # in the sample: 20,000 heterozygotes of a 30x human genome
_MOST_CELLS, _REGULAR_CELLS = 2_000_000, 300_000  # sites x units
_DENSEST = 7  # positions from one regular site to the next
_MOST_CLASSES = 24  # of true frequency
_WRONG_GENOTYPES = 0.2  # the share of reads against homozygous genotypes that shows them to be another's
_ACCURACY_COLUMNS = ("barcodes", "true_frequency", "sites", "rmse_raw", "rmse_corrected")


def measure_bias(
    profile: Path,
    files: PoolFiles,
    settings: Settings | None = None,
    *,
    genotypes: Path | None = None,
    members: Path | None = None,
    threads: int = 2,
) -> BiasRun:
    """Write `profile`. `genotypes` is a VCF of the individuals; `members` says who is in which pool."""
    if members and not genotypes:
        raise UsageError(
            "--members says whose --genotypes are in each pool; give both", parameter="genotypes"
        )
    with OpenPools(files, settings or Settings(), threads) as pools:
        run, learnt = pools.sorting_if_need_be(lambda: _measure(pools, files, genotypes, members))
        write_profile(profile, run.factors, pools.conditions, learnt)
        return run


def _measure(
    pools: OpenPools, files: PoolFiles, genotypes: Path | None, members: Path | None
) -> tuple[BiasRun, Calibration]:
    units, notes, known = units_of(pools.pools), list(pools.notes), None
    people = _people(pools, units, members)
    if genotypes:
        known = read_genotypes(
            genotypes, pools.contigs, pools.targets, {name for own in people for name in own}
        )
    learnt = pools.calibrate()
    sample, places = _sample(pools, learnt, known, len(units))
    fates = dict(zip(FATES[:USED], pools.fates.sum(axis=0).tolist(), strict=False))

    alternate: Ints
    truth: Floats
    sites, alternate, truth = sample[:0], np.zeros(0, np.int64), np.zeros((0, len(units)))
    if known and genotypes:
        sites, alternate, truth = _known_truth(sample, known, people, genotypes)
        if lacking := sorted({name for own in people for name in own} - {*known.individuals}):
            notes.append(f"{genotypes.name} has no genotypes for {listed(lacking)}.")
        units = [
            dataclasses.replace(
                unit, is_individual=unit.is_individual or (len(own) == 1 and own[0] in known.individuals)
            )
            for unit, own in zip(units, people, strict=True)
        ]
    individual = np.array([unit.is_individual for unit in units])
    blur = np.array([0 if len(own) < 2 else learnt.share_cv**2 / (2 * len(own)) for own in people])
    seen = Biallelic.of(sites, alternate)
    measured = ReferenceBias.from_genotypes(seen, truth, blur)
    if not measured and individual.any():
        sites = sample[sample.variable]
        seen = Biallelic.of(sites, alternate := sites.commonest_alternate())
        truth = np.where(individual, seen.called(), np.nan)
        measured = ReferenceBias.from_reads(seen, truth == 0.5)
        known = None
    heterozygous = individual & (truth == 0.5) & (seen.depth > 0)

    errors = SiteErrors.of(sample)
    if not len(errors.depth):
        raise DataError("too few positions have reads to measure errors; give more reads or wider --regions")
    amplification = bias.amplification(sample, units, [pool.name for pool in pools.pools])
    factors = bias.fitted_factors(sample, units, amplification, errors, measured, learnt.share_cv)
    settings = dataclasses.replace(pools.settings, reference_bias=factors.reference_bias, indels=False)
    scorer = _Scorer(
        sites.places, alternate, _by_pool(truth, units, pools, from_reads=not known), places, settings
    )
    run = BiasRun(
        factors=factors,
        errors=errors,
        bias=measured,
        heterozygotes=Biallelic(
            seen.counts[:, heterozygous], seen.weights[:, heterozygous], seen.share[heterozygous]
        ),
        amplification=amplification,
        fit=bias.goodness_of_fit(sample, units, seen, heterozygous, factors.reference_bias or 0.5),
        accuracy=scorer.table(pools, files, learnt),
        truth="known genotypes" if known else "genotypes called from the barcoded reads",
        has_individuals=bool(individual.any()),
        left_out=fates,
        notes=notes,
    )
    return run, learnt


def _people(pools: OpenPools, units: Sequence[Unit], members: Path | None) -> list[list[str]]:
    """Who is in each unit, by the names that a VCF of their genotypes would have."""
    listing = read_members(members, [pool.name for pool in pools.pools]) if members else {}
    for pool in pools.pools:
        if pool.size and len(listing.get(pool.name, ())) not in (0, pool.size):
            message = f"lists {len(listing[pool.name])} individuals in {pool.name}, whose size is {pool.size}"
            raise DataError(f"{message}; make the two agree", path=members)

    def of(unit: Unit) -> list[str]:
        pool, samples = pools.pools[unit.pool], pools.samples(unit.pool)
        if pool.barcodes or pool.name in listing:
            return [unit.name] if pool.barcodes else listing[pool.name]
        if len(samples) > 1:
            return samples if pool.size in (None, len(samples)) else []
        return (samples or [pool.name]) if pool.size in (None, 1) else []

    return [of(unit) for unit in units]


def _sample(
    pools: OpenPools, learnt: Calibration, known: KnownGenotypes | None, units: int
) -> tuple[BiasSample, Intervals]:
    """The sites of evenly spread stretches, as many as memory allows, and those stretches."""
    given = Intervals.merged(known.places, known.places + 1) if known else NOWHERE
    places = calibration.stretches(pools.targets, _BASES / pools.bases)
    every = max(
        int(min(places.size, learnt.positions * places.size / pools.targets.size) * units / _REGULAR_CELLS),
        _DENSEST,
    )

    def observe(counts: Counts) -> BiasSample:
        return BiasSample.of(counts, pools.pools, learnt, pools.settings, given, every)

    parts, room = [], max(_MOST_CELLS // units, 1)
    with closing_early(pools.map(observe, places, "Measuring")) as windows:
        for part in windows:
            parts.append(part[:room])
            if not (room := room - len(parts[-1].places)):
                places &= Intervals.merged([0], parts[-1].places[-1:] + 1)
                break
    if not parts:
        raise DataError("the sampled stretches have no reads; give the panel's targets as --regions")
    return BiasSample.chain(parts), places


def _known_truth(
    sample: BiasSample, known: KnownGenotypes, people: list[list[str]], path: Path
) -> tuple[BiasSample, Ints, Floats]:
    """The sampled sites that have genotypes, their alternate allele, and its frequency in each unit."""
    _, rows, own = np.intersect1d(sample.places, known.places, return_indices=True)
    agree = sample.reference[rows] == known.reference[own]
    if 2 * agree.sum() < len(agree):
        raise DataError("its REF alleles are not the reference's; is it for another genome build?", path=path)
    sites, own = sample[rows[agree]], own[agree]
    shares, truth = (
        np.where(known.copies[own] < 0, np.nan, known.copies[own] / 2),
        np.full((len(own), len(people)), np.nan),
    )
    columns = {name: column for column, name in enumerate(known.individuals)}
    for unit, names in enumerate(people):
        if names and all(name in columns for name in names):
            truth[:, unit] = shares[:, [columns[name] for name in names]].mean(axis=1)
    alternate = known.alternate[own].astype(np.int64)
    seen, fixed = Biallelic.of(sites, alternate), np.isin(truth, (0, 1))
    if (seen.depth * np.abs(seen.share - truth))[fixed].sum() > _WRONG_GENOTYPES * seen.depth[
        fixed
    ].sum() + 10:
        raise DataError("its genotypes contradict the reads; are the individuals' names mixed up?", path=path)
    return sites, alternate, truth


def _by_pool(truth: Floats, units: Sequence[Unit], pools: OpenPools, from_reads: bool) -> Floats:
    """Sites x pools. A lone individual's own reads are no test of themselves."""
    pool = np.array([unit.pool for unit in units])
    means = np.column_stack([truth[:, pool == number].mean(axis=1) for number in range(len(pools.pools))])
    return np.where([from_reads and len(own.barcodes) < 2 for own in pools.pools], np.nan, means)


@dataclasses.dataclass(frozen=True)
class _Scorer:
    """Runs `pool-frequency` at sites of known frequency, as in the paper's Figure 5."""

    places: Ints
    alternate: Ints
    truth: Floats  # sites x pools
    stretches: Intervals
    settings: Settings

    def table(self, pools: OpenPools, files: PoolFiles, learnt: Calibration) -> dict[str, Any]:
        rows = []
        if ((self.truth > 0) & (self.truth < 1)).any():
            barcoded = np.array([bool(pool.barcodes) for pool in pools.pools])
            errors = self._errors(pools, learnt)
            rows += self._rows(True, errors, barcoded)
            if barcoded.any():
                sizes = [pool.size or len(pool.barcodes) for pool in pools.pools]
                mixed = dataclasses.replace(files, barcodes="ignore", sizes=sizes)
                with OpenPools(mixed, pools.settings, pools.threads) as plain:
                    errors = plain.sorting_if_need_be(lambda: self._errors(plain, plain.calibrate()))
            rows += self._rows(False, errors, np.ones(len(barcoded), np.bool_))
        return {name: np.array([row[at] for row in rows]) for at, name in enumerate(_ACCURACY_COLUMNS)}

    def _errors(self, pools: OpenPools, learnt: Calibration) -> Floats:
        """(Raw, corrected) x sites x pools."""
        given = GivenSites(Intervals.merged(self.places, self.places + 1), 4 * self.places + self.alternate)
        errors, caller = (
            np.full((2, *self.truth.shape), np.nan),
            Caller(pools.pools, self.settings, learnt, given),
        )
        for calls in pools.map(caller, self.stretches, "Scoring the correction"):
            _, found, site = np.intersect1d(calls.places, self.places, return_indices=True)
            counts, allele = calls.estimates.counts[found], self.alternate[site]
            raw = counts[np.arange(len(site)), :, allele] / np.maximum(counts.sum(axis=2), 1)
            errors[:, site] = np.stack([raw, calls.estimates.frequency[found, :, allele]]) - self.truth[site]
        return errors

    def _rows(self, barcodes: bool, errors: Floats, chosen: Any) -> list[tuple[Any, ...]]:
        used = chosen & (self.truth > 0) & (self.truth < 1) & ~np.isnan(errors[1])
        _, which = np.unique(np.round(self.truth[used] * _MOST_CLASSES), return_inverse=True)
        sites = np.bincount(which)
        raw, corrected = (np.sqrt(np.bincount(which, own[used] ** 2) / sites) for own in errors)
        return list(
            zip(
                [barcodes] * len(sites),
                np.bincount(which, self.truth[used]) / sites,
                sites,
                raw,
                corrected,
                strict=True,
            )
        )
