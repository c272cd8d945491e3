"""What sync and mpileup files share: a line for each position, starting with contig, position and base."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints
from seqsure.errors import DataError
from seqsure.formats.bgzf import read_records
from seqsure.genome.binary import uint8
from seqsure.genome.strings import Strings
from seqsure.kernels import kernel, step
from seqsure.parallel import ordered_map
from seqsure.progress import report_progress

Result = TypeVar("Result")
# Given the text, where each line's pools start and where it ends, and its reference letter, a parser fills in
# the counts. It returns the first line that it cannot read, or -1.
Parser = Callable[[Bytes, Ints, Ints, Bytes, Ints], int]

TAB, _NEWLINE, _RETURN, _SPACE, _ZERO, _HASH = b"\t\n\r 0#"
_LARGEST = 1 << 40


@dataclass(frozen=True)
class BaseCounts:
    contig_names: list[str]  # one for each run of lines
    contig: Ints  # indexes `contig_names`
    position: Ints  # 0-based
    reference: Bytes  # upper-case letters
    counts: Ints  # positions x pools x ACGT


def map_lines(
    path: Path,
    function: Callable[[BaseCounts], Result],
    parse: Parser,
    *,
    pools: int,
    skip: int,
    expected: str,
    threads: int,
) -> Iterator[Result]:
    """`function` of each batch of lines after the first `skip`. A line not as `expected` is an error."""

    def work(numbered: tuple[int, Bytes, Ints]) -> Result:
        before, text, ends = numbered
        starts = np.append(len(BOM_UTF8) * (text[:3].tobytes() == BOM_UTF8), ends[:-1] + 1)
        ends = ends - (text[ends - 1] == _RETURN)
        lines = np.flatnonzero((ends > starts) & (text[starts] != _HASH))
        lines = lines[before + lines >= skip]
        starts, ends = starts[lines], ends[lines]
        name_ends, position, rest = np.empty((3, len(lines)), np.int64)
        reference = np.empty(len(lines), np.uint8)
        bad = _read_sites(text, starts, ends, name_ends, position, reference, rest)
        if bad < 0 and (too_short := ends - rest < pools).any():  # found before room is made for the pools
            bad = int(too_short.argmax())
        if bad < 0:
            counts = np.zeros((len(lines), pools, 4), np.int64)
            bad = parse(text, rest, ends, reference, counts)
        if bad >= 0:
            message = (
                f"expected a contig, a position, a base and {expected}; mend the line or make the file again"
            )
            raise DataError(message, path=path, line=before + int(lines[bad]) + 1)
        is_new = _starts_run(text, starts, name_ends)
        names = Strings(text, starts, name_ends)[is_new].tolist()
        return function(BaseCounts(names, np.cumsum(is_new) - 1, position, reference, counts))

    return ordered_map(work, _numbered_lines(path, threads), threads)


def _numbered_lines(path: Path, threads: int) -> Iterator[tuple[int, Bytes, Ints]]:
    """How many lines came before, some whole lines, and where each ends."""

    def split(data: Bytes, is_last: bool) -> tuple[tuple[Bytes, Ints], int]:
        text = np.append(data, np.uint8(_NEWLINE)) if is_last else data
        ends = np.flatnonzero(text == _NEWLINE)
        return (text, ends), min(int(ends[-1]) + 1, len(data)) if len(ends) else 0

    before, size = 0, path.stat().st_size
    with path.open("rb") as file:
        for text, ends in read_records(file, path, split, threads):
            report_progress(f"Reading {path.name}", file.tell() / size)
            if len(ends):
                yield before, text, ends
            before += len(ends)


@step
def is_gap(byte: int) -> bool:
    return (byte == TAB) | (byte == _SPACE)


@step
def read_count(text: Bytes, at: int) -> tuple[int, int]:
    """A whole number (-1 if there is none) and its end. The line's break stops it."""
    value, start = 0, at
    while 0 <= uint8(text, at) - _ZERO <= 9 and value < _LARGEST:
        value, at = value * 10 + uint8(text, at) - _ZERO, at + 1
    return (value if at > start else -1), at


@kernel
def _read_sites(
    text: Bytes, starts: Ints, ends: Ints, name_ends: Ints, position: Ints, reference: Bytes, rest: Ints
) -> int:
    for line in range(len(starts)):
        at = starts[line]
        while at < ends[line] and not is_gap(uint8(text, at)):
            at += 1
        if at == ends[line]:
            return line
        name_ends[line] = at
        number, at = read_count(text, at + 1)
        if number < 1 or at + 2 >= ends[line] or not is_gap(uint8(text, at)):
            return line
        position[line], reference[line], rest[line] = number - 1, uint8(text, at + 1) & ~_SPACE, at + 2
    return -1


@kernel
def _starts_run(text: Bytes, starts: Ints, ends: Ints) -> Bools:
    """Whether each name differs from the one before."""
    differs = np.ones(len(starts), np.bool_)
    for line in range(1, len(starts)):
        at, other = starts[line], starts[line - 1]
        while at < ends[line] and other < ends[line - 1] and uint8(text, at) == uint8(text, other):
            at, other = at + 1, other + 1
        differs[line] = at < ends[line] or other < ends[line - 1]
    return differs
