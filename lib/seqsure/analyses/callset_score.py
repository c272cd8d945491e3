"""Callsets scored against truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.analyses.callsets import load_callsets
from seqsure.analyses.replicates import Rows, columns, frame, truth_notes, within
from seqsure.arrays import Bytes, Floats
from seqsure.errors import DataError
from seqsure.formats.bed import read_bed
from seqsure.formats.callset_text import filter_text, genotype_text, site_columns, write_parts
from seqsure.formats.detect import sample_names
from seqsure.formats.tsv import cell, write_table
from seqsure.genome.strings import Strings
from seqsure.parallel import ordered_map
from seqsure.replicates.callsets import Callsets
from seqsure.replicates.evidence import QUALITY_ONLY
from seqsure.replicates.scoring import (
    RULES,
    WHOLE,
    Rule,
    curve_rows,
    exact_interval,
    outcomes,
    score_rows,
    verdicts,
)

if TYPE_CHECKING:
    import pandas as pd

_CURVE_COLUMNS = ("callset", "score", "type", "threshold", "tp", "fp", "fn", "precision", "recall")
_ERRORS = ("", "false call", "missed", "wrong genotype", "filtered out", "false but filtered")


@dataclass(frozen=True, kw_only=True)
class Scores:
    rule: Rule  # of the headline, the curve and the list of wrong calls
    rows: Rows
    curve: Rows
    calls: Callsets
    truth: Callsets
    errors: Bytes  # (callsets, sites), indexing `_ERRORS`
    left_out: dict[str, int]
    notes: list[str]

    def table(self) -> "pd.DataFrame":
        return frame(self.rows)

    def write(self, folder: Path | str, threads: int = 1) -> None:
        write_table(Path(folder) / "scores.tsv", columns(self.rows))
        write_table(Path(folder) / "curve.tsv", columns(self.curve, _CURVE_COLUMNS))
        callset, site = np.nonzero(self.errors)

        def wrong(rows: slice) -> dict[str, Any]:
            calls, truth = self.calls.picked(callset[rows], site[rows]), self.truth.at(site[rows])
            return {
                "callset": Strings.of(map(cell, self.calls.names))[callset[rows]],
                **site_columns(calls, truth),
                "error": Strings.of(_ERRORS)[self.errors[callset[rows], site[rows]]],
                "genotype": genotype_text(calls, 0),
                "filter": filter_text(calls, 0),
                "true_genotype": genotype_text(truth, 0),
                "true_filter": filter_text(truth, 0),
            }

        write_parts(Path(folder) / "wrong.tsv", wrong, len(site), threads)


def score_callsets(
    vcfs: Sequence[Path | str],
    truth: Path | str,
    *,
    regions: Path | str | None = None,
    targets: Path | str | None = None,
    strata: Sequence[Path | str] = (),
    rule: Rule | None = None,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    threads: int = 2,
) -> Scores:
    """Score each sample within `regions` and `targets`. With no `rule`, both are, and `genotype` leads."""
    loaded = load_callsets(
        vcfs,
        QUALITY_ONLY,
        truth=truth,
        samples=samples,
        reference=reference,
        reference_blocks=False,
        threads=threads,
    )
    assert loaded.truth is not None
    scored = within(loaded.callsets, regions) & within(loaded.callsets, targets)
    if not scored.any():
        raise DataError(
            "neither the calls nor the truth have a site in the regions; check --regions and --targets"
        )
    calls, true_calls = loaded.callsets.at(scored), loaded.truth.at(scored)
    outcome, rules = outcomes(calls, true_calls), [rule] if rule else RULES
    names = sample_names([Path(WHOLE), *map(Path, strata)])[1:]
    parts = {name: calls.inside(read_bed(Path(bed))) for name, bed in zip(names, strata, strict=True)}
    rows = list(score_rows(calls.names, outcome, {WHOLE: slice(None), **parts}, rules))
    _add_intervals(rows)

    def curve(row: int) -> Rows:
        field, score = _ranking(calls, row)
        return [
            {"callset": calls.names[row], "score": field, **point}
            for point in curve_rows(outcome[row], score, rules[0])
        ]

    empty = [
        f"No scored site lies in the stratum {name}." for name, sites in parts.items() if not sites.any()
    ]
    outside = {"sites outside the regions": len(scored) - len(calls)} if len(calls) < len(scored) else {}
    return Scores(
        rule=rules[0],
        rows=rows,
        curve=[point for points in ordered_map(curve, range(len(outcome)), threads) for point in points],
        calls=calls,
        truth=true_calls,
        errors=_error_of_outcome(rules[0]).take(outcome),
        left_out=loaded.left_out | outside,
        notes=[*loaded.notes, *truth_notes(loaded, regions, targets), *empty],
    )


def _add_intervals(rows: Rows) -> None:
    counts = {key: np.array([row[key] for row in rows]) for key in ("tp", "fp", "fn")}
    for rate, wrong in (("precision", "fp"), ("recall", "fn")):
        for row, low, high in zip(rows, *exact_interval(counts["tp"], counts[wrong]), strict=True):
            row |= {f"{rate}_low": low, f"{rate}_high": high}


def _ranking(calls: Callsets, row: int) -> tuple[str, Floats]:
    """QUAL where it is this sample's alone, and otherwise GQ, unless the file lacks that one."""
    file = calls.files[row]
    scores = [("QUAL", calls.annotations["QUAL"][file]), ("GQ", calls.evidence["genotype_quality"][row])]
    scores = scores if calls.files.count(file) == 1 else scores[::-1]
    return next(
        ((name, score) for name, score in scores if np.fmax.reduce(score) > np.fmin.reduce(score)), scores[0]
    )


def _error_of_outcome(rule: Rule) -> Bytes:
    passing, every = verdicts(rule, "pass"), verdicts(rule, "all")
    at_variant = verdicts("genotype", "all")["fn"] | every["tp"]
    kinds = [
        passing["fp"] & ~at_variant,
        passing["fn"] & ~every["tp"] & ~passing["fp"],
        passing["fp"],
        passing["fn"],
        every["fp"],
    ]
    return np.select(kinds, range(1, len(_ERRORS))).astype(np.uint8)
