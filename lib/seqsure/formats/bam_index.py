"""Turns a BAI or CSI index into the part of its BAM file that holds any places.

pysam gives only records, one Python object each, and never the offsets that our own reader needs.
The layouts are in the SAM specification, section 5.2, and in CSIv1. Offsets are BGZF's virtual ones.
"""

import gzip
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints
from seqsure.formats.bgzf import END_MARKER, is_bgzf
from seqsure.formats.detect import GZIP_MAGIC
from seqsure.genome.binary import int64, uint32
from seqsure.genome.contigs import Contigs
from seqsure.genome.intervals import Intervals
from seqsure.kernels import kernel, step

_UNKNOWN = np.iinfo(np.int64).max
_NO_CONTIG = b"\xff" * 4


@dataclass(frozen=True)
class BamIndex:
    """Two staircases. Records that reach `places[i]` start at `lower[i]` or later, and all from
    `upper[i]` on start at `places[i]` or later. The last `upper` is where the unplaced records begin."""

    places: Ints
    lower: Ints
    upper: Ints
    genome_end: int  # the place of the unplaced records
    file_end: int

    def extents(self, within: Intervals) -> Intervals:
        """Ranges of offsets that hold every record that overlaps `within`, and some that do not."""
        starts = self.lower[np.searchsorted(self.places, within.starts, "right") - 1]
        ends = self.upper[np.searchsorted(self.places, within.ends)]
        return Intervals.merged(starts, np.where(within.ends > self.genome_end, self.file_end, ends))

    def bytes_before(self, places: Ints) -> Ints:
        """About how much of the file lies before each place: a measure of the work there is to do."""
        return self.lower[np.searchsorted(self.places, places, "right") - 1] >> 16


def read_index(index: Path, bam: Path, contigs: Contigs) -> BamIndex | None:
    """None if the index is damaged, was made for another file, or lists no record."""
    try:
        content = index.read_bytes()
        content = gzip.decompress(content) if content[:2] == GZIP_MAGIC else content
        is_csi = content[:4] == b"CSI\1"
        shift, depth, extra = struct.unpack_from("<iiI", content, 4) if is_csi else (14, 5, 0)
        start = 16 + extra if is_csi else 4
        (count,) = struct.unpack_from("<i", content, start)
    except (OSError, EOFError, zlib.error, struct.error):
        return None
    if count != len(contigs) or min(shift, depth) < 0 or shift + 3 * depth > 48:
        return None
    marks = np.empty((len(content) // 8, 4), np.int64)
    found = _read_marks(
        np.frombuffer(content, np.uint8), start + 4, is_csi, shift, depth, contigs.offsets, marks
    )
    if found <= 0:
        return None
    places, lower, upper, ends = marks[np.argsort(marks[:found, 0], kind="stable")].T
    first, last = upper.min(), ends.max()
    if not 0 < first < last or not _placed_records_end_at(bam, int(last)):
        return None
    upper = np.minimum.accumulate(np.concatenate([[first], upper, [last]])[::-1])[::-1]
    lower = np.clip(np.maximum.accumulate(np.append(first, lower)), first, last)
    file_end = bam.stat().st_size - len(END_MARKER) << 16
    return BamIndex(np.append(-1, places), lower, upper, int(contigs.offsets[-1]), file_end)


def _placed_records_end_at(bam: Path, offset: int) -> bool:
    """A test that the index of any other file is almost sure to fail."""
    with bam.open("rb") as file:
        file.seek(min(offset >> 16, bam.stat().st_size))
        if not is_bgzf(file.peek(18)):
            return False
        try:
            content = gzip.GzipFile(fileobj=file).read((offset & 0xFFFF) + 8)
        except (OSError, EOFError, zlib.error):
            return False
    return len(content) == offset & 0xFFFF or content[(offset & 0xFFFF) + 4 :] == _NO_CONTIG


@kernel
def _read_marks(
    data: Bytes, at: int, is_csi: bool, shift: int, depth: int, offsets: Ints, marks: Ints
) -> int:
    """Rows of (place, lower bound, upper bound, end of a chunk). Returns how many; -1 if data runs out."""
    found = 0
    for contig in range(len(offsets) - 1):
        length, first_mark = offsets[contig + 1] - offsets[contig], found
        if at + 4 > len(data):
            return -1
        bins, at = uint32(data, at), at + 4
        for _ in range(bins):
            chunks = at + (16 if is_csi else 8)
            if chunks > len(data) or chunks + 16 * uint32(data, chunks - 4) > len(data):
                return -1
            start = _bin_start(uint32(data, at), shift, depth)
            lower, at = (int64(data, at + 4) if is_csi else 0), chunks + 16 * uint32(data, chunks - 4)
            for chunk in range(chunks, at if start >= 0 else chunks, 16):
                place = offsets[contig] + min(start, length - 1)
                _set(
                    marks[found], place, lower * (start < length), int64(data, chunk), int64(data, chunk + 8)
                )
                found += 1
        if found > first_mark:  # no record of a later contig comes before the end of this one's
            _set(marks[found], offsets[contig + 1], _last_end(marks[first_mark:found]), _UNKNOWN, 0)
            found += 1
        if not is_csi:
            if at + 4 > len(data) or at + 4 + 8 * uint32(data, at) > len(data):
                return -1
            for window in range(min(uint32(data, at), (length - 1 >> shift) + 1)):
                _set(
                    marks[found],
                    offsets[contig] + (window << shift),
                    int64(data, at + 4 + 8 * window),
                    _UNKNOWN,
                    0,
                )
                found += 1
            at += 4 + 8 * uint32(data, at)
    return found


@step
def _bin_start(number: int, shift: int, depth: int) -> int:
    """The first position of a bin, or -1 for the pseudo-bin of read counts."""
    for level in range(depth + 1):
        if number < 1 << 3 * level:
            return number << shift + 3 * (depth - level)
        number -= 1 << 3 * level
    return -1


@step
def _set(mark: Ints, place: int, lower: int, upper: int, end: int) -> None:
    mark[0], mark[1], mark[2], mark[3] = place, lower, upper, end


@step
def _last_end(marks: Ints) -> int:
    end = 0
    for row in range(len(marks)):
        end = max(end, marks[row, 3])
    return end
