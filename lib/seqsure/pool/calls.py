"""Decides which sites of a window vary, estimates them in every pool, and marks the doubtful ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from seqsure.arrays import Bools, Floats, Ints, Records
from seqsure.genome.intervals import NOWHERE, Intervals
from seqsure.genome.strings import Strings, chain
from seqsure.pool import error_rates, indels
from seqsure.pool.calibration import Calibration
from seqsure.pool.counts import Counts
from seqsure.pool.estimates import Estimates, estimate, from_counts
from seqsure.pool.observations import Observations, base_sites
from seqsure.pool.pileup import BASES, SLOT_OF_LETTER, UNKNOWN
from seqsure.pool.quality_test import chance_by_quality
from seqsure.pool.study import Pool, Settings

_INDEL_REACH = 5
_MASKING_INDEL = 0.02  # the least frequency, in some pool, of an indel that casts doubt on its neighbours
_STRAND_FOLD, _STRAND_CHI_SQUARE = 4, 19.5  # p = 1e-5
_MOST_STRAND_COPIES = 3  # how far duplicates may discount that test
_LEAST_COPIES = 0.25  # in some pool, when all sizes are known: less is an artefact, however well it is seen
# Counts whose p-value is within these multiples of the threshold are judged again, by their qualities.
_BEYOND_DOUBT, _SECOND_LOOK, _LOOSEST = 1e-12, 30, 0.05
_LETTERS = Strings.of([*BASES, "N"])


@dataclass(frozen=True)
class GivenSites:
    """Sites to report whether or not they vary, and the bases (4 x place + base) named at some of them."""

    places: Intervals = NOWHERE
    alleles: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True)
class Calls:
    """Sites in order. Each has four alleles, of which `reference` is one (or UNKNOWN) and some `reported`."""

    places: Ints
    is_indel: Bools
    reference: Ints
    reported: Bools  # sites x alleles
    ref: Strings
    alt: Strings  # four for each site
    p_value: Floats  # that the site's best allele is made of errors
    marks: Bools  # sites x MARKS
    estimates: Estimates

    def __len__(self) -> int:
        return len(self.places)

    @property
    def ref_counts(self) -> Ints:
        """Sites x pools."""
        is_reference = self.reference[:, None, None] == np.arange(4)
        return np.asarray((self.estimates.counts * is_reference).sum(axis=2))


@dataclass(frozen=True)
class Caller:
    pools: Sequence[Pool]
    settings: Settings
    calibration: Calibration
    given: GivenSites

    def __call__(self, counts: Counts) -> Calls:
        parts = [self._single_bases(counts), *([self._indels(counts)] if self.settings.indels else [])]
        sites, chances, reported = (np.concatenate([part[column] for part in parts]) for column in range(3))
        positions = sites["place"] - counts.origin
        estimates = Estimates.chain([part[3] for part in parts])
        near_indel = _near_indels(sites, reported, estimates)
        rows = np.flatnonzero(reported.any(axis=1) & counts.own[positions])
        rows = rows[np.argsort(positions[rows], kind="stable")]
        sites, reported, estimates = sites[rows], reported[rows], Estimates.chain([estimates], rows)
        positions = positions[rows]

        depths = counts.depths[positions].sum(axis=1)
        copies = np.clip(
            depths / np.maximum(estimates.effective_depth.sum(axis=1), 1), 1, _MOST_STRAND_COPIES
        )
        one_sided = _strand_bias(counts.slots[:, positions, :, :4].sum(axis=0), copies) & reported
        too_deep = depths > (self.calibration.depth_limit or np.inf)
        marks = np.stack([too_deep, one_sided.any(axis=1) & ~sites["is_indel"], near_indel[rows]], axis=1)
        ref, alt = _spell(counts, sites, reported)
        p_value = np.where(reported, chances[rows], 1).min(axis=1)
        return Calls(
            sites["place"],
            sites["is_indel"],
            sites["reference"],
            reported,
            ref,
            alt,
            p_value,
            marks,
            estimates,
        )

    def _single_bases(self, counts: Counts) -> tuple[Records, Floats, Bools, Estimates]:
        model, threshold = self.calibration.errors, self.calibration.threshold
        given = np.zeros(len(counts.own), np.bool_)
        if len(self.given.places):
            given = self.given.places.contains(counts.origin + np.arange(len(given))) & counts.depths.any(
                axis=1
            )
        by_quality = self.settings.method == "corrected" and self.settings.quality_correction
        loose = min(threshold * _SECOND_LOOK, _LOOSEST) if by_quality else threshold
        possible = error_rates.screen(counts.bases, counts.reference, model, loose)
        positions = np.flatnonzero(counts.own & (possible | given))
        bases, reference = counts.bases[positions], counts.reference[positions]
        baseline, enough = (
            error_rates.baseline(bases, reference),
            bases.sum(axis=1) >= error_rates.LEAST_READS,
        )
        chances = np.where(enough, model.chances(bases, baseline), 1)
        kept = (chances <= loose).any(axis=1) | given[positions]
        positions, chances, bases, baseline = positions[kept], chances[kept], bases[kept], baseline[kept]
        sites = base_sites(positions + counts.origin, reference[kept])
        if self.settings.method == "raw":
            estimates = from_counts(bases)
        else:
            parts = []
            for rows, observed, part in self._estimate(counts, sites, None):
                own, possible = chances[rows], chances[rows] <= loose
                np.maximum(own, model.chances(part.support, baseline[rows]), out=own)
                close = np.flatnonzero((possible & (own > threshold * _BEYOND_DOUBT)).any(axis=1))
                if by_quality and len(close):
                    evidence = (observed, close, baseline[rows][close], part.share[close])
                    better = chance_by_quality(
                        *evidence, self.calibration, self.settings.duplicate_correction
                    )
                    own[close] = np.where(possible[close], better, 1)
                parts.append(part)
            estimates = self._joined(parts)
        reported = (chances <= threshold) & self._is_a_copy(estimates)
        unknown = np.flatnonzero((sites["reference"] == UNKNOWN) & reported.any(axis=1))
        reported[unknown, baseline[unknown]] = True
        return sites, chances, self._with_given(sites, reported, bases, given[positions]), estimates

    def _with_given(self, sites: Records, reported: Bools, bases: Ints, given: Bools) -> Bools:
        """A given site gets the alleles named for it or, if it has no other, its commonest."""
        alternate = sites["reference"][:, None] != np.arange(4)
        codes, named = 4 * sites["place"][:, None] + np.arange(4), self.given.alleles
        reported |= alternate & (np.searchsorted(named, codes, "right") > np.searchsorted(named, codes))
        bare = np.flatnonzero(given & ~reported.any(axis=1))
        reported[bare, np.where(alternate, bases.sum(axis=1), -1)[bare].argmax(axis=1)] = True
        return reported

    def _indels(self, counts: Counts) -> tuple[Records, Floats, Bools, Estimates]:
        threshold, rates = self.calibration.threshold, self.calibration.indel_rates
        with_flanks = self.settings.method != "raw"
        sites, chances, rate = indels.indel_sites(
            counts.indels, counts.depths, counts.letters, rates, threshold, with_flanks
        )
        sites["place"] += counts.origin
        estimates = self._joined([part for _, _, part in self._estimate(counts, sites, rate)])
        expected = estimates.support.sum(axis=2, keepdims=True) * rate[:, None, None] * np.ones(4)
        chances = np.maximum(chances, error_rates.chance_as_errors(estimates.support, expected, indels.SHAPE))
        return sites, chances, (chances <= threshold) & self._is_a_copy(estimates), estimates

    def _estimate(
        self, counts: Counts, sites: Records, indel_rates: Floats | None
    ) -> Iterator[tuple[slice, list[list[Observations]], Estimates]]:
        """A portion of the sites at a time."""
        for rows in counts.in_portions(sites["place"] - counts.origin) if len(sites) else []:
            rates = None if indel_rates is None else indel_rates[rows]
            observed = counts.observe(sites[rows], self.pools)
            yield (
                rows,
                observed,
                estimate(observed, sites[rows], rates, self.pools, self.calibration, self.settings),
            )

    def _joined(self, parts: list[Estimates]) -> Estimates:
        return Estimates.chain(parts) if parts else from_counts(np.zeros((0, len(self.pools), 4), np.int64))

    def _is_a_copy(self, estimates: Estimates) -> Bools:
        sized = self.settings.method == "corrected"
        least = [_LEAST_COPIES / pool.chromosomes if sized and pool.chromosomes else 0 for pool in self.pools]
        return np.asarray((estimates.share > np.array(least)[:, None]).any(axis=1))


def _near_indels(sites: Records, reported: Bools, estimates: Estimates) -> Bools:
    masking = sites["is_indel"][:, None] & reported & (estimates.share >= _MASKING_INDEL).any(axis=1)
    rows = masking.any(axis=1)
    firsts = sites["place"][rows] + 1
    stops = firsts + indels.deleted_lengths(sites[rows], masking[rows])
    near = Intervals.merged(firsts - _INDEL_REACH, stops + _INDEL_REACH).contains(sites["place"])
    return np.asarray(near & ~sites["is_indel"])


def _strand_bias(counts: Ints, copies: Floats) -> Bools:
    """For each site and allele, given sites x strands x alleles. Depth alone makes small gaps significant."""
    depths = counts.sum(axis=2, keepdims=True).astype(float)
    shares = counts / np.maximum(depths, 1)
    total = np.maximum(depths.sum(axis=1), 1)
    overall = counts.sum(axis=1) / total
    gap = (shares[:, 0] - shares[:, 1]) ** 2 * depths.prod(axis=1) / total
    significant = gap > _STRAND_CHI_SQUARE * copies[:, None] * overall * (1 - overall)
    return np.asarray(significant & (shares.max(axis=1) > _STRAND_FOLD * shares.min(axis=1)))


def _spell(counts: Counts, sites: Records, reported: Bools) -> tuple[Strings, Strings]:
    """The text of each site's REF, and of its four alleles."""
    numbers = np.column_stack([sites["reference"], np.tile(np.arange(4), (len(sites), 1))])
    rows, texts = np.flatnonzero(sites["is_indel"]), []
    letters = _LETTERS.data[SLOT_OF_LETTER[counts.letters]]  # a VCF allows no IUPAC code but N
    for row, deleted in zip(rows, indels.deleted_lengths(sites[rows], reported[rows]).tolist(), strict=True):
        position = int(sites[row]["place"]) - counts.origin
        texts += indels.spell(letters, position, sites[row]["indels"].tolist(), deleted)
    numbers[rows, 1:] = len(_LETTERS) + np.arange(len(texts)).reshape(-1, 4)
    numbers[rows, 0] = numbers[rows, 1]
    spelt = chain([_LETTERS, Strings.of(texts)])
    return spelt[numbers[:, 0]], spelt[numbers[:, 1:].ravel()]
