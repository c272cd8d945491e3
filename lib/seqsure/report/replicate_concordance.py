"""How far replicates agree, in words and in a figure."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.replicates.callsets import VARIANT_TYPES
from seqsure.replicates.concordance import intersections
from seqsure.report.callset_score import labeller
from seqsure.report.findings import Findings
from seqsure.words import listed, percent, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from seqsure.analyses.replicate_concordance import Concordance

_MOST_SETS = 15
_MOST_ANNOTATED = 7  # callsets whose table of pairs has room for its numbers


def concordance_findings(result: "Concordance") -> Findings:
    count, rows = len(result.callsets.names), result.tables["concordance"]
    overall = rows[:: len(rows) // len(VARIANT_TYPES)]
    parts = [
        f"{percent(row['concordance'])} of {row['sites']:,} {VARIANT_TYPES[row['type']]} sites"
        for row in overall
        if row["sites"]
    ]
    pairs = {
        verdict: [f"{pair.first} with {pair.second}" for pair in result.identities if pair.verdict == verdict]
        for verdict in ("different", "unknown")
    }
    who, notes = "Both" if count == 2 else f"All {count}", list(result.notes)
    if different := [pair for pair in result.identities if pair.verdict == "different"]:
        pair = different[0]
        identity = f"{pair.first} and {pair.second} are NOT one individual: {pair.evidence}."
        notes += [f"Nor do these match: {listed(pairs['different'][1:])}."] * (len(different) > 1)
    elif pairs["unknown"]:
        identity = f"Too few sure SNVs are shared to rule out a swap of {listed(pairs['unknown'], 3)}."
    else:
        identity = "They are of one individual."
    return Findings(
        answer=f"{who} callsets agree at {' and '.join(parts)}. {identity}",
        draw=partial(_draw, result),
        notes=notes,
        headline={
            "callsets": result.callsets.names,
            "overall": overall,
            "one_individual": False if different else None if pairs["unknown"] else True,
            "precision": result.tables.get("precision"),
        },
        left_out=result.left_out,
    )


def _draw(result: "Concordance", figure: "Figure") -> None:
    names = list(map(labeller(result.callsets.names), result.callsets.names))
    figure.set_size_inches(10.5 + 0.2 * len(names), 3.8 + 0.22 * len(names))
    panels = figure.subplot_mosaic(
        [["bars", "pairs"], ["sets", "pairs"]],
        width_ratios=[3, 1.8 + 0.08 * len(names)],
        height_ratios=[3, 0.3 + 0.22 * len(names)],
    )
    members, counts = intersections(result.callsets, _MOST_SETS)
    bars, sets, places = panels["bars"], panels["sets"], np.arange(len(counts))
    bars.sharex(sets)
    bars.bar_label(bars.bar(places, counts), [short(float(f"{count:.3g}")) for count in counts], fontsize=8)
    bars.set(
        title="Sites, by which callsets have a variant",
        ylabel="Sites",
        yscale="log",
        ylim=(0.7, 2 * counts[0]),
    )
    for place, member in zip(places, members, strict=True):
        sets.plot(np.full(len(names), place), range(len(names)), "o", color="#DDDDDD")
        sets.plot(np.full(member.sum(), place), np.flatnonzero(member), "o-", color="C6")
    sets.set_yticks(range(len(names)), names)
    sets.set(xticks=[], ylim=(len(names) - 0.5, -0.5), frame_on=False)
    sets.grid(False)
    _draw_pairs(result, panels["pairs"], names)


def _draw_pairs(result: "Concordance", axes: "Axes", names: list[str]) -> None:
    rows = result.tables["concordance"]
    of_snvs, of_indels = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    table, upper = np.full((len(names), len(names)), np.nan), np.triu_indices(len(names), 1)
    table[upper] = [100 * row["concordance"] for row in of_indels[1:]]
    table[upper[::-1]] = [100 * row["concordance"] for row in of_snvs[1:]]
    image = axes.imshow(table, cmap="Blues", vmin=0, vmax=100)
    if len(names) > _MOST_ANNOTATED:
        axes.figure.colorbar(image, ax=axes, shrink=0.6)
    for row, column in np.argwhere(~np.isnan(table)) if len(names) <= _MOST_ANNOTATED else ():
        colour = "white" if table[row, column] > 55 else "black"
        axes.text(column, row, f"{table[row, column]:.1f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set_title("% concordant: SNVs below, indels above")
    axes.grid(False)
