"""What a merge did, in words and in a figure."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.replicates.callsets import REF, VARIANT_TYPES
from seqsure.replicates.merge import STEPS
from seqsure.replicates.review import CHANGES
from seqsure.report.callset_score import labeller
from seqsure.report.findings import Findings
from seqsure.words import counted, listed, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from seqsure.analyses.replicate_merge import MergeResult

_CHANGED = {
    "rejected": "a passing call was rejected",
    "changed": "a genotype was changed",
    "promoted": "a failed call was kept",
}
_SURE = 0.9
_MANY_UNSURE = 0.05  # of the kept sites; good callsets have about 1%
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
    unsure = int(np.count_nonzero(merged.kept & (merged.level < _SURE * STEPS)))
    if unsure > _MANY_UNSURE * kept:
        notes.append(
            f"{unsure:,} of the kept sites have a posterior under {_SURE}, as in repeats or at low depth; "
            f"--min-posterior {_SURE} rejects them."
        )
    return Findings(
        answer=(
            f"From {len(inputs.names)} callsets, {merged.model} keeps {counted(kept - indels, 'SNV')} and "
            f"{counted(indels, 'indel')}, and rejects {counted(rejected, 'site')}. "
            f"{_review_in_words(changes)}"
        ),
        draw=partial(_draw, result),
        notes=notes,
        headline={
            "callsets": inputs.names,
            "sites": len(inputs),
            "snvs_kept": kept - indels,
            "indels_kept": indels,
            "rejected": rejected,
            "kept_but_unsure": unsure,
            "expected_false_calls": merged.posterior[REF].sum(where=merged.kept, dtype=float),
            "reviewed": changes,
            "estimated_accuracy": result.accuracy,
        },
        fitted=merged.fits,
        left_out=result.left_out,
    )


def _review_in_words(changes: dict[str, int]) -> str:
    parts = [f"{_CHANGED[change]} ({count:,})" for change, count in changes.items() if count]
    return f"review.tsv lists the sites where {listed(parts)}." if parts else "No passing call was overruled."


def _draw(result: "MergeResult", figure: "Figure") -> None:
    figure.set_figheight(max(4.5, 0.2 * len(result.merged.inputs.names)))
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
            label=f"{weight.sum():,} {verdict}",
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
    kind, label = next(iter(result.merged.fits)), labeller(result.merged.inputs.names)
    rows = [row for row in result.accuracy if row["type"] == kind]
    for rate, marker, colour in (("precision", "o", "C2"), ("recall", "s", "C3")):
        axes.plot([100 * row[rate] for row in rows], range(len(rows)), marker, color=colour, label=rate)
    axes.set_yticks(range(len(rows)), [label(row["callset"]) for row in rows])
    axes.set(
        title=f"The model's estimates ({VARIANT_TYPES[kind]}s)", xlabel="%", ylim=(1.1 * len(rows), -0.5)
    )
    axes.legend(loc="lower center", ncols=2)
