"""What `pool-frequency` says and draws."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from seqsure.pool.duplicates import CAUTIOUS_TEMPLATES
from seqsure.pool.overview import SPECTRUM_BINS, FrequencyRun
from seqsure.pool.reads import FATES, USED
from seqsure.pool.study import MARKS
from seqsure.report.findings import Findings
from seqsure.words import counted, listed, percent, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LINES, _MOST_LABELS = 6, 25
_WORTH_A_NOTE = 0.2  # of reads left out for one reason
_SATURATED_DEPTH = 300
_REMEDIES = {"low_mapping_quality": "; see --min-mapq", "improper_pair": "; --improper-pairs keeps them"}


def frequency_findings(run: FrequencyRun) -> Findings:
    overview, learnt, names = run.overview, run.calibration, [pool.name for pool in run.pools]
    depths, effective = overview.mean_depths
    fates = dict(zip(FATES, run.fates.sum(axis=0), strict=True))
    by_pool = {
        name: {
            "reads": dict(zip(FATES, run.fates[number], strict=True)),
            "bases": overview.bases[number],
            "mean_depth_at_sites": depths[number],
            "mean_effective_depth": effective[number],
        }
        for number, name in enumerate(names)
    }
    return Findings(
        answer=_answer(run),
        draw=partial(draw_frequencies, run=run),
        notes=[*run.notes, *_read_notes(run), *_method_notes(run)],
        headline={
            "positions": overview.positions,
            "variable_sites": overview.sites,
            "indels": overview.indels,
            "marked_sites": dict(zip(MARKS, overview.marks, strict=True)),
            "reads": run.fates.sum(),
            "reads_used": fates.pop("used"),
            "pools": by_pool,
        },
        fitted={
            **({"shard": run.shard} if run.shard else {}),
            "from_profile": run.from_profile,
            "false_discovery_rate": run.settings.fdr,
            "site_p_value": learnt.threshold,
            "depth_limit": learnt.depth_limit,
            "reference_bias": run.settings.reference_bias,
            "share_cv": learnt.share_cv,
            "error_shape": learnt.errors.shape,
            "error_rate": dict(zip(names, learnt.errors.rates.sum(axis=2).mean(axis=1), strict=True)),
            "templates": {
                name: own.redundancy.templates for name, own in zip(names, learnt.pools, strict=False)
            },
        },
        left_out=fates,
    )


def _answer(run: FrequencyRun) -> str:
    overview, where = (
        run.overview,
        f"{counted(run.overview.positions, 'position')} in {counted(len(run.pools), 'pool')}",
    )
    if not overview.sites:
        return f"No site varies beyond sequencing error among {where}."
    sites = counted(overview.sites, "variable site") + (
        f" ({counted(overview.indels, 'indel')})" * bool(overview.indels)
    )
    total = overview.covered_sites.sum()
    depth = f"A pool has on average {rounded(overview.site_depths.sum() / total)} reads at a site"
    worth = f", worth {rounded(overview.site_effective_depths.sum() / total / 100)} independent ones"
    found = f"Found {sites} among {where}, at a false discovery rate of {percent(run.settings.fdr)}."
    return f"{found} {depth}{'' if run.settings.method == 'raw' else worth}."


def _read_notes(run: FrequencyRun) -> Iterator[str]:
    overview, fates = run.overview, run.fates.sum(axis=0)
    if overview.positions and (
        empty := [pool.name for pool, n in zip(run.pools, overview.bases, strict=True) if not n]
    ):
        yield f"No usable reads were found for {listed(empty)}, whose frequencies are missing."
    for fate, count in zip(FATES[:USED], fates, strict=False):
        if count > _WORTH_A_NOTE * fates.sum():
            reason = f"({fate.replace('_', ' ')}){_REMEDIES.get(fate, '')}"
            yield f"{percent(count / fates.sum())} of reads were left out {reason}."
    if overview.marked:
        kinds = listed(
            [f"{count:,} {name}" for name, count in zip(MARKS, overview.marks, strict=True) if count]
        )
        yield f"Doubtful sites are marked in the filter column ({kinds}); pool-association leaves them out."


def _method_notes(run: FrequencyRun) -> Iterator[str]:
    settings = run.settings
    if settings.method == "psafe" and settings.duplicate_correction:
        depths, _ = run.overview.mean_depths
        if depths.max() > _SATURATED_DEPTH:
            yield "At this depth Psafe can pull frequencies towards 0.5; prefer --method corrected."
    if barcoded := [pool.name for pool in run.pools if pool.barcodes]:
        yield f"In {listed(barcoded)} each individual (SM) counts equally, unless --barcodes is ignore."
    learnt = zip(run.pools, run.calibration.pools, strict=False)
    if settings.duplicate_correction and (
        assumed := [p.name for p, own in learnt if own.redundancy.templates_assumed]
    ):
        yield (
            f"Amplicons without UMIs ({listed(assumed)}) cannot show how many molecules they came from. "
            f"Intervals assume {CAUTIOUS_TEMPLATES}; give the real number as --templates."
        )
    if settings.method == "corrected" and any(not pool.size and not pool.barcodes for pool in run.pools):
        yield "Without --pool-size, intervals do not allow for individuals' unequal shares of a pool."


def draw_frequencies(figure: "Figure", run: FrequencyRun) -> None:
    left, right = figure.subplots(1, 2)
    names, spectra = [pool.name[:24] for pool in run.pools], run.overview.spectrum
    edges = np.linspace(0, 1, SPECTRUM_BINS + 1)
    if len(names) <= _MOST_LINES:
        lines = [left.stairs(spectrum, edges, linewidth=1.5) for spectrum in spectra]
        left.legend(lines, names)
    else:
        left.stairs(spectra.mean(axis=0), edges, fill=True, label=f"mean of {len(names)} pools")
        left.legend()
    left.set(
        title="Alleles present in each pool",
        xlabel="Alternate allele frequency",
        ylabel="Alleles",
        xlim=(0, 1),
    )

    depths, effective = run.overview.mean_depths
    rows = np.arange(len(names)) + 1
    right.barh(rows, depths, color="C7", alpha=0.5, label="reads")
    if run.settings.method != "raw":
        right.barh(rows, effective, height=0.5, color="C0", label="effective depth")
    if len(names) <= _MOST_LABELS:
        right.set_yticks(rows, names)
    else:
        right.set_ylabel("Pool")
    right.set(
        title="Mean depth at variable sites", xlabel="Reads", ylim=(len(names) + 0.6, 0.4 - 0.12 * len(names))
    )
    right.grid(axis="y", visible=False)
    right.legend(loc="upper right", ncols=2)
