"""Whether two callsets are of one individual.

Concordance cannot tell: a genome and an exome of one person share fewer sites than two people's genomes do.
What can is the genotype at SNVs that both are sure of.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from seqsure.arrays import Bools, Ints
from seqsure.replicates.callsets import ABSENT, HET, HOM, REF, Callsets
from seqsure.words import percent

_SITES = 100_000  # enough to tell siblings apart many times over,
_RUN = 100  # taken in runs, so that a site keeps its neighbours
_LEAST_DEPTH, _LEAST_QUALITY = 10, 20
_LEAST_MINOR_SHARE = 0.3  # of a sure heterozygote's reads
# The shares of differing genotypes above which two callsets are of two people. One person's differ at under
# 3% of sure calls, and at up to 18% where nothing tells the sure ones; two people's at 45% or more.
_SURE_LIMIT, _UNSURE_LIMIT = 0.12, 0.25
_NEAR = 150  # bases: a callset with a call this close on either side had reads at a site
_MISSING_LIMIT = 0.25
_DEVIATIONS = 3.0  # by which a share must pass its limit, either way
_LEAST_SITES = 10


@dataclass(frozen=True)
class Identity:
    first: str
    second: str
    compared: int
    differing: int
    verdict: Literal["same", "different", "unknown"]
    evidence: str


def check_identity(callsets: Callsets) -> list[Identity]:
    """A verdict for each pair."""
    sample = callsets.at(_runs(np.flatnonzero(~callsets.is_indel)))
    sure, checked = _sure(sample)
    return [_compare(sample, sure, checked, *pair) for pair in combinations(range(len(sample.names)), 2)]


def odd_ones(names: tuple[str, ...], identities: list[Identity]) -> list[str]:
    """The callsets that differ from the one that differs from the fewest."""
    different = [{pair.first, pair.second} for pair in identities if pair.verdict == "different"]
    usual = min(names, key=lambda name: sum(name in pair for pair in different))
    return [name for name in names if {name, usual} in different]


def _runs(sites: Ints) -> Ints:
    return np.compress(np.arange(len(sites)) // _RUN % (len(sites) // _SITES + 1) == 0, sites)


def _sure(callsets: Callsets) -> tuple[Bools, Bools]:
    """Which calls pass every test that their file allows, and which callsets allow any."""
    depth, alt, quality = (callsets.evidence[name] for name in ("depth", "alt_reads", "genotype_quality"))
    lopsided = np.minimum(alt, depth - alt) < _LEAST_MINOR_SHARE * depth
    doubtful = (depth < _LEAST_DEPTH) | (quality < _LEAST_QUALITY) | (lopsided & (callsets.state == HET))
    checked = np.array([not unknown.all() for unknown in np.isnan(depth) & np.isnan(quality)])
    return (callsets.state <= HOM) & callsets.passed & ~doubtful, checked


def _compare(callsets: Callsets, sure: Bools, checked: Bools, one: int, other: int) -> Identity:
    first, second = callsets.state[one], callsets.state[other]
    both = sure[one] & sure[other] & ((first != REF) | (second != REF))
    compared, differing = int(both.sum()), int((both & (first != second)).sum())
    limit = _SURE_LIMIT if checked[one] and checked[other] else _UNSURE_LIMIT
    evidence = f"their genotypes differ at {differing:,} of the {compared:,} SNVs that both are sure of"
    evidence += f" ({percent(differing / compared)})" if compared else ""
    verdict: Literal["same", "different", "unknown"] = "unknown"
    if _exceeds(differing, compared, limit):
        verdict = "different"
    elif all(
        _exceeds(*_missing(callsets, sure, *pair), _MISSING_LIMIT) for pair in ((one, other), (other, one))
    ):
        verdict, (missing, count) = "different", _missing(callsets, sure, one, other)
        evidence = (
            f"each lacks the other's homozygous SNVs where it had reads ({missing:,} of {count:,} one way)"
        )
    elif compared >= _LEAST_SITES and _exceeds(compared - differing, compared, 0.55):
        verdict = "same"
    return Identity(callsets.names[one], callsets.names[other], compared, differing, verdict, evidence)


def _missing(callsets: Callsets, sure: Bools, one: int, other: int) -> tuple[int, int]:
    """Of one's sure homozygotes beside a sure call of the other, how many the other has no record of.

    Two inbred lines agree wherever both call a variant, so only this tells them apart.
    """
    sites = np.flatnonzero(sure[one] & (callsets.state[one] == HOM))
    keys, theirs = callsets.key[sites], callsets.key[sure[other] & callsets.is_variant[other]]
    near = np.searchsorted(theirs, keys + 2 * _NEAR) - np.searchsorted(theirs, keys - 2 * _NEAR)
    covered = sites[near > (sure[other] & callsets.is_variant[other])[sites]]
    return int(np.count_nonzero(callsets.state[other, covered] == ABSENT)), len(covered)


def _exceeds(count: int, total: int, limit: float) -> bool:
    return bool(count > limit * total + _DEVIATIONS * np.sqrt(total * limit * (1 - limit)))
