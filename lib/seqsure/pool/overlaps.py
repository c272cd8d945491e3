"""Makes a position count once where a fragment's alignments overlap, by editing their qualities.

The rule is that of samtools mpileup. Where two bases agree, one keeps the sum of the qualities; where they
disagree, the better keeps 0.8 of its own. The other gets 0, and a hash of the name settles ties.
"""

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.binary import uint8
from seqsure.genome.fragments import join_fragments
from seqsure.genome.reads import (
    MATE_UNMAPPED,
    PAIRED,
    PROPER_PAIR,
    SUPPLEMENTARY,
    base_code,
    consumes_read,
    consumes_reference,
    operation,
)
from seqsure.kernels import kernel, step
from seqsure.pool.reads import PoolReads

_HIGHEST_SUM = 200
_NAME_SLOTS = 1 << 17
_WORD = 0xFFFFFFFF
_MOST_PARTS = 64  # alignments of one fragment that are compared with each other, so that time stays linear


def merge_overlaps(reads: PoolReads, as_samtools: bool) -> None:
    """samtools compares each record with at most one other, so it may count a supplementary one again."""
    suspects = np.zeros(len(reads), np.bool_)
    _find_suspects(reads.reads, reads.identities, np.zeros(_NAME_SLOTS, np.bool_), suspects)
    reads = reads.take(np.flatnonzero(suspects))  # which share their bytes with the others
    fragments, fragment_of, _ = join_fragments(reads.identities)
    if len(fragments) < len(reads):
        latest = np.full(len(fragments), -1, np.int32)
        _merge(reads.data, reads.reads, fragment_of, latest, np.empty(len(reads), np.int32), as_samtools)


@kernel
def _find_suspects(reads: Records, identities: Records, names: Bools, suspects: Bools) -> None:
    """Mark every record of each fragment that could overlap itself, and by chance a few others."""
    for index in range(len(reads)):
        read = reads[index]
        reaches_mate = read["position"] <= read["mate_position"] < read["end"]
        if (
            reaches_mate
            or read["flag"] & SUPPLEMENTARY
            or (read["flag"] & PAIRED and read["mate_position"] < 0)
        ):
            names[np.uint64(identities[index]["name"]) % np.uint64(_NAME_SLOTS)] = True
    for index in range(len(reads)):
        suspects[index] = names[np.uint64(identities[index]["name"]) % np.uint64(_NAME_SLOTS)]


@kernel
def _merge(
    data: Bytes, reads: Records, fragment_of: Ints, latest: Ints, earlier: Ints, as_samtools: bool
) -> None:
    for index in range(len(reads)):
        read, fragment = reads[index], fragment_of[index]
        other = earlier[index] = latest[fragment]
        if not as_samtools:
            latest[fragment] = index
        elif _may_overlap_mate(read):
            waits = other < 0 and read["mate_position"] >= read["position"]
            latest[fragment], earlier[index] = index if waits else -1, -1
        else:
            continue
        for _ in range(_MOST_PARTS):
            if other < 0:
                break
            if reads[other]["contig"] == read["contig"] and reads[other]["end"] > read["position"]:
                _merge_pair(data, reads[other], read)
            other = earlier[other]


@step
def _may_overlap_mate(read: np.void) -> bool:
    far = abs(read["template_length"]) >= 2 * read["length"] and read["mate_position"] >= read["end"]
    elsewhere = read["mate_contig"] >= 0 and read["mate_contig"] != read["contig"]
    return bool(read["flag"] & (PROPER_PAIR | MATE_UNMAPPED) == PROPER_PAIR and not far and not elsewhere)


@step
def _merge_pair(data: Bytes, first: np.void, second: np.void) -> None:
    """Walk both CIGARs, always moving on in the one whose operation ends sooner."""
    favour_first = _name_is_odd(data, first)
    step_a = step_b = base_a = base_b = 0
    at_a, at_b = int(first["position"]), int(second["position"])
    while step_a < first["operations"] and step_b < second["operations"]:
        kind_a, length_a = operation(data, first["cigar"], step_a)
        kind_b, length_b = operation(data, second["cigar"], step_b)
        end_a = at_a + length_a * consumes_reference(kind_a)
        end_b = at_b + length_b * consumes_reference(kind_b)
        if consumes_read(kind_a) and consumes_read(kind_b):
            for at in range(max(at_a, at_b), min(end_a, end_b)):
                _merge_bases(data, first, base_a + at - at_a, second, base_b + at - at_b, favour_first)
        if end_a <= end_b:
            step_a, at_a, base_a = step_a + 1, end_a, base_a + length_a * consumes_read(kind_a)
        else:
            step_b, at_b, base_b = step_b + 1, end_b, base_b + length_b * consumes_read(kind_b)


@step
def _merge_bases(data: Bytes, first: np.void, a: int, second: np.void, b: int, favour_first: bool) -> None:
    quality_a, quality_b = uint8(data, first["qualities"] + a), uint8(data, second["qualities"] + b)
    if base_code(data, first["bases"], a) == base_code(data, second["bases"], b):
        kept, first_keeps = min(quality_a + quality_b, _HIGHEST_SUM), favour_first
    else:
        kept = max(quality_a, quality_b) * 4 // 5
        first_keeps = favour_first if quality_a == quality_b else quality_a > quality_b
    data[np.uint64(first["qualities"] + a)] = kept * first_keeps
    data[np.uint64(second["qualities"] + b)] = kept * (not first_keeps)


@step
def _name_is_odd(data: Bytes, read: np.void) -> bool:
    """The low bit of Thomas Wang's 32-bit hash of the name's base-31 hash: samtools' choice in a tie."""
    key = 0
    for at in range(read["name"], read["name"] + read["name_length"]):
        key = key * 31 + uint8(data, at) & _WORD
    key = key + ~(key << 15) & _WORD
    key = (key ^ key >> 10) * 9 & _WORD
    key ^= key >> 6
    key = key + ~(key << 11) & _WORD
    return bool((key ^ key >> 16) & 1)
