"""A fitted library. Every question put to it is answered in milliseconds."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqsure.arrays import Floats
from seqsure.coverage.duplicates import DuplicateRate, estimate_from_rate
from seqsure.coverage.estimate import Band, Estimate, estimate
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.library import Library
from seqsure.coverage.methods import DEFAULT_SETTINGS, Settings
from seqsure.errors import DataError
from seqsure.words import amount, rounded

_FEWEST_REPEATS = 10  # independent pairs of sightings of one item, below which nothing is predicted
_AMPLE_REPEATS = 100  # which fix the number of items to about a tenth
_SMALLEST_PILOT = 10_000  # sightings, the fewest worth advising when nothing says how many items there are
_SHIFT_POINTS = 200  # at which the depth curve is tabulated, to carry the molecules' uncertainty into it


class UnpredictableError(DataError):
    """The pilot is sound, but holds too little to extrapolate from."""


class Forecast:
    """Curves against `folds`, which are multiples of the pilot; `library.effort` turns them into reads.

    Each histogram is fitted when it is first needed.
    """

    def __init__(self, library: Library, settings: Settings = DEFAULT_SETTINGS) -> None:
        self.library, self.settings = library, settings
        self.sample, self.effort, self.genome_size = library.sample, library.effort, library.genome_size

    @property
    def noun(self) -> str:
        """What `covered` counts."""
        return "positions" if self.library.depth else self.library.copies_of

    @cached_property
    def main(self) -> Estimate:
        """The fit of the depths or, without any, of the copies."""
        library = self.library
        if library.depth is None:
            return self.copies
        return self._fit(library.depth, library.run_length, library.genome_size)

    @cached_property
    def copies(self) -> Estimate:
        """The fit of the molecules' copies or, without any, of the depths."""
        copies = self.library.copies
        if isinstance(copies, DuplicateRate):
            return estimate_from_rate(copies, self.settings)
        return self.main if copies is None else self._fit(copies, 1, None)

    def prepare(self) -> "Forecast":
        """Do now all the fitting that `covered` needs, or raise `UnpredictableError`."""
        self.covered(1, [2])
        return self

    def covered(self, min_depth: int, folds: ArrayLike) -> Band:
        """Positions (or the items of a bare histogram) that will be covered `min_depth` times or more."""
        folds = np.atleast_1d(np.asarray(folds, float))
        in_depth = self.library.molecules_in_depth
        if in_depth is None:
            return self.main.band(min_depth, folds)
        # Ψ_r(Ψ_1 of the molecules / their number now): new reads help only as far as they are new molecules.
        useful, possible = self._useful(folds), self.copies.draws(1, folds) / in_depth
        value, draws = self.main.value(min_depth, useful), self.main.draws(min_depth, useful)
        if possible.size and (folds > 1).any():
            grid = np.geomspace(possible[:, folds > 1].min() / 1.001, possible.max() * 1.001, _SHIFT_POINTS)
            curve = self.main.value(min_depth, grid) + 1e-100
            shift = np.interp(possible, grid, curve) / np.interp(useful, grid, curve)
            draws = np.minimum(draws * np.where(folds > 1, shift, 1), self.main.ceiling)
        return self.main.summarise(value, draws)

    def expected(self, min_depth: int, folds: Floats) -> Floats:
        """`covered` without its interval."""
        return self.main.value(min_depth, self._useful(folds))

    def table(self, min_depths: Sequence[int], folds: ArrayLike) -> Band:
        """`covered`, with a row for each of some rising depths."""
        bands = [self.covered(depth, folds) for depth in min_depths]
        rows = np.array([[band.value, band.low, band.high] for band in bands])
        return Band(*(rows if self.main.published else np.minimum.accumulate(rows)).swapaxes(0, 1))

    def molecules(self, folds: ArrayLike, min_count: int = 1) -> Band:
        """Distinct molecules that will have been read `min_count` times or more."""
        return self.copies.band(min_count, np.atleast_1d(np.asarray(folds, float)))

    def bases(self, folds: ArrayLike) -> Band:
        """The sum of the depths. Divided by the genome's size, it is the mean depth."""
        folds, library = np.atleast_1d(np.asarray(folds, float)), self.library
        total = library.depth.total if library.depth else math.nan
        if library.molecules_in_depth is None:
            return Band(folds, folds, folds) * total
        return self.molecules(folds) * (total / library.molecules_in_depth)

    @property
    def fitted(self) -> dict[str, Any]:
        """The parameters of whichever histograms have been fitted."""
        names = {"main": self.noun, "copies": self.library.copies_of if self.library.copies else self.noun}
        return {noun: vars(self)[name].fitted for name, noun in names.items() if name in vars(self)}

    def shortfall(self, repeats: float, sightings: float, items: float | None = None) -> str | None:
        """Why a pilot with so few repeated sightings is too small, and how much more would do.

        Repeats grow as the square of the sightings, and are fewest when the `items` have equal rates.
        """
        if repeats >= _FEWEST_REPEATS:
            return None
        needed = math.sqrt(2 * _AMPLE_REPEATS * items) if items else _SMALLEST_PILOT
        fold = max(math.sqrt(_AMPLE_REPEATS / max(repeats, 1)), needed / sightings)
        return (
            f"the pilot is too small to predict from, since almost nothing in it was seen twice; sequence "
            f"{'about' if items or repeats >= 1 else 'at least'} {rounded(fold, 2)} times as much "
            f"({amount(fold * self.effort.size)} {self.effort.unit}) and try again"
        )

    def _fit(self, histogram: Histogram, run_length: float, genome_size: int | None) -> Estimate:
        runs = np.array([histogram.pairs, histogram.total, genome_size or 0]) / run_length
        if reason := self.shortfall(*runs):
            raise UnpredictableError(reason)
        fixed = self.library.counted_reads
        return estimate(
            histogram, self.settings, run_length=run_length, genome_size=genome_size, fixed_total=fixed
        )

    def _useful(self, folds: Floats) -> Floats:
        """The fold by which the depth grows."""
        in_depth = self.library.molecules_in_depth
        if in_depth is None:
            return folds
        useful = self.copies.value(1, folds) / in_depth
        return np.where(abs(useful - 1) < 1e-9, 1, useful)
