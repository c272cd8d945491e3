"""Steps that read little-endian numbers from bytes, and hash them. Callers check the bounds."""

import numpy as np

from seqsure.arrays import Bytes
from seqsure.kernels import step

_ODD_GOLDEN_RATIO = -0x61C8864680B583EB  # 2^64 / φ, as a signed number


@step
def uint8(data: Bytes, at: int) -> int:
    # An unsigned index spares numba's test for negative ones, which lets LLVM merge neighbouring loads.
    return np.int64(data[np.uint64(at)])  # type: ignore[return-value]


@step
def uint16(data: Bytes, at: int) -> int:
    return uint8(data, at) | uint8(data, at + 1) << 8


@step
def uint32(data: Bytes, at: int) -> int:
    return uint16(data, at) | uint16(data, at + 2) << 16


@step
def int32(data: Bytes, at: int) -> int:
    return uint32(data, at) << 32 >> 32


@step
def int64(data: Bytes, at: int) -> int:
    return uint32(data, at) | uint32(data, at + 4) << 32


@step
def mix(state: int, value: int) -> int:
    """Fold `value` into a 64-bit hash."""
    product = np.uint64(state ^ value) * np.uint64(_ODD_GOLDEN_RATIO)
    return np.int64(product ^ product >> np.uint64(29))  # type: ignore[return-value]


@step
def hash_bytes(data: Bytes, start: int, end: int) -> int:
    state = mix(1, end - start)
    if end - start < 8:
        word = 0
        for at in range(start, end):
            word = word << 8 | uint8(data, at)
        return mix(state, word)
    while start + 8 < end:
        state = mix(state, int64(data, start))
        start += 8
    return mix(state, int64(data, end - 8))


@step
def slot_of(state: int, size: int) -> int:
    """Where a hash goes in a table whose size is a power of two."""
    return mix(state, 0) >> 24 & size - 1


def table_size(entries: int) -> int:
    """A power of two that leaves an open-addressing table at least half empty."""
    return 1 << (2 * entries).bit_length()
