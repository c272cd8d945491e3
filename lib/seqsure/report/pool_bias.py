"""What `pool-bias` says and draws. The panels follow Figures 2, 4 and 5 of Chen and colleagues (2012)."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.pool.bias import BiasRun
from seqsure.report.findings import Findings
from seqsure.words import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_POINTS, _MOST_LABELS = 2000, 24
_LEAST_DEPTH = 5  # of a heterozygote that is drawn
_LEAST_SITES = 0.01  # the share of them in a depth that is drawn
_STAGES = {"raw": "C7", "corrected": "C0"}


def bias_findings(run: BiasRun) -> Findings:
    factors, errors = run.factors, run.errors
    wrong, duplicates = percent(factors.error_rate), percent(round(factors.duplicate_share, 3))
    answer = f"{wrong} of bases are wrong and {duplicates} of reads are duplicates. "
    if run.bias and factors.reference_bias:
        share = f"{factors.reference_bias:.1%} (± {196 * run.bias.standard_error:.1f})"
        answer += f"The reference allele gets {share} of a heterozygote's reads."
    else:
        answer += "Reference bias could not be measured, so none will be corrected."
    return Findings(
        answer=answer,
        draw=partial(draw_bias, run=run),
        notes=[*run.notes, *_notes(run)],
        headline={
            **vars(factors),
            "corrected_error_rate": errors.depth @ errors.corrected / errors.depth.sum(),
            "rmse": _overall(run),
        },
        fitted={"reference_bias": run.bias, "truth": run.truth if len(run.accuracy["sites"]) else None},
        left_out=run.left_out,
    )


def _overall(run: BiasRun) -> dict[str, dict[str, float]]:
    table, overall = run.accuracy, {}
    for name, barcodes in (("with_barcodes", True), ("without_barcodes", False)):
        if (rows := table["barcodes"] == barcodes).any():
            squares = {stage: table[f"rmse_{stage}"][rows] ** 2 for stage in _STAGES}
            overall[name] = {
                stage: np.average(own, weights=table["sites"][rows]) ** 0.5 for stage, own in squares.items()
            }
    return overall


def _notes(run: BiasRun) -> Iterator[str]:
    if run.bias and not run.factors.reference_bias:
        found = f"{run.bias.value:.2f} ± {2 * run.bias.standard_error:.2f}"
        yield f"Reference bias came to {found}, too rough to use; it needs more reads or sites."
    elif not run.bias and run.has_individuals:
        yield "Too few heterozygous sites have enough reads to show reference bias; --genotypes may help."
    elif not run.bias:
        yield (
            "Reference bias shows only in individuals (barcodes, or --pool-size 1) or against --genotypes: "
            "in a pool it looks like an allele frequency."
        )
    for name, rmse in _overall(run).items():
        change = f"from {rmse['raw']:.3f} to {rmse['corrected']:.3f} {name.replace('_', ' ')}"
        yield f"Against {run.truth}, correction takes the error (RMSE) {change}."


def draw_bias(figure: "Figure", run: BiasRun) -> None:
    """Only the panels that the reads can fill."""
    panels = [_site_errors, _errors_by_depth, _amplification]
    panels += [_reference_share, _allele_amplification] * bool(
        (run.heterozygotes.depth >= _LEAST_DEPTH).any()
    )
    panels += [partial(_fit, test=test) for test, stage in run.fit if stage == "raw"]
    panels += [
        partial(_accuracy, barcodes=bool(barcodes)) for barcodes in np.unique(run.accuracy["barcodes"])[::-1]
    ]
    rows = -(-len(panels) // 3)
    figure.set_size_inches(11, 3.3 * rows)
    for number, panel in enumerate(panels, 1):
        panel(figure.add_subplot(rows, 3, number), run)


def _site_errors(axes: "Axes", run: BiasRun) -> None:
    highest = float(np.quantile(np.append(run.errors.raw[run.errors.raw > 0], 0.01), 0.99))
    for stage, colour in _STAGES.items():
        counts, edges = np.histogram(100 * getattr(run.errors, stage), 25, (0, 100 * highest))
        axes.stairs(counts, edges, color=colour, fill=stage == "raw", linewidth=1.5, label=stage)
    axes.set(title="Errors at sites that do not vary", xlabel="Wrong bases (%)", ylabel="Sites", yscale="log")
    axes.legend()


def _errors_by_depth(axes: "Axes", run: BiasRun) -> None:
    table = run.errors.by_depth()
    table = {name: own[table["sites"] >= _LEAST_SITES * table["sites"].sum()] for name, own in table.items()}
    depth = np.sqrt(table["min_depth"] * table["max_depth"])
    for (stage, colour), column in zip(_STAGES.items(), ("error_rate", "corrected_error_rate"), strict=True):
        axes.plot(depth, 100 * table[column], "o-", color=colour, label=stage)
    axes.update_datalim([(depth[0], 0)])
    axes.set(
        title="Errors by depth",
        xlabel="Reads at a site",
        ylabel="Wrong bases (%)",
        xscale="log",
        ylim=(0, None),
    )
    axes.legend()


def _amplification(axes: "Axes", run: BiasRun) -> None:
    table = run.amplification
    places = np.arange(len(table["sample"])) + 1
    axes.errorbar(
        places, table["amplification"], table["amplification_sd"], fmt="o", markersize=4, linewidth=0.8
    )
    if len(places) <= _MOST_LABELS:
        axes.set_xticks(
            places,
            [name if len(name) <= 12 else f"…{name[-11:]}" for name in table["sample"]],
            rotation=90 * (len(places) > 2),
            fontsize=7,
        )
    else:
        axes.set_xlabel("Individual or pool")
    axes.update_datalim([(1, 0.9), (1, 1.5)])
    axes.set(title="Amplification across samples", ylabel="Reads for each molecule (± SD)")


def _reference_share(axes: "Axes", run: BiasRun) -> None:
    seen = run.heterozygotes
    axes.hist(1 - seen.share[seen.depth >= _LEAST_DEPTH], 15, range=(0, 1), color="C0")
    axes.axvline(0.5, color="C6", linestyle="--", linewidth=1)
    if run.bias:
        axes.axvline(run.bias.value, color="C1")
    title = "Reference bias" + (f" ({run.bias.value:.3f})" if run.bias else "")
    axes.set(title=title, xlabel="Reference allele's share", ylabel="Heterozygotes")


def _allele_amplification(axes: "Axes", run: BiasRun) -> None:
    seen = run.heterozygotes
    shown = np.flatnonzero((seen.weights > 0).all(axis=0))
    shown = shown[:: 1 + len(shown) // _MOST_POINTS]
    ref, alt = np.log2(seen.counts[:, shown] / seen.weights[:, shown])
    axes.axline((0, 0), slope=1, color="C7", linewidth=1)
    axes.plot(ref, alt, ".", alpha=0.4)
    axes.update_datalim([(0, 0), (1, 1)])
    axes.set(
        title="Amplification within a heterozygote",
        xlabel="Reference allele (log2)",
        ylabel="Alternate allele (log2)",
    )


def _fit(axes: "Axes", run: BiasRun, test: str) -> None:
    for stage, colour in _STAGES.items():
        density, edges = np.histogram(run.fit[test, stage].p_values, 10, (0, 1), density=True)
        axes.stairs(density, edges, color=colour, fill=stage == "raw", linewidth=1.5, label=stage)
    title = {
        "alleles": "Do two alleles get equal reads?",
        "individuals": "Do individuals keep their shares?",
    }[test]
    axes.set(title=title, xlabel="p-value (flat is a good fit)", ylabel="Density")
    axes.legend()


def _accuracy(axes: "Axes", run: BiasRun, barcodes: bool) -> None:
    rows = run.accuracy["barcodes"] == barcodes
    raw, corrected = run.accuracy["rmse_raw"][rows], run.accuracy["rmse_corrected"][rows]
    limits = (0, 1.08 * max(raw.max(), corrected.max(), 1e-3))
    axes.plot(limits, limits, color="C7", linewidth=1)
    axes.plot(raw, corrected, "o", color="C2")
    title = f"Error by frequency, with{'' if barcodes else 'out'} barcodes"
    axes.set(
        title=title, xlabel="RMSE of raw counts", ylabel="RMSE after correction", xlim=limits, ylim=limits
    )
