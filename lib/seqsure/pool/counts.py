"""A window's reads, counted for every pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import DUPLICATE
from seqsure.pool.indels import LONGEST_REPEAT
from seqsure.pool.observations import Observations, observe
from seqsure.pool.overlaps import merge_overlaps
from seqsure.pool.pileup import DELETED, LONGEST_DELETION, SLOT_OF_LETTER, SLOTS, count_bases, sum_strands
from seqsure.pool.reads import PoolReads
from seqsure.pool.study import Pool, Settings
from seqsure.pool.windows import MARGIN, Window

LOOK_AHEAD = LONGEST_DELETION + LONGEST_REPEAT + 1  # reference letters needed past a window's positions
_OBSERVED_AT_ONCE = 4 << 20


@dataclass(frozen=True)
class Counts:
    """Positions count from `origin`, and take in a margin whose results belong to other windows."""

    origin: int
    letters: Bytes  # of the reference, to LOOK_AHEAD past the last position
    own: Bools  # the positions that this window answers for
    reads: list[PoolReads]
    slots: Ints  # pools x positions x strands x SLOTS
    bases: Ints  # positions x pools x bases
    depths: Ints  # positions x pools
    indels: list[Ints]
    min_quality: int

    @classmethod
    def of(cls, window: Window, letters: Bytes, wanted: Intervals, settings: Settings) -> "Counts":
        pools, quality = range(len(window.parts)), settings.min_base_quality
        reads = [window.reads(pool) for pool in pools]
        slots, reference = np.zeros((len(pools), window.width, 2, SLOTS), np.int32), SLOT_OF_LETTER[letters]
        indels = []
        for pool in pools:
            merge_overlaps(reads[pool], as_samtools=settings.method == "raw")
            indels.append(count_bases(reads[pool], window.origin, quality, slots[pool]))
        own = wanted.contains(window.origin + np.arange(window.width))
        own[:MARGIN] = own[-MARGIN:] = False
        return cls(window.origin, letters, own, reads, slots, *sum_strands(slots, reference), indels, quality)

    @cached_property
    def reference(self) -> Bytes:
        return SLOT_OF_LETTER[self.letters[: len(self.own)]]

    def observe(self, sites: Records, pools: Sequence[Pool]) -> list[list[Observations]]:
        """For each pool, the observations of each barcode or of the whole."""
        pairs = zip(self.reads, pools, strict=True)
        return [observe(reads, sites, self.min_quality, len(pool.barcodes)) for reads, pool in pairs]

    def in_portions(self, positions: Ints) -> list[slice]:
        """Runs of `positions` whose observations fit in memory together. There is always one."""
        portion = np.cumsum(self.depths[positions].sum(axis=1)) // _OBSERVED_AT_ONCE
        cuts = [0, *(np.flatnonzero(np.diff(portion)) + 1).tolist(), len(positions)]
        return [slice(cuts[index], cuts[index + 1]) for index in range(len(cuts) - 1)]

    def as_samtools(self) -> tuple[Ints, Ints]:
        """The own positions that have reads, and their A, C, G, T, N and deletions without flagged copies."""
        slots = self.slots.copy()
        for pool, reads in enumerate(self.reads):
            if len(flagged := np.flatnonzero(reads.reads["flag"] & DUPLICATE)):
                copies = np.zeros_like(slots[:1])
                count_bases(reads.take(flagged), self.origin, self.min_quality, copies[0])
                sum_strands(copies, self.reference)
                slots[pool] -= copies[0]
        both = slots[:, :, 0] + slots[:, :, 1]
        positions = np.flatnonzero(self.own & both.any(axis=(0, 2)))
        return positions, both[:, positions, : DELETED + 1].transpose(1, 0, 2)
