"""All that is learnt from a fixed sample of the reads, before any site is estimated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.genome.identities import NO_END
from seqsure.genome.intervals import Intervals
from seqsure.pool import chromosomes, error_rates, indels
from seqsure.pool.counts import Counts
from seqsure.pool.duplicates import Redundancy, learn_redundancy
from seqsure.pool.error_rates import ErrorModel
from seqsure.pool.factors import USUAL_SHARE_CV
from seqsure.pool.likelihood import weigh
from seqsure.pool.observations import Observations, base_sites
from seqsure.pool.pileup import UNKNOWN
from seqsure.pool.study import Pool, Settings

_STRETCHES = (4, 16)
_WORTH_A_SEEK = 8000  # positions: an index leads only to within 16 kb of a stretch
_SHORTEST_STRETCH = 300
_BASES_PER_POOL, _BASES_IN_ALL, _LEAST_BASES_PER_POOL = 16e6, 128e6, 2e6  # that a sample aims at
_MOST_CELLS = 6_000_000  # positions x pools
_MOST_OBSERVATIONS, _OBSERVATIONS_PER_POOL = 30_000_000, 5_000_000  # learning from one takes 50 bytes each
_EVERY = 23  # positions, of which one is observed whatever it shows
_LOOSE = 1e-3  # the p-value, at usual error rates, of a site that is observed in case it varies
_CLEAR = 1e-4  # that, at the learnt rates, of a site that is learnt from
_LOOSEST_THRESHOLD = 0.01
_ENOUGH_DISCOVERIES = 5  # fewer say little of how many sites vary outside the sample
_INSERT_SIZES = 150  # about as many are common in a paired library
_UMIS = 4096
_POSITIONS_TO_JUDGE = 50
_EXTREME_FOLD, _EXTREME_SPREADS = 2.5, 4
_BY_POSITION = ("places", "reference", "bases", "repeats", "indels", "watched")


@dataclass(frozen=True)
class PoolCalibration:
    quality_errors: Floats  # the real error rate of each base quality
    redundancy: Redundancy


@dataclass(frozen=True)
class Calibration:
    errors: ErrorModel
    indel_rates: Floats  # by class of repeat
    threshold: float  # the p-value that keeps the false discovery rate
    depth_limit: float | None  # over all pools
    share_cv: float
    positions: float  # about how many of the targets have reads
    pools: tuple[PoolCalibration, ...]  # empty unless the method is `corrected`


@dataclass(frozen=True)
class Sample:
    """Covered positions in order. Those `watched` have observations, for each pool and barcode."""

    places: Ints
    reference: Bytes
    bases: Ints  # positions x pools x bases
    repeats: Ints
    indels: Ints  # reads with one after the position, over all pools
    watched: Bools
    observed: list[list[Observations]]
    layout: Ints  # regular positions x pools x the sums of `_layout`

    @classmethod
    def of(cls, counts: Counts, pools: Sequence[Pool], watch: bool) -> "Sample":
        positions = np.flatnonzero(counts.own & counts.depths.any(axis=1))
        places, reference, bases = (
            positions + counts.origin,
            counts.reference[positions],
            counts.bases[positions],
        )
        regular = places % _EVERY == 0
        watched = watch & (
            regular | error_rates.screen(bases, reference, error_rates.usual_errors(len(pools)), _LOOSE)
        )
        observed = counts.observe(base_sites(places[watched], reference[watched]), pools) if watch else []
        with_indel = np.bincount(np.concatenate(counts.indels)[:, 0], minlength=len(counts.own))[positions]
        layout = np.stack([_layout(counts, pool, places[regular]) for pool in range(len(pools))], axis=1)
        repeats = indels.repeat_class(counts.letters, positions)
        return cls(places, reference, bases, repeats, with_indel, watched, observed, layout)

    def share_unlike_reference(self) -> float:
        """Of the positions whose commonest base is another. A few dozen could all be chosen variants."""
        known = self.reference != UNKNOWN
        unlike = (self.bases.sum(axis=1).argmax(axis=1) != self.reference)[known]
        return float(unlike.mean()) if len(unlike) >= _POSITIONS_TO_JUDGE else 0.0

    def first(self, count: int) -> "Sample":
        kept = np.flatnonzero(self.watched) < count
        arrays = {name: getattr(self, name)[:count] for name in _BY_POSITION}
        observed = [[unit.at(kept) for unit in pool] for pool in self.observed]
        layout = self.layout[: np.count_nonzero(self.places[:count] % _EVERY == 0)]
        return Sample(**arrays, observed=observed, layout=layout)


def _layout(counts: Counts, pool: int, places: Ints) -> Ints:
    """Sums over the reads that cover each place: of 1, their length, being paired, and having a UMI."""
    reads = counts.reads[pool]
    firsts, stops = np.searchsorted(places, reads.starts), np.searchsorted(places, reads.ends)
    columns = (
        None,
        reads.reads["length"],
        reads.identities["mate_end"] != NO_END,
        reads.identities["has_umi"],
    )
    changes = [
        np.bincount(firsts, c, len(places) + 1) - np.bincount(stops, c, len(places) + 1) for c in columns
    ]
    return np.cumsum(changes, axis=1).T[:-1].astype(np.int64)


def bases_wanted(pools: int) -> float:
    return max(min(_BASES_PER_POOL * pools, _BASES_IN_ALL), _LEAST_BASES_PER_POOL * pools)


def stretches(targets: Intervals, share: float) -> Intervals:
    """Evenly spaced stretches that hold about `share` of the targets."""
    if share >= 1:
        return targets
    size = share * targets.size
    width = max(size / np.clip(size // _WORTH_A_SEEK, *_STRETCHES), _SHORTEST_STRETCH)
    count = max(round(size / width), 1)
    starts = np.maximum((np.arange(count) + 0.5) * targets.size / count - width / 2, 0)
    before = np.cumsum(targets.ends - targets.starts)

    def place(offsets: Floats) -> Ints:
        whole = np.minimum(offsets.astype(np.int64), targets.size - 1)
        interval = np.searchsorted(before, whole, "right")
        return np.asarray(targets.ends[interval] - before[interval] + whole)

    return targets & Intervals.merged(place(starts), place(starts + width) + 1)


def collect(parts: Iterable[Sample], pools: int) -> tuple[Sample | None, bool]:
    """Join the windows' samples up to the position at which there is too much; say whether that came."""
    kept, spent, is_cut = [], np.zeros(3), False
    observations = min(_MOST_OBSERVATIONS, _OBSERVATIONS_PER_POOL * pools)
    limits = np.array([4 * bases_wanted(pools), _MOST_CELLS / pools, observations])
    for part in parts:
        if not len(part.places):
            continue
        depth = part.bases.sum(axis=(1, 2))
        costs = np.stack([depth, np.ones(len(depth)), depth * part.watched], axis=1)
        before = spent + np.cumsum(costs, axis=0) - costs
        room = int((before < limits).all(axis=1).sum())
        kept.append(part if room == len(depth) else part.first(room))
        spent = before[-1] + costs[-1]
        if is_cut := room < len(depth):
            break
    if not kept:
        return None, False
    names = (*_BY_POSITION, "layout")
    arrays = {name: np.concatenate([getattr(part, name) for part in kept]) for name in names}
    by_pool = zip(*(part.observed for part in kept), strict=True)
    observed = [[Observations.chain(unit) for unit in zip(*pool, strict=True)] for pool in by_pool]
    return replace(kept[0], observed=observed, **arrays), is_cut


def calibrate(sample: Sample, share_sampled: float, pools: Sequence[Pool], settings: Settings) -> Calibration:
    errors = error_rates.fit_errors(sample.bases, sample.reference)
    depths = sample.bases.sum(axis=2)
    possible = error_rates.screen(sample.bases, sample.reference, errors, _LOOSEST_THRESHOLD)
    counts = sample.bases[possible]
    chances = np.ones(len(possible))
    chances[possible] = errors.chances(counts, error_rates.baseline(counts, sample.reference[possible])).min(
        axis=1
    )

    learnt, share_cv = [], USUAL_SHARE_CV
    if settings.method == "corrected":
        variable = chances[sample.watched] < _CLEAR
        regular = (sample.places % _EVERY == 0) & (
            sample.reference == sample.bases.sum(axis=1).argmax(axis=1)
        )
        plain = regular[sample.watched] & ~variable
        learnt = [_calibrate_pool(sample, n, pool, variable, plain, settings) for n, pool in enumerate(pools)]
        share_cv = _share_cv(sample, variable, pools, learnt, settings)
    amplicons = any(pool.redundancy.templates for pool in learnt)  # whose depths differ by design
    return Calibration(
        errors,
        indels.fit_indel_rates(sample.repeats, sample.indels, depths.sum(axis=1)),
        _threshold(chances, share_sampled, settings.fdr),
        None if amplicons else _depth_limit(depths.sum(axis=1)),
        share_cv,
        len(sample.places) / share_sampled,
        tuple(learnt),
    )


def _calibrate_pool(
    sample: Sample, number: int, pool: Pool, variable: Bools, plain: Bools, settings: Settings
) -> PoolCalibration:
    units = sample.observed[number]
    _, bases, paired, with_umi = sample.layout[:, number].sum(axis=0) / max(
        sample.layout[:, number, 0].sum(), 1
    )
    has_umis = bool(with_umi > 0.5)
    possible_keys = 2 * max(bases, 1) * (_INSERT_SIZES if paired > 0.5 else 1) * (_UMIS if has_umis else 1)
    at_plain = Observations.chain([unit.at(plain) for unit in units])
    redundancy = learn_redundancy(
        Observations.chain([unit.at(variable) for unit in units]),
        Observations.chain([unit.at(sample.places[sample.watched] % _EVERY == 0) for unit in units]),
        possible_keys=possible_keys,
        has_umis=has_umis,
        of_individuals=bool(pool.barcodes),
        libraries=1 if pool.barcodes else pool.libraries,
        templates=settings.templates,
    )
    reference = np.tile(sample.reference[sample.watched][plain], len(units))
    return PoolCalibration(error_rates.errors_by_quality(at_plain, reference), redundancy)


def _share_cv(
    sample: Sample,
    variable: Bools,
    pools: Sequence[Pool],
    learnt: Sequence[PoolCalibration],
    settings: Settings,
) -> float:
    columns = []
    for pool, units, own in zip(pools, sample.observed, learnt, strict=True):
        if pool.chromosomes and pool.size != 1 and not pool.barcodes and not own.redundancy.templates:
            redundancy = own.redundancy if settings.duplicate_correction else None
            evidence = weigh(units[0].at(variable), own.quality_errors, redundancy)
            minor = np.sort(evidence.shares, axis=1)[:, -2]
            columns.append(
                [minor, evidence.effective_depth, evidence.error, np.full(len(minor), pool.chromosomes)]
            )
    return chromosomes.learn_share_cv(*np.hstack(columns)) if columns else USUAL_SHARE_CV


def _threshold(chances: Floats, share_sampled: float, fdr: float) -> float:
    """Benjamini and Hochberg's threshold in the sample, or with few discoveries one safe for all targets."""
    ranked = np.sort(chances[chances <= _LOOSEST_THRESHOLD])
    passing = np.flatnonzero(ranked <= fdr * np.arange(1, len(ranked) + 1) / len(chances))
    found = passing[-1] + 1 if len(passing) else 1
    tested = len(chances) / (share_sampled if found < _ENOUGH_DISCOVERIES else 1)
    return float(min(fdr * found / tested, _LOOSEST_THRESHOLD))


def _depth_limit(depths: Ints) -> float:
    """Far above the depth that a typical base sees, which off-target reads hardly move."""
    quartile, median = np.log(np.quantile(depths, [0.25, 0.5], weights=depths, method="inverted_cdf"))
    spread = (median - quartile) / 0.6745
    return float(np.exp(median + max(np.log(_EXTREME_FOLD), _EXTREME_SPREADS * spread)))
