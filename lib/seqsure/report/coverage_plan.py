"""A sequencing plan in words and figures."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.coverage.methods import MOST_FOLD
from seqsure.coverage.order import Order, Split
from seqsure.report.coverage import (
    curve_folds,
    draw_curve,
    findings_facts,
    first_drawn,
    label_effort,
    library_notes,
    with_interval,
)
from seqsure.report.findings import Findings
from seqsure.words import amount, counted, listed, rounded, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FAR = 100  # fold, the greatest at which the intervals have been tested
_FEWEST_LANES = 0.01  # a smaller share of a lane is not worth saying


def plan_findings(results: Mapping[str, Order | str], notes: Sequence[str], split: Split | None) -> Findings:
    orders = [result for result in results.values() if isinstance(result, Order)]
    forecasts, alone = [order.forecast for order in orders], len(results) == 1
    answer = order_sentence(orders[0]) if alone else _plate_sentence(results, orders)
    return Findings(
        answer=answer if split is None else f"{answer} {_budget_sentence(orders[0], split)}",
        notes=[*notes, *library_notes(forecasts, {}, not alone), *(_advice(orders[0]) if alone else [])],
        draw=partial(_draw, results, split),
        headline={
            order.forecast.sample: {
                "status": order.plan.status,
                "unit": order.forecast.effort.unit,
                **dict(zip(("to_order", "low", "high"), order.to_order.round(), strict=True)),
            }
            for order in orders
        },
        **findings_facts(forecasts),
    )


def order_sentence(order: Order) -> str:
    plan, effort = order.plan, order.forecast.effort
    goal = plan.goal.wording(order.forecast.library.whole)
    if plan.status == "reached":
        has = f"its {amount(effort.size)} {effort.unit} give {plan.goal.level(plan.now)}"
        return f"No more sequencing is needed to {goal}: {has} already."
    if math.isnan(plan.fold):
        return f"The goal is to {goal}. {plan.obstacle}"
    more, low, high = order.to_order
    verb = "it takes" if effort.basis else "sequence"
    answer = f"To {goal}, {verb} {with_interval(amount, more, low, high, f' more {effort.unit}')}."
    lanes = f"{rounded(order.lanes[0], 2)} lanes of {amount(order.prices.lane_size)} {effort.unit}"
    sizes = [
        *[f"{rounded(order.gigabases[0])} Gb"] * bool(order.gigabases[0] > 0),
        *[lanes] * bool(order.lanes[0] >= _FEWEST_LANES),
    ]
    cost = f", at a cost of {with_interval(rounded, *order.cost)}" if order.cost[0] > 0 else ""
    further = f"That is {', or '.join(sizes)}{cost}." if sizes else ""
    total = (
        f"With the {amount(effort.size)} already done, it makes {amount(effort.size + more)} {effort.unit}."
    )
    return " ".join(filter(None, [answer, further, total, plan.obstacle]))


def _advice(order: Order) -> list[str]:
    plan, forecast, advice = order.plan, order.forecast, []
    if plan.stop_fold > 1:
        reached = plan.goal.level(plan.goal.progress(forecast, np.array([plan.stop_fold])).value[0])
        reads = f"{amount(plan.stop_fold * forecast.effort.size)} {forecast.effort.unit}"
        advice.append(f"Further reads stop paying at about {reads} in all, which give {reached}.")
    elif plan.stop_fold <= 1:
        advice.append("Further reads have already stopped paying: nearly all of them would be wasted.")
    if plan.fold > _FAR:
        advice.append(
            f"The goal is {rounded(plan.fold, 2)} times the pilot; a larger pilot would give a surer answer."
        )
    if plan.used_up:
        advice.append("The library runs out of molecules first: make a new one, from more DNA if you can.")
    elif math.isnan(plan.fold) and not (plan.goal.molecules or plan.goal.mean_depth):
        advice.append(
            "Gaps, repeats and anything that a capture leaves out count as part of the genome. To leave them "
            "out, give --regions, --exclude, or the size that reads can reach as --genome-size."
        )
    if order.to_order[0] > 0 and math.isnan(order.cost[0]) and order.prices.are_given:
        advice.append("For the cost, give --sequenced-reads and, with a table of depths, --read-length.")
    return advice


def _plate_sentence(results: Mapping[str, Order | str], orders: Sequence[Order]) -> str:
    pooled = [order for order in orders if order.joins_pool]
    libraries = counted(len(results), "library", "libraries")
    sentences = [f"Of {libraries}, none has reads to order."]
    if pooled:
        units = {order.forecast.effort.unit for order in pooled}
        unit = units.pop() if len(units) == 1 else "reads or pairs"
        more, lanes, cost = np.sum([[o.to_order[0], o.lanes[0], o.cost[0]] for o in pooled], axis=0)
        sizes = [f"{rounded(lanes, 2)} lanes"] * bool(lanes >= _FEWEST_LANES) + [
            f"a cost of {rounded(cost)}"
        ] * bool(cost > 0)
        sentences = [
            f"Of {libraries}, {len(pooled)} can reach the goal with {amount(more)} more {unit} in all"
            f"{f' ({listed(sizes)})' * bool(sizes)}; plan.tsv gives each one's share of the pool."
        ]
    groups: dict[str, list[str]] = {}
    for sample, result in results.items():
        if not (isinstance(result, Order) and result.joins_pool):
            groups.setdefault(_verdict(result), []).append(sample)
    return " ".join(
        [*sentences, *(f"{verdict.capitalize()}: {listed(names, 3)}." for verdict, names in groups.items())]
    )


def _verdict(result: Order | str) -> str:
    """Why a library is not in the pool."""
    if isinstance(result, str):
        return "could not be planned"
    verdicts = {
        "reached": "already there",
        "unlikely": "probably cannot get there",
        "unreachable": "cannot get there",
        "too far": "too far to predict",
    }
    return verdicts.get(result.plan.status, "reads to order unknown")


def _budget_sentence(order: Order, split: Split) -> str:
    def way(row: int) -> str:
        each = f"{amount(split.size[row])} {order.forecast.effort.unit}"
        level = order.plan.goal.level(split.progress[row])
        return f"{counted(int(split.samples[row]), 'new sample')} at {each} each, which give {level}"

    if split.most_reaching is None:
        return f"The budget brings no new sample to the goal; it gives the most data as {way(split.best)}."
    most = "" if split.best == split.most_reaching else f"; it gives the most data as {way(split.best)}"
    return f"The most that the budget brings to the goal is {way(split.most_reaching)}{most}."


def _draw(results: Mapping[str, Order | str], split: Split | None, figure: "Figure") -> None:
    orders = [result for result in results.values() if isinstance(result, Order)]
    axes = figure.subplots(1, 1 + (split is not None), squeeze=False)[0]
    if len(results) == 1:
        draw_order(axes[0], orders[0])
    else:
        shown = first_drawn(figure, list(results.items()))
        figure.set_figheight(max(3.5, 1 + 0.16 * len(shown)))
        _draw_plate(axes[0], shown)
    if split is not None:
        _draw_split(axes[1], orders[0], split)


def draw_order(axes: "Axes", order: Order) -> None:
    """The goal's curve, with the goal and the reads that reach it marked."""
    plan, forecast, size = order.plan, order.forecast, order.forecast.effort.size
    greatest = min(
        3 * np.nanmax([plan.fold, plan.high, 2]) if plan.fold > 0 else 5 * np.nanmax([plan.stop_fold, 20]),
        MOST_FOLD,
    )
    folds, (scale, label) = curve_folds(greatest), _scale(order)
    draw_curve(axes, size, folds, plan.goal.progress(forecast, folds) * scale, "C0")
    axes.axhline(plan.goal.target * scale, color="C6", linewidth=1, label="goal")
    if plan.fold > 1:
        axes.axvline(
            plan.fold * size, color="C1", label=f"reached at {short(float(f'{plan.fold * size:.3g}'))}"
        )
    if plan.fold > 1 and plan.low > 0:
        axes.axvspan(
            plan.low * size, np.nanmin([plan.high, greatest]) * size, color="C1", alpha=0.15, linewidth=0
        )
    if folds[0] < plan.stop_fold < greatest:
        axes.axvline(plan.stop_fold * size, color="C7", linestyle=":", label="further reads stop paying")
    label_effort(axes, [forecast])
    axes.set_ylabel(label)
    axes.legend(loc="center left")


def _scale(order: Order) -> tuple[float, str]:
    goal = order.plan.goal
    if goal.molecules or goal.mean_depth:
        return 1, "Distinct molecules" if goal.molecules else "Mean depth"
    return 100, f"% of the {order.forecast.library.whole} at depth {goal.min_depth:,} or more"


def _draw_plate(axes: "Axes", shown: Sequence[tuple[str, Order | str]]) -> None:
    for row, (_, result) in enumerate(shown):
        if isinstance(result, Order) and result.joins_pool:
            more, low, high = result.to_order
            axes.barh(row, more, color="C0")
            axes.plot([low, np.fmax(high, more)], [row, row], color="C6", linewidth=1)
        else:
            axes.annotate(f" {_verdict(result)}", (0, row), va="center", fontsize=8, color="C6")
    axes.set_yticks(range(len(shown)), [sample[:30] for sample, _ in shown], fontsize=8)
    axes.set(xlabel="Reads or read pairs still to order", xlim=(0, None), ylim=(len(shown) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(lambda value, _: short(value))
    axes.grid(axis="y", visible=False)


def _draw_split(axes: "Axes", order: Order, split: Split) -> None:
    last = min(len(split.samples), 4 * max(split.best, split.most_reaching or 0) + 8)
    rows = np.unique(np.linspace(0, last - 1, 300).astype(int))
    scale, label = _scale(order)
    axes.plot(split.samples[rows], split.progress[rows] * scale, color="C2")
    axes.axhline(order.plan.goal.target * scale, color="C6", linewidth=1)
    for row, colour, name in (
        (None if split.best == split.most_reaching else split.best, "C3", "most data"),
        (split.most_reaching, "C1", "most at the goal"),
    ):
        if row is not None:
            axes.plot(split.samples[row], split.progress[row] * scale, "o", color=colour, label=name)
    axes.set(xlabel="New samples that share the budget", ylabel=label, ylim=(0, None))
    axes.yaxis.set_major_formatter(lambda value, _: short(value))
    axes.legend()
