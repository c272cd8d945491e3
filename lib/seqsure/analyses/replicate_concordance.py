"""How far replicates agree, and whether they are of one individual."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.analyses.replicates import Rows, called_sites, columns, frame, load_replicates, truth_notes
from seqsure.formats.callset_text import evidence_columns, site_columns, write_parts
from seqsure.formats.tsv import write_table
from seqsure.replicates.callsets import Callsets
from seqsure.replicates.concordance import (
    concordance_rows,
    genotype_rows,
    is_concordant,
    pair_tables,
    precision_rows,
)
from seqsure.replicates.evidence import SAMPLE_EVIDENCE
from seqsure.replicates.identity import Identity, check_identity

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Concordance:
    callsets: Callsets
    identities: list[Identity]
    tables: dict[str, Rows]  # concordance, genotypes, identity and, given truth, precision
    left_out: dict[str, int]
    notes: list[str]

    def table(self, name: str = "concordance") -> "pd.DataFrame":
        return frame(self.tables[name])

    def write(self, folder: Path | str, threads: int = 1) -> None:
        for name, rows in self.tables.items():
            write_table(Path(folder) / f"{name}.tsv", columns(rows))
        sites = np.flatnonzero(~is_concordant(self.callsets))

        def discordant(rows: slice) -> dict[str, Any]:
            part = self.callsets.at(sites[rows])
            return {**site_columns(part), **evidence_columns(part)}

        write_parts(Path(folder) / "discordant.tsv", discordant, len(sites), threads)


def measure_concordance(
    vcfs: Sequence[Path | str],
    *,
    truth: Path | str | None = None,
    regions: Path | str | None = None,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    threads: int = 2,
) -> Concordance:
    """Compare the callsets at the sites, within any `regions`, where one of them has a variant."""
    everything = load_replicates(
        vcfs, SAMPLE_EVIDENCE, truth=truth, samples=samples, reference=reference, threads=threads
    )
    loaded = called_sites(everything, regions)
    callsets = loaded.callsets
    pairs, identities = pair_tables(callsets), check_identity(callsets)
    tables = {
        "concordance": list(concordance_rows(callsets, pairs)),
        "genotypes": list(genotype_rows(pairs)),
        "identity": [asdict(pair) for pair in identities],
    }
    if everything.truth:
        category = (everything.truth.category * everything.truth.passed)[0]
        tables["precision"] = list(
            precision_rows(callsets, category[np.searchsorted(everything.truth.key, callsets.key)])
        )
    return Concordance(
        callsets, identities, tables, loaded.left_out, [*loaded.notes, *truth_notes(everything, regions)]
    )
