"""How much sequencing a goal takes, and where more stops paying."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.estimate import Band
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.methods import EFFICIENCY, MOST_FOLD
from seqsure.errors import UsageError
from seqsure.words import amount, percent, rounded

Status = Literal["reached", "reachable", "uncertain", "unlikely", "unreachable", "too far"]

_FOLDS = np.geomspace(1e-4, MOST_FOLD, 9 * 16 + 1)  # the first search; the second is between two of these
_EXHAUSTED = 0.01  # a library is used up once a smaller share than this of further reads are new molecules
_STILL_RISING = 1.02  # a curve that grows more than this over its last doubling has not levelled off


@dataclass(frozen=True, kw_only=True)
class Goal:
    """`molecules` if given, or else `mean_depth` if given, or else `fraction` covered `min_depth` times."""

    min_depth: int = 10
    fraction: float = 0.9
    mean_depth: float | None = None
    molecules: float | None = None

    @property
    def target(self) -> float:
        return self.molecules or self.mean_depth or self.fraction

    def progress(self, forecast: Forecast, folds: Floats) -> Band:
        """How near each fold comes, in the units of `target`."""
        if self.molecules:
            if forecast.library.copies is None:
                message = (
                    f"{forecast.sample} does not show its molecules; give alignments with their duplicates"
                )
                raise UsageError(message, parameter="molecules")
            return forecast.molecules(folds)
        if forecast.library.copies_of == "molecules" and forecast.library.depth is None:
            message = f"{forecast.sample} counts molecules and no depths; use --molecules, or give alignments"
            raise UsageError(message, parameter="molecules")
        if not forecast.genome_size:
            message = f"{forecast.sample} lacks a genome size; give --genome-size, or use --molecules"
            raise UsageError(message, parameter="genome_size")
        band = forecast.bases(folds) if self.mean_depth else forecast.covered(self.min_depth, folds)
        return band * (1 / forecast.genome_size)

    def level(self, value: float) -> str:
        """A value of `progress`, in words."""
        if self.molecules:
            return f"{amount(value)} molecules"
        return f"{rounded(value)}x" if self.mean_depth else percent(min(value, 1))

    def wording(self, whole: str = "genome") -> str:
        if self.molecules:
            return f"read {amount(self.molecules)} distinct molecules"
        if self.mean_depth:
            return f"reach a mean depth of {self.level(self.mean_depth)} over the {whole}"
        return f"cover {percent(self.fraction)} of the {whole} {at_least(self.min_depth)}"


def at_least(depth: int) -> str:
    return "at least once" if depth == 1 else f"at least {depth:,} times"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Folds are multiples of the pilot, which is included in them; they are NaN where none will do."""

    goal: Goal
    status: Status
    fold: float
    low: float
    high: float
    now: float  # the goal's progress in the pilot
    limit: float  # and where it levels off, or at the greatest fold
    stop_fold: float  # where further reads stop paying
    used_up: bool  # whether the goal is out of reach only because the molecules run out

    @property
    def obstacle(self) -> str:
        """What stands in the way, as a sentence; empty if nothing does."""
        limit = self.goal.level(self.limit)
        return {
            "uncertain": "The pilot cannot rule out that this library levels off short of the goal.",
            "unlikely": f"This library probably cannot get there; it levels off near {limit}.",
            "unreachable": f"This library cannot get there; it levels off near {limit}.",
            "too far": f"That is too far to predict: even {MOST_FOLD:,} times the pilot gives only {limit}.",
        }.get(self.status, "")


def make_plan(forecast: Forecast, goal: Goal, efficiency: float = EFFICIENCY) -> Plan:
    folds = _FOLDS[: np.searchsorted(_FOLDS, _horizon(forecast, goal)) + 1]
    band = goal.progress(forecast, folds)
    fold, low, high = _crossings(lambda near: goal.progress(forecast, near), folds, band, goal.target)
    now, limit = float(goal.progress(forecast, np.ones(1)).value[0]), float(band.value.max())
    status: Status
    if now >= goal.target:
        status = "reached"
    elif not math.isnan(fold):
        status = "uncertain" if math.isnan(high) and forecast.settings.bootstraps else "reachable"
    elif len(folds) == len(_FOLDS) and limit >= _STILL_RISING * np.interp(MOST_FOLD / 2, folds, band.value):
        status = "too far"
    else:
        status = "unreachable" if math.isnan(low) else "unlikely"
    return Plan(
        goal=goal,
        status=status,
        fold=fold,
        low=low,
        high=high,
        now=now,
        limit=limit,
        stop_fold=stop_fold(forecast, goal, efficiency),
        used_up=status in ("unlikely", "unreachable") and _more_molecules_would_do(forecast, goal),
    )


def _more_molecules_would_do(forecast: Forecast, goal: Goal) -> bool:
    if goal.molecules or goal.mean_depth:
        return True
    most = forecast.main.value(goal.min_depth, _FOLDS[-1:])[0]
    return bool(forecast.library.molecules_in_depth and most >= goal.fraction * (forecast.genome_size or 0))


def stop_fold(forecast: Forecast, goal: Goal, efficiency: float = EFFICIENCY) -> float:
    """The last fold at which further reads gain `efficiency` of what they would if none were wasted.

    With no waste, each read is a new molecule, and each r bases bring a position to depth r.
    """
    library, folds = forecast.library, np.geomspace(0.01, MOST_FOLD, 7 * 40 + 1)
    if library.depth and not (goal.molecules or goal.mean_depth):
        gained = forecast.expected(goal.min_depth, folds) * goal.min_depth / library.aligned_bases
    elif goal.molecules or library.molecules_in_depth:
        gained = forecast.copies.value(1, folds) / library.fragments
    else:
        return math.nan
    return _last_above(folds, gained, efficiency)


def _horizon(forecast: Forecast, goal: Goal) -> float:
    """The fold at which the library is used up, if that matters to the goal."""
    if not (forecast.library.molecules_in_depth or (goal.molecules and forecast.library.copies)):
        return MOST_FOLD
    folds = _FOLDS[_FOLDS >= 1]
    used_up = _last_above(folds, forecast.copies.value(1, folds) / forecast.library.fragments, _EXHAUSTED)
    return MOST_FOLD if math.isnan(used_up) else max(used_up, 2)


def _last_above(folds: Floats, gained: Floats, least: float) -> float:
    """Where the slope last falls to `least`: NaN if it stays above, and the first fold if it never is."""
    slopes, middles = np.diff(gained) / np.diff(folds), np.sqrt(folds[1:] * folds[:-1])
    above = np.flatnonzero(slopes >= least)
    if not len(above):
        return float(folds[0])
    pair = slice(above[-1], above[-1] + 2)
    return float(np.interp(-least, -slopes[pair], middles[pair])) if above[-1] + 1 < len(slopes) else math.nan


def _crossings(progress: Callable[[Floats], Band], folds: Floats, band: Band, target: float) -> list[float]:
    """The first folds at which the estimate, the top of its interval and the bottom reach the target."""
    found = []
    for side in ("value", "high", "low"):
        reaching = np.flatnonzero(getattr(band, side) >= target)
        if not len(reaching):
            found.append(math.nan)
            continue
        near = np.linspace(folds[reaching[0] - 1] if reaching[0] else 0, folds[reaching[0]], 12)
        found.append(float(np.interp(target, np.maximum.accumulate(getattr(progress(near), side)), near)))
    return found
