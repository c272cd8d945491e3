"""A library's complexity in words and figures."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.coverage.complexity import Complexity
from seqsure.report.coverage import (
    MOST_NAMED,
    curve_folds,
    draw_curve,
    findings_facts,
    first_drawn,
    label_effort,
    library_notes,
    style,
    with_interval,
)
from seqsure.report.findings import Findings
from seqsure.words import amount, counted, percent, rounded

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def complexity_findings(
    libraries: Sequence[Complexity], sizes: "pd.DataFrame", greatest: float, set_aside: Mapping[str, str]
) -> Findings:
    forecasts, alone = [library.forecast for library in libraries], len(libraries) == 1
    obstacles = {one.forecast.sample: one.obstacle for one in libraries if one.obstacle and not alone}
    return Findings(
        answer=_one(libraries[0], greatest) if alone else _several(sizes),
        notes=library_notes(forecasts, {**obstacles, **set_aside}),
        draw=partial(_draw, libraries, greatest),
        headline={"libraries": sizes.to_dict("records")},
        **findings_facts(forecasts),
    )


def _one(library: Complexity, fold: float) -> str:
    effort = library.forecast.effort
    rates = library.duplicate_rate(np.array([1, 1 if library.obstacle else fold])).value
    now, later = (f" and {percent(rate)} duplicates" * library.of_molecules for rate in rates)
    distinct = f"{amount(library.copies.distinct)} distinct {library.noun}"
    seen = f"The pilot ({amount(effort.size)} {effort.unit}) has {distinct}{now}"
    if library.obstacle:
        return f"{seen}, but {library.obstacle}."
    band = library.distinct(np.array([fold]))
    distinct = with_interval(amount, band.value[0], band.low[0], band.high[0])
    ahead = f"{amount(fold * effort.size)} {effort.unit} ({rounded(fold)} times as many) will have {distinct}"
    size, fewest = library.population.value[0], np.fmin(library.lower_bound.low[0], library.population.low[0])
    least = f"at least {amount(fewest)}, and " if fewest > 0 and amount(fewest) != amount(size) else ""
    return f"{seen}; {ahead}{later}. The whole library holds {least}perhaps {amount(size)}."


def _several(sizes: "pd.DataFrame") -> str:
    least, most = (
        sizes.iloc[row] for row in (sizes["duplicate_rate"].argmin(), sizes["duplicate_rate"].argmax())
    )
    low, high = (f"{percent(row['duplicate_rate'])} ({row['sample']})" for row in (least, most))
    answer = f"The {counted(len(sizes), 'library', 'libraries')} have from {low} to {high} duplicates."
    if sizes["population"].isna().all():
        return answer
    smallest = sizes.iloc[sizes["population"].argmin()]
    return f"{answer} The smallest, {smallest['sample']}, holds about {amount(smallest['population'])}."


def _draw(libraries: Sequence[Complexity], greatest: float, figure: "Figure") -> None:
    left, right = figure.subplots(1, 2)
    for number, library in enumerate(first_drawn(figure, libraries)):
        folds, size = curve_folds(1 if library.obstacle else greatest), library.forecast.effort.size
        colour, label = style(number, len(libraries), library.forecast.sample)
        draw_curve(left, size, folds, library.distinct(folds), colour, label)
        draw_curve(right, size, folds, library.duplicate_rate(folds) * 100, colour)
    repeats = "duplicates" if libraries[0].of_molecules else "already seen"
    for axes, label in ((left, f"Distinct {libraries[0].noun}"), (right, f"% {repeats}")):
        label_effort(axes, [library.forecast for library in libraries])
        axes.set_ylabel(label)
    right.set_ylim(top=max(right.get_ylim()[1], 1))
    if 1 < len(libraries) <= MOST_NAMED:
        left.legend()
