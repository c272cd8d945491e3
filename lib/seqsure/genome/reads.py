"""A batch of alignment records: their fixed fields as an array, the rest left in place as BAM bytes."""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.binary import uint8, uint32
from seqsure.genome.contigs import Contigs
from seqsure.kernels import kernel, step

PAIRED, PROPER_PAIR, UNMAPPED, MATE_UNMAPPED, REVERSE, MATE_REVERSE = 1, 2, 4, 8, 16, 32
FIRST_MATE, SECOND_MATE, SECONDARY, FAILED_QC, DUPLICATE, SUPPLEMENTARY = 64, 128, 256, 512, 1024, 2048

MATCH, INSERTION, DELETION, SKIP, SOFT_CLIP, HARD_CLIP, PADDING, EQUAL, DIFFERENT = range(9)
BASE_LETTERS = "=ACMGRSVTWYHKDBN"  # by 4-bit code

READ = np.dtype(
    [
        ("contig", "i4"),  # -1 for none
        ("position", "i4"),  # 0-based
        ("end", "i4"),  # one past the last reference base; it may lie past the contig's end
        ("mate_contig", "i4"),
        ("mate_position", "i4"),
        ("template_length", "i4"),
        ("length", "i4"),  # of the stored bases: 0, or what the CIGAR consumes if the read is mapped
        ("sequenced", "i4"),  # bases in the read as it left the sequencer, hard-clipped ones included
        ("left_clip", "i4"),  # soft and hard together
        ("right_clip", "i4"),
        ("operations", "i4"),  # in the CIGAR
        # Where each part starts in `ReadBatch.data`:
        ("name", "i4"),
        ("cigar", "i4"),
        ("bases", "i4"),
        ("qualities", "i4"),
        ("tags", "i4"),
        ("stop", "i4"),  # of the record, and so of its tags
        ("flag", "u2"),
        ("mapq", "u1"),
        ("name_length", "u1"),
    ]
)


@dataclass(frozen=True)
class ReadBatch:
    """Records in file order. Every offset has been checked, and a mapped read has a contig and a CIGAR."""

    data: Bytes
    reads: Records  # of dtype READ

    def __len__(self) -> int:
        return len(self.reads)

    def __getitem__(self, which: Bools | Ints | slice) -> "ReadBatch":
        if isinstance(which, slice):
            return ReadBatch(self.data, self.reads[which])
        # `take` copies whole records, where indexing copies them field by field, ten times as slowly.
        return ReadBatch(self.data, self.reads.take(np.flatnonzero(which) if which.dtype == bool else which))

    def places(self, contigs: Contigs) -> tuple[Ints, Ints]:
        """Each record's first place and the one past its last, cut to its contig and at least one apart.

        A record with no contig lies just past the end of the genome, where sorting puts it.
        """
        starts, ends = np.empty((2, len(self)), np.int64)
        _find_places(self.reads, contigs.offsets, starts, ends)
        return starts, ends


@kernel
def _find_places(reads: Records, offsets: Ints, starts: Ints, ends: Ints) -> None:
    for index in range(len(reads)):
        read = reads[index]
        offset = offsets[read["contig"]]
        last = offsets[read["contig"] + 1] - 1 if read["contig"] >= 0 else offset
        starts[index] = min(offset + max(read["position"], 0), last)
        ends[index] = max(min(offset + read["end"], last + 1), starts[index] + 1)


@step
def operation(data: Bytes, cigar: int, index: int) -> tuple[int, int]:
    """The kind and length of one operation of the CIGAR that starts at `cigar`."""
    packed = uint32(data, cigar + 4 * index)
    return packed & 15, packed >> 4


@step
def consumes_read(kind: int) -> bool:
    return bool(0b110010011 >> kind & 1)


@step
def consumes_reference(kind: int) -> bool:
    return bool(0b110001101 >> kind & 1)


@step
def base_code(data: Bytes, bases: int, index: int) -> int:
    """One base, as an index into `BASE_LETTERS`, of the sequence that starts at `bases`."""
    return uint8(data, bases + (index >> 1)) >> (~index & 1) * 4 & 15
