"""Which reads of a pool are used, and how they are held."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.errors import DataError
from seqsure.genome import reads as sam
from seqsure.genome.header import Header, ReadGroup
from seqsure.genome.identities import IDENTITY, Identifier
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import READ, ReadBatch
from seqsure.kernels import kernel
from seqsure.pool.study import Pool, Settings

# A record has the first of these fates that fits it.
FATES = (
    "unmapped",
    "secondary",
    "failed_quality_control",
    "flagged_duplicate",
    "low_mapping_quality",
    "improper_pair",
    "no_bases",
    "no_barcode",
    "used",
)
USED = FATES.index("used")
_MOST_BYTES = 2**31 - 1  # offsets have 32 bits: about 8 million short reads over one position


@dataclass(frozen=True)
class PoolReads:
    """Used reads in order of position. An identity's `read_group` is the number of the read's barcode."""

    data: Bytes
    reads: Records
    identities: Records
    starts: Ints  # as places
    ends: Ints

    def __len__(self) -> int:
        return len(self.reads)

    def overlapping(self, start: int, end: int) -> Ints:
        return np.flatnonzero(self.ends[: np.searchsorted(self.starts, end)] > start)

    def take(self, which: Ints) -> "PoolReads":
        reads, identities = self.reads.take(which), self.identities.take(which)
        return PoolReads(self.data, reads, identities, self.starts[which], self.ends[which])


class ReadChooser:
    """Turns the batches of one of a pool's files into `PoolReads`, and says what became of each record."""

    def __init__(self, headers: Sequence[Header], file: int, pool: Pool, settings: Settings) -> None:
        own = headers[file]
        # Listing all the pool's libraries first gives each the same number in every file.
        libraries = {(group.sample, group.library): 0 for header in headers for group in header.read_groups}
        shared = tuple(ReadGroup("\t", *library) for library in libraries)
        self._identify = Identifier(Header(own.contigs, shared + own.read_groups))
        numbers = {sample: number for number, sample in enumerate(pool.barcodes)}
        samples = [*(group.sample for group in shared + own.read_groups), ""]
        self._barcodes = np.array([numbers.get(sample, -1 if numbers else 0) for sample in samples])
        self._contigs, self._file, self._settings = own.contigs, file, settings

    def __call__(self, batch: ReadBatch) -> tuple[PoolReads, Ints]:
        fates = self._fates(batch)
        kept = np.flatnonzero(fates == USED)
        if len(kept) < len(batch):
            batch = batch[kept]
        identities = self._identify(batch)
        identities["name"] += self._file  # two files may use one name for different reads
        identities["read_group"] = self._barcodes[identities["read_group"]]
        reads = PoolReads(batch.data, batch.reads, identities, *batch.places(self._contigs))
        if (unknown := identities["read_group"] < 0).any():
            fates[kept[unknown]] = FATES.index("no_barcode")
            reads = reads.take(np.flatnonzero(~unknown))
        return reads, fates

    def _fates(self, batch: ReadBatch) -> Ints:
        settings, flags = self._settings, batch.reads["flag"].copy()
        reasons = [
            flags & sam.UNMAPPED > 0,
            flags & sam.SECONDARY > 0,
            flags & sam.FAILED_QC > 0,
            flags & (sam.DUPLICATE if settings.method == "raw" else 0) > 0,
            batch.reads["mapq"] < settings.least_mapq,
            (flags & (sam.PAIRED | sam.PROPER_PAIR) == sam.PAIRED) & (not settings.improper_pairs),
            batch.reads["length"] == 0,
        ]
        return np.select(reasons, range(len(reasons)), USED)


def first_in_shard(starts: Ints, ends: Ints, targets: Intervals, shard: Intervals) -> Bools:
    """Whether the first place that each read has in `targets` lies in `shard`: true in one shard at most."""
    interval = np.minimum(np.searchsorted(targets.ends, starts, "right"), len(targets) - 1)
    first = np.maximum(starts, targets.starts[interval])
    return (first < ends) & shard.contains(first)


def gather(parts: Sequence[PoolReads], start: int, end: int) -> PoolReads:
    """A private copy of the reads that overlap `start` to `end`, part after part."""
    chosen = [(part, part.overlapping(start, end)) for part in parts]
    size = sum(int((part.reads["stop"][which] - part.reads["name"][which]).sum()) for part, which in chosen)
    if size > _MOST_BYTES:
        raise DataError("over 2 GB of one pool's reads overlap one place; subsample with samtools view -s")
    count = sum(len(which) for _, which in chosen)
    places = np.empty((2, count), np.int64)
    copy = PoolReads(np.empty(size, np.uint8), np.empty(count, READ), np.empty(count, IDENTITY), *places)
    at = first = 0
    for part, which in chosen:
        rows = slice(first, first + len(which))
        for name in ("reads", "identities", "starts", "ends"):
            getattr(part, name).take(which, out=getattr(copy, name)[rows], mode="clip")
        at, first = _move(part.data, copy.reads[rows], copy.data, at), rows.stop
    return copy


@kernel
def _move(data: Bytes, reads: Records, out: Bytes, at: int) -> int:
    """Copy the reads' bytes to `out[at:]`, point the reads at them, and return where they end."""
    for index in range(len(reads)):
        read = reads[index]
        source, size = read["name"], read["stop"] - read["name"]
        for offset in range(size):
            out[np.uint64(at + offset)] = data[np.uint64(source + offset)]
        shift = at - source
        read["name"], read["cigar"], read["bases"] = at, read["cigar"] + shift, read["bases"] + shift
        read["qualities"], read["tags"] = read["qualities"] + shift, read["tags"] + shift
        at = read["stop"] = at + size
    return at
