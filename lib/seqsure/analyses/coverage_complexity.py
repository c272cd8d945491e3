"""A library's complexity as tables, and as preseq's files."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from seqsure.analyses.coverage import folds_for
from seqsure.arrays import Floats
from seqsure.coverage.complexity import Complexity
from seqsure.coverage.estimate import Band
from seqsure.coverage.forecast import UnpredictableError
from seqsure.coverage.methods import MOST_FOLD
from seqsure.coverage.richness import SampleCoverage
from seqsure.errors import UsageError
from seqsure.formats import preseq

_USUAL_FOLD, _USUAL_STEPS = 100, 500  # of preseq's curves, when no reach or step is given
_MOST_STEPS = 100_000
_STEPS_AT_ONCE = 1000  # which bounds the memory that a long curve takes
_OBSERVED_STEPS = 20


def complexity_table(
    library: Complexity,
    min_counts: Sequence[int] = (1,),
    folds: Sequence[float] = (1, 10, 100),
    total_reads: Sequence[float] = (),
) -> pd.DataFrame:
    """A row for each count and fold."""
    own, counts = folds_for(library.forecast, folds, total_reads), sorted(set(min_counts))
    own = np.union1d(own[own < 1], [1.0]) if library.obstacle else own
    if library.obstacle:
        shares = Band(*np.full((3, counts[-1] + 1, len(own)), np.nan))
    else:
        shares = SampleCoverage(library.forecast.copies, library.copies.total)(counts[-1], own)
    duplicate_rate = library.duplicate_rate(own).value
    parts = []
    for count in counts:
        band = library.distinct(own, count)
        columns = {"sample": library.forecast.sample, "min_count": count, "fold": own}
        columns |= {"reads": np.round(own * library.forecast.effort.reads)}
        columns |= {
            "distinct": band.value,
            "low": band.low,
            "high": band.high,
            "duplicate_rate": duplicate_rate,
        }
        for name, row in (("sample_coverage", count), ("kmer_fraction", count - 1)):
            columns |= {
                name: shares.value[row],
                f"{name}_low": shares.low[row],
                f"{name}_high": shares.high[row],
            }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def size_row(library: Complexity) -> dict[str, object]:
    """The pilot's own figures and the library's size, as a row."""
    row: dict[str, object] = {
        "sample": library.forecast.sample,
        "reads": np.round(library.forecast.effort.reads),
        "fragments": round(library.sightings),
        "distinct": round(library.copies.distinct),
        "duplicate_rate": library.duplicate_rate(np.ones(1)).value[0],
    }
    for name, band in (("lower_bound", library.lower_bound), ("population", library.population)):
        row |= {name: band.value[0], f"{name}_low": band.low[0], f"{name}_high": band.high[0]}
    return row


def write_preseq(
    library: Complexity, folder: Path, stem: str, extrapolate: float | None, step: float | None
) -> None:
    """As in preseq, reads are mapped fragments here, and `extrapolate` and `step` count those."""
    forecast, confidence = library.forecast, library.forecast.settings.confidence
    reach = extrapolate or _USUAL_FOLD * library.sightings
    if reach > MOST_FOLD * library.sightings:
        raise UsageError(f"--extrapolate is over {MOST_FOLD:,} times the pilot", parameter="extrapolate")
    reach = min(reach, library.sightings) if library.obstacle else reach
    folds = _steps(reach, step or _round_step(reach / _USUAL_STEPS)) / library.sightings
    preseq.write_lc_extrap(
        folder / f"{stem}.preseq.txt",
        folds * library.sightings,
        _in_parts(library.distinct, folds),
        confidence,
    )
    seen = _steps(library.sightings, step or _round_step(library.sightings / _OBSERVED_STEPS))
    preseq.write_c_curve(
        folder / f"{stem}.c_curve.txt", seen, _in_parts(library.distinct, seen / library.sightings).value
    )
    if library.obstacle:
        return
    preseq.write_pop_size(folder / f"{stem}.pop_size.txt", library.population)
    if library.lower_bound.value[0] > 0:
        preseq.write_bound_pop(folder / f"{stem}.bound_pop.txt", library.lower_bound)
    if forecast.library.depth:
        with suppress(UnpredictableError):
            covered = _in_parts(lambda part: forecast.covered(1, part), folds)
            bases = folds * forecast.library.aligned_bases
            preseq.write_gc_extrap(folder / f"{stem}.gc_extrap.txt", bases, covered, confidence)


def _round_step(about: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... at or above `about`."""
    power = 10 ** math.floor(math.log10(max(about, 1)))
    return float(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= about))


def _steps(reach: float, step: float) -> Floats:
    if reach / step > _MOST_STEPS:
        raise UsageError(f"--step would give over {_MOST_STEPS:,} rows; make it larger", parameter="step")
    return step * np.arange(1, reach // step + 1) if step <= reach else np.array([reach], float)


def _in_parts(curve: Callable[[Floats], Band], folds: Floats) -> Band:
    bands = [curve(folds[start : start + _STEPS_AT_ONCE]) for start in range(0, len(folds), _STEPS_AT_ONCE)]
    return Band(*np.hstack([[band.value, band.low, band.high] for band in bands]))
