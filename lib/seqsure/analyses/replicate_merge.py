"""One callset from replicates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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
)
from seqsure.arrays import Ints
from seqsure.errors import DataError
from seqsure.formats.callset_text import (
    evidence_columns,
    genotype_text,
    site_columns,
    write_merged,
    write_parts,
)
from seqsure.formats.tsv import write_table
from seqsure.genome.strings import Strings
from seqsure.replicates.merge import STEPS, Merged, merge
from seqsure.replicates.model import Settings, UnidentifiableError
from seqsure.replicates.review import CHANGES, estimated_accuracy, overruled, posterior_sample

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class MergeResult:
    merged: Merged
    sample: str
    left_out: dict[str, int]
    notes: list[str]

    @cached_property
    def overruled(self) -> tuple[Ints, Ints]:
        return overruled(self.merged)

    @cached_property
    def accuracy(self) -> Rows:
        return estimated_accuracy(self.merged)

    @cached_property
    def posteriors(self) -> dict[str, Any]:
        return posterior_sample(self.merged)

    def calls(self) -> "pd.DataFrame":
        """Every site, with the verdict and each input's evidence."""
        return frame(self._table(np.arange(len(self.merged.inputs))))

    def review(self) -> "pd.DataFrame":
        """The sites at which an input was overruled."""
        return frame(self._review(slice(None)))

    def inputs(self) -> "pd.DataFrame":
        """Each input's estimated precision and recall."""
        return frame(self.accuracy)

    def write(self, folder: Path | str, threads: int = 1) -> None:
        folder = Path(folder)
        write_merged(folder / "merged.vcf.gz", self.merged, self.sample, threads)
        write_table(folder / "inputs.tsv", columns(self.accuracy))
        write_parts(folder / "review.tsv", self._review, len(self.overruled[0]), threads)
        write_table(folder / "posteriors.tsv", self.posteriors)

    def _review(self, rows: slice) -> dict[str, Any]:
        sites, changes = self.overruled
        return self._table(sites[rows], change=Strings.of(CHANGES)[changes[rows]])

    def _table(self, sites: Ints, **more: Strings) -> dict[str, Any]:
        inputs = self.merged.inputs.at(sites)
        verdict = {
            "genotype": genotype_text(self.merged.callset.at(sites), 0),
            "posterior": self.merged.level[sites] / STEPS,
        }
        return {**site_columns(inputs), **more, **verdict, **evidence_columns(inputs)}


def merge_replicates(
    vcfs: Sequence[Path | str],
    *,
    model: str = "auto",
    min_posterior: float = 0.5,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    regions: Path | str | None = None,
    difficult: Path | str | None = None,
    identity_check: bool = True,
    threads: int = 2,
    **settings: Any,
) -> MergeResult:
    """Merge one joint VCF, or a VCF for each replicate. `settings` are fields of `Settings`."""
    loaded = called_sites(
        load_replicates(vcfs, samples=samples, reference=reference, threads=threads), regions
    )
    doubts = require_one_individual(loaded.callsets) if identity_check else []
    hard = regions_for(loaded.callsets, difficult) if difficult else None
    try:
        merged = merge(
            loaded.callsets, model, Settings(difficult=hard, threads=threads, **settings), min_posterior
        )
    except UnidentifiableError as error:
        raise DataError(f"{error}; use --model auto") from None
    sample = loaded.samples[0] if len(set(loaded.samples)) == 1 else "merged"
    return MergeResult(merged, sample, loaded.left_out, [*loaded.notes, *doubts, *merged.notes])
