"""Measures sequencing errors, reference bias and amplification, for `pool-frequency` and `pool-design`."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.pool.study import Settings
from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool
from seqsure_tools._pool import PoolReadOptions


@dataclass(frozen=True, kw_only=True)
class Parameters(PoolReadOptions):
    genotypes: Path | None = option(
        None,
        "Known genotypes",
        "A VCF of the same individuals, such as from an array. Without it, reference bias needs barcodes.",
        formats=["variants"],
    )
    members: Path | None = option(
        None,
        "Members of each pool",
        "With genotypes but no barcodes: a table with the columns pool and individual.",
        formats=["table"],
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.pool_bias import measure_bias
    from seqsure.formats.tsv import write_table
    from seqsure.report.pool_bias import bias_findings

    result = measure_bias(
        out / "profile.json",
        parameters.files(),
        parameters.group(Settings),
        genotypes=parameters.genotypes,
        members=parameters.members,
        threads=parameters.threads,
    )
    write_table(out / "error_rates.tsv", result.errors.by_depth())
    write_table(out / "amplification.tsv", result.amplification)
    write_table(out / "fit.tsv", result.fit_table)
    write_table(out / "rmse.tsv", result.accuracy)
    return bias_findings(result)


TOOL = Tool(
    name="pool-bias",
    family="Pools",
    question="How large are the errors and biases in my pooled reads?",
    parameters=Parameters,
    run=run,
    outputs={
        "profile.json": "The errors and biases, for pool-frequency and pool-design",
        "error_rates.tsv": "Wrong bases by depth, before and after correction",
        "amplification.tsv": "Each individual's or pool's depth, share and reads for each molecule",
        "fit.tsv": "How well individuals' counts fit plain sampling, before and after correction",
        "rmse.tsv": "The error of raw and corrected frequencies, where genotypes or barcodes give the truth",
    },
    example="pool-barcoded.bam --reference pool-reference.fa --genotypes pool-genotypes.vcf",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
