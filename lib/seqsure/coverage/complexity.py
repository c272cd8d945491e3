"""How many distinct molecules a library holds, and how fast it will give duplicates."""

from functools import cached_property

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.duplicates import DuplicateRate
from seqsure.coverage.estimate import Band
from seqsure.coverage.forecast import Forecast, UnpredictableError
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.interpolation import interpolate
from seqsure.coverage.richness import lower_bound_band, population

_HIDDEN = (
    "so many reads share their ends by chance that copies cannot be told from them; paired reads, UMIs or "
    "a shallower pilot would show the library's size"
)
_UNKNOWN = Band(*np.full((3, 1), np.nan))


class Complexity:
    """`obstacle` says why nothing is predicted beyond the pilot, if that is so."""

    def __init__(self, forecast: Forecast) -> None:
        library = forecast.library
        copies = library.copies or library.depth
        if library.copies is None and library.counted_reads:
            raise UnpredictableError(
                f"there are no duplicates to judge the library by. {library.notes[-1][:-1]}"
            )
        assert copies is not None
        self.forecast, self.copies = forecast, copies
        self.noun = library.copies_of if library.copies else "positions"
        self.of_molecules = self.noun in ("molecules", "items")  # so that a repeat is a duplicate
        self.sightings = library.fragments if library.copies else copies.total
        repeats = copies.duplicates if isinstance(copies, DuplicateRate) else copies.pairs
        run_length = 1 if library.copies else library.run_length
        self.obstacle = forecast.shortfall(repeats / run_length, self.sightings / run_length)
        if self.obstacle and isinstance(copies, DuplicateRate) and copies.deviation > max(repeats, 2):
            self.obstacle = _HIDDEN

    def distinct(self, folds: Floats, min_count: int = 1) -> Band:
        if self.obstacle and isinstance(self.copies, Histogram):
            return Band(*[interpolate(self.copies, min_count, folds)] * 3)
        return self.forecast.molecules(folds, min_count)

    @cached_property
    def lower_bound(self) -> Band:
        return _UNKNOWN if self.obstacle else lower_bound_band(self.forecast.copies)

    @cached_property
    def population(self) -> Band:
        return _UNKNOWN if self.obstacle else population(self.forecast.copies)

    def duplicate_rate(self, folds: Floats) -> Band:
        """The share of the fragments that will repeat an earlier one, optical duplicates included."""
        new = self.distinct(folds) * (1 / (folds * self.sightings))
        return Band(*np.maximum(1 - np.array([new.value, new.high, new.low]), 0))
