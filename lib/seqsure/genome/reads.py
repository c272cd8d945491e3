"""A batch of alignment records: their fixed fields as an array, the rest left in place as BAM bytes."""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.binary import uint8, uint32
from seqsure.kernels import step

PAIRED, PROPER_PAIR, UNMAPPED, MATE_UNMAPPED, REVERSE, MATE_REVERSE = 1, 2, 4, 8, 16, 32
FIRST_MATE, SECOND_MATE, SECONDARY, FAILED_QC, DUPLICATE, SUPPLEMENTARY = 64, 128, 256, 512, 1024, 2048

MATCH, INSERTION, DELETION, SKIP, SOFT_CLIP, HARD_CLIP, PADDING, EQUAL, DIFFERENT = range(9)
CIGAR_LETTERS = "MIDNSHP=X"
BASE_LETTERS = "=ACMGRSVTWYHKDBN"  # by 4-bit code
NO_QUALITY = 0xFF  # every quality of a read that has none

READ = np.dtype(
    [
        ("contig", "i4"),  # -1 for none
        ("position", "i4"),  # 0-based
        ("end", "i4"),  # one past the last reference base; it may lie past the contig's end
        ("mate_contig", "i4"),
        ("mate_position", "i4"),
        ("template_length", "i4"),
        ("length", "i4"),  # of the stored bases: 0, or what the CIGAR consumes if the read is mapped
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
        return ReadBatch(self.data, self.reads[which])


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
