"""Steps that read what sequencers put in a read's name: its spot on the flow cell, and sometimes a UMI."""

import numpy as np

from seqsure.arrays import Bytes
from seqsure.genome.binary import hash_bytes, uint8
from seqsure.kernels import step

NO_SPOT = 0
# Picard's advice for patterned flow cells. On others it rarely catches a PCR copy, which must share the tile.
OPTICAL_DISTANCE = 2500
_COORDINATE_BITS = 18
_COORDINATE_MASK = (1 << _COORDINATE_BITS) - 1
_SHORTEST_UMI = 4
_COLON, _UNDERSCORE, _HASH, _ZERO = b":_#0"
_IN_UMI = np.zeros(256, np.bool_)
_IN_UMI[list(b"ACGTNr+-")] = True  # BCL Convert marks a reversed UMI with "r"


@step
def umi_start(data: Bytes, start: int, end: int) -> int:
    """Where the UMI starts in `NAME:ACGT+ACGT` (bcl2fastq) or `NAME_ACGT` (UMI-tools); `end` if none does."""
    at = end
    while at > start and _IN_UMI[uint8(data, at - 1)]:
        at -= 1
    if end - at < _SHORTEST_UMI or at == start:
        return end
    separator = uint8(data, at - 1)
    return at if (separator == _COLON) | (separator == _UNDERSCORE) else end


@step
def spot(data: Bytes, start: int, end: int) -> int:
    """The `...:tile:x:y` of an Illumina name, packed so that spots sort by tile and then by x."""
    y, at = _number_before(data, start, end)
    if at > start and uint8(data, at - 1) != _COLON:  # perhaps an old name, which ends "#index/1"
        while at > start and uint8(data, at - 1) != _HASH and uint8(data, at - 1) != _COLON:
            at -= 1
        if at == start or uint8(data, at - 1) == _COLON:
            return NO_SPOT
        y, at = _number_before(data, start, at - 1)
    x, tile_end = _number_before(data, start, at - 1)
    if min(x, y) < 0 or tile_end - start < 4 or uint8(data, tile_end - 1) != _COLON:
        return NO_SPOT
    tile = hash_bytes(data, start, tile_end) >> 2 * _COORDINATE_BITS | 1
    return (tile << _COORDINATE_BITS | x & _COORDINATE_MASK) << _COORDINATE_BITS | y & _COORDINATE_MASK


@step
def in_reach(earlier: int, later: int) -> bool:
    """Whether two spots, in sorted order, are on one tile and close in x."""
    same_tile = earlier >> 2 * _COORDINATE_BITS == later >> 2 * _COORDINATE_BITS
    near = (later >> _COORDINATE_BITS) - (earlier >> _COORDINATE_BITS) <= OPTICAL_DISTANCE
    return later != NO_SPOT and same_tile and near


@step
def close_in_y(first: int, second: int) -> bool:
    return abs((first & _COORDINATE_MASK) - (second & _COORDINATE_MASK)) <= OPTICAL_DISTANCE


@step
def _number_before(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The value (-1 if there is none) and the start of the digits that end at `end`."""
    value, scale, at = 0, 1, end
    while at > start and scale < 10**9 and 0 <= uint8(data, at - 1) - _ZERO <= 9:
        at -= 1
        value, scale = value + scale * (uint8(data, at) - _ZERO), scale * 10
    return (value if at < end else -1), at
