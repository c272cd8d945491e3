"""Groups fragments into molecules by their keys (see `fragments`), whatever their order."""

import numpy as np

from seqsure.arrays import Bools, Ints, Records
from seqsure.genome.binary import mix, slot_of, table_size
from seqsure.genome.identities import END_STEP
from seqsure.genome.read_names import NO_SPOT, close_in_y, in_reach
from seqsure.genome.spans import Covering, running_starts, span_bounds
from seqsure.kernels import kernel, step

_NONE = -1
# A key's neighbour has both ends moved by two bases: one would also catch true copies whose end slipped.
_NEIGHBOUR = 2 * END_STEP
_NEIGHBOURHOOD = 1024 * END_STEP  # neighbours wrap around within this, so they always share a bucket
_MOST_SPOTS_COMPARED = 100  # with each copy, so that time stays linear in an amplicon's million copies


class Molecules:
    """The molecules among rows that have a fragment's `end`, `shape` and `spot`.

    `of[i]` is row i's molecule. They are numbered in order of appearance; `firsts` has their first rows.
    """

    def __init__(self, fragments: Records) -> None:
        self._fragments = fragments
        self._table = np.full(table_size(2 * len(fragments)), _NONE, np.int32)
        self.of, firsts = np.empty((2, len(fragments)), np.int32)
        self.firsts: Ints = firsts[: _number(fragments, self._table, self.of, firsts)]

    def copies(self, counted: Bools | None = None) -> Ints:
        """How many rows, or `counted` rows, each molecule has."""
        return np.bincount(self.of if counted is None else self.of[counted], minlength=len(self.firsts))

    def chance_pairs(self, copies: Ints) -> float:
        """How many pairs of fragments would share a key if no molecule had been copied.

        A key whose fragments arrive at rate λ has λ²/2 such pairs, and forms λ² with its neighbour's.
        """
        return _neighbour_pairs(self._fragments, self._table, self.of, self.firsts, copies) / 2

    def optical_copies(self, copies: Ints, counted: Bools) -> Ints:
        """How many of each molecule's `counted` rows lie beside another of them on the flow cell."""
        spots = self._fragments["spot"]
        rows = np.flatnonzero((copies > 1)[self.of] & counted)
        rows = rows[spots[rows] != NO_SPOT]
        rows = rows[np.argsort(spots[rows])]
        optical, latest = np.zeros(len(copies), np.int64), np.full(len(copies), _NONE, np.int32)
        _count_optical(spots[rows], self.of[rows], latest, np.empty(len(rows), np.int32), optical)
        return optical

    def representatives(self, covering: Covering) -> Bools:
        """Marks the row that stands for each molecule: the one that covers most, then the leftmost."""
        best, starts = self.firsts.copy(), np.empty(len(covering) + 1, np.int64)
        _choose(self.of, covering.counts, covering.spans, starts, best)
        chosen = np.zeros(len(covering), np.bool_)
        chosen[best] = True
        return chosen


def key_buckets(fragments: Records, buckets: int) -> Ints:
    """Deal rows evenly to a power of two of buckets, keeping each key with its copies and its neighbour."""
    dealt = np.empty(len(fragments), np.int32)
    _deal(fragments, buckets, dealt)
    return dealt


@kernel
def _deal(fragments: Records, buckets: int, dealt: Ints) -> None:
    for row in range(len(fragments)):
        dealt[row] = slot_of(
            mix(fragments[row]["shape"], fragments[row]["end"] & -_NEIGHBOURHOOD) + 1, buckets
        )


@step
def _slot(fragments: Records, table: Ints, end: int, shape: int) -> int:
    """The slot that holds a row with this key, or else the free one where it would go."""
    slot = slot_of(mix(shape, end), len(table))
    while table[slot] != _NONE:
        if fragments[table[slot]]["end"] == end and fragments[table[slot]]["shape"] == shape:
            break
        slot = slot + 1 & len(table) - 1
    return slot


@kernel
def _number(fragments: Records, table: Ints, molecule_of: Ints, firsts: Ints) -> int:
    found = 0
    for row in range(len(fragments)):
        slot = _slot(fragments, table, fragments[row]["end"], fragments[row]["shape"])
        if table[slot] == _NONE:
            table[slot], firsts[found], molecule_of[row] = row, row, found
            found += 1
        else:
            molecule_of[row] = molecule_of[table[slot]]
    return found


@kernel
def _neighbour_pairs(fragments: Records, table: Ints, molecule_of: Ints, firsts: Ints, copies: Ints) -> int:
    pairs = 0
    for molecule in range(len(firsts)):
        key = fragments[firsts[molecule]]
        moved = key["end"] & -_NEIGHBOURHOOD | key["end"] + _NEIGHBOUR & _NEIGHBOURHOOD - 1
        row = table[_slot(fragments, table, moved, key["shape"])]
        if row != _NONE:
            pairs += copies[molecule] * copies[molecule_of[row]]
    return pairs


@kernel
def _count_optical(spots: Ints, molecule_of: Ints, latest: Ints, previous: Ints, optical: Ints) -> None:
    for row in range(len(spots)):
        molecule = molecule_of[row]
        other = previous[row] = latest[molecule]
        latest[molecule] = row
        for _ in range(_MOST_SPOTS_COMPARED):
            if other == _NONE or not in_reach(spots[other], spots[row]):
                break
            if close_in_y(spots[other], spots[row]):
                optical[molecule] += 1
                break
            other = previous[other]


@kernel
def _choose(molecule_of: Ints, counts: Ints, spans: Ints, starts: Ints, best: Ints) -> None:
    running_starts(counts, starts)
    for row in range(len(molecule_of)):
        rival = best[molecule_of[row]]
        if rival != row and _outranks(
            spans[starts[row] : starts[row + 1]], spans[starts[rival] : starts[rival + 1]]
        ):
            best[molecule_of[row]] = row


@step
def _outranks(spans: Ints, rivals: Ints) -> bool:
    lead = _bases(spans) - _bases(rivals)
    for index in range(0 if lead else min(len(spans), len(rivals))):
        if spans[index] != rivals[index]:
            return bool(spans[index] < rivals[index])
    return lead > 0


@step
def _bases(spans: Ints) -> int:
    bases = 0
    for index in range(len(spans)):
        start, end = span_bounds(spans[index])
        bases += end - start
    return bases
