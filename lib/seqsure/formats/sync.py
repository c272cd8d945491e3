"""PoPoolation2's sync format: contig, position, reference base, then `A:T:C:G:N:deletion` for each pool."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints
from seqsure.formats.base_counts import BaseCounts, Result, is_gap, map_lines, read_count
from seqsure.formats.numbers import format_numbers
from seqsure.formats.vcf_writer import join_runs
from seqsure.genome.binary import uint8
from seqsure.genome.strings import Strings, join
from seqsure.kernels import kernel

_ORDER = np.array([0, 3, 1, 2, 4, 5])  # which of A, C, G, T, N and deletion each column holds
_CELL = re.compile(r"((\d+|\.):){5}(\d+|\.)")
_COLON, _DOT = b":."


class SyncFile:
    """`pools` has the names in the header, if there is one, or else "1", "2" and so on."""

    def __init__(self, path: Path, top: list[str]) -> None:
        self.path = path
        self._skip = next(number for number, line in enumerate(top) if self._has_counts(line))
        count = len(top[self._skip].split()) - 3
        headers = [line.strip().split("\t" if "\t" in line else None)[3:] for line in top[: self._skip]]
        names = next((names for names in reversed(headers) if len(set(names)) == len(names) == count), None)
        self.has_names = names is not None
        self.pools = names or [str(number + 1) for number in range(count)]

    @classmethod
    def recognises(cls, top: list[str]) -> bool:
        """Whether these first lines are a sync file's."""
        return any(map(cls._has_counts, top))

    def map(self, function: Callable[[BaseCounts], Result], threads: int = 1) -> Iterator[Result]:
        """A masked pool (`.:.:.:.:.:.`) has no reads."""
        expected = f"A:T:C:G:N:deletion for each of {len(self.pools)} pools"
        pools = len(self.pools)
        return map_lines(
            self.path, function, _parse, pools=pools, skip=self._skip, expected=expected, threads=threads
        )

    @staticmethod
    def _has_counts(line: str) -> bool:
        cells = line.split(maxsplit=4)
        return len(cells) > 3 and not line.startswith("#") and bool(_CELL.fullmatch(cells[3]))


def sync_lines(contig: Strings, position: Ints, reference: Bytes, counts: Ints) -> Bytes:
    """`position` is 0-based, and `counts` is positions x pools x (A, C, G, T, N, deletion)."""
    rows, pools = counts.shape[:2]
    cells = join_runs(format_numbers(counts[:, :, _ORDER].ravel()), 6 * np.arange(rows * pools + 1), ":")
    letters = Strings(reference, np.arange(rows), np.arange(rows) + 1)
    columns = (contig, format_numbers(position + 1), letters)
    return join(
        [
            *(part for column in columns for part in (column, "\t")),
            join_runs(cells, pools * np.arange(rows + 1), "\t"),
            "\n",
        ]
    ).data


@kernel
def _parse(text: Bytes, starts: Ints, ends: Ints, reference: Bytes, counts: Ints) -> int:
    for line in range(len(starts)):
        at = starts[line]
        for pool in range(counts.shape[1]):
            for column in range(6):
                separator = uint8(text, at)
                if not (separator == _COLON if column else is_gap(separator)):
                    return line
                count, at = read_count(text, at + 1)
                if count < 0 and uint8(text, at) != _DOT:
                    return line
                at += count < 0
                if column < 4:
                    counts[line, pool, _ORDER[column]] = max(count, 0)
        while is_gap(uint8(text, at)):
            at += 1
        if at != ends[line]:
            return line
    return -1
