"""Counts how deeply a library covers the genome, and how often each molecule was sequenced."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from seqsure.report.findings import Findings
from seqsure.toolkit.options import AlignmentOptions, ShardOptions
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool

if TYPE_CHECKING:
    from seqsure.coverage.pilot import Pilot


@dataclass(frozen=True, kw_only=True)
class Parameters(AlignmentOptions, ShardOptions):
    alignments: Path = argument(
        "Aligned reads",
        "One library, as BAM, CRAM, SAM or BED, in any order and with its duplicates still in it.",
        formats=["alignments", "bed"],
    )
    keep_duplicates: bool = option(
        False,
        "Count every copy of a molecule",
        "Otherwise a molecule adds to the depth once, whether or not its duplicates were flagged.",
    )


def run(parameters: Parameters, out: Path) -> Findings:
    names = ("reference", "regions", "exclude", "min_mapq", "threads")
    reading = {name: getattr(parameters, name) for name in names}
    if parameters.shard:
        from seqsure.analyses.coverage_shards import measure_shard
        from seqsure.report.shards import shard_findings

        return shard_findings(measure_shard(parameters.alignments, parameters.shard, out, **reading))

    from seqsure.analyses.coverage_histogram import measure_pilot

    return deliver(
        measure_pilot(parameters.alignments, keep_duplicates=parameters.keep_duplicates, **reading), out
    )


def deliver(pilot: "Pilot", out: Path) -> Findings:
    from seqsure.formats.pilot import write_pilot
    from seqsure.report.coverage_histogram import histogram_findings

    write_pilot(out / "histogram.tsv", pilot)
    return histogram_findings(pilot)


TOOL = Tool(
    name="coverage-histogram",
    family="Coverage",
    question="How deep is my library now, and how many of its reads are duplicates?",
    parameters=Parameters,
    run=run,
    outputs={
        "histogram.tsv": "Positions by depth and molecules by copies",
        "evidence*.zip": "With --shard, in place of the histogram: the fragments found, for join-shards",
    },
    example="pilot.bam",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
