"""Predicts how many distinct molecules deeper sequencing will find, as preseq does."""

import sys
from dataclasses import dataclass
from pathlib import Path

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
    fold: tuple[float, ...] = fold_option()
    total_reads: tuple[float, ...] = total_reads_option()
    min_count: tuple[int, ...] = option(
        (1,),
        "Least copies",
        "A molecule or k-mer counts once it is read this often.",
        minimum=1,
        maximum=1000,
        advanced=True,
    )
    kmer: int | None = option(
        None, "k-mer length", "For a histogram of k-mers; give the read length too.", minimum=1, advanced=True
    )
    extrapolate: float | None = option(
        None,
        "Reach of preseq's files",
        "In mapped reads or pairs; by default 100 times the pilot.",
        minimum=1,
        advanced=True,
    )
    step: float | None = option(
        None,
        "Step of preseq's files",
        "In mapped reads or pairs; by default a round number.",
        minimum=1,
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    import pandas as pd

    from seqsure.analyses.coverage import fit_libraries, predictable
    from seqsure.analyses.coverage_complexity import complexity_table, size_row, write_preseq
    from seqsure.coverage.complexity import Complexity
    from seqsure.formats.preseq import file_stems
    from seqsure.formats.tsv import write_table
    from seqsure.progress import report_progress
    from seqsure.report.coverage_complexity import complexity_findings

    libraries, set_aside = predictable(fit_libraries(parameters.pilots, *parameters.fitting()), Complexity)
    stems, tables = file_stems([library.forecast.sample for library in libraries]), []
    for library, stem in zip(libraries, stems, strict=True):
        tables.append(
            complexity_table(library, parameters.min_count, parameters.fold, parameters.total_reads)
        )
        write_preseq(library, out, stem, parameters.extrapolate, parameters.step)
        report_progress("Predicting", len(tables) / len(libraries))
    table, sizes = pd.concat(tables), pd.DataFrame(map(size_row, libraries))
    write_table(out / "complexity.tsv", table)
    write_table(out / "library_size.tsv", sizes)
    return complexity_findings(libraries, sizes, table["fold"].max(), set_aside)


TOOL = Tool(
    name="library-complexity",
    family="Coverage",
    question="How many distinct molecules does my library hold, and how many duplicates should I expect?",
    parameters=Parameters,
    run=run,
    outputs={
        "complexity.tsv": "Distinct molecules and duplicates, for each amount of sequencing",
        "library_size.tsv": "The molecules in each whole library",
        "*.preseq.txt": "The curve as preseq lc_extrap writes it, for MultiQC",
        "*.c_curve.txt": "The observed part, as preseq c_curve writes it",
        "*.gc_extrap.txt": "Positions covered, as preseq gc_extrap writes them",
        "*.bound_pop.txt": "The least size, as preseq bound_pop writes it",
        "*.pop_size.txt": "The likely size, as preseq pop_size writes it",
    },
    example="pilot.bam",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
