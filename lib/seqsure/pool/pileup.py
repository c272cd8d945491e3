"""Counts the bases at every position of a window, and lists the indels in its reads."""

import numpy as np

from seqsure.arrays import Bytes, Ints, Records
from seqsure.genome.binary import uint8
from seqsure.genome.reads import (
    BASE_LETTERS,
    DELETION,
    INSERTION,
    REVERSE,
    base_code,
    consumes_read,
    consumes_reference,
    operation,
)
from seqsure.kernels import kernel, step
from seqsure.pool.reads import PoolReads

BASES = "ACGT"
UNKNOWN, DELETED, AS_REFERENCE, POOR = range(4, 8)  # the slots after the four bases
SLOTS = 8
LONGEST_DELETION = 50
LONGEST_INSERTION = 28  # with its length, it fits in one number
NO_INDEL, OTHER_INDEL = 0, -LONGEST_DELETION - 1
LENGTH_BITS = 6
_TILE = 64  # positions, whose counts in every pool stay in the cache while they are turned around

SLOT_OF_LETTER = np.full(256, UNKNOWN, np.uint8)
SLOT_OF_LETTER[list(BASES.encode())] = range(4)
SLOT_OF_CODE = np.append(AS_REFERENCE, SLOT_OF_LETTER[list(BASE_LETTERS[1:].encode())]).astype(np.uint8)


def count_bases(reads: PoolReads, origin: int, min_quality: int, counts: Ints) -> Ints:
    """Add to `counts`, which is positions x strands x SLOTS from the place `origin` on.

    Returns the position of the base before each indel, and the indel's code, as two columns.
    """
    slots = np.where(np.arange(256)[:, None] >= min_quality, SLOT_OF_CODE, POOR).astype(np.uint8).ravel()
    indels = np.empty((int(reads.reads["operations"].sum()) - len(reads), 2), np.int64)
    spans = (reads.starts - origin, np.minimum(reads.ends - origin, len(counts)))
    found = _count(reads.data, reads.reads, *spans, slots, counts.reshape(-1), indels)
    return indels[:found]


@step
def is_match(kind: int) -> bool:
    return consumes_read(kind) and consumes_reference(kind)


@step
def indel_after(data: Bytes, read: np.void, index: int, next_base: int) -> int:
    """The code of what follows operation `index`: minus a deletion's length, or an insertion's bases."""
    if index + 1 == read["operations"]:
        return NO_INDEL
    kind, length = operation(data, read["cigar"], index + 1)
    if kind == DELETION:
        return max(-length, OTHER_INDEL)
    if kind != INSERTION:
        return NO_INDEL
    if length > LONGEST_INSERTION:
        return OTHER_INDEL
    code = 0
    for at in range(next_base, next_base + length):
        slot = uint8(SLOT_OF_CODE, base_code(data, read["bases"], at))
        if slot >= UNKNOWN:
            return OTHER_INDEL
        code = code << 2 | slot
    return code << LENGTH_BITS | length


@kernel
def _count(
    data: Bytes, reads: Records, starts: Ints, ends: Ints, slots: Bytes, counts: Ints, indels: Ints
) -> int:
    found = 0
    for number in range(len(reads)):
        read, at, base = reads[number], starts[number], 0
        strand = SLOTS if read["flag"] & REVERSE else 0
        for index in range(read["operations"]):
            kind, length = operation(data, read["cigar"], index)
            first, stop = max(at, 0), min(at + length, ends[number])
            if is_match(kind) and first < stop:
                _count_run(data, read, base + first - at, stop - first, slots, counts, first * 16 + strand)
                code = indel_after(data, read, index, base + length) if stop == at + length else NO_INDEL
                if (
                    code != NO_INDEL
                    and code != OTHER_INDEL
                    and _is_good(data, read, base + length - 1, slots)
                ):
                    indels[found, 0], indels[found, 1] = stop - 1, code
                    found += 1
            elif kind == DELETION:
                # As in samtools the next base's quality decides, but a window may not see that far.
                good = length > LONGEST_DELETION or _is_good(data, read, base, slots)
                for position in range(first, stop):
                    counts[position * 16 + strand + (DELETED if good else POOR)] += 1
            at, base = at + length * consumes_reference(kind), base + length * consumes_read(kind)
    return found


@step
def _is_good(data: Bytes, read: np.void, base: int, slots: Bytes) -> bool:
    return bool(base < read["length"] and uint8(slots, uint8(data, read["qualities"] + base) << 4) != POOR)


@step
def _count_run(
    data: Bytes, read: np.void, base: int, length: int, slots: Bytes, counts: Ints, cell: int
) -> None:
    """The hot loop. A byte holds two bases, and a position has 16 cells."""
    qualities, bases, stop = int(read["qualities"]), int(read["bases"]), base + length
    if base & 1:
        _add(counts, cell, slots, uint8(data, qualities + base), uint8(data, bases + (base >> 1)) & 15)
        base, cell = base + 1, cell + 16
    while base + 1 < stop:
        pair = uint8(data, bases + (base >> 1))
        _add(counts, cell, slots, uint8(data, qualities + base), pair >> 4)
        _add(counts, cell + 16, slots, uint8(data, qualities + base + 1), pair & 15)
        base, cell = base + 2, cell + 32
    if base < stop:
        _add(counts, cell, slots, uint8(data, qualities + base), uint8(data, bases + (base >> 1)) >> 4)


@step
def _add(counts: Ints, cell: int, slots: Bytes, quality: int, code: int) -> None:
    counts[np.uint64(cell + uint8(slots, quality << 4 | code))] += 1


def sum_strands(slots: Ints, reference: Bytes) -> tuple[Ints, Ints]:
    """From pools x positions x strands x SLOTS, the bases and the depth of each position and pool.

    A base written as "=" is the reference's, and is moved to that slot.
    """
    pools, positions = slots.shape[:2]
    bases, depths = np.empty((positions, pools, 4), np.int32), np.empty((positions, pools), np.int32)
    _sum_strands(slots, reference, bases, depths)
    return bases, depths


@kernel
def _sum_strands(slots: Ints, reference: Bytes, bases: Ints, depths: Ints) -> None:
    for first in range(0, len(bases), _TILE):
        for pool in range(len(slots)):
            for position in range(first, min(first + _TILE, len(bases))):
                own, at = slots[pool, np.uint64(position)], np.uint64(position)
                for strand in range(2):
                    if own[strand, AS_REFERENCE]:
                        own[strand, reference[at]] += own[strand, AS_REFERENCE]
                        own[strand, AS_REFERENCE] = 0
                depth = 0
                for base in range(4):
                    bases[at, pool, base] = count = own[0, base] + own[1, base]
                    depth += count
                depths[at, pool] = depth
