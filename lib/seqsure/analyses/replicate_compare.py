"""Every model on one set of replicates, beside the replicates themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.analyses.replicates import (
    Rows,
    called_sites,
    columns,
    frame,
    load_replicates,
    regions_for,
    require_one_individual,
    truth_notes,
    within,
)
from seqsure.arrays import Bools, Bytes
from seqsure.formats.tsv import write_table
from seqsure.progress import report_progress
from seqsure.replicates.callsets import CATEGORIES, Callsets
from seqsure.replicates.merge import MODELS, merge
from seqsure.replicates.model import Settings, UnidentifiableError
from seqsure.replicates.scoring import Rule, outcomes, share, unfiltered_scores

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("callset", "kind", "type", "sites", *CATEGORIES, "log_likelihood", "bic")
_SCORE_COLUMNS = ("tp", "fp", "fn", "tn", "precision", "recall", "f1", "accuracy")
_EFFECT_COLUMNS = (
    "type",
    "covariates",
    "bic",
    "covariate",
    "class",
    "against",
    "log_odds_per_unit",
    "p_value",
)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    rows: Rows
    rule: Rule | None  # None without truth
    fits: dict[str, Any]
    left_out: dict[str, int]
    notes: list[str]

    def table(self) -> "pd.DataFrame":
        return frame(self._columns())

    def write(self, folder: Path | str) -> None:
        write_table(Path(folder) / "models.tsv", self._columns())
        write_table(Path(folder) / "covariates.tsv", columns(list(self._effects()), _EFFECT_COLUMNS))

    def _columns(self) -> dict[str, list[Any]]:
        return columns(self.rows, (*_COLUMNS, *(_SCORE_COLUMNS if self.rule else ())))

    def _effects(self) -> Iterator[dict[str, Any]]:
        for kind, fit in self.fits.get("lca-covariates", {}).items():
            for candidate in fit.get("candidates", ()):
                baseline, *classes = candidate["classes"]
                model = {"type": kind, "covariates": "+".join(candidate["effects"]), "bic": candidate["bic"]}
                for covariate, effect in candidate["effects"].items():
                    for name, slope in zip(classes, effect["log_odds_per_unit"][1:], strict=True):
                        labels = {"covariate": covariate, "class": name, "against": baseline}
                        yield {**model, **labels, "log_odds_per_unit": slope, "p_value": effect["p_value"]}


def compare_models(
    vcfs: Sequence[Path | str],
    *,
    truth: Path | str | None = None,
    regions: Path | str | None = None,
    models: Sequence[str] = (),
    rule: Rule = "category",
    fit_in_regions: bool = False,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    difficult: Path | str | None = None,
    identity_check: bool = True,
    threads: int = 2,
    **settings: Any,
) -> Comparison:
    """Fit `models` (by default all) without sight of truth, and count within `regions`. FILTER is ignored."""
    everything = load_replicates(vcfs, truth=truth, samples=samples, reference=reference, threads=threads)
    counted_sites = called_sites(everything, regions)
    inputs = (counted_sites if fit_in_regions else called_sites(everything, None)).callsets
    doubts = require_one_individual(inputs) if identity_check else []
    chosen = Settings(
        difficult=regions_for(inputs, difficult) if difficult else None, threads=threads, **settings
    )
    true_calls = everything.truth.at(within(everything.truth, regions)) if everything.truth else None
    counter = _Counter(counted_sites.callsets, true_calls, rule)

    rows = [*counter.truth_rows(), *counter.rows(inputs, "input")]
    fits, notes = {}, [*everything.notes, *doubts, *truth_notes(everything, regions)]
    for number, model in enumerate(names := list(dict.fromkeys(models or MODELS))):
        report_progress("Fitting the models", number / len(names))
        try:
            merged = merge(inputs, model, chosen)
        except UnidentifiableError as error:
            notes.append(f"{error}.")
            continue
        fits[model] = merged.fits
        notes += merged.notes
        for row in counter.rows(merged.callset, "model"):
            if (fit := merged.fits[row["type"]])["model"] == model:
                rows.append(row | {"log_likelihood": fit["log_likelihood"], "bic": fit["bic"]})
    rows.sort(key=lambda row: row["type"] != "snv")
    return Comparison(
        rows=rows, rule=rule if truth else None, fits=fits, left_out=counted_sites.left_out, notes=notes
    )


@dataclass(frozen=True)
class _Counter:
    """Counts categories at the called sites within the regions, and scores them against the truth there."""

    sites: Callsets
    truth: Callsets | None  # at those sites, and at the true variants that no input found
    rule: Rule

    def truth_rows(self) -> Iterator[dict[str, Any]]:
        if self.truth:
            here = self._here(self.truth)
            for kind, of_type in self._types():
                yield _shares("truth", "truth", kind, (here.category * here.passed)[0, of_type])

    def rows(self, calls: Callsets, role: str) -> Iterator[dict[str, Any]]:
        calls = self._here(calls)
        outcome = outcomes(calls, self._here(self.truth)) if self.truth else None
        for kind, of_type in self._types():
            for row, name in enumerate(calls.names):
                shares = _shares(name, role, kind, calls.category[row, of_type])
                if outcome is not None:
                    shares |= unfiltered_scores(outcome[row, of_type], self.rule, self._unseen(kind))
                yield shares

    def _unseen(self, kind: str) -> int:
        assert self.truth is not None
        whole, seen = (
            np.count_nonzero(t.is_variant & t.passed & t.by_type()[kind])
            for t in (self.truth, self._here(self.truth))
        )
        return int(whole - seen)

    def _here(self, callsets: Callsets) -> Callsets:
        return (
            callsets
            if len(callsets) == len(self.sites)
            else callsets.at(np.searchsorted(callsets.key, self.sites.key))
        )

    def _types(self) -> list[tuple[str, Bools]]:
        return [(kind, of_type) for kind, of_type in self.sites.by_type().items() if of_type.any()]


def _shares(name: str, role: str, kind: str, category: Bytes) -> dict[str, Any]:
    counts = np.bincount(category, minlength=3)
    shares = {label: share(count, len(category)) for label, count in zip(CATEGORIES, counts, strict=True)}
    return {"callset": name, "kind": role, "type": kind, "sites": len(category), **shares}
