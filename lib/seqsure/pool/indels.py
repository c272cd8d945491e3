"""Short insertions and deletions: which to look at, how often they are errors, and how a VCF spells them."""

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints, Records
from seqsure.pool.error_rates import LEAST_READS, chance_as_errors
from seqsure.pool.observations import SITE
from seqsure.pool.pileup import BASES, LENGTH_BITS, OTHER_INDEL

LONGEST_REPEAT = 40  # of those followed; the reference is needed this far past the longest indel
REPEAT_CLASSES = 13
SHAPE = (
    1.0  # of the gamma distribution of sites' error rates; cautious, as there are few errors to learn from
)
USUAL_RATES = 5e-5 * 1.6 ** np.arange(REPEAT_CLASSES)  # polymerases slip more in longer repeats

_FLANK = 5  # aligners clip or force a read that ends closer than this to an indel
_MISREAD_SHARE = 0.1
_PERIODS = (1, 2, 3, 4)
_HIGHEST_ERROR_SHARE = 0.2  # more of a site's reads than this are a true indel


def repeat_class(letters: Bytes, positions: Ints) -> Ints:
    """By how many bases a short unit that starts just after each position goes on repeating."""
    longest = np.zeros(len(positions), np.int64)
    for period in _PERIODS:
        starts_here = letters[positions] != letters[positions + period]
        longest = np.maximum(longest, starts_here * _repeat(letters, positions, period, REPEAT_CLASSES - 1))
    return longest


def fit_indel_rates(classes: Ints, indels: Ints, depths: Ints) -> Floats:
    """The error rate in each class of repeat, from each position's reads with an indel and in all."""
    plain = indels <= np.maximum(_HIGHEST_ERROR_SHARE * depths, 1)
    errors, reads = (np.bincount(classes[plain], n[plain], REPEAT_CLASSES) for n in (indels, depths))
    prior = np.minimum(USUAL_RATES * (errors.sum() + 1) / (reads @ USUAL_RATES + 1), _HIGHEST_ERROR_SHARE)
    return np.asarray((errors + 1) / (reads + 1 / prior))


def indel_sites(
    events: list[Ints], depths: Ints, letters: Bytes, rates: Floats, threshold: float, with_flanks: bool
) -> tuple[Records, Floats, Floats]:
    """SITEs (placed as in the window) whose indels are too many for errors, given each pool's `events`.

    Also each allele's p-value, and each site's error rate. `depths` is positions x pools.
    """
    pools = np.repeat(np.arange(len(events)), [len(own) for own in events])
    positions, codes = np.concatenate(events).T
    order = np.lexsort((codes, positions))
    positions, codes, pools = positions[order], codes[order], pools[order]
    is_new = (np.diff(positions, prepend=-1) != 0) | (np.diff(codes, prepend=0) != 0)
    allele = np.cumsum(is_new) - 1
    repeated = np.bincount(allele) >= LEAST_READS
    positions, codes = positions[is_new][repeated], codes[is_new][repeated]
    counts = np.zeros((len(positions), len(events)), np.int64)
    kept = repeated[allele]
    np.add.at(counts, ((np.cumsum(repeated) - 1)[allele[kept]], pools[kept]), 1)

    rate = rates[repeat_class(letters, positions)]
    chances = chance_as_errors(counts[..., None], (depths[positions] * rate[:, None])[..., None], SHAPE)[:, 0]
    order = np.lexsort((-counts.sum(axis=1), positions))
    order = order[chances[order] <= threshold]
    order = order[~_is_misread(positions[order], codes[order], counts.sum(axis=1)[order])]
    places, firsts, row = np.unique(positions[order], return_index=True, return_inverse=True)
    column = 1 + np.arange(len(order)) - firsts[row]
    sites, site_chances, site_rates = (
        np.zeros(len(places), SITE),
        np.ones((len(places), 4)),
        rate[order[firsts]],
    )
    order, row, column = order[column < 4], row[column < 4], column[column < 4]
    sites["place"], sites["is_indel"] = places, True
    sites["indels"][:, 1:] = OTHER_INDEL - 1  # which no read has
    sites["indels"][row, column], site_chances[row, column] = codes[order], chances[order]
    if with_flanks:
        lengths = _lengths(codes[order])
        inserted = codes[order] > 0
        slack = _repeat(letters, positions[order], lengths, LONGEST_REPEAT)
        np.maximum.at(
            sites["after"], row, slack + np.where(inserted, lengths * (1 + (slack > 0)), 0) + _FLANK
        )
        sites["before"] = _FLANK
    return sites, site_chances, site_rates


def _is_misread(positions: Ints, codes: Ints, reads: Ints) -> Bools:
    """Insertions that errors could have made of a commoner one of their length, which comes before them."""
    _, commonest, which = np.unique(
        positions << LENGTH_BITS | _lengths(codes) * (codes > 0), return_index=True, return_inverse=True
    )
    return np.asarray((codes > 0) & (reads < _MISREAD_SHARE * reads[commonest[which]]))


def deleted_lengths(sites: Records, reported: Bools) -> Ints:
    return np.asarray(np.where(reported, -sites["indels"], 0).max(axis=1, initial=0))


def spell(letters: Bytes, position: int, codes: list[int], deleted: int) -> list[str]:
    """REF, which covers `deleted` bases after `position`, and the ALT of each code after the first."""
    reference = letters[position : position + 1 + deleted].tobytes().decode()

    def alternate(code: int) -> str:
        if code < 0:
            return reference[0] + reference[1 - code :]
        shifts = range(2 * (code % (1 << LENGTH_BITS)) - 2, -1, -2)
        return (
            reference[0] + "".join(BASES[code >> LENGTH_BITS + shift & 3] for shift in shifts) + reference[1:]
        )

    return [reference, *map(alternate, codes[1:])]


def _lengths(codes: Ints) -> Ints:
    return np.where(codes < 0, -codes, codes % (1 << LENGTH_BITS))


def _repeat(letters: Bytes, positions: Ints, period: Ints | int, most: int) -> Ints:
    """How many bases after each position, up to `most`, equal the base `period` further on."""
    run, going = np.zeros(len(positions), np.int64), np.ones(len(positions), np.bool_)
    for offset in range(1, most + 1):
        going &= letters[positions + offset] == letters[positions + offset + period]
        if not going.any():
            break
        run += going
    return run
