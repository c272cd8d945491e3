"""What shared ends say about the size of a library, once those that prove nothing are set aside."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from seqsure.coverage.classical import NegativeBinomial, chance_seen
from seqsure.coverage.estimate import Curve, Estimate, generator, stacked
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.methods import Settings
from seqsure.coverage.pilot import Pilot

_USUAL_SIZE = 3  # of the gamma assumed for amplification where it cannot be measured: a CV of 0.58...
_SIZE_SPREAD = 1.0  # ...whose log has this standard deviation
_FEWEST_PAIRS = 30  # with fewer pairs of copies, a histogram says no more than its duplicate rate does
_CHANCE_ERROR = 0.03  # the relative error of the estimate of chance pairs, beyond counting noise
_CROWDED = 0.3  # chance pairs for each fragment, beyond which the histogram cannot be unmixed
_UNMIXED_UP_TO = 100  # copies; chance does not make larger groups unless they are crowded
_FEWEST_FRAGMENTS = 2000  # among which the lack of any duplicate suggests that they were removed
_LONG_READ = 1000  # bases; longer reads are usually of unamplified molecules, and have no duplicates
_AMPLICON_COPIES = 20  # the typical read of an amplicon shares its ends with at least this many...
_AMPLICON_SHARE = 0.2  # ...which make up at least this share of the depth where it lies...
_MOST_AMPLICONS = 50_000  # ...and the largest panels have fewer amplicons than this
_TILED = 0.1  # the share of the targets by which tiled ends beat the best that random ones could cover


@dataclass(frozen=True)
class DuplicateRate:
    """All that is known where there is no histogram of copies, or too thin a one."""

    distinct: float
    duplicates: float
    deviation: float = 0  # of `duplicates`, beyond counting noise

    @property
    def total(self) -> float:
        return self.distinct + self.duplicates


Copies = Histogram | DuplicateRate


def estimate_from_rate(rate: DuplicateRate, settings: Settings) -> Estimate:
    """A negative binomial library of the usual unevenness that has this many duplicates."""

    def library(duplicates: float, size: float) -> NegativeBinomial:
        return NegativeBinomial.matching(rate.distinct, 1 + max(duplicates / rate.distinct, 1e-11), size)

    def resample() -> Curve:
        random, count = generator(settings, rate.total), settings.bootstraps
        duplicates = random.gamma(rate.duplicates + 0.5, size=count) + random.normal(0, rate.deviation, count)
        sizes = _USUAL_SIZE * random.lognormal(0, _SIZE_SPREAD, count)
        return stacked([*map(library, duplicates, sizes)], [1] * count)

    curve = library(rate.duplicates, _USUAL_SIZE)
    return Estimate(curve=curve, resample=cache(resample), settings=settings, fitted=vars(curve))


def true_copies(copies: Histogram, chance_pairs: float = 0) -> Copies:
    """Molecules by their copies, without the pairs of fragments that share their ends by chance."""
    excess = copies.pairs - chance_pairs
    if excess > max(_FEWEST_PAIRS, chance_pairs) and chance_pairs < _CROWDED * copies.total:
        return _unmixed(copies, chance_pairs) if chance_pairs > copies.pairs / 1000 else copies
    if chance_pairs < 1:
        return DuplicateRate(copies.distinct, copies.total - copies.distinct)
    noise = math.sqrt(2 * chance_pairs + (_CHANCE_ERROR * chance_pairs) ** 2)
    mean = 2 * excess / copies.total / (1 + 1 / _USUAL_SIZE) if excess > 2 * noise else 0
    distinct = max(
        copies.total * chance_seen(mean, _USUAL_SIZE) / mean if mean else copies.total, copies.distinct
    )
    return DuplicateRate(distinct, copies.total - distinct, noise * (distinct / copies.total) ** 2)


def lacks_duplicates(pilot: Pilot) -> bool:
    """Whether there are none, among reads of a kind that has some."""
    return not pilot.molecules.pairs and pilot.reads.bases < _LONG_READ * pilot.reads.reads


def duplicates_were_removed(pilot: Pilot) -> bool:
    """By the header's word, or because there are none, or far fewer than chance alone would leave."""
    pairs = pilot.molecules.pairs
    if pilot.reads.flagged_duplicates:
        return False
    none = lacks_duplicates(pilot) and pilot.molecules.total >= _FEWEST_FRAGMENTS
    return pilot.duplicates_removed or none or 4 * pairs + 20 < pilot.chance_pairs


def looks_like_amplicons(pilot: Pilot) -> bool:
    """Whether a few pairs of ends carry most reads, or tile the targets as random ones cannot."""
    copies = pilot.molecules
    if copies.pairs < 2 * pilot.chance_pairs or copies.typical_count < 2:
        return False
    if pilot.targeted and pilot.depth is not None:
        at_random = -math.expm1(-pilot.depth.total / pilot.genome_size)
        if pilot.depth.distinct / pilot.genome_size > at_random + _TILED:
            return True
    stacked_up = copies.typical_count >= max(
        _AMPLICON_COPIES, _AMPLICON_SHARE * pilot.depth_all_copies.typical_count
    )
    return stacked_up and copies.at_least(copies.typical_count) <= _MOST_AMPLICONS / 2


def _unmixed(copies: Histogram, chance_pairs: float) -> Histogram:
    """Molecules fall at random on K = N²/(2 × chance pairs) ends, so copies at an end are compound Poisson.

    Panjer's recursion, j p_j = Σ_i i m_i p_(j−i), is solved for m_j, the molecules of j copies at each end.
    """
    ends = copies.total**2 / (2 * chance_pairs)
    low = copies.counts <= _UNMIXED_UP_TO
    shares = np.bincount([0, *copies.counts[low]], [ends - copies.distinct, *copies.items[low]]) / ends
    weighted = np.zeros(len(shares))
    for j in range(1, len(shares)):
        weighted[j] = max(j * shares[j] - weighted[1:j] @ shares[j - 1 : 0 : -1], 0) / shares[0]
    counts = np.arange(1, len(shares))
    unmixed = Histogram.of(counts, np.round(ends * weighted[1:] / counts))
    return unmixed + Histogram(copies.counts[~low], copies.items[~low])
