"""What a merge did, in words and in a figure."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.replicates.callsets import REF, VARIANT_TYPES
from seqsure.replicates.review import CHANGES
from seqsure.report.callset_score import label
from seqsure.report.findings import Findings
from seqsure.words import amount, counted, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from seqsure.analyses.replicate_merge import MergeResult

_MANY_REJECTED = 0.25  # of the sites: more than any usual genome, exome or panel loses


def merge_findings(result: "MergeResult") -> Findings:
    merged, inputs = result.merged, result.merged.inputs
    kept, indels = int(np.count_nonzero(merged.kept)), int(np.count_nonzero(merged.kept & inputs.is_indel))
    changes = dict(
        zip(CHANGES, np.bincount(result.overruled[1], minlength=len(CHANGES)).tolist(), strict=True)
    )
    rejected = len(inputs) - kept
    notes = list(result.notes)
    if rejected > _MANY_REJECTED * len(inputs):
        notes.append(
            f"{percent(rejected / len(inputs))} of the sites were rejected. That is usual only of "
            "unfiltered calls in repeats; look at the figure and at review.tsv."
        )
    return Findings(
        answer=(
            f"From {len(inputs.names)} callsets, {merged.model} keeps {counted(kept - indels, 'SNV')} and "
            f"{counted(indels, 'indel')}, and rejects {counted(rejected, 'site')}. It overrules an input "
            f"at {counted(sum(changes.values()), 'site')}, listed in review.tsv."
        ),
        draw=partial(_draw, result),
        notes=notes,
        headline={
            "callsets": inputs.names,
            "sites": len(inputs),
            "snvs_kept": kept - indels,
            "indels_kept": indels,
            "rejected": rejected,
            "expected_false_calls": merged.posterior[REF].sum(where=merged.kept, dtype=float),
            "reviewed": changes,
            "estimated_accuracy": result.accuracy,
        },
        fitted=merged.fits,
        left_out=result.left_out,
    )


def _draw(result: "MergeResult", figure: "Figure") -> None:
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    sample = result.posteriors
    kept = sample["posterior"] >= round(result.merged.min_posterior, 3)
    for which, verdict, colour in ((kept, "kept", "C0"), (~kept, "rejected", "C1")):
        weight = sample["weight"][which]
        left.scatter(
            sample["depth"][which].clip(1),
            sample["allele_balance"][which],
            s=7,
            color=colour,
            alpha=0.4,
            linewidths=0,
            label=f"{amount(weight.sum())} {verdict}",
        )
    left.set(
        title="A sample of the sites", xlabel="Mean depth", ylabel="Share of reads with the alternate allele"
    )
    left.set_ylim(-0.02, 1.02)
    if np.isnan(sample["allele_balance"]).all():
        left.text(0.5, 0.5, "The files give no read counts.", ha="center", transform=left.transAxes)
    else:
        left.set_xscale("log")
    left.legend(markerscale=3, loc="lower right", frameon=True)
    _draw_accuracy(result, right)


def _draw_accuracy(result: "MergeResult", axes: "Axes") -> None:
    kind = next(iter(result.merged.fits))
    rows = [row for row in result.accuracy if row["type"] == kind]
    for rate, marker, colour in (("precision", "o", "C2"), ("recall", "s", "C3")):
        axes.plot([100 * row[rate] for row in rows], range(len(rows)), marker, color=colour, label=rate)
    axes.set_yticks(range(len(rows)), [label(row["callset"]) for row in rows])
    axes.set(
        title=f"The model's estimates ({VARIANT_TYPES[kind]}s)", xlabel="%", ylim=(len(rows) + 0.2, -0.5)
    )
    axes.legend(loc="lower center", ncols=2)
