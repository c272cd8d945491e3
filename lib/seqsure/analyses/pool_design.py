"""What a study of pools can be expected to show, and the best one for a budget."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from seqsure.formats.profile import read_profile
from seqsure.pool.design import Budget, Design, Prospects, best_designs, expected_power
from seqsure.pool.design_trials import Trials
from seqsure.pool.factors import PAPER_FREQUENCIES, PAPER_RISKS, Factors


def design_factors(profile: Path | None = None, **given: float | None) -> Factors:
    """Each factor as `given`, or else as the profile measured it, or else as the paper did."""
    factors, paper = read_profile(profile).factors if profile else Factors(), Factors()
    unmeasured = {name: value for name, value in vars(paper).items() if getattr(factors, name) is None}
    if (duplicates := given.get("duplicate_share")) is not None:  # copies are then taken to be geometric
        given["copies_cv"] = duplicates**0.5
    return replace(
        factors, **unmeasured | {name: value for name, value in given.items() if value is not None}
    )


def plan_study(
    design: Design,
    factors: Factors,
    *,
    frequency: float = 0.3,
    relative_risk: float = 1.3,
    frequencies: Sequence[float] = PAPER_FREQUENCIES,
    relative_risks: Sequence[float] = PAPER_RISKS,
    budget: Budget | None = None,
    alpha: float = 0.05,
    simulations: int = 1000,
    seed: int = 1,
    threads: int = 2,
) -> Prospects:
    """Simulate `design` or, with a `budget`, the design that best finds an allele of this frequency."""
    choices = {}
    if budget:
        designs = best_designs(budget, design, frequency, factors)
        design = designs[0]
        powers = [expected_power(own, frequency, relative_risk, factors, alpha).corrected for own in designs]
        choices = {
            "pools": np.array([own.pools for own in designs]),
            "pool_size": np.array([own.size for own in designs]),
            "depth": np.array([own.depth for own in designs]),
            "cost": np.array([budget.cost(own) for own in designs]),
            "power": np.round(powers, 4),
        }
    trials = Trials(
        design=design, factors=factors, studies=simulations, alpha=alpha, seed=seed, threads=threads
    )
    return Prospects(
        design=design,
        factors=factors,
        frequency=frequency,
        relative_risk=relative_risk,
        alpha=alpha,
        simulations=simulations,
        budget=budget,
        power=trials.power(sorted({*frequencies, frequency}), sorted({1.0, *relative_risks, relative_risk})),
        accuracy=trials.accuracy(),
        choices=choices,
    )
