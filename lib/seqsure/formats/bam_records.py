"""Decodes the bytes of a BAM file (SAM specification, section 4.2), trusting none of them."""

from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints, Records
from seqsure.formats.detect import damaged
from seqsure.genome.binary import int32, uint8, uint16, uint32
from seqsure.genome.reads import (
    DIFFERENT,
    HARD_CLIP,
    READ,
    SOFT_CLIP,
    UNMAPPED,
    ReadBatch,
    consumes_read,
    consumes_reference,
    operation,
)
from seqsure.genome.tags import ARRAY, tag_code, tag_end
from seqsure.kernels import kernel, step

_FIXED = 36  # bytes of a record before its name
_LARGEST = 2**31 - 1
_LOOK_AHEAD, _CACHE_LINE = 1 << 15, 64
_LONG_CIGAR = tag_code("CG")
_SOUND, _BAD_SIZES, _BAD_CONTIG, _BAD_CIGAR = range(4)
_FAULTS = {
    _BAD_SIZES: "a record's parts do not fit its length",
    _BAD_CONTIG: "a record lies on a contig that the header lacks",
    _BAD_CIGAR: "a record's CIGAR does not fit its sequence",
}


class RecordSplitter:
    """The `parse` of `read_records` for BAM: skips the header, and finds where each record starts."""

    def __init__(self, path: Path, has_header: bool = True) -> None:
        self._path = path
        self._in_header = has_header

    def __call__(self, data: Bytes, is_last: bool) -> tuple[tuple[Bytes, Ints], int]:
        bounds = np.zeros(1, np.int32)
        if self._in_header:
            bounds[0] = _header_end(data)
            self._in_header = not bounds[0]
        if not self._in_header:
            start, bounds = bounds[0], np.empty(len(data) // _FIXED + 2, np.int32)
            bounds[0] = start
            count = _find_records(data, bounds)
            if count < 0:
                raise damaged(self._path, _FAULTS[_BAD_SIZES])
            bounds = bounds[: count + 1]
        return (data, bounds), int(bounds[-1])


def decode(data: Bytes, bounds: Ints, contigs: int, path: Path) -> ReadBatch:
    """The records between consecutive `bounds`, in a file with that many contigs."""
    reads = np.empty(len(bounds) - 1, READ)
    if fault := _decode(data, bounds, contigs, reads):
        raise damaged(path, _FAULTS[fault])
    return ReadBatch(data, reads)


def _header_end(data: Bytes) -> int:
    """Where the first record starts, or 0 if the header goes on past `data`."""
    view = data.data

    def number(at: int) -> int:
        return int.from_bytes(view[at : at + 4], "little")

    at = 12 + number(4)
    for _ in range(number(at - 4)):
        at += 8 + number(at)
        if at > len(data):
            break
    return at if at <= len(data) else 0


@kernel
def _find_records(data: Bytes, bounds: Ints) -> int:
    """Each record's size says where the next is, so a plain walk waits for memory at every step.

    Touching the bytes ahead fetches many lines at once; storing their sum in the spare last bound keeps
    the compiler from skipping that.
    """
    count, at = 0, int(bounds[0])
    fetched = touched = 0
    while at + 4 <= len(data):
        if at >= fetched:
            fetched = min(at + _LOOK_AHEAD, len(data))
            for ahead in range(at, fetched, _CACHE_LINE):
                touched += uint8(data, ahead)
            bounds[-1] = touched
        size = 4 + int32(data, at)
        if size < _FIXED:
            return -1
        if at + size > len(data):
            break
        count, at = count + 1, at + size
        bounds[count] = at
    return count


@kernel
def _decode(data: Bytes, bounds: Ints, contigs: int, reads: Records) -> int:
    for index in range(len(reads)):
        read = reads[index]
        if not _lay_out(data, bounds[index], bounds[index + 1], read):
            return _BAD_SIZES
        if not (-1 <= read["contig"] < contigs and -1 <= read["mate_contig"] < contigs):
            return _BAD_CONTIG
        if read["contig"] < 0 or read["position"] < 0 or read["operations"] == 0:
            read["flag"] |= UNMAPPED  # as htslib does when it reads such a line of SAM
        if read["operations"] == 2:
            _find_long_cigar(data, read)
        if not _measure(data, read):
            return _BAD_CIGAR
    return _SOUND


@step
def _lay_out(data: Bytes, at: int, stop: int, read: np.void) -> bool:
    name_size, operations, length = uint8(data, at + 12), uint16(data, at + 16), uint32(data, at + 20)
    cigar = at + _FIXED + name_size
    bases = cigar + 4 * operations
    qualities = bases + (length + 1 >> 1)
    read["contig"], read["position"] = int32(data, at + 4), int32(data, at + 8)
    read["mapq"], read["flag"] = uint8(data, at + 13), uint16(data, at + 18)
    read["mate_contig"], read["mate_position"] = int32(data, at + 24), int32(data, at + 28)
    read["template_length"], read["length"] = int32(data, at + 32), length
    read["name"], read["name_length"] = at + _FIXED, name_size - 1
    read["cigar"], read["operations"] = cigar, operations
    read["bases"], read["qualities"] = bases, qualities
    read["tags"], read["stop"] = qualities + length, stop
    return name_size > 0 and qualities + length <= stop


@step
def _find_long_cigar(data: Bytes, read: np.void) -> None:
    """A CIGAR of over 65,535 operations is stored in the CG tag, behind one that clips the whole read."""
    kind, length = operation(data, read["cigar"], 0)
    at, stop = read["tags"], read["stop"]
    while at < stop and kind == SOFT_CLIP and length == read["length"]:
        end = tag_end(data, at, stop)
        is_array = end <= stop and uint16(data, at) == _LONG_CIGAR and uint8(data, at + 2) == ARRAY
        if is_array and end > at + 8 and end == at + 8 + 4 * uint32(data, at + 4):
            read["cigar"], read["operations"] = at + 8, uint32(data, at + 4)
        at = end


@step
def _measure(data: Bytes, read: np.void) -> bool:
    """Find the end and the clips, and say whether the CIGAR is sound."""
    in_read = in_reference = hard = left = right = 0
    started = False
    for index in range(read["operations"]):
        kind, length = operation(data, read["cigar"], index)
        if kind > DIFFERENT:
            return False
        in_read += length * consumes_read(kind)
        in_reference += length * consumes_reference(kind)
        hard += length * (kind == HARD_CLIP)
        if kind != SOFT_CLIP and kind != HARD_CLIP:
            started, right = True, 0
        elif started:
            right += length
        else:
            left += length
    read["end"], read["left_clip"], read["right_clip"] = read["position"] + in_reference, left, right
    read["sequenced"] = in_read + hard
    if read["flag"] & UNMAPPED:
        read["end"], read["sequenced"] = read["position"], read["length"]
        return True
    in_range = max(read["position"] + in_reference, in_read + hard) <= _LARGEST
    return bool(in_range and (read["length"] == 0 or read["length"] == in_read))
