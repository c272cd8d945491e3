"""Predicts coverage from a pilot: `fit_library` reads a file, and `prediction_table` asks its fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from seqsure.arrays import Floats
from seqsure.coverage.forecast import Forecast, UnpredictableError
from seqsure.coverage.library import Counts, describe_library
from seqsure.coverage.methods import DEFAULT_DESIGN, DEFAULT_SETTINGS, MOST_FOLD, Design, Settings
from seqsure.coverage.pilot import Pilot
from seqsure.errors import DataError, UsageError
from seqsure.formats.detect import ALIGNMENTS, Kind, detect, expect, sample_names
from seqsure.formats.histograms import read_counts
from seqsure.formats.pilot import is_pilot, read_pilot
from seqsure.progress import report_progress

Fitted = TypeVar("Fitted")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How alignments are read; see `measure_pilot`."""

    reference: Path | None = None
    regions: Path | None = None
    exclude: Path | None = None
    min_mapq: int = 20
    threads: int = 2


DEFAULT_READING = Reading()


def read_source(
    path: Path, reading: Reading = DEFAULT_READING, keep_duplicates: bool = False, sample: str | None = None
) -> Pilot | Counts:
    """Alignments, BED reads, our own histogram or another program's. Ours keeps the name stored in it."""
    source: Pilot | Counts | None = None
    if detect(path) is Kind.OTHER:
        source = read_pilot(path) if is_pilot(path) else read_counts(path, sample or sample_names([path])[0])
    else:
        expect(path, [*ALIGNMENTS, Kind.OTHER])
    if source is None:
        from seqsure.analyses.coverage_histogram import measure_pilot

        return measure_pilot(path, keep_duplicates=keep_duplicates, sample=sample, **vars(reading))
    if reading.exclude or (reading.regions and not (isinstance(source, Pilot) and source.targeted)):
        message = f"{path} is a histogram, which --regions and --exclude cannot narrow; give the alignments"
        raise UsageError(message, parameter="regions")
    return source


def fit_library(
    path: Path | str,
    design: Design = DEFAULT_DESIGN,
    settings: Settings = DEFAULT_SETTINGS,
    reading: Reading = DEFAULT_READING,
    sample: str | None = None,
) -> Forecast:
    """Read one library. The forecast needs the file no more, and fits itself when it is first asked."""
    source = read_source(Path(path), reading, design.keep_duplicates, sample)
    return Forecast(describe_library(source, design), settings)


def fit_libraries(
    paths: Sequence[Path],
    design: Design = DEFAULT_DESIGN,
    settings: Settings = DEFAULT_SETTINGS,
    reading: Reading = DEFAULT_READING,
) -> list[Forecast]:
    """Read several, and give each a name of its own."""
    if design.sequenced_reads and len(paths) > 1:
        message = "--sequenced-reads describes one library; run each alone, or use coverage-plan's --samples"
        raise UsageError(message, parameter="sequenced_reads")
    forecasts: dict[str, Forecast] = {}
    for path, name in zip(paths, sample_names(paths), strict=True):
        forecast = fit_library(path, design, settings, reading, name)
        forecast.sample = unused_name([forecast.sample, name], list(forecasts))
        forecasts[forecast.sample] = forecast
    return list(forecasts.values())


def unused_name(wishes: Sequence[str], taken: Sequence[str]) -> str:
    numbered = (f"{wishes[-1]}_{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (*wishes, *numbered) if name not in taken)


def predictable(
    forecasts: Sequence[Forecast], fit: Callable[[Forecast], Fitted]
) -> tuple[list[Fitted], dict[str, str]]:
    """Fit each, and set aside those whose pilots cannot answer, with the reason. One at least must do."""
    fitted, reasons = [], {}
    for done, forecast in enumerate(forecasts):
        report_progress("Fitting", done / len(forecasts))
        try:
            fitted.append(fit(forecast))
        except UnpredictableError as error:
            reasons[forecast.sample] = error.reason
    report_progress("Fitting", 1)
    if not fitted:
        raise DataError(f"{forecasts[0].sample}: {reasons[forecasts[0].sample]}")
    return fitted, reasons


def folds_for(forecast: Forecast, folds: Sequence[float], total_reads: Sequence[float] = ()) -> Floats:
    """The folds in rising order or, if `total_reads` are given, the folds that they amount to."""
    if not total_reads:
        return np.unique(np.array(folds, float))
    found: Floats = np.unique(total_reads) / forecast.effort.reads
    if not found[-1] <= MOST_FOLD:
        known = f"is over {MOST_FOLD:,} times the pilot" if found[-1] > 0 else "needs --read-length too"
        raise UsageError(f"for {forecast.sample}, --total-reads {known}", parameter="total_reads")
    return found


def prediction_table(
    forecasts: Sequence[Forecast],
    min_depths: Sequence[int] = (1,),
    folds: Sequence[float] = (1, 10, 100),
    total_reads: Sequence[float] = (),
) -> pd.DataFrame:
    """A row for each library, depth and fold. Mates count separately in `reads`."""
    depths, parts = sorted(set(min_depths)), []
    for forecast in forecasts:
        own = folds_for(forecast, folds, total_reads)
        band, size = forecast.table(depths, own), forecast.genome_size or np.nan
        columns = {
            "sample": forecast.sample,
            "min_depth": np.repeat(depths, len(own)),
            "fold": np.tile(own, len(depths)),
            "reads": np.tile(np.round(own * forecast.effort.reads), len(depths)),
            "covered": band.value.ravel(),
            "low": band.low.ravel(),
            "high": band.high.ravel(),
            "fraction": band.value.ravel() / size,
            "mean_depth": np.tile(forecast.bases(own).value / size, len(depths)),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)
