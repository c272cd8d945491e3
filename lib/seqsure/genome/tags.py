"""Steps that walk a BAM record's optional fields (SAM specification, section 4.2.4)."""

import numpy as np

from seqsure.arrays import Bytes
from seqsure.genome.binary import int64, uint8, uint32
from seqsure.kernels import step

TEXT, _HEX, ARRAY = b"ZHB"
_SIZES = np.zeros(256, np.int64)
_SIZES[list(b"AcCsSiIfd")] = [1, 1, 1, 2, 2, 4, 4, 4, 8]
_ONES = 0x0101010101010101


def tag_code(name: str) -> int:
    """A tag's two letters as `uint16` reads them."""
    return int.from_bytes(name.encode(), "little")


@step
def tag_end(data: Bytes, at: int, stop: int) -> int:
    """Where the tag that starts at `at` ends, or a place past `stop` if it is malformed.

    Its name is `uint16(data, at)` and its type `uint8(data, at + 2)`. Text runs from `at + 3` to `end - 1`.
    """
    if at + 4 > stop:
        return stop + 1
    kind = uint8(data, at + 2)
    if kind == TEXT or kind == _HEX:  # noqa: SIM109 (numba would build the tuple)
        return _text_end(data, at + 3, stop) + 1
    if kind == ARRAY and at + 8 <= stop and _SIZES[uint8(data, at + 3)]:
        return at + 8 + int(_SIZES[uint8(data, at + 3)]) * uint32(data, at + 4)
    return at + 3 + int(_SIZES[kind]) if _SIZES[kind] else stop + 1


@step
def _text_end(data: Bytes, at: int, stop: int) -> int:
    while at + 8 <= stop:  # eight bytes at a time, until a word has a zero byte
        word = int64(data, at)
        if np.int64(np.uint64(word) - np.uint64(_ONES)) & ~word & _ONES << 7:
            break
        at += 8
    while at < stop and uint8(data, at):
        at += 1
    return at
