"""Scores against truth, in words and in a figure."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from seqsure.replicates.callsets import VARIANT_TYPES
from seqsure.replicates.scoring import WHOLE
from seqsure.report.findings import Findings
from seqsure.words import counted, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from seqsure.analyses.callset_score import Scores

_LONGEST_LABEL = 24
_MARKERS = "os^D"  # with eight colours, enough for every callset
_LEAST_SPAN = 0.5  # of an axis of per cents


def labeller(names: Sequence[str]) -> Callable[[str], str]:
    """Shortens these callsets' names for a figure, first by what they all start and end with.

    >>> names = [f"patient 17, second visit, lane {lane}, sorted" for lane in (1, 2)]
    >>> labeller(names)(names[1]), labeller(names)("merged")
    ('…2…', 'merged')
    """
    start, end = _shared_start(names), _shared_start([name[::-1] for name in names])[::-1]

    def label(name: str) -> str:
        if len(name) > _LONGEST_LABEL and len(names) > 1:
            name = "…" * bool(start) + name.removeprefix(start).removesuffix(end) + "…" * bool(end)
        name = name if len(name) <= _LONGEST_LABEL else f"{name[:11]}…{name[-12:]}"
        return f" {name}" if name.startswith("_") else name  # matplotlib hides those

    return label


def _shared_start(names: Sequence[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in shared)


def style(number: int) -> dict[str, Any]:
    return {"color": f"C{number % 8}", "marker": _MARKERS[number // 8 % len(_MARKERS)]}


def rates_in_words(row: dict[str, Any]) -> str:
    """Whichever of precision and recall the counts define."""
    rates = [
        (rate, row[rate]) for rate, wrong in (("precision", "fp"), ("recall", "fn")) if row["tp"] + row[wrong]
    ]
    return " and ".join(f"{rate} {percent(value)}" for rate, value in rates)


def score_findings(scores: "Scores") -> Findings:
    leading = [
        row
        for row in scores.rows
        if (row["rule"], row["filter"], row["stratum"]) == (scores.rule, "pass", WHOLE)
    ]
    present = [row for row in leading if row["tp"] + row["fp"] + row["fn"]]
    names = scores.calls.names
    best = min(
        names, key=lambda name: sum(row["fp"] + row["fn"] for row in leading if row["callset"] == name)
    )
    parts = [
        f"{rates_in_words(row)} for {VARIANT_TYPES[row['type']]}s ({row['fp']:,} false, {row['fn']:,} missed)"
        for row in present
        if row["callset"] == best
    ]
    who = f"The best of {counted(len(names), 'callset')}, {best}," if len(names) > 1 else best
    rule = "alleles and zygosity must match" if scores.rule == "genotype" else "only zygosity must match"
    return Findings(
        answer=(
            f"{who} has {', and '.join(parts) or 'no variant to score'}. "
            f"Only passing calls count, and {rule}."
        ),
        draw=partial(_draw, scores, leading),
        notes=scores.notes,
        headline={"rule": scores.rule, "filter": "pass", "best": best, "scores": leading},
        left_out=scores.left_out,
    )


def _draw(scores: "Scores", leading: list[dict[str, Any]], figure: "Figure") -> None:
    figure.set_figwidth(10 + len(scores.calls.names) // 20)
    panels, label = figure.subplots(1, 2), labeller(scores.calls.names)
    for axes, (kind, noun) in zip(panels, VARIANT_TYPES.items(), strict=True):
        rows = [row for row in leading if row["type"] == kind]
        for number, row in enumerate(rows):
            points = [
                point for point in scores.curve if (point["callset"], point["type"]) == (row["callset"], kind)
            ]
            curve = ([100 * point[rate] for point in points] for rate in ("recall", "precision"))
            axes.plot(*curve, color=style(number)["color"], linewidth=1, alpha=0.7)
            _draw_point(axes, row, number, label(row["callset"]))
        axes.set(
            title=f"{noun[0].upper()}{noun[1:]}s (points: PASS; lines: by quality)",
            xlabel="Recall (%)",
            ylabel="Precision (%)",
        )
        if scored := [row for row in rows if row["tp"]]:
            for rate, set_limits in (("recall", axes.set_xlim), ("precision", axes.set_ylim)):
                span = max(2 * (100 - 100 * min(row[f"{rate}_low"] for row in scored)), _LEAST_SPAN)
                set_limits(max(100 - span, 0), 100 + min(span, 100) / 40)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside right center", ncols=1 + len(rows) // 20
    )


def _draw_point(axes: "Axes", row: dict[str, Any], number: int, label: str) -> None:
    across, up = (
        [[100 * abs(row[rate] - row[f"{rate}_{end}"])] for end in ("low", "high")]
        for rate in ("recall", "precision")
    )
    point = 100 * row["recall"], 100 * row["precision"]
    axes.errorbar(*point, xerr=across, yerr=up, color=style(number)["color"], linewidth=1)
    axes.plot(*point, linestyle="", label=label, **style(number))
