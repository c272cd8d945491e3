"""Cuts the genome into shards of about equal work, to be run as separate jobs."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.report.findings import Findings
from seqsure.toolkit.options import CommonOptions
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool


@dataclass(frozen=True, kw_only=True)
class Parameters(CommonOptions):
    alignments: tuple[Path, ...] = argument(
        "Aligned reads", "The BAM, CRAM or SAM files that the jobs will read.", formats=["alignments"]
    )
    shards: int = option(8, "Shards", "How many jobs to divide the work among.", minimum=1, maximum=9999)
    regions: Path | None = option(
        None,
        "Target regions",
        "If the jobs will be given a BED file of targets, give it here too.",
        formats=["bed"],
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.split_genome import split_genome
    from seqsure.formats.shards import shard_table, write_shard
    from seqsure.formats.tsv import write_table
    from seqsure.report.shards import split_findings

    split = split_genome(parameters.alignments, parameters.shards, parameters.regions, parameters.threads)
    for shard in split.shards:
        write_shard(out / f"shard-{shard.number:04}.bed", shard, split.contigs)
    write_table(out / "extents.tsv", shard_table(split.shards, split.contigs) | {"work": split.work_shares})
    return split_findings(split, parameters.shards)


TOOL = Tool(
    name="split-genome",
    family="Shards",
    question="How do I divide a large job among many machines?",
    parameters=Parameters,
    run=run,
    outputs={
        "shard-*.bed": "One shard, for --shard",
        "extents.tsv": "Where each shard starts and ends, and its share of the work",
    },
    example="pilot.bam --shards 2",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
