"""What `pool-association` says and draws."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.pool.scan import Scan
from seqsure.report.findings import Findings
from seqsure.words import counted, listed, percent, rounded, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INFLATED, _SITES_FOR_INFLATION = 1.2, 1000  # fewer sites reach that by chance
_NO_DRIFT = 1e6  # an Ne beyond what an experiment can show
_LABELLED_SHARE = 0.035  # of the axis, for a contig's name to fit


def association_findings(scan: Scan) -> Findings:
    tester, contrast = scan.tester, scan.tester.contrast
    members = {
        name: [pool for pool, own in zip(contrast.pools, contrast.group, strict=True) if own == number]
        for number, name in enumerate(contrast.groups)
    }
    return Findings(
        answer=_answer(scan),
        draw=partial(draw_scan, scan=scan),
        notes=[*scan.notes, *_notes(scan)],
        headline={
            "alleles_tested": scan.tested,
            "significant": scan.significant,
            "effect": contrast.effect,
            "genomic_inflation": scan.inflation,
            "fst": scan.fst,
        },
        fitted={
            "test": tester.test,
            "groups": members,
            "trait": contrast.trait,
            "covariates": contrast.covariates,
            "within_replicates": bool(contrast.block.any()),
            "corrected_frequencies": scan.corrected,
            "dispersion": None if tester.test == "t" else tester.dispersion,
            "ne": tester.effective_size,
            "significant_p_value": scan.threshold,
        },
        left_out=scan.left_out,
    )


def _answer(scan: Scan) -> str:
    contrast, best, one = scan.tester.contrast, scan.points[0], scan.significant <= 1
    if contrast.trait:
        claim = f"follow{'s' * one} {contrast.trait}"
        size = f"{best['effect']:+.2g} in frequency for each unit"
    else:
        claim = f"differ{'s' * one} between {listed(contrast.groups[::-1], 4)}"
        size = f"{abs(best['effect']):.2g} " + (
            "from the lowest group to the highest"
            if len(contrast.groups) > 2
            else f"{'higher' if best['effect'] > 0 else 'lower'} in frequency in {contrast.groups[1]}"
        )
    found = f"{scan.significant:,}" if scan.significant else "None"
    place = f"{scan.contig_names[best['contig']]}:{best['position'] + 1:,}"
    which = "strongest" if scan.significant else "nearest"
    return (
        f"{found} of {counted(scan.tested, 'allele')} {claim} at a false discovery rate of "
        f"{percent(scan.fdr)}. The {which} is at {place}, {size} (p = {best['p_value']:.2g})."
    )


def _notes(scan: Scan) -> Iterator[str]:
    tester, contrast = scan.tester, scan.tester.contrast
    if contrast.covariates:
        yield f"The test allows for {listed(contrast.covariates)}; --covariates none would not."
    if tester.test == "two-stage" and not contrast.spare_pools:
        yield "Without replicate pools, an allele is significant only if it stands out from most other sites."
    if contrast.chromosomes is None:
        yield "Without --pool-size, FST is not corrected for the pools' sizes and runs high."
    if tester.effective_size:
        size = rounded(tester.effective_size) if tester.effective_size < _NO_DRIFT else "over a million"
        yield f"Drift is allowed for, with an effective population size (Ne) of {size}."
    if scan.inflation > _INFLATED and scan.tested >= _SITES_FOR_INFLATION:
        yield (
            f"P-values are small across the genome (inflation {scan.inflation:.2f}): the groups may "
            "differ in ancestry or batch, and not only at the sites that you seek."
        )
    if marked := scan.left_out.get("marked"):
        yield f"FILTER marks {counted(marked, 'allele')} as doubtful; --keep-marked would test those too."
    if wrong := scan.left_out.get("allele_depths_of_wrong_length"):
        yield f"Allele depths that do not fit their site's alleles ({wrong:,}) were taken as missing."
    for reason, lack in (
        ("no_allele_depths", "usable depths"),
        ("cannot_be_compared", "pools with reads or scatter"),
    ):
        if count := scan.left_out.get(reason):
            yield f"{counted(count, 'allele')} went untested for lack of {lack}."


def draw_scan(figure: "Figure", scan: Scan) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[2.4, 1])
    _manhattan(left, scan)
    expected, observed = -np.log10(scan.quantiles)
    right.plot([0, expected[0]], [0, expected[0]], color="C7", linewidth=1)
    right.plot(expected, observed, ".", color="C0")
    right.set(
        title=f"QQ plot (inflation {scan.inflation:.2f})",
        xlabel="−log10 p expected by chance",
        ylabel="−log10 p observed",
    )


def _manhattan(axes: "Axes", scan: Scan) -> None:
    points, count = scan.points[::-1], len(scan.contig_names)
    contig, position = points["contig"], points["position"] + 1
    lengths = np.zeros(count)
    np.maximum.at(lengths, contig, position)
    offsets = np.cumsum(lengths) - lengths
    significant = points["p_value"] <= (scan.threshold or 0)
    colours = np.where(significant, "C1", np.where(contig % 2, "C5", "C0"))
    size = 24 if len(points) < 500 else 7
    axes.scatter(
        offsets[contig] + position, -np.log10(points["p_value"]), size, colours.tolist(), linewidths=0
    )
    if scan.threshold:
        label = f"false discovery rate {percent(scan.fdr)}"
        axes.axhline(
            -np.log10(scan.threshold), color="C1", linewidth=1, linestyle="--", label=label, zorder=0
        )
        axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98))
    if count == 1:
        axes.xaxis.set_major_formatter(lambda value, _: short(value))
        axes.set_xlabel(f"Position on {scan.contig_names[0][:40]}")
    else:
        wide = np.flatnonzero(lengths >= _LABELLED_SHARE * lengths.sum())
        names = [scan.contig_names[number][:14] for number in wide.tolist()]
        axes.set_xticks((offsets + lengths / 2)[wide], names, rotation=45 * (len(wide) > 6))
        axes.set_xlabel("Position in the genome")
        axes.grid(axis="x", visible=False)
    axes.set(title="Evidence at each allele", ylabel="−log10 p", ylim=(0, None))
