"""Looks again at chosen sites, to list what each read shows there and which reads may be copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints, Records
from seqsure.genome.binary import uint8
from seqsure.genome.fragments import join_fragments
from seqsure.genome.reads import base_code, consumes_read, consumes_reference, operation
from seqsure.kernels import kernel, step
from seqsure.pool.pileup import (
    AS_REFERENCE,
    LENGTH_BITS,
    NO_INDEL,
    SLOT_OF_CODE,
    UNKNOWN,
    indel_after,
    is_match,
)
from seqsure.pool.reads import PoolReads

QUALITIES = 64  # higher ones, which only overlapping mates reach, count as the highest
SITE = np.dtype(
    [
        ("place", "i8"),
        ("indels", "i8", 4),  # NO_INDEL and up to three codes, which are alleles 0 to 3
        ("before", "i4"),  # aligned bases that a read needs on each side to tell an indel's alleles apart
        ("after", "i4"),
        ("reference", "u1"),  # the allele; UNKNOWN where the reference has no A, C, G or T
        ("is_indel", "?"),
    ],
    align=True,
)
OBSERVATION = np.dtype([("key", "i4"), ("allele", "u1"), ("quality", "u1")])


@dataclass(frozen=True)
class Observations:
    """Site i has `seen[bounds[i]:bounds[i + 1]]`, in which reads of one key stand together."""

    bounds: Ints
    seen: Records

    @classmethod
    def chain(cls, parts: Sequence["Observations"]) -> "Observations":
        depths = np.concatenate([part.depths for part in parts])
        return cls(np.append(0, np.cumsum(depths)), np.concatenate([part.seen for part in parts]))

    @property
    def depths(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def site(self) -> Ints:
        return np.repeat(np.arange(len(self.bounds) - 1), self.depths)

    def counts(self) -> Ints:
        """Sites x alleles."""
        cells = 4 * (len(self.bounds) - 1)
        return np.bincount(4 * self.site + self.seen["allele"], minlength=cells).reshape(-1, 4)

    def at(self, chosen: Bools) -> "Observations":
        seen = self.seen.compress(np.repeat(chosen, self.depths))
        return Observations(np.append(0, np.cumsum(self.depths[chosen])), seen)


def base_sites(places: Ints, reference: Bytes) -> Records:
    sites = np.zeros(len(places), SITE)
    sites["place"], sites["reference"] = places, reference
    return sites


def observe(reads: PoolReads, sites: Records, min_quality: int, barcodes: int) -> list[Observations]:
    """The observations of each barcode (or, with 0 of them, of the pool) at `sites`, which are in order."""
    places = np.ascontiguousarray(sites["place"])
    firsts, stops = np.searchsorted(places, reads.starts), np.searchsorted(places, reads.ends)
    useful = np.flatnonzero(firsts < stops)
    identities = reads.identities.take(useful)
    keys = _keys(identities)
    by_key = np.argsort(keys)
    useful, keys, owners = useful[by_key], keys[by_key], identities["read_group"][by_key]
    numbers = np.cumsum(np.diff(keys, prepend=keys[:1]) != 0)

    def of(own: Bools | slice) -> Observations:
        order, size = useful[own], len(sites) + 1
        room = np.cumsum(
            np.bincount(firsts[order], minlength=size) - np.bincount(stops[order], minlength=size)
        )
        starts = np.cumsum(room) - room
        cursors, seen = starts.copy(), np.empty(room.sum(), OBSERVATION)
        arrays = (reads.data, reads.reads, reads.starts, order, numbers[own], firsts, stops)
        _observe(*arrays, sites, min_quality, cursors, seen)
        bounds = _close_gaps(starts, cursors, seen)
        return Observations(bounds, seen[: bounds[-1]])

    return [of(owners == barcode) for barcode in range(barcodes)] or [of(slice(None))]


def _keys(identities: Records) -> Ints:
    """Each record's molecule key from that record alone, since a window need not hold its mate."""
    identities["name"] = np.arange(len(identities))
    fragments, fragment_of, _ = join_fragments(identities)
    keys: Ints = (fragments["shape"] + fragments["end"])[fragment_of]
    return keys


@kernel
def _observe(
    data: Bytes,
    reads: Records,
    starts: Ints,
    order: Ints,
    keys: Ints,
    firsts: Ints,
    stops: Ints,
    sites: Records,
    min_quality: int,
    cursors: Ints,
    seen: Records,
) -> None:
    for rank, number in enumerate(order):
        read, at, base, row = reads[number], starts[number], 0, firsts[number]
        for index in range(read["operations"]):
            kind, length = operation(data, read["cigar"], index)
            end = at + length * consumes_reference(kind)
            while row < stops[number] and sites[row]["place"] < end:
                here = base + sites[row]["place"] - at
                if is_match(kind) and uint8(data, read["qualities"] + here) >= min_quality:
                    code = indel_after(data, read, index, here + 1) if here + 1 == base + length else NO_INDEL
                    allele = _allele(data, read, here, code, sites[row])
                    if allele < UNKNOWN:
                        out = seen[cursors[row]]
                        out["key"], out["allele"] = keys[rank], allele
                        out["quality"] = min(uint8(data, read["qualities"] + here), QUALITIES - 1)
                        cursors[row] += 1
                row += 1
            at, base = end, base + length * consumes_read(kind)


@step
def _allele(data: Bytes, read: np.void, base: int, indel: int, site: np.void) -> int:
    if not site["is_indel"]:
        slot = uint8(SLOT_OF_CODE, base_code(data, read["bases"], base))
        return int(site["reference"]) if slot == AS_REFERENCE else slot
    before = base - _soft_clip(data, read, 0, 1)
    after = read["length"] - _soft_clip(data, read, read["operations"] - 1, -1) - base - 1
    if before >= site["before"] and after >= site["after"]:
        for allele in range(4):
            if site["indels"][allele] == indel:
                return allele
        for allele in range(4 if indel > 0 else 0):  # an inserted base was misread
            if site["indels"][allele] > 0 and (site["indels"][allele] ^ indel) % (1 << LENGTH_BITS) == 0:
                return allele
    return UNKNOWN


@step
def _soft_clip(data: Bytes, read: np.void, index: int, direction: int) -> int:
    """The stored bases that lie outside the alignment at one end."""
    clipped = 0
    while True:
        kind, length = operation(data, read["cigar"], index)
        if is_match(kind):  # which a read that shows a site has
            return clipped
        clipped, index = clipped + length * consumes_read(kind), index + direction


@kernel
def _close_gaps(starts: Ints, ends: Ints, seen: Records) -> Ints:
    """Move each site's observations up to the last one's. Returns `starts`, changed to match."""
    at = 0
    for site in range(len(starts)):
        start, starts[site] = starts[site], at
        for index in range(start, ends[site]):
            seen[at] = seen[index]
            at += 1
    return starts
