"""The text of samtools mpileup: contig, position, reference base, then depth, bases and qualities by pool."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints
from seqsure.formats.base_counts import TAB, BaseCounts, Result, map_lines, read_count
from seqsure.genome.binary import uint8
from seqsure.kernels import kernel, step

_LINE = re.compile(r"[^\t]+\t\d+\t[A-Za-z*]\t\d+\t[!-~]*(\t|$)")
_START, _END, _INSERTION, _DELETION = b"^$+-"
_AS_REFERENCE, _NO_BASE = 4, 5
_MEANINGS = np.full(256, _NO_BASE, np.uint8)
_MEANINGS[list(b"ACGTacgt.,")] = [0, 1, 2, 3, 0, 1, 2, 3, _AS_REFERENCE, _AS_REFERENCE]


class MpileupFile:
    """Its `pools` are called "1", "2" and so on. Bases below `min_quality` are not counted."""

    has_names = False

    def __init__(
        self, path: Path, top: list[str], min_quality: int, quality_offset: int | None = None
    ) -> None:
        self.path = path
        rows = [line.rstrip("\r").split("\t") for line in top if _LINE.match(line)]
        self.pools = [str(number + 1) for number in range(max(len(rows[0]) // 3 - 1, 1))]
        qualities = [row[at + 2] for row in rows for at in range(3, len(row) - 2, 3) if row[at] != "0"]
        self.quality_offset = quality_offset or _guess_offset("".join(qualities).encode(errors="replace"))
        self._least = min_quality + self.quality_offset

    @classmethod
    def recognises(cls, top: list[str]) -> bool:
        """Whether these first lines are a pileup's."""
        return any(map(_LINE.match, top))

    def map(self, function: Callable[[BaseCounts], Result], threads: int = 1) -> Iterator[Result]:
        def parse(text: Bytes, starts: Ints, ends: Ints, reference: Bytes, counts: Ints) -> int:
            return _parse(text, starts, ends, reference, counts, self._least)

        expected = f"just a depth, bases and as many qualities for each of {len(self.pools)} pools"
        return map_lines(
            self.path, function, parse, pools=len(self.pools), skip=0, expected=expected, threads=threads
        )


def _guess_offset(qualities: bytes) -> int:
    """Phred+64 runs from "@" to "i". Read as Phred+33, its usual values would be beyond any sequencer's."""
    values = np.frombuffer(qualities, np.uint8)
    return (
        64 if len(values) and values.min() >= 64 and values.max() <= 105 and np.median(values) >= 84 else 33
    )


@kernel
def _parse(text: Bytes, starts: Ints, ends: Ints, reference: Bytes, counts: Ints, least: int) -> int:
    for line in range(len(starts)):
        at, end = starts[line], ends[line]
        for pool in range(counts.shape[1]):
            if uint8(text, at) != TAB:
                return line
            depth, at = read_count(text, at + 1)
            if depth < 0 or uint8(text, at) != TAB:
                return line
            bases = at + 1
            qualities = _next_tab(text, bases, end) + 1
            at = _next_tab(text, qualities, end)
            if at > end or (depth and at - qualities != depth):
                return line
            own = uint8(_MEANINGS, reference[line])
            if depth and not _count(text, bases, qualities, depth, own, least, counts[line, pool]):
                return line
        if at != end:
            return line
    return -1


@step
def _next_tab(text: Bytes, at: int, end: int) -> int:
    while at < end and uint8(text, at) != TAB:
        at += 1
    return at


@step
def _count(
    text: Bytes, at: int, qualities: int, depth: int, reference: int, least: int, counts: Ints
) -> bool:
    """Count the bases at `at`, and say whether there was one for each quality."""
    read = 0
    while at < qualities - 1:
        letter = uint8(text, at)
        if letter == _START:  # followed by a mapping quality, which may be any letter
            at += 2
        elif (letter == _INSERTION) | (letter == _DELETION):
            length, at = read_count(text, at + 1)
            at += max(length, 0)
        else:
            at += 1
            if letter != _END:
                base = reference if uint8(_MEANINGS, letter) == _AS_REFERENCE else uint8(_MEANINGS, letter)
                if read < depth and base < _AS_REFERENCE and uint8(text, qualities + read) >= least:
                    counts[base] += 1
                read += 1
    return read == depth
