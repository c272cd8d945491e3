"""Cuts a genome into shards that hold about equal shares of the reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.errors import DataError
from seqsure.formats.alignments import AlignmentFile
from seqsure.formats.bed import read_targets
from seqsure.genome.contigs import Contigs
from seqsure.genome.reads import ReadBatch
from seqsure.genome.shards import Shard, equal_shards
from seqsure.progress import report_progress

_BINS = 1 << 18  # on a human genome, about as fine as an index is
_STEPS_PER_SHARD = 10  # an index with fewer is too coarse to even the shards out, so the file is read


@dataclass(frozen=True)
class Split:
    contigs: Contigs
    shards: list[Shard]
    work_shares: Floats  # of each shard


def split_genome(paths: Sequence[Path], count: int, regions: Path | None = None, threads: int = 2) -> Split:
    """Work is bytes of alignments, within `regions` if given. The shards still span the whole genome."""
    with AlignmentFile(paths[0]) as first:
        contigs = first.header.contigs
    edges = np.unique(np.linspace(0, contigs.offsets[-1], _BINS + 1).round().astype(np.int64))
    work = np.zeros(len(edges) - 1)
    for path in paths:
        with AlignmentFile(path, threads=threads) as file:
            if file.header.contigs != contigs:
                message = f"has other contigs than {paths[0].name}; align all files to one reference"
                raise DataError(message, path=path)
            work += _bytes_between(edges, file, count)
    work *= read_targets(contigs, regions, None).overlaps(edges[:-1], edges[1:])
    if not work.any():
        where = "in these regions" if regions else "to split"
        raise DataError(f"there are no aligned reads {where}", path=regions or paths[0])
    shards = equal_shards(edges, work, count)
    done = np.interp([shard.end for shard in shards], edges[1:], np.cumsum(work) / work.sum())
    return Split(contigs, shards, np.diff(done, prepend=0))


def _bytes_between(edges: Ints, file: AlignmentFile, shards: int) -> Floats:
    if file.index:
        steps = np.diff(file.index.bytes_before(edges))
        if steps.max() * shards * _STEPS_PER_SHARD < steps.sum():
            return steps.astype(float)

    def bins(batch: ReadBatch) -> Ints:
        return np.searchsorted(edges, batch.places(file.header.contigs)[0], "right") - 1

    reads = np.zeros(len(edges))  # the last bin takes those without a position
    for found in file.map(bins, with_bases=False):
        report_progress(f"Reading {file.path.name}", file.share_read)
        np.add.at(reads, found, 1)
    return reads[:-1] * file.path.stat().st_size / max(reads.sum(), 1)
