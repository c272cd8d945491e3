"""What `pool-design` says and draws."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.pool.design import Prospects
from seqsure.pool.factors import FACTORS
from seqsure.report.findings import Findings
from seqsure.words import counted, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LINES = {
    "genotyping": ("every individual genotyped", "C6"),
    "simplified": ("raw counts, simplified model", "C1"),
    "full": ("raw counts, full model", "C0"),
    "corrected": ("corrected by seqsure", "C2"),
}
_FEW_POOLS, _NEARLY = 10, 0.01
_LEAST_HITS = 10  # among the simulated null studies, for their share to mean anything


def design_findings(plan: Prospects, from_profile: bool) -> Findings:
    design, power, null = plan.design, plan.at(plan.relative_risk), plan.at(1)
    study = f"{counted(design.pools, 'pool')} of {design.size:,} cases and as many of controls"
    study += f", at {design.depth:,.0f}x"
    opening = f"With {study}, the"
    if plan.budget:
        opening = f"A budget of {plan.budget.total:,.10g} is best spent on {study}. The"
    return Findings(
        answer=(
            f"{opening} chance of finding an allele of frequency {plan.frequency:g} and relative risk "
            f"{plan.relative_risk:g} at p < {plan.alpha:g} is {_chance(power['corrected'])}. "
            f"Genotyping everyone would give {_chance(power['genotyping'])}."
        ),
        draw=partial(draw_prospects, plan=plan),
        notes=list(_notes(plan, from_profile)),
        headline={
            "design": design,
            "cost": plan.budget and plan.budget.cost(design),
            "power": {name: power[name] for name in _LINES},
            "false_positive_rate": null,
            "rmse_full_over_simplified": np.mean(
                plan.accuracy["rmse_full"] / plan.accuracy["rmse_simplified"]
            ),
        },
        fitted={"factors": plan.factors},
    )


def _chance(share: float) -> str:
    """A simulation cannot show that something is certain."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def _notes(plan: Prospects, from_profile: bool) -> Iterator[str]:
    factors, budget, false = plan.factors, plan.budget, plan.at(1)["chi_square"]
    if not from_profile:
        yield (
            f"This assumes {percent(factors.error_rate)} sequencing errors and "
            f"{percent(factors.duplicate_share)} duplicates; give --profile from pool-bias to use your own."
        )
    if budget:
        yield (
            f"The costs are {budget.pool_cost:,g} for each pool, {budget.individual_cost:,g} for each "
            f"individual and {budget.depth_cost:,g} for each 1x of a pool."
        )
        near = np.flatnonzero(plan.choices["power"] >= plan.choices["power"][0] - _NEARLY)
        other = {name: own[near[plan.choices["pools"][near].argmax()]] for name, own in plan.choices.items()}
        if plan.design.pools < _FEW_POOLS and other["pools"] > plan.design.pools:
            yield (
                f"{other['pools']:,} pools of {other['pool_size']:,} at {other['depth']:,.0f}x have nearly "
                "the same power, and are safer if a pool fails or has a flaw of its own."
            )
    if false > 2 * plan.alpha and false * plan.simulations >= _LEAST_HITS:
        yield f"Do not use a χ² test on read counts: it would call {false:.0%} of null sites significant."


def draw_prospects(figure: "Figure", plan: Prospects) -> None:
    figure.set_size_inches(10, 7.5)
    (by_frequency, by_risk), (errors, last) = figure.subplots(2, 2)
    _power(by_frequency, plan, "frequency", "relative_risk", plan.relative_risk)
    by_frequency.set(title=f"Power at relative risk {plan.relative_risk:g}", xlabel="Allele frequency")
    _power(by_risk, plan, "relative_risk", "frequency", plan.frequency)
    by_risk.set(title=f"Power at frequency {plan.frequency:g}", xlabel="Relative risk (1 is no effect)")
    figure.legend(*by_risk.get_legend_handles_labels(), loc="outside lower center", ncols=4)

    frequency = plan.accuracy["frequency"]
    for name, (_, colour) in list(_LINES.items())[1:]:
        errors.plot(frequency, plan.accuracy[f"rmse_{name}"], color=colour)
    errors.set(
        title="Error of one pool's frequency", xlabel="Allele frequency", ylabel="RMSE", ylim=(0, None)
    )
    if plan.choices:
        order = np.argsort(plan.choices["pools"])
        last.plot(plan.choices["pools"][order], plan.choices["power"][order], color="C2")
        last.plot(plan.choices["pools"][0], plan.choices["power"][0], "o", color="C2")
        last.set(
            title="The most power that the budget buys",
            xlabel="Pools in each group",
            ylabel="Power",
            xscale="log",
            ylim=(0, 1.02),
        )
    else:
        shares = [np.nan_to_num(plan.accuracy[f"share_{name}"]) for name in FACTORS]
        labels = [name.replace("_", " ") for name in FACTORS]
        last.stackplot(frequency, shares, labels=labels, colors=["C3", "C4", "C5", "C7"])
        last.legend(loc="upper center", ncols=2, columnspacing=1)
        last.set(
            title="What adds to the error of raw counts",
            xlabel="Allele frequency",
            ylabel="Share",
            xlim=(0, 1),
            ylim=(0, 1.25),
            yticks=[0, 0.5, 1],
        )


def _power(axes: "Axes", plan: Prospects, along: str, fixed: str, value: float) -> None:
    rows = plan.power[fixed] == value
    for name, (label, colour) in _LINES.items():
        axes.plot(plan.power[along][rows], plan.power[name][rows], ".-", color=colour, label=label)
    axes.set(ylabel="Power", ylim=(0, 1.02))
