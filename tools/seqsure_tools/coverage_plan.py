"""Says how many more reads a goal takes, for one library or a plate of them."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.coverage.methods import EFFICIENCY, LANE_SIZE, MOST_DEPTH
from seqsure.errors import UsageError
from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool
from seqsure_tools._coverage import PILOT_FORMATS, PILOT_HELP, PredictionOptions


@dataclass(frozen=True, kw_only=True)
class Parameters(PredictionOptions):
    pilots: tuple[Path, ...] = argument("Pilot runs", PILOT_HELP, formats=PILOT_FORMATS, optional=True)
    min_depth: int = option(
        10, "Least depth", "A position is covered once it has this many reads.", minimum=1, maximum=MOST_DEPTH
    )
    fraction: float = option(
        0.9, "Share to cover", "Of the genome or the targets; 0.9 is 90%.", minimum=1e-6, maximum=1
    )
    mean_depth: float | None = option(
        None, "Mean depth instead", "Aim for this mean depth, and not for a share.", minimum=1e-4, maximum=1e7
    )
    molecules: int | None = option(
        None,
        "Molecules instead",
        "Aim for this many distinct molecules, such as 20M.",
        minimum=1,
        maximum=1e15,
    )
    samples: Path | None = option(
        None,
        "Plate sheet",
        "A row for each library: sample, and any of file, regions, min_depth, fraction, mean_depth, "
        "molecules, sequenced_reads, genome_size and read_length.",
        formats=["table"],
    )
    price_per_gb: float | None = option(
        None, "Price of a gigabase", "In any currency.", minimum=1e-6, maximum=1e12
    )
    price_per_lane: float | None = option(
        None,
        "Price of a lane",
        "Instead of the price of a gigabase.",
        minimum=1e-6,
        maximum=1e12,
        advanced=True,
    )
    lane_size: int = option(
        LANE_SIZE,
        "Size of a lane",
        "In read pairs, or in single reads.",
        minimum=1,
        maximum=1e13,
        advanced=True,
    )
    budget: float | None = option(
        None,
        "Budget for new samples",
        "To split between their number and their depth: money if a price is given, otherwise read pairs.",
        minimum=1e-6,
        maximum=1e15,
        advanced=True,
    )
    sample_cost: float = option(
        0.0,
        "Cost of a library",
        "What each new sample takes from the budget before any read.",
        minimum=0,
        advanced=True,
    )
    efficiency: float = option(
        EFFICIENCY,
        "Least efficiency",
        "Reads stop paying once they gain less than this share of what they would with no waste.",
        minimum=1e-4,
        maximum=1,
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.coverage_plan import plan_budget, plan_libraries
    from seqsure.coverage.order import Prices
    from seqsure.coverage.plan import Goal
    from seqsure.formats.tsv import write_table
    from seqsure.report.coverage_plan import plan_findings

    if parameters.mean_depth and parameters.molecules:
        raise UsageError("give --mean-depth or --molecules, not both", parameter="molecules")
    if parameters.price_per_gb and parameters.price_per_lane:
        raise UsageError("give --price-per-gb or --price-per-lane, not both", parameter="price_per_lane")
    design, settings, reading = parameters.fitting()
    plate = plan_libraries(
        parameters.pilots,
        parameters.group(Goal),
        sheet=parameters.samples,
        prices=parameters.group(Prices),
        efficiency=parameters.efficiency,
        design=design,
        settings=settings,
        reading=reading,
    )
    write_table(out / "plan.tsv", plate.table())
    split = None
    if parameters.budget:
        split, table = plan_budget(plate, parameters.budget, parameters.sample_cost)
        write_table(out / "budget.tsv", table)
    return plan_findings(plate.results, plate.notes, split)


TOOL = Tool(
    name="coverage-plan",
    family="Coverage",
    question="How much more must I sequence, and what will it cost?",
    parameters=Parameters,
    run=run,
    outputs={
        "plan.tsv": "What each library still needs",
        "budget.tsv": "Ways to split the budget between samples and depth",
    },
    example="pilot.bam --min-depth 8 --fraction 0.9",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
