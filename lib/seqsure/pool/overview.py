"""A run of `pool-frequency` in a bounded number of figures, summed window by window."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.genome.shards import Shard
from seqsure.pool.calibration import Calibration
from seqsure.pool.calls import Calls
from seqsure.pool.counts import Counts
from seqsure.pool.study import MARKS, Pool, Settings

SPECTRUM_BINS = 50


@dataclass(frozen=True)
class Overview:
    """Whole numbers only, so that the sums do not depend on where windows are cut."""

    positions: int  # with a good base in some pool
    sites: int
    indels: int
    marked: int
    marks: Ints  # sites with each of MARKS
    bases: Ints  # the rest are by pool
    covered_sites: Ints
    site_depths: Ints
    site_effective_depths: Ints  # in hundredths
    spectrum: Ints  # pools x SPECTRUM_BINS of frequency, for the alleles that each pool has

    @classmethod
    def empty(cls, pools: int) -> "Overview":
        none, spectrum = np.zeros(pools, np.int64), np.zeros((pools, SPECTRUM_BINS), np.int64)
        return cls(0, 0, 0, 0, np.zeros(len(MARKS), np.int64), none, none, none, none, spectrum)

    @classmethod
    def of(cls, counts: Counts, calls: Calls) -> "Overview":
        depths, values = counts.depths.compress(counts.own, axis=0), calls.estimates
        site, pool, allele = np.nonzero(calls.reported[:, None] & (values.low > 0))
        bins = np.minimum(values.frequency[site, pool, allele] * SPECTRUM_BINS, SPECTRUM_BINS - 1).astype(int)
        spectrum = np.bincount(pool * SPECTRUM_BINS + bins, minlength=depths.shape[1] * SPECTRUM_BINS)
        return cls(
            positions=int(np.count_nonzero(np.einsum("sp->s", depths))),
            sites=len(calls),
            indels=int(calls.is_indel.sum()),
            marked=int(calls.marks.any(axis=1).sum()),
            marks=calls.marks.sum(axis=0),
            bases=depths.sum(axis=0),
            covered_sites=(values.effective_depth > 0).sum(axis=0),
            site_depths=values.counts.sum(axis=(0, 2)),
            site_effective_depths=(100 * values.effective_depth).round().astype(np.int64).sum(axis=0),
            spectrum=spectrum.reshape(-1, SPECTRUM_BINS),
        )

    def __add__(self, other: "Overview") -> "Overview":
        return Overview(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    @property
    def mean_depths(self) -> tuple[Floats, Floats]:
        """Each pool's reads, and its effective depth, at the reported sites that it covers."""
        sites = np.maximum(self.covered_sites, 1)
        return self.site_depths / sites, self.site_effective_depths / sites / 100


@dataclass(frozen=True, kw_only=True)
class FrequencyRun:
    pools: Sequence[Pool]
    settings: Settings
    calibration: Calibration
    from_profile: bool  # whether the calibration was stored, and not learnt in this run
    overview: Overview
    fates: Ints  # pools x FATES
    notes: Sequence[str]
    shard: Shard | None = None
