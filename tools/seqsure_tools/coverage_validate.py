"""Compares every estimator with the truth, on thinned libraries or on the paper's models."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.coverage.methods import METHODS, Method, Model
from seqsure.errors import UsageError
from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool
from seqsure_tools._coverage import PILOT_FORMATS, LibraryOptions

# The pilot's size and the greatest depth, as in the paper's two experiments.
LIBRARY_DEFAULTS, MODEL_DEFAULTS = (0.02, 20), (1.0, 100)


@dataclass(frozen=True, kw_only=True)
class Parameters(LibraryOptions):
    libraries: tuple[Path, ...] = argument(
        "Deeply sequenced libraries",
        "Alignments or histograms, to be thinned into pilots.",
        formats=PILOT_FORMATS,
        optional=True,
    )
    model: tuple[Model, ...] = option(
        (),
        "Models instead",
        "The paper's: equal rates (p), gamma (nb1, nb2), log-normal (ln) and Zipf (z, zm).",
    )
    pilot_size: tuple[float, ...] = option(
        (),
        "Pilot sizes",
        "Shares of the library (by default 0.02), or a model's mean sightings of an item (by default 1).",
        minimum=1e-6,
        maximum=100,
    )
    methods: tuple[Method, ...] = option(METHODS, "Estimators", "Those to compare.", advanced=True)
    replicates: int = option(5, "Replicates", "Pilots drawn of each size.", minimum=1, maximum=1000)
    max_depth: int | None = option(
        None,
        "Greatest depth",
        "Depths from 1 to this are scored: by default 20, or 100 for a model.",
        minimum=1,
        maximum=200,
        advanced=True,
    )
    items: int = option(
        1_000_000, "Items in a model", "The paper has a million.", minimum=1000, maximum=2e7, advanced=True
    )
    bootstraps: int = option(
        0,
        "Bootstraps",
        "With 100 or so, the intervals are tested too.",
        minimum=0,
        maximum=2000,
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.coverage_validate import error_tables, library_subjects, model_subject, score
    from seqsure.coverage.validation import run_trials
    from seqsure.formats.tsv import write_table
    from seqsure.report.coverage_validate import validation_findings

    if bool(parameters.libraries) == bool(parameters.model):
        raise UsageError("give either a deeply sequenced library or --model", parameter="model")
    design, settings, reading = parameters.fitting()
    size, depth = MODEL_DEFAULTS if parameters.model else LIBRARY_DEFAULTS
    models = [
        model_subject(model, parameters.items, design.genome_size)
        for model in dict.fromkeys(parameters.model)
    ]
    trials = [
        trial
        for subject in models or library_subjects(parameters.libraries, design, reading)
        for trial in run_trials(
            subject,
            sorted(set(parameters.pilot_size)) or [size],
            methods=parameters.methods,
            max_depth=parameters.max_depth or depth,
            replicates=parameters.replicates,
            settings=settings,
        )
    ]
    by_depth, overall = error_tables(score(trials))
    write_table(out / "errors.tsv", by_depth)
    write_table(out / "mean_errors.tsv", overall)
    return validation_findings(trials, by_depth, overall)


TOOL = Tool(
    name="coverage-validate",
    family="Coverage",
    question="How well would a small pilot have predicted my deep library, and by which method?",
    parameters=Parameters,
    run=run,
    outputs={
        "errors.tsv": "Each estimator's relative error at each depth",
        "mean_errors.tsv": "The same, averaged over the depths",
    },
    example="pilot-deep-counts.tsv --replicates 2",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
