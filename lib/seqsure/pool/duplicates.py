"""Learns how much a read is worth, given how many others share its key.

ρ is the chance that two reads of one key are copies of one molecule. Each of a key's n reads weighs
1/(1 + (n − 1)ρ), so ρ = 1 removes duplicates and ρ = 0 counts them all. Molecules that share a key by chance
grow with the depth D, which gives the form ρ = 1/(1 + γD); γ is the *crowding*.
"""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Ints, Records
from seqsure.kernels import kernel, step
from seqsure.pool.observations import Observations

DEPTH_BINS, COPY_BINS = 21, 12  # doublings of the depth, and of n − 1
CAUTIOUS_TEMPLATES = 200  # for amplicons: a poor but common yield, such as that of 1 ng of human DNA

_LEAST_MINOR_SHARE = 0.02  # at rarer alleles, errors would pass for different molecules
_LEAST_MINOR_SHARE_IN_ONE = 0.15  # which tells an individual's heterozygous sites from the rest
_LARGE_KEY = 8
_PRIOR_KEYS = 10  # the informative keys that the read layout's crowding is worth
_BIN_KEYS = 100  # and those at which a bin's own ρ counts as much as the pool's curve
_AMPLICON_READS, _AMPLICON_SHARE = 16, 1 / 8  # a key this full, with this much of its site, is a primer's
_CROWDINGS = np.geomspace(1e-8, 1e2, 201)


@dataclass(frozen=True)
class Redundancy:
    crowding: Floats  # DEPTH_BINS x COPY_BINS
    templates: float | None = None  # for amplicons, where ρ = 1/templates
    templates_assumed: bool = False

    @property
    def ceiling(self) -> float:
        return 1 / self.templates if self.templates else 1.0


@step
def read_weight(copies: int, depth: int, crowding: Floats, ceiling: float) -> float:
    if copies == 1:
        return 1.0
    row, column = min(int(np.log2(depth)), DEPTH_BINS - 1), min(int(np.log2(copies - 1)), COPY_BINS - 1)
    return float(1 / (1 + (copies - 1) * min(1 / (1 + crowding[row, column] * depth), ceiling)))


def copies_seen(observed: Observations, redundancy: Redundancy) -> Floats:
    """At each site, the sum over its reads of how many reads each one's molecule has."""
    sums = np.zeros(len(observed.bounds) - 1)
    _sum_copies(observed.bounds, observed.seen, redundancy.crowding, redundancy.ceiling, sums)
    return sums


@step
def end_of_key(seen: Records, first: int, stop: int) -> int:
    end = first + 1
    while end < stop and seen[end]["key"] == seen[first]["key"]:
        end += 1
    return end


@kernel
def _sum_copies(bounds: Ints, seen: Records, crowding: Floats, ceiling: float, sums: Floats) -> None:
    for site in range(len(sums)):
        first, stop = bounds[site], bounds[site + 1]
        while first < stop:
            reads = end_of_key(seen, first, stop) - first
            sums[site] += reads / read_weight(reads, stop - bounds[site], crowding, ceiling)
            first += reads


@dataclass(frozen=True)
class _Keys:
    """A row for each key at each site."""

    reads: Ints
    minor: Ints  # its reads of the site's second allele
    depth: Ints
    site_minor: Ints

    @classmethod
    def of(cls, observed: Observations) -> "_Keys":
        counts, site, keys = observed.counts(), observed.site, observed.seen["key"]
        second = np.argsort(counts, axis=1, kind="stable")[:, -2]
        firsts = np.flatnonzero((np.diff(keys, prepend=-1) != 0) | (np.diff(site, prepend=-1) != 0))
        minor = np.append(0, np.cumsum(observed.seen["allele"] == second[site]))
        bounds, site = np.append(firsts, len(keys)), site[firsts]
        return cls(np.diff(bounds), np.diff(minor[bounds]), observed.depths[site], counts[site, second[site]])


def learn_redundancy(
    variable: Observations,
    plain: Observations,
    *,
    possible_keys: float,
    has_umis: bool,
    of_individuals: bool,
    libraries: int,
    templates: int | None,
) -> Redundancy:
    """Learn from `variable` sites, where unlike alleles in one key prove different molecules.

    `plain` sites show whether the reads are amplicons. The layout allows `possible_keys` at a site.
    """
    least = _LEAST_MINOR_SHARE_IN_ONE if of_individuals else _LEAST_MINOR_SHARE
    keys = _Keys.of(variable)
    excess, pairs, reads, depth = _agreement(keys, least)
    if not has_umis and _are_amplicons(_Keys.of(plain), keys):
        flat = np.zeros((DEPTH_BINS, COPY_BINS))
        # One library's keys come from the same templates, so only libraries can show how few those were.
        if templates is None and libraries > 1 and (large := reads >= _AMPLICON_READS).sum() >= _PRIOR_KEYS:
            rho = excess[large].sum() / pairs[large].sum()
            return Redundancy(flat, float(1 / np.clip(rho, 1 / reads.max(), 1)))
        return Redundancy(flat, templates or CAUTIOUS_TEMPLATES, templates_assumed=templates is None)

    rows = np.minimum(np.log2(depth).astype(int), DEPTH_BINS - 1)
    cells = rows * COPY_BINS + np.minimum(np.log2(reads - 1).astype(int), COPY_BINS - 1)
    columns = (excess, pairs, pairs * depth, np.minimum(pairs, 1))
    return Redundancy(
        _fit_crowding(
            np.array([np.bincount(cells, c, DEPTH_BINS * COPY_BINS) for c in columns]), possible_keys
        )
    )


def _agreement(keys: _Keys, least_share: float) -> tuple[Floats, Floats, Ints, Ints]:
    """For each informative key two numbers whose expected ratio is ρ, and its reads and depth.

    A small key's discordant pairs are set against those between it and other keys. For a large key, whose ρ
    may be tiny, the variance of its allele count is the steadier measure: npq(1 + (n − 1)ρ).
    """
    others = keys.depth - keys.reads
    elsewhere = (keys.site_minor - keys.minor) / np.maximum(others, 1)
    chosen = (keys.reads > 1) & (elsewhere >= least_share)
    n, a, depth, p = keys.reads[chosen], keys.minor[chosen], keys.depth[chosen], elsewhere[chosen]
    between = a * (1 - p) + (n - a) * p
    overall = keys.site_minor[chosen] / depth
    binomial = n * overall * (1 - overall)
    spread = (a - n * overall) ** 2 / (1 - n / depth)
    large = n > _LARGE_KEY
    excess = np.where(large, 2 * (spread - binomial) / (n - 1), between - 2 * a * (n - a) / (n - 1))
    return excess, np.where(large, 2 * binomial, between), n, depth


def _are_amplicons(plain: _Keys, variable: _Keys) -> bool:
    """Most reads lie in a few full keys, which are not just many copies of one molecule each."""

    def full(keys: _Keys) -> Ints:
        return np.flatnonzero(keys.reads >= np.maximum(_AMPLICON_READS, _AMPLICON_SHARE * keys.depth))

    if 2 * plain.reads[full(plain)].sum() <= plain.reads.sum():
        return False
    which = full(variable)
    n, a, p = variable.reads[which], variable.minor[which], (variable.site_minor / variable.depth)[which]
    return bool(2 * (a * (n - a) / n).sum() >= (n * p * (1 - p)).sum())


def _fit_crowding(sums: Floats, possible_keys: float) -> Floats:
    """One γ for the pool by the method of moments, then each bin's own as far as its keys can tell."""
    excess, pairs, depths, informative = sums
    seen = pairs > 0
    depth = depths[seen] / pairs[seen]
    overall = 1 / possible_keys
    crowding = np.full(len(pairs), overall)
    if seen.any():

        def mean_rho(gamma: Floats | float) -> Floats:
            return np.asarray(np.average(1 / (1 + np.multiply.outer(gamma, depth)), -1, pairs[seen]))

        trust = informative.sum() / (informative.sum() + _PRIOR_KEYS)
        target = trust * excess.sum() / pairs.sum() + (1 - trust) * mean_rho(overall)
        crowding[:] = overall = np.exp(np.interp(-target, -mean_rho(_CROWDINGS), np.log(_CROWDINGS)))
        trust = informative[seen] / (informative[seen] + _BIN_KEYS)
        rho = trust * excess[seen] / pairs[seen] + (1 - trust) / (1 + overall * depth)
        crowding[seen] = (1 / np.clip(rho, 1e-6, 1) - 1) / depth
    return crowding.reshape(DEPTH_BINS, COPY_BINS)
