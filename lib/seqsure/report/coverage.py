"""Predicted coverage in words and figures, and the drawing that the coverage tools share."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.estimate import Band
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.plan import at_least
from seqsure.report.findings import Findings
from seqsure.words import amount, counted, listed, percent, rounded, short

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Item = TypeVar("Item")

MOST_NAMED = 7  # curves, each in a colour of its own
_MOST_DRAWN = 96  # libraries
_MOST_PANELS = 6
_MOST_NOTES = 10
_MOST_DEPTHS_SAID = 4


def with_interval(say: Callable[[float], str], value: float, low: float, high: float, unit: str = "") -> str:
    """An estimate and its interval, where there is one worth giving.

    >>> with_interval(amount, 405e6, 375e6, 445e6, " reads"), with_interval(percent, 0.5, 0.5, 0.5)
    ('405 million reads (375 million to 445 million)', '50%')
    """
    if math.isnan(low) or say(low) == say(value if math.isnan(high) else high) == say(value):
        return f"{say(value)}{unit}"
    return f"{say(value)}{unit} ({say(low)} {'or more' if math.isnan(high) else f'to {say(high)}'})"


def library_notes(
    forecasts: Sequence[Forecast], reasons: Mapping[str, str], several: bool = False
) -> list[str]:
    """Each note once, with the libraries that it is about. `reasons` say why some have no prediction."""
    samples: defaultdict[str, list[str]] = defaultdict(list)
    for sample, reason in reasons.items():
        samples[f"{reason}."].append(sample)
    for forecast in forecasts:
        for note in forecast.library.notes:
            samples[note].append(forecast.sample)
    several = several or len(forecasts) + len(reasons) > 1
    notes = [f"{listed(names)}: {note}" if several else note for note, names in samples.items()]
    extra = len(notes) - _MOST_NOTES
    return [*notes[:_MOST_NOTES], f"{extra} more notes of these kinds are left out."] if extra > 0 else notes


def findings_facts(forecasts: Sequence[Forecast]) -> dict[str, Mapping[str, object]]:
    """The `fitted` and `left_out` of `Findings`."""
    return {
        "fitted": {f.sample: {"method": f.settings.method, **f.fitted} for f in forecasts},
        "left_out": {f.sample: f.library.left_out for f in forecasts if f.library.left_out},
    }


def curve_folds(greatest: float, least: float = 0.1) -> Floats:
    """Folds for a smooth curve on a logarithmic axis, the pilot among them."""
    return np.union1d(np.geomspace(min(least, greatest / 10), greatest, 120), [min(greatest, 1)])


def first_drawn(figure: "Figure", libraries: Sequence[Item]) -> Sequence[Item]:
    """As many as a figure can hold. It says so if there are more."""
    if len(libraries) > _MOST_DRAWN:
        figure.supxlabel(f"The first {_MOST_DRAWN} of {len(libraries):,} libraries", fontsize=9)
    return libraries[:_MOST_DRAWN]


def draw_curve(
    axes: "Axes", size: float, folds: Floats, band: Band, colour: str, label: str | None = None
) -> None:
    """Solid as far as the pilot, a dot there, then dashed within its band. `size` is the pilot's."""
    reads, seen, ahead = folds * size, folds <= 1, folds >= 1
    axes.plot(reads[seen], band.value[seen], color=colour, label=label)
    axes.plot(reads[folds == 1], band.value[folds == 1], "o", color=colour, markersize=5)
    axes.plot(reads[ahead], band.value[ahead], "--", color=colour)
    axes.fill_between(reads[ahead], band.low[ahead], band.high[ahead], color=colour, alpha=0.2, linewidth=0)


def label_effort(axes: "Axes", forecasts: Sequence[Forecast]) -> None:
    units = {forecast.effort.unit for forecast in forecasts}
    unit = units.pop() if len(units) == 1 else "sequencing, in each library's own unit,"
    axes.set(xscale="log", xlabel=f"{unit.capitalize()} in all (solid: observed; dashed: predicted)")
    axes.yaxis.set_major_formatter(lambda value, _: short(value))
    axes.set_ylim(bottom=0)
    axes.margins(x=0)


def prediction_findings(
    forecasts: Sequence[Forecast], table: "pd.DataFrame", too_small: Mapping[str, str]
) -> Findings:
    last = table[table["fold"] == table.groupby("sample")["fold"].transform("max")]
    depths = sorted(set(table["min_depth"]))
    return Findings(
        answer=_one_library(forecasts[0], last) if len(forecasts) == 1 else _several_libraries(last),
        notes=library_notes(forecasts, too_small),
        draw=partial(
            draw_prediction, forecasts, depths, float(table["fold"].max()), float(table["fold"].min())
        ),
        headline={"at_greatest_fold": last.to_dict("records"), "too_small": too_small},
        **findings_facts(forecasts),
    )


def draw_prediction(
    forecasts: Sequence[Forecast], depths: Sequence[int], greatest: float, least: float, figure: "Figure"
) -> None:
    """One library has a curve for each depth; several have a panel for each depth."""
    forecasts = first_drawn(figure, forecasts)
    folds, shares = curve_folds(greatest, min(least, 0.25)), all(f.genome_size for f in forecasts)
    most = MOST_NAMED if len(forecasts) == 1 else _MOST_PANELS
    depths = [depths[index] for index in np.unique(np.linspace(0, len(depths) - 1, most).round().astype(int))]
    panels = 1 if len(forecasts) == 1 else len(depths)
    rows = math.ceil(panels / 2)
    figure.set_figheight(max(4.5, 3.4 * rows))
    for panel in range(panels):
        axes = figure.add_subplot(rows, min(panels, 2), panel + 1)
        curves = [(f, depths[panel], f.sample) for f in forecasts]
        if len(forecasts) == 1:
            curves = [(forecasts[0], depth, at_least(depth)) for depth in depths]
        else:
            axes.set_title(f"Covered {at_least(depths[panel])}")
        for number, (forecast, depth, label) in enumerate(curves):
            band = forecast.covered(depth, folds) * (100 / (forecast.genome_size or 1) if shares else 1)
            draw_curve(axes, forecast.effort.size, folds, band, *style(number, len(curves), label))
        label_effort(axes, forecasts)
        axes.set_ylabel(
            f"% of the {forecasts[0].library.whole}" if shares else forecasts[0].noun.capitalize()
        )
        if panel == 0 and len(curves) <= MOST_NAMED:
            axes.legend()


def style(number: int, count: int, label: str) -> tuple[str, str | None]:
    """A curve's colour and label. matplotlib would hide a label that starts with an underscore."""
    return (f"C{number}", f" {label[:40]}") if count <= MOST_NAMED else ("C0", None)


def _one_library(forecast: Forecast, rows: "pd.DataFrame") -> str:
    fold, size = float(rows["fold"].iloc[0]), forecast.genome_size
    if len(rows) > _MOST_DEPTHS_SAID:
        rows = rows.iloc[[0, -1]]
    parts: list[str] = []
    for depth, *numbers in rows[["min_depth", "covered", "low", "high"]].itertuples(index=False):
        whole = f" of the {forecast.library.whole}" if size else f" {forecast.noun}"
        said = with_interval(_share_of(size) if size else amount, *numbers, "" if parts else whole)  # type: ignore[call-arg]
        verb = "" if parts else f"will be {'covered' if forecast.library.depth else 'seen'} "
        parts.append(f"{said} {verb}{at_least(depth)}")
    after = ", after duplicates are removed" if forecast.library.molecules_in_depth else ""
    effort = f"{amount(fold * forecast.effort.size)} {forecast.effort.unit}"
    return f"With {effort} ({rounded(fold)} times the pilot), {listed(parts)}{after}."


def _share_of(size: int) -> Callable[[float], str]:
    """A prediction is never surer than a hundredth of a percent."""
    return lambda covered: percent(round(covered / size, 4))


def _several_libraries(rows: "pd.DataFrame") -> str:
    depth = rows["min_depth"].min()
    rows = rows[rows["min_depth"] == depth]
    column, say = ("fraction", percent) if rows["fraction"].notna().all() else ("covered", amount)
    least, most = (rows.iloc[index] for index in (rows[column].argmin(), rows[column].argmax()))
    same = rows["fold"].nunique() == 1
    effort = (
        f"{rounded(least['fold'])} times their pilots" if same else f"{amount(least['reads'])} reads each"
    )
    return (
        f"At {effort}, {counted(len(rows), 'library', 'libraries')} will have from {say(least[column])} "
        f"({least['sample']}) to {say(most[column])} ({most['sample']}) covered {at_least(depth)}."
    )
