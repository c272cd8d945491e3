"""What each individual, or each pool without barcodes, shows at a sample of sites."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.genome.intervals import Intervals
from seqsure.pool import error_rates
from seqsure.pool.calibration import Calibration
from seqsure.pool.counts import Counts
from seqsure.pool.duplicates import copies_seen
from seqsure.pool.estimates import correct
from seqsure.pool.observations import base_sites
from seqsure.pool.pileup import UNKNOWN
from seqsure.pool.study import Pool, Settings

_CLEAR = 1e-3  # the p-value, as errors, of a site that may vary and so cannot show the error rate


@dataclass(frozen=True)
class Unit:
    """An individual with a barcode, or a whole pool."""

    pool: int
    name: str
    is_individual: bool  # and diploid, so that a heterozygote's alleles are half and half


def units_of(pools: Sequence[Pool]) -> list[Unit]:
    return [
        Unit(number, name, pool.ploidy == 2 and (bool(pool.barcodes) or pool.size == 1))
        for number, pool in enumerate(pools)
        for name in pool.barcodes or [pool.name]
    ]


@dataclass(frozen=True)
class BiasSample:
    """Sites in order. The last three are sites x units x alleles, and `copies` is sites x units."""

    places: Ints
    reference: Bytes
    regular: Bools  # taken for its position alone
    variable: Bools
    copies: Floats  # over the reads, the sum of how many reads each one's molecule has
    counts: Floats
    weights: Floats  # the counts, less what may be copies
    shares: Floats  # corrected for duplicates and errors, but not for reference bias

    @classmethod
    def of(
        cls,
        counts: Counts,
        pools: Sequence[Pool],
        learnt: Calibration,
        settings: Settings,
        known: Intervals,
        every: int,
    ) -> "BiasSample":
        """The sites that vary, those `known`, and one position in `every`."""
        places, settings = counts.origin + np.arange(len(counts.own)), replace(settings, reference_bias=None)
        variable = error_rates.screen(counts.bases, counts.reference, learnt.errors, _CLEAR)
        covered = counts.own & counts.depths.any(axis=1) & (counts.reference != UNKNOWN)
        positions = np.flatnonzero(covered & (variable | (places % every == 0) | known.contains(places)))
        parts = []
        for rows in counts.in_portions(positions):
            at = positions[rows]
            sites, units = base_sites(places[at], counts.reference[at]), []
            for observed, own in zip(counts.observe(sites, pools), learnt.pools, strict=True):
                for unit in observed:
                    evidence = correct(unit, sites, None, own, settings)
                    units.append(
                        (copies_seen(unit, own.redundancy), unit.counts(), evidence.weights, evidence.shares)
                    )
            arrays = (np.stack(column, axis=1).astype(np.float32) for column in zip(*units, strict=True))
            parts.append(
                cls(places[at], counts.reference[at], places[at] % every == 0, variable[at], *arrays)
            )
        return cls.chain(parts)

    @classmethod
    def chain(cls, parts: Sequence["BiasSample"]) -> "BiasSample":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Ints | Bools | slice) -> "BiasSample":
        return BiasSample(*(getattr(self, field.name)[rows] for field in fields(self)))

    def of_allele(self, values: Floats, allele: Bytes | Ints) -> Floats:
        """Sites x units, given one allele for each site."""
        return values[np.arange(len(allele)), :, allele].astype(float)

    def commonest_alternate(self) -> Ints:
        return np.asarray(
            np.where(self.reference[:, None] == np.arange(4), -1, self.weights.sum(axis=1)).argmax(axis=1)
        )
