"""What a measured library looks like, in words and in a figure."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.coverage.histogram import Histogram
from seqsure.coverage.pilot import Pilot
from seqsure.report.findings import Findings
from seqsure.words import amount, percent, rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_BARS = 60


def histogram_findings(pilot: Pilot) -> Findings:
    depth = pilot.depth_all_copies if pilot.depth is None else pilot.depth
    copies, molecules = pilot.molecules.total, pilot.molecules.distinct
    duplicate_share = 1 - molecules / copies
    counting = "counting every copy" if pilot.depth is None else "counting each molecule once"
    covered = f"{amount(depth.distinct)} positions"
    if pilot.genome_size:
        whole = "targets" if pilot.targeted else "genome"
        mean = rounded(depth.total / pilot.genome_size)
        covered = f"{percent(depth.distinct / pilot.genome_size)} of the {whole}, at a mean depth of {mean}x"
    return Findings(
        answer=(
            f"{amount(pilot.reads.reads)} reads cover {covered}, {counting}. They come from "
            f"{amount(molecules)} distinct molecules, so {percent(duplicate_share)} are duplicates."
        ),
        draw=partial(_draw, pilot),
        headline={
            "reads": pilot.reads.reads,
            "reads_used": pilot.reads.used,
            "fragments": copies,
            "molecules": molecules,
            "duplicate_share": duplicate_share,
            "optical_duplicates": copies - pilot.molecules_without_optical.total,
            "genome_size": pilot.genome_size or None,
            "positions_covered": depth.distinct,
            "mean_depth": depth.total / pilot.genome_size if pilot.genome_size else None,
        },
        left_out={f"{reason}_reads": count for reason, count in pilot.reads.left_out.items()},
    )


def _draw(pilot: Pilot, figure: "Figure") -> None:
    left, right = figure.subplots(1, 2)
    for histogram, label, colour in (
        (pilot.depth_all_copies, "every copy", "C0" if pilot.depth is None else "C7"),
        (pilot.depth, "each molecule once", "C0"),
    ):
        if histogram is not None:
            _draw_at_least(left, histogram, pilot.genome_size, label, colour)
    whole = "targets" if pilot.targeted else "genome" if pilot.genome_size else "covered positions"
    left.set(title="Depth", xlabel="Depth", ylabel=f"% of the {whole} at least this deep", ylim=(0, None))
    left.xaxis.get_major_locator().set_params(integer=True)
    left.legend()

    counts, items = pilot.molecules.counts, pilot.molecules.items
    if counts[-1] <= _MOST_BARS:
        right.bar(counts, items, color="C2")
        right.set(xlim=(0.3, max(counts[-1], 5) + 0.7))
        right.xaxis.get_major_locator().set_params(integer=True)
    else:
        right.plot(counts[:5000], items[:5000], ".", color="C2")
        right.set(xscale="log")
    right.set(title="Duplicates", xlabel="Copies sequenced", ylabel="Molecules", yscale="log")
    right.set_ylim(bottom=0.7)


def _draw_at_least(axes: "Axes", histogram: Histogram, genome_size: int, label: str, colour: str) -> None:
    """Up to the depth that only a thousandth of covered positions pass, beyond which lie repeats."""
    at_least = np.append(np.cumsum(histogram.items[::-1])[::-1], 0)
    deepest = max(histogram.counts[at_least[:-1] >= histogram.distinct / 1000][-1] + 1, 5)
    depths = np.unique(np.linspace(1, deepest, 400).round())
    shares = 100 * at_least[np.searchsorted(histogram.counts, depths)] / (genome_size or histogram.distinct)
    axes.plot(depths, shares, "o-" if deepest < 30 else "-", color=colour, label=label, markersize=4)
