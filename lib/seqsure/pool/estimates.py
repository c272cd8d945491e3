"""The three estimators of allele frequency: raw counts, Psafe's workflow, and weighted reads."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from seqsure.arrays import Bools, Floats, Ints, Records
from seqsure.pool import chromosomes
from seqsure.pool.calibration import Calibration, PoolCalibration
from seqsure.pool.likelihood import NO_ERRORS, STATED_ERRORS, Evidence, weigh
from seqsure.pool.observations import Observations
from seqsure.pool.study import Pool, Settings

_COUNTLESS = 1e12  # chromosomes, in a pool of unknown size
_NO_DEPTH = 1e-9  # stands for none until the end, where such a pool becomes missing


@dataclass(frozen=True)
class Estimates:
    """Sites x pools x alleles, but for `effective_depth`. A pool with no reads has NaN."""

    counts: Ints
    support: Floats  # the counts, less what may be copies
    share: Floats  # shrunk by no prior, and so fit for tests
    frequency: Floats
    low: Floats
    high: Floats
    effective_depth: Floats  # sites x pools

    @classmethod
    def chain(cls, parts: Sequence["Estimates"], rows: Ints | slice = slice(None)) -> "Estimates":
        """The given `rows` of the parts, laid end to end."""
        names = (field.name for field in fields(cls))
        return cls(*(np.concatenate([getattr(part, name) for part in parts])[rows] for name in names))


@dataclass(frozen=True)
class _Reading:
    """One pool at each site."""

    support: Floats
    share: Floats
    error: Floats
    depth: Floats  # of independent reads
    precision: Floats  # the depth that an interval takes: more, when individuals are combined equally
    genotypes: Floats | None = None


def from_counts(counts: Ints) -> Estimates:
    depth = counts.sum(axis=2).astype(float)
    known = np.maximum(depth, _NO_DEPTH)[..., None]
    share = counts / known
    low, high = chromosomes.interval(share, known, np.zeros(1))
    return _with_missing(counts, counts.astype(float), [share, share, low, high], depth)


def estimate(
    observed: Sequence[Sequence[Observations]],
    sites: Records,
    indel_rates: Floats | None,
    pools: Sequence[Pool],
    calibration: Calibration,
    settings: Settings,
) -> Estimates:
    """`sites` are all of single bases, or all of indels, which then have `indel_rates` of error."""
    counts = np.stack([sum(unit.counts() for unit in units) for units in observed], axis=1)
    if settings.method == "raw":
        return from_counts(counts)
    learnt = calibration.pools or [None] * len(pools)
    readings = [
        _read_pool(units, counts[:, number], sites, indel_rates, pools[number], learnt[number], settings)
        for number, units in enumerate(observed)
    ]
    support, share, error, depth, precision = (
        np.stack([getattr(reading, name) for reading in readings], axis=1)
        for name in ("support", "share", "error", "depth", "precision")
    )
    error, precision = error[..., None], np.maximum(precision, _NO_DEPTH)[..., None]
    if settings.method == "psafe":
        return _with_missing(
            counts, support, [share, share, *chromosomes.interval(share, precision, error)], depth
        )

    copies = np.array([pool.chromosomes or _COUNTLESS for pool in pools])[:, None]
    if settings.site_errors:
        recurring = chromosomes.site_error(share, precision, error, copies)
        share, error = _normalised(np.maximum(share - recurring, 0)), np.minimum(error + recurring, 0.2)
    unbarcoded = np.array([not pool.barcodes for pool in pools])[:, None]
    frequency = chromosomes.nearest_copies(
        share, precision, error, np.where(unbarcoded, copies, _COUNTLESS), calibration.share_cv
    )
    for number, reading in enumerate(readings):
        if reading.genotypes is not None:
            frequency[:, number] = reading.genotypes
    frequency /= np.maximum((frequency * _is_alternate(sites)[:, None]).sum(axis=2, keepdims=True), 1)
    unequal = unbarcoded & np.array([pool.size != 1 for pool in pools])[:, None]
    blurred = chromosomes.depth_with_unequal_shares(
        precision, np.where(unequal, copies, _COUNTLESS), calibration.share_cv
    )
    low, high = chromosomes.interval(share, blurred, error)
    return _with_missing(
        counts, support, [share, frequency, np.minimum(low, frequency), np.maximum(high, frequency)], depth
    )


def correct(
    observed: Observations,
    sites: Records,
    indel_rates: Floats | None,
    learnt: PoolCalibration | None,
    settings: Settings,
) -> Evidence:
    """The steps that apply alike to a pool and to an individual. Without `learnt` they are Psafe's."""
    errors = learnt.quality_errors if learnt else STATED_ERRORS
    evidence = weigh(
        observed,
        errors if settings.quality_correction and indel_rates is None else NO_ERRORS,
        learnt.redundancy if learnt and settings.duplicate_correction else None,
        unique=not learnt and settings.duplicate_correction,
    )
    shares, error, alternate = evidence.shares, evidence.error, _is_alternate(sites)
    if indel_rates is None:
        shares = shares / np.where(alternate, settings.alternate_yield, 1)
    elif learnt and settings.quality_correction:
        error = indel_rates / 2  # a repeat's errors are mostly of two kinds: a unit more, and a unit fewer
        shares = np.maximum(shares - error[:, None] * alternate, 0)
    return Evidence(evidence.weights, _normalised(shares), error)


def _read_pool(
    units: Sequence[Observations],
    counts: Ints,
    sites: Records,
    indel_rates: Floats | None,
    pool: Pool,
    learnt: PoolCalibration | None,
    settings: Settings,
) -> _Reading:
    each = [correct(unit, sites, indel_rates, learnt, settings) for unit in units]
    weights, shares, errors = (
        np.stack([getattr(e, name) for e in each]) for name in ("weights", "shares", "error")
    )
    depths, support = weights.sum(axis=2), weights.sum(axis=0)
    amplicons = learnt.redundancy.templates if learnt else None
    if learnt and settings.duplicate_correction and (templates := amplicons or settings.templates):
        depths = np.minimum(depths, templates * (1 if pool.barcodes else pool.libraries))
    if amplicons or not learnt:  # an error is made in one read, however few the templates were
        support = counts.astype(float)
    if not pool.barcodes:
        return _Reading(support, shares[0], errors[0], depths[0], depths[0])
    share, precision = chromosomes.combine_equally(shares, depths, pool.ploidy)
    error = errors.sum(axis=0) / np.maximum((depths > 0).sum(axis=0), 1)
    genotypes = (
        chromosomes.mean_genotype(shares, depths, errors, pool.ploidy) if learnt and pool.size else None
    )
    return _Reading(support, share, error, np.minimum(precision, depths.sum(axis=0)), precision, genotypes)


def _is_alternate(sites: Records) -> Bools:
    return np.asarray(sites["reference"][:, None] != np.arange(4))


def _normalised(shares: Floats) -> Floats:
    return np.asarray(shares / np.maximum(shares.sum(axis=-1, keepdims=True), _NO_DEPTH))


def _with_missing(counts: Ints, support: Floats, values: Sequence[Floats], depth: Floats) -> Estimates:
    share, frequency, low, high = (np.where(depth[..., None] > 0, value, np.nan) for value in values)
    return Estimates(counts, support, share, frequency, low, high, depth)
