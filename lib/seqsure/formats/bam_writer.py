"""Encodes reads, given as arrays, as BAM records."""

import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints
from seqsure.formats.bgzf import write_bgzf
from seqsure.genome.header import Header
from seqsure.genome.reads import BASE_LETTERS, DELETION, MATCH, SKIP
from seqsure.genome.strings import Strings, join

_CODES = np.zeros(256, np.uint8)
_CODES[list(BASE_LETTERS.encode())] = range(16)
_FIXED = np.dtype("<i4, <i4, <i4, u1, u1, <u2, <u2, <u2, <i4, <i4, <i4, <i4")  # the specification's order


@dataclass(frozen=True, kw_only=True)
class Reads:
    """Reads of one length, a row each. A plain number stands for every read."""

    names: Strings
    flags: Ints | int
    contigs: Ints | int
    positions: Ints  # 0-based
    bases: Bytes  # letters, reads x length, on the reference's strand
    qualities: Bytes  # Phred scores, the same shape
    mapqs: Ints | int = 60
    cigars: Ints | None = None  # reads x operations, each `length << 4 | kind`; empty operations are dropped
    mate_contigs: Ints | int = -1
    mate_positions: Ints | int = -1
    template_lengths: Ints | int = 0
    tags: Mapping[str, Strings] = field(default_factory=dict)  # text; a read with "" lacks the tag


def write_bam(path: Path, header: Header, batches: Iterable[Reads], threads: int = 1) -> None:
    """Write reads in the order given. Without `cigars`, every read is one unbroken match."""
    write_bgzf(path, chain([_encode_header(header)], map(encode_reads, batches)), threads)


def _encode_header(header: Header) -> bytes:
    contigs = list(zip(header.contigs.names, header.contigs.lengths, strict=True))
    lines = [
        f"@HD\tVN:1.6\tSO:{header.sort_order}",
        *(f"@SQ\tSN:{name}\tLN:{size}" for name, size in contigs),
    ]
    for group in header.read_groups:
        fields = {"ID": group.name, "SM": group.sample, "LB": group.library}
        lines.append("\t".join(["@RG", *(f"{key}:{value}" for key, value in fields.items() if value)]))
    lines += [f"@PG\tID:step{number}\tCL:{command}" for number, command in enumerate(header.commands)]

    def sized(text: str) -> bytes:
        return struct.pack("<i", len(text.encode())) + text.encode()

    listing = (sized(f"{name}\0") + struct.pack("<i", size) for name, size in contigs)
    return b"".join([b"BAM\1", sized("\n".join(lines) + "\n"), struct.pack("<i", len(contigs)), *listing])


def encode_reads(reads: Reads) -> Bytes:
    count, length = reads.bases.shape
    cigars = np.full((count, 1), length << 4 | MATCH) if reads.cigars is None else reads.cigars
    filled = cigars >> 4 > 0
    operations = filled.sum(axis=1)
    cigar_ends = 4 * np.cumsum(operations)
    codes = np.pad(_CODES[reads.bases], [(0, 0), (0, length % 2)])
    parts: list[Strings | str] = [
        reads.names,
        "\0",
        Strings(cigars[filled].astype("<u4").view(np.uint8), cigar_ends - 4 * operations, cigar_ends),
        _rows(np.hstack([codes[:, ::2] << 4 | codes[:, 1::2], reads.qualities]).astype(np.uint8)),
        *(join([f"{tag}Z", text, "\0"]).only(text.lengths > 0) for tag, text in reads.tags.items()),
    ]
    sizes = 32 + sum(part.lengths if isinstance(part, Strings) else len(part) for part in parts)
    spans = ((cigars >> 4) * np.isin(cigars & 15, [MATCH, DELETION, SKIP])).sum(axis=1)
    bins = _bins(reads.positions, reads.positions + np.maximum(spans, 1))
    fixed = np.empty(count, _FIXED)
    columns = (
        *(sizes, reads.contigs, reads.positions, reads.names.lengths + 1, reads.mapqs, bins, operations),
        *(reads.flags, length, reads.mate_contigs, reads.mate_positions, reads.template_lengths),
    )
    for name, column in zip(_FIXED.names or (), columns, strict=True):
        fixed[name] = column
    return join([_rows(fixed.view(np.uint8).reshape(count, _FIXED.itemsize)), *parts]).data


def _rows(matrix: Bytes) -> Strings:
    starts = np.arange(len(matrix)) * matrix.shape[1]
    return Strings(matrix.ravel(), starts, starts + matrix.shape[1])


def _bins(starts: Ints, ends: Ints) -> Ints:
    """The smallest bin of the BAI scheme that holds each interval (SAM specification, section 5.3)."""
    bins = np.zeros(len(starts), np.int64)
    for level in range(1, 6):
        shift = 29 - 3 * level
        bins = np.where(starts >> shift == (ends - 1) >> shift, (8**level - 1) // 7 + (starts >> shift), bins)
    return bins
