"""Walks the sorted files of many pools side by side, a window of the genome at a time.

Windows are cut wherever memory asks for it. Each has every read that bears on its positions, so no result
depends on the cuts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from seqsure.genome.intervals import Intervals
from seqsure.parallel import ordered_map
from seqsure.pool.mates import MATE_REACH
from seqsure.pool.reads import PoolReads, gather
from seqsure.pool.study import Settings

MARGIN = 64  # positions on each side of a window in which to find the indels that lie beside its sites
_LONGEST_MATE = 320  # `raw` pairs records as samtools does, for which it must see a read's earlier mates
_BYTES_AT_ONCE = 8 << 20  # of new reads in a window, over all files
_LEAST_BYTES = 1 << 20  # for one file: below this, Python's overhead would show
_MOST_NEW_BYTES = 32 << 20
_HEAVY_READS = 300_000  # about 60,000x
_COUNTED_AT_ONCE = 1 << 20  # positions x pools
_WIDTHS = (4096, 1 << 17)
_NOWHERE = np.iinfo(np.int64).max - MARGIN


@dataclass(frozen=True)
class Window:
    start: int  # as places
    end: int
    behind: int  # how far before `start` reads are kept
    parts: list[list[PoolReads]]  # for each pool

    @property
    def origin(self) -> int:
        """The place of the first position that is counted."""
        return self.start - MARGIN

    @property
    def width(self) -> int:
        return self.end - self.start + 2 * MARGIN

    @property
    def is_heavy(self) -> bool:
        """Whether one pool is so deep here that two such windows at once would strain memory."""
        return any(sum(map(len, parts)) > _HEAVY_READS for parts in self.parts)

    def reads(self, pool: int) -> PoolReads:
        return gather(self.parts[pool], self.start - self.behind, self.end + MARGIN)


def look_behind(settings: Settings) -> int:
    return MARGIN + _LONGEST_MATE * (settings.method == "raw")


def bytes_per_file(files: int) -> int:
    return max(_BYTES_AT_ONCE // files, _LEAST_BYTES)


def with_margins(wanted: Intervals) -> Intervals:
    """The places whose reads bear on those wanted, if only as mates."""
    reach = MARGIN + 2 * MATE_REACH
    return Intervals.merged(np.maximum(wanted.starts - reach, 0), wanted.ends + reach)


def walk(files: Sequence[Sequence[Iterator[PoolReads]]], behind: int, threads: int) -> Iterator[Window]:
    """Windows over every place that has reads. `files` has a stream for each file of each pool."""
    size = bytes_per_file(sum(map(len, files)))
    pools = [[_Feed(stream, size, behind) for stream in streams] for streams in files]
    feeds = [feed for pool in pools for feed in pool]
    widest = int(np.clip(_COUNTED_AT_ONCE // len(pools), *_WIDTHS))
    start = 0
    while True:
        hungry = [feed for feed in feeds if feed.is_hungry(start)]
        list(ordered_map(partial(_Feed.fill, start=start), hungry, threads if len(feeds) > 1 else 1))
        first = min(feed.first_place(start) for feed in feeds)
        if first == _NOWHERE:
            return
        if first > start:
            start = first
            continue
        end = min(start + widest, min(feed.horizon for feed in feeds) - MARGIN)
        end = min(end, max(feed.last_place(end) for feed in feeds))
        yield Window(start, end, behind, [[part for feed in pool for part in feed.parts] for pool in pools])
        start = end
        for feed in feeds:
            feed.forget(start)


class _Feed:
    """The reads of one file that windows still need."""

    def __init__(self, stream: Iterator[PoolReads], size: int, behind: int) -> None:
        self.parts: list[PoolReads] = []
        self.horizon = -1  # every read that starts before this place has been seen
        self._stream, self._size, self._behind = stream, size, behind

    def is_hungry(self, start: int) -> bool:
        """Reads carried over are handled again, so at great depth there must be as many new ones."""
        carried = new = 0.0
        for part in self.parts:
            share_new = 1 - int(np.searchsorted(part.starts, start + MARGIN)) / len(part)
            carried, new = carried + (1 - share_new) * len(part.data), new + share_new * len(part.data)
        wanted = max(0.75 * self._size, min(carried, _MOST_NEW_BYTES))
        return self.horizon != _NOWHERE and (self.horizon <= start + MARGIN or new < wanted)

    def fill(self, start: int) -> None:
        while self.is_hungry(start):
            part = next(self._stream, None)
            if part is None:
                self.horizon = _NOWHERE
            elif len(part):
                self.parts.append(part)
                self.horizon = int(part.starts[-1])

    def first_place(self, start: int) -> int:
        """The first place from `start` on that has a read."""
        for part in self.parts:
            if (reaching := part.ends > start).any():
                return max(start, int(part.starts[reaching.argmax()]))
        return _NOWHERE

    def last_place(self, end: int) -> int:
        """Where the reads that start before `end` stop."""
        stops = (part.ends[: np.searchsorted(part.starts, end)].max(initial=0) for part in self.parts)
        return int(max(stops, default=0))

    def forget(self, start: int) -> None:
        """Let go of passed reads. The few that reach on, such as spliced ones, are copied out."""
        passed = sum(part.starts[-1] < start - self._behind for part in self.parts)
        if passed:
            rest = gather(self.parts[:passed], start - self._behind, _NOWHERE)
            self.parts[:passed] = [rest] if len(rest) else []
