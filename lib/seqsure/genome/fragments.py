"""Joins mates and supplementary alignments into fragments, and gives each the key of its molecule.

Fragments are possible copies of one molecule when they share a key: library, any UMI, and the strand and
unclipped 5′ position of each end. Which mate was read first does not count, since PCR copies both strands.
"""

import numpy as np

from seqsure.arrays import Ints, Records
from seqsure.genome.binary import mix, slot_of, table_size
from seqsure.genome.identities import NO_END
from seqsure.genome.reads import FIRST_MATE, SECOND_MATE, SUPPLEMENTARY
from seqsure.kernels import kernel, step

FRAGMENT = np.dtype(
    [
        ("end", "i8"),  # the lower of its ends; with `shape`, this is the key
        ("shape", "i8"),  # a hash of the label and of how far off the other end is
        ("spot", "i8"),
        ("first", "i4"),  # its first record
        ("whole", "?"),  # whether it is sure that no record of it is missing from those given
    ],
    align=True,
)
_NONE = -1
_MOST_NAMESAKES = 64  # how far to look for a mate among reads that share a name, so that time stays linear


def join_fragments(identities: Records) -> tuple[Records, Ints, Ints]:
    """The FRAGMENTs of mapped, not secondary, records in any order.

    Also returns each record's fragment, and the next record of that fragment (-1 after the last).
    A mate that is missing is known from the other's `mate_end`. Unrelated reads that share a name stay apart.
    """
    count = len(identities)
    namesakes, fragment_of, following = np.full((3, count), _NONE, np.int32)
    leaders = np.empty(count, np.int32)
    names = _chain_names(identities, np.full(table_size(count), _NONE, np.int32), namesakes, leaders)
    fragments = np.empty(count, FRAGMENT)
    found = _join(identities, leaders[:names], namesakes, fragments, fragment_of, following)
    return fragments[:found], fragment_of, following


@kernel
def _chain_names(identities: Records, table: Ints, namesakes: Ints, leaders: Ints) -> int:
    """Link each record to the next of its name, and list the first record of every name."""
    names = 0
    for index in range(len(identities)):
        name = identities[index]["name"]
        slot = slot_of(name, len(table))
        while table[slot] != _NONE and identities[table[slot]]["name"] != name:
            slot = slot + 1 & len(table) - 1
        if table[slot] == _NONE:
            leaders[names] = index
            names += 1
        else:
            namesakes[table[slot]] = index
        table[slot] = index
    return names


@kernel
def _join(
    identities: Records,
    leaders: Ints,
    namesakes: Ints,
    fragments: Records,
    fragment_of: Ints,
    following: Ints,
) -> int:
    found = 0
    for leader in leaders:
        first_of_name = found
        index = leader
        while index != _NONE:
            if fragment_of[index] == _NONE and not identities[index]["flag"] & SUPPLEMENTARY:
                mate = _find_mate(identities, index, namesakes, fragment_of)
                _describe(fragments[found], identities, index, mate)
                fragment_of[index], following[index] = found, mate
                if mate != _NONE:
                    fragment_of[mate] = found
                found += 1
            index = namesakes[index]
        if found == first_of_name:
            _describe_orphan(fragments[found], identities, leader, namesakes)
            found += 1
        _attach_the_rest(fragments[first_of_name], first_of_name, leader, namesakes, fragment_of, following)
    return found


@step
def _find_mate(identities: Records, index: int, namesakes: Ints, fragment_of: Ints) -> int:
    """The primary record of the other mate. Of several, the one nearest to where `index` says it is."""
    own = identities[index]
    best, best_distance = _NONE, NO_END
    other = namesakes[index] if own["mate_end"] != NO_END else _NONE
    for _ in range(_MOST_NAMESAKES):
        if other == _NONE:
            break
        flag = identities[other]["flag"]
        is_other_mate = (flag ^ own["flag"]) & (FIRST_MATE | SECOND_MATE) and not flag & SUPPLEMENTARY
        distance = abs(identities[other]["end"] - own["mate_end"])
        if is_other_mate and fragment_of[other] == _NONE and distance < best_distance:
            best, best_distance = other, distance
        other = namesakes[other]
    return best


@step
def _describe(fragment: np.void, identities: Records, index: int, mate: int) -> None:
    own = identities[index]
    other = own if mate == _NONE else identities[mate]
    other_end = own["mate_end"] if mate == _NONE else other["end"]
    labelled = own if (own["has_umi"], own["label"]) > (other["has_umi"], other["label"]) else other
    fragment["end"] = min(own["end"], other_end)
    fragment["shape"] = mix(labelled["label"], -1 if other_end == NO_END else abs(other_end - own["end"]))
    fragment["spot"], fragment["first"] = own["spot"] or other["spot"], index
    mates_here = mate != _NONE or other_end == NO_END
    fragment["whole"] = mates_here and not own["may_be_split"] and not other["may_be_split"]


@step
def _describe_orphan(fragment: np.void, identities: Records, index: int, namesakes: Ints) -> None:
    """Supplementary records with no primary one are known by their lowest end, and match only their like."""
    lowest = index
    while index != _NONE:
        lowest = index if identities[index]["end"] < identities[lowest]["end"] else lowest
        index = namesakes[index]
    own = identities[lowest]
    fragment["end"], fragment["shape"] = own["end"], mix(own["label"], -2)
    fragment["spot"], fragment["first"], fragment["whole"] = own["spot"], _NONE, False


@step
def _attach_the_rest(
    fragment: np.void, number: int, index: int, namesakes: Ints, fragment_of: Ints, following: Ints
) -> None:
    while index != _NONE:
        if fragment_of[index] == _NONE:
            fragment_of[index], following[index] = number, fragment["first"]
            fragment["first"] = index
        index = namesakes[index]
