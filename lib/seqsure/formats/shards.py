"""A shard's file: a BED file under a line that says which shard it is."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from seqsure.errors import DataError
from seqsure.formats.bed import read_bed, write_bed
from seqsure.formats.detect import first_bytes
from seqsure.genome.contigs import Contigs
from seqsure.genome.shards import Shard

_TITLE = "seqsure shard {} of {}: bases {} to {} of {}"


def write_shard(path: Path, shard: Shard, contigs: Contigs) -> None:
    write_bed(path, shard.intervals, contigs, title=_TITLE.format(*vars(shard).values()))


def read_shard(path: Path, contigs: Contigs) -> Shard:
    title = re.match(("# " + _TITLE.replace("{}", r"(\d+)")).encode(), first_bytes(path))
    if not title:
        raise DataError("is not a shard; make shards with split-genome, or give it as --regions", path=path)
    shard = Shard(*map(int, title.groups()))
    if shard.places != contigs.offsets[-1] or list(read_bed(path).places(contigs)) != list(shard.intervals):
        message = "was edited, or made for other contigs; run split-genome on these alignments"
        raise DataError(message, path=path)
    return shard


def shard_table(shards: Sequence[Shard], contigs: Contigs) -> dict[str, Any]:
    """Each shard's first and last position."""
    table: dict[str, Any] = {"shard": [shard.number for shard in shards]}
    for edge, places in (("first", [s.start for s in shards]), ("last", [s.end - 1 for s in shards])):
        numbers, positions = contigs.locate(np.array(places))
        table |= {f"{edge}_chrom": [contigs.names[n] for n in numbers], f"{edge}_pos": positions + 1}
    return table
