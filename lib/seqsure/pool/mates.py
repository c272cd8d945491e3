"""Tells each read where its mate's unclipped 5′ end is, so that its own record gives its molecule's key.

Without an MC tag a record can only guess that end, and guesses wrong when the mate is clipped.
"""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from seqsure.arrays import Ints, Records
from seqsure.genome.identities import NO_END
from seqsure.genome.reads import FIRST_MATE, REVERSE, SUPPLEMENTARY
from seqsure.pool.reads import PoolReads

MATE_REACH = 1000  # a mate that starts further off, or that of a read that spans more, keeps its guessed end

_CLIPPED = np.dtype([("name", "i8"), ("end", "i8"), ("start", "i8")])


def with_mate_ends(parts: Iterable[PoolReads]) -> Iterator[PoolReads]:
    """The same parts, each held back until its reads' mates have been seen."""
    held: deque[tuple[PoolReads, Ints, int]] = deque()
    clipped = np.empty(0, _CLIPPED)
    for part in filter(len, parts):
        reads = part.reads
        distance = reads["mate_position"].astype(np.int64) - reads["position"]
        near = (np.abs(distance) <= MATE_REACH) & (part.ends - part.starts <= MATE_REACH)
        near &= (reads["mate_contig"] == reads["contig"]) & (part.identities["mate_end"] != NO_END)
        which = np.flatnonzero(near)
        held.append((part, which, int((part.starts + distance)[which].max(initial=-1))))
        clipped = np.append(clipped[clipped["start"] >= held[0][0].starts[0] - MATE_REACH], _clipped(part))
        while held and held[0][2] < part.starts[-1]:
            yield _mend(*held.popleft()[:2], clipped)
    for last in held:
        yield _mend(*last[:2], clipped)


def _clipped(part: PoolReads) -> Records:
    flags = part.reads["flag"]
    clips = np.where(flags & REVERSE, part.reads["right_clip"], part.reads["left_clip"])
    which = np.flatnonzero((clips > 0) & (flags & SUPPLEMENTARY == 0))
    found = np.empty(len(which), _CLIPPED)
    found["start"], found["end"] = part.starts[which], part.identities["end"][which]
    found["name"] = part.identities["name"][which] ^ (flags[which] & FIRST_MATE) ^ found["start"] << 8
    return found


def _mend(part: PoolReads, which: Ints, clipped: Records) -> PoolReads:
    if len(clipped) and len(which):
        reads, order = part.reads, np.argsort(clipped["name"])
        starts = part.starts[which] + reads["mate_position"][which] - reads["position"][which]
        names = part.identities["name"][which] ^ (~reads["flag"][which] & FIRST_MATE) ^ starts << 8
        rows = order[np.minimum(np.searchsorted(clipped["name"][order], names), len(order) - 1)]
        found = clipped["name"][rows] == names
        part.identities["mate_end"][which[found]] = clipped["end"][rows[found]]
    return part
