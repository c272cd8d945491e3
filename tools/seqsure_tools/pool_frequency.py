"""Finds the variable sites in pools, and estimates each pool's allele frequencies there."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seqsure.pool.study import Method, Settings
from seqsure.report.findings import Findings
from seqsure.toolkit.options import ShardOptions
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool
from seqsure_tools._pool import PoolReadOptions


@dataclass(frozen=True, kw_only=True)
class Parameters(PoolReadOptions, ShardOptions):
    method: Method = option(
        "corrected",
        "Method",
        "corrected weighs duplicates and errors; psafe follows Chen 2012; raw counts as samtools does.",
    )
    profile: Path | None = option(
        None,
        "Bias profile",
        "A profile.json from pool-bias, whose reference bias is corrected.",
        formats=["json"],
    )
    sync: bool = option(
        False, "Write a sync file", "Raw counts at every position, for PoPoolation2 or grenedalf."
    )
    sites: Path | None = option(
        None,
        "Sites to report",
        "A VCF of single-base variants, or a BED file. These are reported even where they do not vary.",
        formats=["variants", "bed"],
        advanced=True,
    )
    layout: Literal["long", "wide"] = option(
        "long", "Table layout", "long has a row for each pool at a site; wide has a column.", advanced=True
    )
    duplicate_correction: bool = option(
        True, "Correct for duplicates", "Switch this off for RNA, so that every read counts.", advanced=True
    )
    quality_correction: bool = option(
        True,
        "Correct for sequencing errors",
        "Take out the errors that base qualities predict.",
        advanced=True,
    )
    reference_bias: float | None = option(
        None,
        "Reference bias",
        "The reference allele's share of a heterozygote's reads, if you have measured it; 0.5 is no bias.",
        minimum=0.1,
        maximum=0.9,
        advanced=True,
    )
    site_errors: bool = option(
        True,
        "Correct for errors that recur at a site",
        "With 8 or more pools of known size, take out what even pools that lack an allele show of it.",
        advanced=True,
    )
    indels: bool = option(True, "Insertions and deletions", "Report short ones too.", advanced=True)


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.pool_frequency import write_frequencies
    from seqsure.report.pool_frequency import frequency_findings

    result = write_frequencies(
        out,
        parameters.files(),
        parameters.group(Settings),
        profile=parameters.profile,
        sites=parameters.sites,
        shard=parameters.shard,
        layout=parameters.layout,
        sync=parameters.sync,
        threads=parameters.threads,
    )
    return frequency_findings(result)


TOOL = Tool(
    name="pool-frequency",
    family="Pools",
    question="Which sites vary in my pools, and what are their allele frequencies?",
    parameters=Parameters,
    run=run,
    outputs={
        "frequencies.tsv": "Each pool's frequency, interval and effective depth at each variable site",
        "frequencies.vcf.gz": "The same sites with raw allele depths, for pool-association and other tools",
        "frequencies.vcf.gz.*": "The VCF's index",
        "counts.sync.gz": "Raw counts at every position (with --sync)",
        "shard.json": "With --shard: the sums that join-shards needs",
    },
    example="pool-case1.bam pool-control1.bam --reference pool-reference.fa --pool-size 25",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
