"""Predicts how much of a genome deeper sequencing will cover."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.coverage.methods import MOST_DEPTH
from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool
from seqsure_tools._coverage import (
    PILOT_FORMATS,
    PILOT_HELP,
    PredictionOptions,
    fold_option,
    total_reads_option,
)


@dataclass(frozen=True, kw_only=True)
class Parameters(PredictionOptions):
    pilots: tuple[Path, ...] = argument("Pilot runs", PILOT_HELP, formats=PILOT_FORMATS)
    min_depth: tuple[int, ...] = option(
        (1, 5, 10, 20),
        "Least depths",
        "A position is covered once it has this many reads.",
        minimum=1,
        maximum=MOST_DEPTH,
    )
    fold: tuple[float, ...] = fold_option()
    total_reads: tuple[float, ...] = total_reads_option()


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.coverage import fit_libraries, predictable, prediction_table
    from seqsure.coverage.forecast import Forecast
    from seqsure.formats.tsv import write_table
    from seqsure.report.coverage import prediction_findings

    forecasts, too_small = predictable(
        fit_libraries(parameters.pilots, *parameters.fitting()), Forecast.prepare
    )
    table = prediction_table(forecasts, parameters.min_depth, parameters.fold, parameters.total_reads)
    write_table(out / "prediction.tsv", table)
    return prediction_findings(forecasts, table, too_small)


TOOL = Tool(
    name="coverage-predict",
    family="Coverage",
    question="How much of the genome will be covered if I sequence deeper?",
    parameters=Parameters,
    run=run,
    outputs={"prediction.tsv": "Positions covered, for each depth and amount of sequencing"},
    example="pilot.bam --min-depth 1,8",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
