"""Makes one callset from replicates, platforms or callers, with no truth set."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool
from seqsure_tools._replicates import ModelName, ModelOptions, keywords


@dataclass(frozen=True, kw_only=True)
class Parameters(ModelOptions):
    model: ModelName = option(
        "auto",
        "Model",
        "auto weighs the reads and each site's surroundings, and suits any number of replicates and sites. "
        "The others are those of Zhai et al. 2023.",
    )
    min_posterior: float = option(
        0.5,
        "Posterior cut-off",
        "A site is kept if its probability of being a variant is at least this. "
        "Raise it for fewer false calls, and lower it to miss fewer.",
        minimum=0,
        maximum=0.999,
    )
    regions: Path | None = option(
        None, "Target regions", "Merge only the calls in these, such as a panel's BED.", formats=["bed"]
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.replicate_merge import merge_replicates
    from seqsure.report.replicate_merge import merge_findings

    result = merge_replicates(**keywords(parameters))
    result.write(out, parameters.threads)
    return merge_findings(result)


TOOL = Tool(
    name="replicate-merge",
    family="Replicates",
    question="Which of my replicates' calls can I trust?",
    parameters=Parameters,
    run=run,
    outputs={
        "merged.vcf.gz": "One genotype at each site, with its quality and support; rejected sites are marked",
        "merged.vcf.gz.*": "The VCF's index",
        "inputs.tsv": "Each input's precision and recall, as the model estimates them",
        "review.tsv": "Calls that were rejected, changed or promoted, with each input's evidence",
        "posteriors.tsv": "A weighted sample of the sites, for trying other cut-offs",
    },
    example="replicate1.vcf.gz replicate2.vcf.gz replicate3.vcf.gz",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
