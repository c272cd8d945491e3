"""Scores callsets against a truth set."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import REQUIRED, option
from seqsure.toolkit.tool import Tool
from seqsure_tools._replicates import CallsetOptions, keywords


@dataclass(frozen=True, kw_only=True)
class Parameters(CallsetOptions):
    truth: Path = option(
        REQUIRED,
        "Truth set",
        "A VCF of the true variants, such as Genome in a Bottle's.",
        formats=["variants"],
    )
    regions: Path | None = option(
        None,
        "Confident regions",
        "The BED file that came with the truth set. Only these are scored.",
        formats=["bed"],
    )
    targets: Path | None = option(
        None,
        "Target regions",
        "An exome's or a panel's BED, so that nothing else counts as missed.",
        formats=["bed"],
    )
    strata: tuple[Path, ...] = option(
        (), "Strata", "BED files, such as of repeats or genes, to score one by one as well.", formats=["bed"]
    )
    rule: Literal["genotype", "category"] | None = option(
        None,
        "Only this rule",
        "genotype (GA4GH's) needs the alleles to match; category (the paper's) only the zygosity. "
        "By default the table has both, and the rest is by genotype.",
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.callset_score import score_callsets
    from seqsure.report.callset_score import score_findings

    scores = score_callsets(**keywords(parameters))
    scores.write(out, parameters.threads)
    return score_findings(scores)


TOOL = Tool(
    name="callset-score",
    family="Replicates",
    question="How many of my calls are right, and how many true variants do they miss?",
    parameters=Parameters,
    run=run,
    outputs={
        "scores.tsv": "Counts, precision and recall with 95% intervals, by rule, type, filter and stratum",
        "wrong.tsv": "Each false or missed call, beside the truth",
        "curve.tsv": "Precision and recall at each threshold of quality",
    },
    example="replicates-joint.vcf.gz --truth replicates-truth.vcf.gz --regions replicates-confident.bed",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
