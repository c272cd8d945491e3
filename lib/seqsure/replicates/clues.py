"""What `auto` knows of each site, as levels of a few categorical clues."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.kernels import kernel
from seqsure.replicates.callsets import HET, HOM, NO_CALL, REF, Callsets
from seqsure.replicates.model import spread

MOST_READS = 120  # pooled reads are scaled down to this; beyond it, bias and not chance limits what they say
NEIGHBOURHOOD = 500  # bases on either side of a site
READS_OF_CELL, ALT_OF_CELL = np.tril_indices(MOST_READS + 1)
UNKNOWN = 0  # the level of a clue that a site lacks

# The upper edges of each clue's levels, which follow UNKNOWN.
DEPTH_EDGES = (0.35, 0.55, 0.75, 1.35, 1.7, 2.5)  # as multiples of the usual depth
MAPPING_EDGES = (0.55, 0.75, 0.88, 0.96)  # as shares of the usual mapping quality, whose scale varies
CROWDING_EDGES = (1.0, 2.0, 4.0, 8.0)  # as multiples of the usual number of calls in a neighbourhood
STRAND_EDGES = (3.0, 7.0, 13.0, 20.0, 30.0)  # Phred-scaled P values
QUALITY_EDGES = (0.6, 0.75, 0.9)  # as shares of the usual quality of a heterozygote's alternate reads
DEPTH, MAPPING, CROWDING, STRAND, QUALITY, FIRST_REPORT = range(6)  # the rows of `Clues.levels`

# What one callset reports. A failed filter adds FAILED to the first three.
READS, BARE_HET, BARE_HOM, BARE_REF, SILENT = 1, 2, 3, 7, 8
FAILED = 3
LEVELS = 9  # the most that a clue has

_SAMPLE = 20_000  # sites from which the usual values are learnt
_DISCOUNTED_SHARE = 0.2  # a caller that ignores more of the reads than this knows something of their quality
_MOSTLY_ALT = 0.85  # with fewer reference reads than this leaves, tests of bias have nothing to compare
_FEWEST_READS = 8  # with fewer, a caller's prior shapes its figures as much as the reads do
_EVEN_SPREAD = 2.5  # the most that a callset's upper quartile of depth can be of its lower, if it is even


@dataclass(frozen=True)
class Clues:
    reads: Ints  # indexes READS_OF_CELL and ALT_OF_CELL
    levels: Bytes  # (clues, sites)
    weight: Floats  # in the fit: a crowd of calls counts as one usual neighbourhood, so it cannot drag it
    shared_reads: float  # 0 for separate libraries, 1 for callers run on the same reads


def gather_clues(callsets: Callsets, sites: Ints) -> Clues:
    neighbours = _neighbours(callsets.key)[sites]
    usual_neighbours = _usual(neighbours, 1 / neighbours) + 2
    weight = np.minimum(usual_neighbours / neighbours, 1)
    sample = spread(len(sites), _SAMPLE)
    sampled = callsets.at(sites[sample])
    sample_weight = weight[sample] ** 4  # what is usual is learnt from the uncrowded sites
    shared = _shared_reads(sampled)

    levels = np.empty((FIRST_REPORT + len(callsets.names), len(sites)), np.uint8)
    alt, reads = np.empty((2, len(sites)), np.int16)
    evidence = callsets.evidence["alt_reads"], callsets.evidence["depth"]
    _pool(
        sites,
        callsets.state,
        callsets.passed,
        callsets.low_allele,
        *evidence,
        shared,
        levels[FIRST_REPORT:],
        alt,
        reads,
    )

    depths = zip(callsets.evidence["depth"], sampled.evidence["depth"].clip(1), strict=True)
    even = [(depth, _usual(seen, sample_weight)) for depth, seen in depths if _is_even(seen, sample_weight)]
    mapping = zip(callsets.annotations["MQ"], sampled.annotations["MQ"].clip(1), strict=True)
    levels[DEPTH] = _level(even, sites, DEPTH_EDGES)
    levels[MAPPING] = _level(
        [(mq, _usual(seen, sample_weight, 0.75)) for mq, seen in mapping], sites, MAPPING_EDGES
    )
    levels[CROWDING] = _level([(neighbours, usual_neighbours)], np.arange(len(sites)), CROWDING_EDGES)
    levels[STRAND] = _level([(values, 1) for values in callsets.annotations["FS"]], sites, STRAND_EDGES)
    heterozygous = sample_weight * (sampled.state == HET).any(axis=0)
    qualities = zip(callsets.annotations["AQ"], sampled.annotations["AQ"].clip(1), strict=True)
    levels[QUALITY] = _level(
        [(aq, _usual(seen, heterozygous)) for aq, seen in qualities], sites, QUALITY_EDGES
    )
    levels[STRAND:FIRST_REPORT] *= alt <= np.float32(_MOSTLY_ALT) * reads
    levels[QUALITY] *= reads >= _FEWEST_READS
    return Clues(reads * (reads + 1) // 2 + alt, levels, weight, shared)


def _usual(values: Floats, weight: Floats, quantile: float = 0.5) -> float:
    sample = spread(len(values), _SAMPLE)
    known = sample[~np.isnan(values[sample]) & (weight[sample] > 0)]
    if not len(known):
        return np.nan
    return float(np.quantile(values[known], quantile, weights=weight[known], method="inverted_cdf"))


def _is_even(depth: Floats, weight: Floats) -> bool:
    """Whether a callset covers most of the sites, to about one depth, as a genome's does."""
    covers = weight[~np.isnan(depth)].sum() >= weight.sum() / 2
    return bool(covers and _usual(depth, weight, 0.75) <= _EVEN_SPREAD * _usual(depth, weight, 0.25))


def _shared_reads(callsets: Callsets) -> float:
    """One less the variance of two callsets' difference in allele balance, over what separate reads give.

    Medians are compared, since callers differ wildly at a few sites. That of χ² on one degree is 0.455.
    """
    alt, depth, squares = callsets.evidence["alt_reads"], callsets.evidence["depth"], [np.zeros(0)]
    usable = (callsets.state == HET) & (depth >= _FEWEST_READS) & (alt >= 0)
    for one, other in combinations(range(len(alt)), 2):
        both = usable[one] & usable[other]
        difference = alt[one, both] / depth[one, both] - alt[other, both] / depth[other, both]
        squares.append(difference**2 / (0.25 / depth[one, both] + 0.25 / depth[other, both]))
    pooled = np.concatenate(squares)
    shared = 1 - float(np.median(pooled)) / 0.455 if len(pooled) >= 10 else 0.0
    return shared if shared > 0.6 else 0.0  # chance, and calls chosen for their balance, explain less


def _level(columns: list[tuple[Floats, float]], sites: Ints, edges: tuple[float, ...]) -> Bytes:
    """The level of the sum of the columns that know a site, over the sum of their usual values."""
    total, usual = np.zeros((2, len(sites)), np.float32)
    for values, usual_value in columns:
        _add_known(values, sites, float(usual_value), total, usual)
    level = (usual > 0).astype(np.uint8)
    for edge in edges:
        level += total > np.float32(edge) * usual
    return level


@kernel
def _add_known(values: Floats, sites: Ints, usual_value: float, total: Floats, usual: Floats) -> None:
    for row in range(len(sites)):
        if not np.isnan(values[sites[row]] + usual_value):
            total[row] += values[sites[row]]
            usual[row] += usual_value


def _neighbours(key: Ints) -> Floats:
    """How many sites lie in each one's neighbourhood, itself included."""
    counts = np.empty(len(key), np.float32)
    _count_neighbours(key, counts)
    return counts


@kernel
def _count_neighbours(key: Ints, counts: Floats) -> None:
    first = after = 0
    for site in range(len(key)):
        while key[first] < key[site] - 2 * NEIGHBOURHOOD:
            first += 1
        while after < len(key) and key[after] <= key[site] + 2 * NEIGHBOURHOOD:
            after += 1
        counts[site] = after - first


@kernel
def _pool(
    sites: Ints,
    state: Bytes,
    passed: Bools,
    low_allele: Bytes,
    alt_reads: Floats,
    depth: Floats,
    shared: float,
    reports: Bytes,
    pooled_alt: Ints,
    pooled_reads: Ints,
) -> None:
    """Add up the reads of the callsets that give them; the others' genotypes stand in their reports."""
    for row, site in enumerate(sites):
        alt = reads = givers = 0.0
        for callset in range(len(state)):
            call, shown, seen = state[callset, site], alt_reads[callset, site], depth[callset, site]
            if (
                call == HET and low_allele[callset, site]
            ):  # two alternate alleles, as far from 1/1 as from 0/0
                shown = seen / 2
            ignored = shown if call == REF else seen - shown if call == HOM else 0.0
            failed = FAILED * (not passed[callset, site])
            if seen > 0 and shown >= 0 and ignored <= _DISCOUNTED_SHARE * seen:
                alt, reads, givers = alt + shown, reads + seen, givers + 1
                reports[callset, row] = READS + failed
            elif call == REF or call >= NO_CALL:
                reports[callset, row] = BARE_REF if call == REF else SILENT
            else:
                reports[callset, row] = (BARE_HET if call == HET else BARE_HOM) + failed
        scale = min(1 / (1 + shared * max(givers - 1, 0.0)), MOST_READS / max(reads, 1.0))
        pooled_alt[row], pooled_reads[row] = int(alt * scale + 0.5), int(reads * scale + 0.5)
