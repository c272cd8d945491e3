"""Measures how far replicates agree, and checks that they are of one individual."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool
from seqsure_tools._replicates import CallsetOptions, keywords


@dataclass(frozen=True, kw_only=True)
class Parameters(CallsetOptions):
    truth: Path | None = option(
        None,
        "Truth set",
        "A VCF of the true variants, if there is one, to show how often concordant calls are right.",
        formats=["variants"],
    )
    regions: Path | None = option(
        None,
        "Regions",
        "Count only these: the targets, or the truth set's confident regions.",
        formats=["bed"],
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.replicate_concordance import measure_concordance
    from seqsure.report.replicate_concordance import concordance_findings

    result = measure_concordance(**keywords(parameters))
    result.write(out, parameters.threads)
    return concordance_findings(result)


TOOL = Tool(
    name="replicate-concordance",
    family="Replicates",
    question="How well do my replicates agree, and are they all of one individual?",
    parameters=Parameters,
    run=run,
    outputs={
        "concordance.tsv": "The share of variant sites at which all the callsets agree, and each pair",
        "identity.tsv": "Whether each pair is of one individual, with the evidence",
        "precision.tsv": "What the truth says of concordant and discordant sites (with --truth)",
        "genotypes.tsv": "For each pair, one's genotypes against the other's",
        "discordant.tsv": "The sites where the callsets disagree, with each one's evidence",
    },
    example="replicate1.vcf.gz replicate2.vcf.gz replicate3.vcf.gz",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
