"""The estimators' errors in words and figures, after the paper's Figures 2 and 3."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.coverage.methods import METHODS
from seqsure.coverage.validation import Trial
from seqsure.report.findings import Findings
from seqsure.words import counted, listed, percent, short

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DEPTHS_DRAWN = (1, 4, 10, 20)
_MOST_SUBJECTS = 12
_LINES = ("--", ":")


def validation_findings(
    trials: Sequence[Trial], by_depth: "pd.DataFrame", overall: "pd.DataFrame"
) -> Findings:
    means = overall.groupby("method")["error"].mean().sort_values()
    names = list(dict.fromkeys(overall["sample"]))
    errors = listed([f"{percent(error)} for {method}" for method, error in means.items()], most=len(METHODS))
    return Findings(
        answer=f"Over {counted(len(trials), 'pilot')} of {listed(names, 6)}, the mean error is {errors}.",
        notes=list(dict.fromkeys(note for trial in trials for note in trial.subject.notes)),
        draw=partial(_draw, trials[0], by_depth, overall, [str(method) for method in means.index[:1]]),
        headline={"mean_error": means.to_dict()},
    )


def _draw(
    trial: Trial, by_depth: "pd.DataFrame", overall: "pd.DataFrame", best: list[str], figure: "Figure"
) -> None:
    across_sizes = overall["pilot_size"].nunique() > 1
    figure.set_figheight(7.5)
    panels = figure.subplot_mosaic(
        [["bars", "bars", "bars"], ["curves", "depth", "size" if across_sizes else "depth"]]
    )
    _draw_bars(panels["bars"], overall)
    _draw_curves(panels["curves"], trial, list(dict.fromkeys([*best, "pade", *trial.predicted])))
    _draw_trend(panels["depth"], by_depth, "min_depth", "Least depth")
    if across_sizes:
        _draw_trend(panels["size"], overall, "pilot_size", "Pilot size")
        panels["size"].set_xscale("log")


def _colour(method: object) -> str:
    return f"C{[*METHODS].index(method)}"  # type: ignore[arg-type]


def _draw_bars(axes: "Axes", overall: "pd.DataFrame") -> None:
    means = overall.groupby(["sample", "method"], sort=False)[["error", "error_sd"]].mean()
    names, methods = (
        list(dict.fromkeys(overall["sample"]))[:_MOST_SUBJECTS],
        list(dict.fromkeys(overall["method"])),
    )
    width = 0.8 / len(methods)
    for number, method in enumerate(methods):
        rows = means.loc[[(name, method) for name in names]]
        places = np.arange(len(names)) - 0.4 + (number + 0.5) * width
        above = [np.zeros(len(names)), rows["error_sd"].fillna(0)]
        axes.bar(
            places,
            rows["error"],
            width,
            yerr=above,
            color=_colour(method),
            label=method,
            error_kw={"lw": 0.8},
        )
    axes.set_xticks(range(len(names)), [name[:30] for name in names])
    axes.set(title="Mean error, and its standard deviation", ylabel="Relative error", yscale="log")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    axes.grid(axis="x", visible=False)


def _draw_trend(axes: "Axes", rows: "pd.DataFrame", column: str, label: str) -> None:
    for method, own in rows.groupby("method", sort=False):
        means = own.groupby(column)["error"].mean()
        axes.plot(means.index, means, ".-" if len(means) < 30 else "-", color=_colour(method))
    axes.set(title=f"Error by {label.lower()}", xlabel=label, yscale="log")


def _draw_curves(axes: "Axes", trial: Trial, methods: list[str]) -> None:
    efforts = trial.folds * trial.pilot_size * trial.subject.size
    rows = [depth - 1 for depth in _DEPTHS_DRAWN if depth <= len(trial.truth)]
    axes.plot(efforts, trial.truth[rows].T, color="C7", linewidth=2.5)[0].set_label("truth")
    curves = [
        (method, curve) for name in methods for method, curve in trial.predicted.items() if method == name
    ]
    for (method, curve), line in zip(curves, _LINES, strict=False):
        axes.plot(efforts, curve[rows].T, line, color=_colour(method))[0].set_label(method)
    depths = ", ".join(str(row + 1) for row in rows)
    axes.set(
        title=f"{trial.subject.name[:28]}\nat depths {depths}",
        xlabel=trial.subject.unit.capitalize(),
        ylabel="Covered",
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: short(value))
    axes.legend()
