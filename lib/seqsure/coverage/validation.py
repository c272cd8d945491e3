"""Tries the estimators on pilots whose deeper sequencing is known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.estimate import Curve
from seqsure.coverage.forecast import Forecast, UnpredictableError
from seqsure.coverage.library import Library
from seqsure.coverage.methods import METHODS, Method, Settings
from seqsure.errors import DataError, UsageError
from seqsure.progress import report_progress

NO_INTERVALS = Settings(bootstraps=0)
_PAPER_FOLD = 100  # the paper scores folds 1, 2, ..., 100
_GREATEST_SHARE = 0.5  # of a library, above which a pilot leaves too little to predict
_NEGLIGIBLE = 0.01  # a depth whose truth stays under this share of depth 1's is not scored


@dataclass(frozen=True, kw_only=True)
class Subject:
    """Something to draw pilots from. A pilot's size is a fold of `truth`."""

    name: str
    truth: Curve
    draw: Callable[[float, np.random.Generator], Library]
    deepest: float = np.inf  # the greatest fold at which the truth is known
    unit: str = "sightings"
    size: float  # of one fold, in that unit
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    """One pilot, and each method's curves from it: a row for each depth, from 1."""

    subject: Subject
    pilot_size: float
    replicate: int
    folds: Floats
    truth: Floats
    predicted: dict[Method, Floats]
    held: dict[Method, Floats]  # for each depth, the share of the intervals that hold the truth


def run_trials(
    subject: Subject,
    pilot_sizes: Sequence[float],
    *,
    methods: Sequence[Method] = METHODS,
    max_depth: int = 20,
    replicates: int = 5,
    settings: Settings = NO_INTERVALS,
) -> Iterator[Trial]:
    if max(pilot_sizes) > _GREATEST_SHARE * subject.deepest:
        message = f"--pilot-size is a share of the library, such as 0.02, and at most {_GREATEST_SHARE}"
        raise UsageError(message, parameter="pilot_size")
    depths = range(1, max_depth + 1)
    for number, size in enumerate(pilot_sizes):
        folds = np.linspace(1, min(subject.deepest / size, _PAPER_FOLD), _PAPER_FOLD)
        truth = np.array(
            [subject.truth(depth, np.minimum(folds * size, subject.deepest)) for depth in depths]
        )
        for replicate in range(1, replicates + 1):
            library = subject.draw(size, np.random.default_rng([settings.seed, number, replicate]))
            try:
                bands = {
                    m: Forecast(library, replace(settings, method=m)).table(depths, folds) for m in methods
                }
            except UnpredictableError:
                raise DataError(
                    f"a pilot of {size:g} of {subject.name} is too small; raise --pilot-size"
                ) from None
            held = {m: ((b.low <= truth) & (truth <= b.high))[:, 1:].mean(axis=1) for m, b in bands.items()}
            predicted = {method: band.value for method, band in bands.items()}
            yield Trial(
                subject, size, replicate, folds, truth, predicted, held if settings.bootstraps else {}
            )
            report_progress(f"Testing {subject.name}", (number + replicate / replicates) / len(pilot_sizes))


def relative_errors(predicted: Floats, truth: Floats) -> Floats:
    """For each depth (a row, from depth 1), ‖prediction − truth‖/‖truth‖ over the folds; NaN if unscored.

    >>> relative_errors(np.array([[3.3, 4.4], [1, 1]]), np.array([[3, 4], [0, 0.01]])).round(3).tolist()
    [0.1, nan]
    """
    scored = truth[:, -1] >= _NEGLIGIBLE * truth[0, -1]
    errors: Floats = np.linalg.norm(predicted - truth, axis=1) / np.where(
        scored, np.linalg.norm(truth, axis=1), np.nan
    )
    return errors
