"""Predicts the accuracy and power of a study of pools, and finds the best design for a budget."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.pool.factors import PAPER_FREQUENCIES, PAPER_RISKS
from seqsure.report.findings import Findings
from seqsure.toolkit.options import RandomOptions
from seqsure.toolkit.parameters import option
from seqsure.toolkit.tool import Tool


@dataclass(frozen=True, kw_only=True)
class Parameters(RandomOptions):
    pools: int = option(
        50, "Pools in each group", "Of cases, and as many of controls.", minimum=1, maximum=2000
    )
    pool_size: int = option(
        12, "Individuals in a pool", "They are taken to be diploid.", minimum=1, maximum=10**6
    )
    depth: float = option(
        500, "Depth", "Mean reads over a site in one pool, duplicates included.", minimum=1, maximum=10**7
    )
    frequency: float = option(
        0.3,
        "Allele frequency",
        "In the population, of the allele that you hope to find.",
        minimum=1e-4,
        maximum=0.9999,
    )
    relative_risk: float = option(
        1.3,
        "Relative risk",
        "How much each copy of that allele multiplies the risk.",
        minimum=0.1,
        maximum=10,
    )
    alpha: float = option(
        0.05,
        "Significance level",
        "0.05 for one site; 5e-8 is usual for a whole genome.",
        minimum=1e-12,
        maximum=0.5,
    )
    profile: Path | None = option(
        None,
        "Bias profile",
        "A profile.json from pool-bias. Without one, errors and biases follow Chen 2012.",
        formats=["json"],
    )
    budget: float | None = option(
        None,
        "Budget",
        "In any currency. If given, the pools, their size and their depth are chosen for you.",
        minimum=1e-3,
        maximum=1e15,
    )
    pool_cost: float = option(100, "Cost of a pool", "For a budget: making one library.", minimum=0)
    individual_cost: float = option(
        10, "Cost of an individual", "For a budget: collecting one, and extracting its DNA.", minimum=0
    )
    depth_cost: float = option(
        1, "Cost of 1x", "For a budget: the reads to cover one pool's targets once.", minimum=1e-9
    )
    max_individuals: int | None = option(
        None, "Most individuals", "For a budget: how many can be had in each group.", minimum=2, advanced=True
    )
    depth_cv: float = option(
        0.5,
        "Unevenness of depth",
        "Its coefficient of variation from pool to pool at a site.",
        minimum=0,
        maximum=3,
        advanced=True,
    )
    error_rate: float | None = option(
        None,
        "Sequencing errors",
        "The share of wrong bases. By default the profile's, or 0.012.",
        minimum=0,
        maximum=0.5,
        advanced=True,
    )
    reference_bias: float | None = option(
        None,
        "Reference bias",
        "The reference allele's share of a heterozygote's reads. By default the profile's, or 0.514.",
        minimum=0.1,
        maximum=0.9,
        advanced=True,
    )
    duplicate_share: float | None = option(
        None,
        "Duplicates",
        "Their share of reads. By default the profile's, or 0.39.",
        minimum=0,
        maximum=0.99,
        advanced=True,
    )
    share_cv: float | None = option(
        None,
        "Unevenness of pooling",
        "The coefficient of variation of individuals' DNA. By default the profile's, or 0.22.",
        minimum=0,
        maximum=3,
        advanced=True,
    )
    frequencies: tuple[float, ...] = option(
        PAPER_FREQUENCIES,
        "Other frequencies",
        "For power.tsv and the figure.",
        minimum=1e-4,
        maximum=0.9999,
        advanced=True,
    )
    relative_risks: tuple[float, ...] = option(
        PAPER_RISKS,
        "Other relative risks",
        "For power.tsv and the figure.",
        minimum=0.1,
        maximum=10,
        advanced=True,
    )
    simulations: int = option(
        1000,
        "Simulated studies",
        "For each frequency and risk. 1,000 give power to about 3 points.",
        minimum=20,
        maximum=100_000,
        advanced=True,
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.analyses.pool_design import design_factors, plan_study
    from seqsure.formats.tsv import write_table
    from seqsure.pool.design import Budget, Design
    from seqsure.report.pool_design import design_findings

    p, budget = parameters, None
    if p.budget:
        budget = Budget(
            total=p.budget,
            pool_cost=p.pool_cost,
            individual_cost=p.individual_cost,
            depth_cost=p.depth_cost,
            most_individuals=p.max_individuals,
        )
    plan = plan_study(
        Design(pools=p.pools, size=p.pool_size, depth=p.depth, depth_cv=p.depth_cv),
        design_factors(
            p.profile,
            error_rate=p.error_rate,
            reference_bias=p.reference_bias,
            duplicate_share=p.duplicate_share,
            share_cv=p.share_cv,
        ),
        frequency=p.frequency,
        relative_risk=p.relative_risk,
        frequencies=p.frequencies,
        relative_risks=p.relative_risks,
        budget=budget,
        alpha=p.alpha,
        simulations=p.simulations,
        seed=p.seed,
        threads=p.threads,
    )
    write_table(out / "power.tsv", plan.power)
    write_table(out / "accuracy.tsv", plan.accuracy)
    if plan.choices:
        write_table(out / "budget.tsv", plan.choices)
    return design_findings(plan, from_profile=bool(p.profile))


TOOL = Tool(
    name="pool-design",
    family="Pools",
    question="How many pools do I need, how large and how deep?",
    parameters=Parameters,
    run=run,
    outputs={
        "power.tsv": "The chance of a significant result by frequency and relative risk, for each analysis",
        "accuracy.tsv": "The error of one pool's frequency, and each factor's share in it",
        "budget.tsv": "The best size and depth that the budget buys, by number of pools (with --budget)",
    },
    example="--pools 20 --pool-size 25 --depth 200 --simulations 400",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
