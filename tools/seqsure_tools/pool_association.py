"""Finds the sites whose allele frequencies differ between groups of pools, or follow a trait."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seqsure.report.findings import Findings
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool
from seqsure_tools._pool import PoolOptions


@dataclass(frozen=True, kw_only=True)
class Parameters(PoolOptions):
    frequencies: Path = argument(
        "Allele counts",
        "frequencies.vcf.gz from pool-frequency, any VCF with allele depths, or a sync or mpileup file.",
        formats=["variants", "table", "mpileup"],
    )
    samples: Path | None = option(
        None,
        "Sample sheet",
        "A table with the columns pool, size and group, and perhaps replicate, generation and covariates.",
        formats=["table"],
    )
    cases: tuple[str, ...] = option(
        (),
        "Case pools",
        "In place of a sheet's groups: the pools' names, or their numbers if they have none.",
    )
    controls: tuple[str, ...] = option(
        (), "Control pools", "By default all the other pools. Effects are cases minus controls."
    )
    test: Literal["two-stage", "t", "cmh"] = option(
        "two-stage",
        "Test",
        "two-stage allows for pool size and depth; t follows Chen 2012; cmh is for paired replicates.",
    )
    trait: str | None = option(
        None,
        "Quantitative trait",
        "A numeric column of the sheet, to test in place of groups.",
        advanced=True,
    )
    covariates: tuple[str, ...] = option(
        (),
        "Covariates",
        "Columns of the sheet to allow for, or none. By default all its extra columns.",
        advanced=True,
    )
    ne: float | None = option(
        None,
        "Effective population size",
        "For drift, when the sheet gives generations. By default it is estimated from the sites.",
        minimum=2,
        advanced=True,
    )
    fdr: float = option(
        0.05,
        "False discovery rate",
        "The q-value up to which an allele is called significant.",
        minimum=1e-9,
        maximum=0.5,
        advanced=True,
    )
    window: int = option(10_000, "FST window", "In bases.", minimum=1, maximum=10**10, advanced=True)
    min_count: int = option(
        3, "Least reads of an allele", "Of the rarer allele, over all pools.", minimum=0, advanced=True
    )
    min_frequency: float | None = option(
        None,
        "Least allele frequency",
        "Of the rarer allele, over all pools. By default 0.01 for sync and mpileup files, and 0 for a VCF.",
        minimum=0,
        maximum=0.5,
        advanced=True,
    )
    min_depth: int = option(
        1, "Least depth", "A shallower pool is missing at that site.", minimum=1, advanced=True
    )
    max_depth: int | None = option(
        None,
        "Greatest depth",
        "A deeper pool is missing at that site, as in a collapsed repeat.",
        minimum=1,
        advanced=True,
    )
    keep_marked: bool = option(
        False,
        "Test marked sites",
        "Also those whose FILTER is not PASS, such as beside an indel.",
        advanced=True,
    )
    pool_names: tuple[str, ...] = option(
        (), "Pool names", "In the file's order, for a sync or mpileup file that has none.", advanced=True
    )
    phred: Literal["auto", "33", "64"] = option(
        "auto",
        "Quality encoding",
        "Of an mpileup file: Phred+33, or the Phred+64 of old Illumina reads.",
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.pool_association import write_associations
    from seqsure.analyses.pool_contrast import Comparison
    from seqsure.pool.alleles import Filters
    from seqsure.report.pool_association import association_findings

    comparison = Comparison(
        samples=parameters.samples,
        cases=parameters.cases,
        controls=parameters.controls,
        trait=parameters.trait,
        covariates=parameters.covariates,
        names=parameters.pool_names,
        sizes=parameters.pool_size,
        ploidy=parameters.ploidy,
    )
    scan = write_associations(
        out,
        parameters.frequencies,
        comparison,
        test=parameters.test,
        filters=parameters.group(Filters),
        effective_size=parameters.ne,
        window=parameters.window,
        fdr=parameters.fdr,
        min_base_quality=parameters.min_base_quality,
        quality_offset=None if parameters.phred == "auto" else int(parameters.phred),
        threads=parameters.threads,
    )
    return association_findings(scan)


TOOL = Tool(
    name="pool-association",
    family="Pools",
    question="Which allele frequencies differ between my groups of pools?",
    parameters=Parameters,
    run=run,
    outputs={
        "association.tsv": "Each allele's difference in frequency, p-value, q-value and FST",
        "fst.tsv": "FST between the groups in each window, corrected for pool size and depth",
    },
    example="pool-counts.vcf --samples pool-samples.tsv",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
