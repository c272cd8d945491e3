"""What each alignment record says of the fragment and the molecule that it came from."""

import numpy as np

from seqsure.arrays import Bytes, Ints, Records
from seqsure.genome.binary import hash_bytes, mix, uint8, uint16
from seqsure.genome.header import Header
from seqsure.genome.read_names import NO_SPOT, spot, umi_start
from seqsure.genome.reads import (
    MATE_REVERSE,
    MATE_UNMAPPED,
    PAIRED,
    REVERSE,
    SECOND_MATE,
    ReadBatch,
)
from seqsure.genome.strings import Strings
from seqsure.genome.tags import TEXT, tag_code, tag_end
from seqsure.kernels import kernel, step

IDENTITY = np.dtype(
    [
        ("name", "i8"),  # a hash of the name and read group, shared by all records of a fragment
        ("label", "i8"),  # a hash of the library, and of any UMI and cell barcode
        ("end", "i8"),  # the unclipped 5′ end, as `pack_end` gives it
        ("mate_end", "i8"),  # the mate's, as well as this record can tell it; NO_END if it has none mapped
        ("spot", "i8"),  # on the flow cell; given only once for a pair
        ("read_group", "i4"),  # its number in the header, or -1
        ("flag", "u2"),
        ("may_be_split", "?"),  # whether supplementary alignments of this read may lie elsewhere
        ("has_umi", "?"),
    ]
)
NO_END = np.iinfo(np.int64).max
END_STEP = 2  # what moving an end by one base adds to it

# Aligners place no piece shorter than this on its own. Clips count because SA tags are often stripped.
_SHORTEST_SPLIT = 10
_RG, _MC, _SA, _RX, _MI, _UB, _CB = map(tag_code, ("RG", "MC", "SA", "RX", "MI", "UB", "CB"))
_ZERO, _STAR, _S, _H, _I, _P = b"0*SHIP"


class Identifier:
    """Identifies the mapped records of one file."""

    def __init__(self, header: Header) -> None:
        names = Strings.of(group.name for group in header.read_groups)
        hashes = np.empty(len(names), np.int64)
        _hash_all(names.data, names.starts, names.ends, hashes)
        order = np.argsort(hashes)
        self._groups = np.stack([hashes[order], order, np.array(header.libraries, np.int64)[order]])

    def __call__(self, batch: ReadBatch) -> Records:
        """An IDENTITY for each record of `batch`."""
        identities = np.empty(len(batch), IDENTITY)
        _identify(batch.data, batch.reads, self._groups, identities)
        return identities


@step
def pack_end(contig: int, position: int, reverse: bool) -> int:
    """One number for a contig, a position (which clipping may make negative) and a strand."""
    return ((contig << 33) + position + (1 << 31)) * END_STEP + reverse


@kernel
def _hash_all(data: Bytes, starts: Ints, ends: Ints, hashes: Ints) -> None:
    for index in range(len(hashes)):
        hashes[index] = hash_bytes(data, starts[index], ends[index])


@kernel
def _identify(data: Bytes, reads: Records, groups: Ints, identities: Records) -> None:
    for index in range(len(reads)):
        read, identity = reads[index], identities[index]
        flag, name, name_end = read["flag"], read["name"], read["name"] + read["name_length"]
        group, umi, cell, mate_cigar, has_other_parts = _read_tags(data, read["tags"], read["stop"])
        umi_at = umi_start(data, name, name_end)
        if umi_at < name_end:
            umi, name_end = umi or hash_bytes(data, umi_at, name_end), umi_at - 1
        identity["read_group"], library = _find_group(groups, group)
        has_mate = flag & (PAIRED | MATE_UNMAPPED) == PAIRED and read["mate_contig"] >= 0
        reverse = bool(flag & REVERSE)
        five_prime = read["end"] + read["right_clip"] - 1 if reverse else read["position"] - read["left_clip"]

        identity["name"] = mix(_name_hash(data, read), group)
        identity["label"] = mix(mix(mix(library, 1), umi), cell)
        identity["end"] = pack_end(read["contig"], five_prime, reverse)
        identity["mate_end"] = _mate_end(data, read, mate_cigar) if has_mate else NO_END
        identity["spot"] = NO_SPOT if has_mate and flag & SECOND_MATE else spot(data, name, name_end)
        identity["flag"], identity["has_umi"] = flag, umi != 0
        clipped = max(read["left_clip"], read["right_clip"]) >= _SHORTEST_SPLIT
        identity["may_be_split"] = has_other_parts or clipped


@step
def _read_tags(data: Bytes, at: int, stop: int) -> tuple[int, int, int, int, bool]:
    """Hashes of the read group, UMI and cell (0 for none), where MC's text starts, and whether SA exists."""
    group = raw_umi = corrected_umi = cell = mate_cigar = 0
    has_other_parts = False
    while at < stop:
        end = tag_end(data, at, stop)
        tag = uint16(data, at) if end <= stop and uint8(data, at + 2) == TEXT else 0
        if tag == _MC:
            mate_cigar = at + 3
        elif tag == _SA:
            has_other_parts = True
        elif (tag == _RG) | (tag == _RX) | (tag == _MI) | (tag == _UB) | (tag == _CB):
            text = hash_bytes(data, at + 3, end - 1)
            group = text if tag == _RG else group
            raw_umi = text if tag == _RX else raw_umi
            corrected_umi ^= text if (tag == _MI) | (tag == _UB) else 0
            cell = text if tag == _CB else cell
        at = end
    return group, corrected_umi or raw_umi, cell, mate_cigar, has_other_parts


@step
def _find_group(groups: Ints, name: int) -> tuple[int, int]:
    """The read group's number and library. Reads of no known group join the first library."""
    low, high = 0, groups.shape[1]
    while low < high:
        middle = low + high >> 1
        if groups[0, middle] == name:
            return groups[1, middle], groups[2, middle]
        low, high = (middle + 1, high) if groups[0, middle] < name else (low, middle)
    return -1, 0


@step
def _name_hash(data: Bytes, read: np.void) -> int:
    if read["name_length"] == 1 and uint8(data, read["name"]) == _STAR:  # nameless mates share their places
        own = pack_end(read["contig"], read["position"], False)
        mates = pack_end(read["mate_contig"], read["mate_position"], False)
        return mix(mix(1, min(own, mates)), max(own, mates))
    return hash_bytes(data, read["name"], read["name"] + read["name_length"])


@step
def _mate_end(data: Bytes, read: np.void, mate_cigar: int) -> int:
    """Exact given an MC tag. Without one, the mate is taken to be unclipped."""
    reverse = bool(read["flag"] & MATE_REVERSE)
    position = int(read["mate_position"])
    if mate_cigar:
        left_clip, rest = _text_cigar_extent(data, mate_cigar)
        position += rest - 1 if reverse else -left_clip
    elif reverse and read["template_length"] > 0:
        position = read["position"] + read["template_length"] - 1
    return pack_end(read["mate_contig"], position, reverse)


@step
def _text_cigar_extent(data: Bytes, at: int) -> tuple[int, int]:
    """A written CIGAR's left clip, and the reference bases and right clip that follow it."""
    left_clip = rest = length = 0
    while uint8(data, at):
        letter, at = uint8(data, at), at + 1
        if 0 <= letter - _ZERO <= 9:
            length = (length * 10 + letter - _ZERO) & 0xFFFFFFF
            continue
        if (letter == _S) | (letter == _H) and rest == 0:
            left_clip += length
        elif letter != _I and letter != _P:
            rest += length
        length = 0
    return left_clip, rest
