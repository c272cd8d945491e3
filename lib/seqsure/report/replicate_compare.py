"""The models side by side, in words and in a figure."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.replicates.callsets import CATEGORIES, VARIANT_TYPES
from seqsure.report.callset_score import labeller, rates_in_words, style
from seqsure.report.findings import Findings
from seqsure.words import counted, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from seqsure.analyses.replicate_compare import Comparison

Row = dict[str, Any]


def comparison_findings(comparison: "Comparison") -> Findings:
    """The words and the figure are of SNVs, as the paper's are, unless there are only indels."""
    rows = [row for row in comparison.rows if row["type"] == comparison.rows[0]["type"]]
    models, inputs = ([row for row in rows if row["kind"] == kind] for kind in ("model", "input"))
    noun = VARIANT_TYPES[rows[0]["type"]]
    headline: Row = {"rule": comparison.rule, "models": [row["callset"] for row in models]}
    if not models:
        answer = f"None of the models can be fitted to the {noun}s of these callsets."
    elif comparison.rule:
        best, best_input = min(models, key=_errors), min(inputs, key=_errors)
        headline |= {"best_model": best, "best_input": best_input}
        answer = (
            f"Of {counted(len(models), 'model')}, {best['callset']} makes the fewest {noun} errors: "
            f"{_errors(best):,}, with {rates_in_words(best)}. "
            f"The best input, {best_input['callset']}, makes {_errors(best_input):,}."
        )
    else:
        least, *_, most = sorted(models * 2, key=lambda row: row["reference"])
        answer = (
            f"The models reject from {percent(least['reference'])} ({least['callset']}) "
            f"to {percent(most['reference'])} "
            f"({most['callset']}) of {rows[0]['sites']:,} {noun} sites. "
            "Only a truth set (--truth) can tell which is nearest."
        )
    return Findings(
        answer=answer,
        draw=partial(_draw, rows, noun, comparison.rule is not None),
        notes=comparison.notes,
        headline=headline,
        fitted=comparison.fits,
        left_out=comparison.left_out,
    )


def _errors(row: Row) -> int:
    return int(row["fp"] + row["fn"])


def _draw(rows: list[Row], noun: str, scored: bool, figure: "Figure") -> None:
    figure.set_size_inches(12 if scored else 10, max(4.5, 0.25 * len(rows)))
    shares, *others = figure.subplots(1, 1 + scored, squeeze=False)[0]
    label = labeller([row["callset"] for row in rows if row["kind"] == "input"])
    rows = [row | {"callset": label(row["callset"])} for row in rows]
    start = np.zeros(len(rows))
    for category, colour in zip(CATEGORIES, ("C1", "C5", "C0"), strict=True):
        widths = 100 * np.array([row[category] for row in rows])
        shares.barh(range(len(rows)), widths, left=start, color=colour, label=category)
        start += widths
    shares.set_yticks(range(len(rows)), [row["callset"] for row in rows])
    shares.set(
        title=f"Categories of the {noun} sites",
        xlabel="% of sites",
        xlim=(0, 100),
        ylim=(len(rows) + 0.6, -0.6),
    )
    shares.legend(loc="lower center", ncols=3, columnspacing=1)
    for axes in others:
        _draw_scores(axes, [row for row in rows if row["kind"] != "truth"])


def _draw_scores(axes: "Axes", rows: list[Row]) -> None:
    looks: dict[str, Row] = {"input": {"fillstyle": "none", "marker": "s"}, "model": {}}
    for kind, look in looks.items():
        for number, row in enumerate(row for row in rows if row["kind"] == kind):
            point = 100 * row["recall"], 100 * row["precision"]
            axes.plot(*point, linestyle="", markersize=8, label=row["callset"], **style(number) | look)
    axes.set(title="Against truth (squares are inputs)", xlabel="Recall (%)", ylabel="Precision (%)")
    axes.ticklabel_format(useOffset=False)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), ncols=1 + len(rows) // 20)
