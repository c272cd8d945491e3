"""Fits every model to the same replicates, and scores them if there is a truth set."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool
from seqsure_tools._replicates import ModelName, ModelOptions, keywords


@dataclass(frozen=True, kw_only=True)
class Parameters(ModelOptions):
    truth: Path | None = option(
        None,
        "Truth set",
        "A VCF of the true variants, if there is one. No model sees it.",
        formats=["variants"],
    )
    regions: Path | None = option(
        None, "Confident regions", "Count and score only here, where the truth is known.", formats=["bed"]
    )
    models: tuple[ModelName, ...] = option((), "Models", "By default all. forest takes the longest.")
    rule: Literal["category", "genotype"] = option(
        "category",
        "A call is right if it matches the true",
        "category is the paper's rule and ignores alleles; genotype is GA4GH's.",
        advanced=True,
    )
    fit_in_regions: bool = option(
        False,
        "Fit within the regions only",
        "As the paper did. It flatters the models, since real use has no confident regions.",
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.replicate_compare import compare_models
    from seqsure.report.replicate_compare import comparison_findings

    comparison = compare_models(**keywords(parameters))
    comparison.write(out)
    return comparison_findings(comparison)


TOOL = Tool(
    name="replicate-compare",
    family="Replicates",
    question="Which way of merging suits my replicates?",
    parameters=Parameters,
    run=run,
    outputs={
        "models.tsv": "Each input's and model's shares of the categories, BIC and, given truth, scores",
        "covariates.tsv": "The effect of each covariate in each latent class model that was tried",
    },
    example=(
        "replicates-joint.vcf.gz --truth replicates-truth.vcf.gz --regions replicates-confident.bed "
        "--trees 100"
    ),
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
