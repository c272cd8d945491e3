"""How many distinct molecules a library holds, and how fast it will give duplicates."""

from functools import cached_property

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.duplicates import DuplicateRate
from seqsure.coverage.estimate import Band
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.interpolation import interpolate
from seqsure.coverage.richness import lower_bound_band, population
from seqsure.errors import DataError

_UNKNOWN = Band(*np.full((3, 1), np.nan))


class Complexity:
    """`obstacle` says why nothing is predicted beyond the pilot, if that is so."""

    def __init__(self, forecast: Forecast) -> None:
        library = forecast.library
        copies = library.copies or library.depth
        if library.copies is None and library.counted_reads:
            raise DataError(
                f"{forecast.sample} shows no duplicates to judge the library by. {library.notes[-1]}"
            )
        assert copies is not None
        self.forecast, self.copies = forecast, copies
        self.noun = library.copies_of if library.copies else "positions"
        self.sightings = library.fragments if library.copies else copies.total
        repeats = copies.duplicates if isinstance(copies, DuplicateRate) else copies.pairs
        self.obstacle = forecast.shortfall(repeats / (1 if library.copies else library.run_length))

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
