"""Reads given as BED lines, as `bedtools bamtobed` writes them and preseq takes them."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from seqsure.arrays import Ints
from seqsure.formats.bam_records import RecordSplitter, decode
from seqsure.formats.bam_writer import Reads, encode_reads
from seqsure.formats.bed import bed_rows
from seqsure.formats.sheets import Row
from seqsure.genome.contigs import Contigs
from seqsure.genome.header import Header
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import FIRST_MATE, MATCH, PAIRED, REVERSE, SECOND_MATE, SKIP, ReadBatch
from seqsure.genome.strings import Strings

Result = TypeVar("Result")

_LINES_AT_ONCE = 20_000
_LAST_POSITION = 2**31 - 1  # BAM's limits
_LONGEST_BLOCK = 2**28 - 1
_MOST_BLOCKS = 1000
_MATE_FLAGS = {"/1": PAIRED | FIRST_MATE, "/2": PAIRED | SECOND_MATE}


class BedReads:
    """Stands in for an `AlignmentFile`. Each line is a read; names that end `/1` and `/2` are mates.

    A BED file does not say how long its contigs are, so without `contigs` each ends with its last read.
    """

    def __init__(self, path: Path, contigs: Contigs | None = None) -> None:
        self.path = path
        self.share_read = 0.0
        self.lengths_known = contigs is not None
        lengths: dict[str, int] = {}
        self._lines = 0
        for row, _, end in bed_rows(path):
            if len(row.cells) > 5 and row.cells[3] == row.cells[0] and row.cells[5].isdecimal():
                raise row.error(
                    "is BEDPE, with two reads on a line; give the BAM file, or BED with one a line"
                )
            lengths[row.cells[0]] = max(lengths.get(row.cells[0], 1), end)
            self._lines += 1
        self.header = Header(contigs or Contigs(tuple(lengths), tuple(lengths.values())))

    def map(
        self, function: Callable[[ReadBatch], Result], within: Intervals | None = None, *, with_bases: bool
    ) -> Iterator[Result]:
        """Every read, whatever `within` says; none has bases."""
        lines = enumerate(bed_rows(self.path))
        while part := list(islice(lines, _LINES_AT_ONCE)):
            self.share_read = part[-1][0] / self._lines
            yield function(self._batch(part))

    def _batch(self, lines: list[tuple[int, tuple[Row, int, int]]]) -> ReadBatch:
        names, flags, contigs, cigars = zip(
            *(self._fields(number, *line) for number, line in lines), strict=True
        )
        positions, nothing = (
            np.array([start for _, (_, start, _) in lines]),
            np.empty((len(lines), 0), np.uint8),
        )
        reads = Reads(
            names=Strings.of(names),
            flags=np.array(flags),
            contigs=np.array(contigs),
            positions=positions,
            cigars=_padded(cigars),
            mapqs=255,
            mate_contigs=np.array(contigs),
            mate_positions=positions,
            bases=nothing,
            qualities=nothing,
        )
        records, _ = RecordSplitter(self.path, has_header=False)(encode_reads(reads), True)
        return decode(*records, len(self.header.contigs), self.path)

    def _fields(self, number: int, row: Row, start: int, end: int) -> tuple[str, int, int, list[int]]:
        cells = row.cells
        contig = self.header.contigs.find(cells[0])
        if contig is None:
            raise row.error(
                f"the reference has no contig {cells[0]!r}; give the one that the reads came from"
            )
        if end > _LAST_POSITION or end - start > _LONGEST_BLOCK:
            raise row.error(
                f"a read must end by {_LAST_POSITION:,} and span at most {_LONGEST_BLOCK:,} bases"
            )
        mate = _MATE_FLAGS.get(cells[3][-2:], 0) if len(cells) > 3 else 0
        name = cells[3][:-2][-60:] if mate else str(number)
        cigar = _block_cigar(row, end - start) if len(cells) >= 12 else [end - start << 4 | MATCH]
        return name, mate | REVERSE * ("-" in cells[3:6]), contig, cigar


def _block_cigar(row: Row, span: int) -> list[int]:
    """BED12 lists a spliced read's blocks: their sizes, and their starts within it."""
    sizes, starts = (
        [row.count(n, "a block") for n in re.findall(r"[^,]+", text)] for text in row.cells[10:12]
    )
    cigar, reached = [], 0
    for size, start in zip(sizes, starts, strict=False):
        cigar += [start - reached << 4 | SKIP, size << 4 | MATCH]
        reached = start + size
    if (
        len(sizes) != len(starts)
        or len(sizes) > _MOST_BLOCKS
        or reached != span
        or min(cigar, default=-1) < 0
    ):
        raise row.error(
            "columns 11 and 12 are not the blocks of a BED12 read; keep only the first six columns"
        )
    return cigar


def _padded(cigars: tuple[list[int], ...]) -> Ints:
    matrix = np.zeros((len(cigars), max(map(len, cigars))), np.int64)
    for row, cigar in enumerate(cigars):
        matrix[row, : len(cigar)] = cigar
    return matrix
