"""Stretches of the genome that separate jobs work on."""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.genome.intervals import Intervals


@dataclass(frozen=True)
class Shard:
    """The places `start` to `end` of a genome of `places`. Shards 1 to `count` follow one another."""

    number: int
    count: int
    start: int
    end: int
    places: int

    @property
    def intervals(self) -> Intervals:
        return Intervals.merged([self.start], [self.end])

    @property
    def read_starts(self) -> Intervals:
        """Where the shard's own reads start. The last shard also has those without a position."""
        return Intervals.merged([self.start], [self.end + (self.number == self.count)])


def equal_shards(edges: Ints, work: Floats, count: int) -> list[Shard]:
    """Shards of about equal work, given the work between each edge and the next. A tiny genome has fewer.

    >>> [shard.end for shard in equal_shards(np.array([0, 100, 200]), np.array([3.0, 1.0]), 4)]
    [33, 67, 100, 200]
    """
    done = np.append(0, np.cumsum(work if work.any() else np.diff(edges)))
    wanted = done[-1] * np.arange(1, count) / count
    after = np.searchsorted(done, wanted)
    cuts = (
        edges[after - 1] + np.diff(edges)[after - 1] * (wanted - done[after - 1]) / np.diff(done)[after - 1]
    )
    bounds = np.unique([0, *cuts.round().astype(np.int64), edges[-1]]).tolist()
    return [
        Shard(number, len(bounds) - 1, bounds[number - 1], bounds[number], bounds[-1])
        for number in range(1, len(bounds))
    ]
