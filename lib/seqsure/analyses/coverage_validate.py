"""The paper's two experiments: predict from small pilots whose deeper sequencing is known."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from seqsure.analyses.coverage import DEFAULT_READING, Reading, fit_libraries, read_source
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.library import Effort, Library, describe_library
from seqsure.coverage.methods import DEFAULT_DESIGN, Design, Model
from seqsure.coverage.validation import NO_INTERVALS, Subject, Trial, relative_errors
from seqsure.errors import DataError
from seqsure.formats.detect import ALIGNMENTS, detect
from seqsure.formats.fasta import Reference
from seqsure.formats.htslib import converted
from seqsure.simulate.populations import paper_population, thinned


def model_subject(model: Model, items: int = 1_000_000, genome_size: int | None = None) -> Subject:
    """A pilot of size 1 sees each item once on average."""
    population = paper_population(model, items)

    def draw(size: float, random: np.random.Generator) -> Library:
        return _bare(population.sample(random, size), genome_size)

    return Subject(name=model.upper(), truth=population.truth, draw=draw, size=items)


def library_subjects(
    paths: Sequence[Path], design: Design = DEFAULT_DESIGN, reading: Reading = DEFAULT_READING
) -> list[Subject]:
    """A pilot's size is its share of the file. Alignments are thinned by whole reads, mates together."""
    forecasts = fit_libraries(paths, design, NO_INTERVALS, reading)
    return [_subject(path, deep, design, reading) for path, deep in zip(paths, forecasts, strict=True)]


def _subject(path: Path, deep: Forecast, design: Design, reading: Reading) -> Subject:
    name = deep.sample
    library, notes = deep.library, []
    if detect(path) in ALIGNMENTS:

        def draw(share: float, random: np.random.Generator) -> Library:
            with tempfile.TemporaryDirectory(prefix="seqsure-") as folder:
                pilot = _thin_alignments(path, Path(folder) / "pilot.bam", share, random, reading)
                return describe_library(read_source(pilot, reading, design.keep_duplicates), design)

    else:
        histogram = library.depth or library.copies
        if not isinstance(histogram, Histogram):
            raise DataError("has no histogram to thin; give the alignments", path=path)
        deep = Forecast(_bare(histogram, library.genome_size), NO_INTERVALS)
        if library.depth:
            notes.append(
                "Positions were thinned singly, which flatters every method; alignments are a fairer test."
            )

        def draw(share: float, random: np.random.Generator) -> Library:
            return _bare(thinned(histogram, share, random), library.genome_size)

    effort = library.effort
    return Subject(
        name=name,
        truth=deep.expected,
        draw=draw,
        deepest=1,
        unit=effort.unit,
        size=effort.size,
        notes=tuple(notes),
    )


def score(trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each trial, method and depth that is scored."""
    parts = [
        pd.DataFrame(
            {
                "sample": trial.subject.name,
                "pilot_size": trial.pilot_size,
                "method": method,
                "replicate": trial.replicate,
                "min_depth": np.arange(1, len(predicted) + 1),
                "error": relative_errors(predicted, trial.truth),
                "held": trial.held.get(method, np.nan),
            }
        )
        for trial in trials
        for method, predicted in trial.predicted.items()
    ]
    return pd.concat(parts, ignore_index=True).dropna(subset="error")


def error_tables(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Means over the replicates: for each depth, as in the paper's Table 1, and over all depths."""

    def over_replicates(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
        groups = rows.groupby(list(keys), sort=False, as_index=False)
        return groups.agg(error=("error", "mean"), error_sd=("error", "std"), held=("held", "mean"))

    keys = ["sample", "pilot_size", "method"]
    each = scores.groupby([*keys, "replicate"], sort=False, as_index=False).mean()
    return over_replicates(scores, *keys, "min_depth"), over_replicates(each, *keys)


def _bare(histogram: Histogram, genome_size: int | None) -> Library:
    return Library(sample="", effort=Effort(reads=histogram.total), depth=histogram, genome_size=genome_size)


def _thin_alignments(
    path: Path, pilot: Path, share: float, random: np.random.Generator, reading: Reading
) -> Path:
    options = ["--subsample", f"{share:.12f}", "--subsample-seed", str(random.integers(1, 2**31))]
    with ExitStack() as stack:
        if reading.reference:
            options += ["--reference", str(stack.enter_context(Reference(reading.reference)).indexed_path)]
        command = ["view", "-1", "--no-PG", "-@", str(reading.threads - 1), *options, str(path.absolute())]
        shutil.copyfileobj(
            stack.enter_context(converted("samtools", command, path)), stack.enter_context(pilot.open("wb"))
        )
    return pilot
