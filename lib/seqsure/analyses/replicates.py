"""What the replicate analyses share: loading replicates of one individual, and choosing the sites to use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.analyses.callsets import Loaded, load_callsets
from seqsure.arrays import Bools
from seqsure.errors import DataError, UsageError
from seqsure.formats.bed import read_bed
from seqsure.genome.intervals import Regions
from seqsure.genome.variants import Fields
from seqsure.replicates.callsets import Callsets
from seqsure.replicates.evidence import ALL_EVIDENCE
from seqsure.replicates.identity import check_identity, odd_ones
from seqsure.words import listed

if TYPE_CHECKING:
    import pandas as pd

Rows = list[dict[str, Any]]
_ENOUGH_TO_SHARE = 20  # a callset with this many variants shares some with a true replicate


def load_replicates(
    vcfs: Sequence[Path | str],
    fields: Fields = ALL_EVIDENCE,
    *,
    truth: Path | str | None = None,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    threads: int = 1,
) -> Loaded:
    """Two or more callsets, with a variant among them."""
    loaded = load_callsets(vcfs, fields, truth=truth, samples=samples, reference=reference, threads=threads)
    if len(loaded.callsets.names) < 2:
        message = "there is only one callset; give a VCF for each replicate, or one with a sample for each"
        raise UsageError(message, parameter="vcfs")
    if not loaded.callsets.is_variant.any():
        only = f", only {listed(list(loaded.left_out))}" if loaded.left_out else ""
        raise DataError(
            f"no callset has a diploid or haploid SNV or indel{only}; give a germline caller's VCFs"
        )
    return loaded


def called_sites(loaded: Loaded, regions: Path | str | None) -> Loaded:
    """The sites that some callset calls a variant at, within the regions. The others are counted."""
    callsets = loaded.callsets
    wanted = callsets.is_called()
    left_out = {"sites where no callset has a variant": len(callsets) - int(np.count_nonzero(wanted))}
    if regions:
        inside = within(callsets, regions)
        left_out["sites outside the regions"] = int(np.count_nonzero(wanted & ~inside))
        wanted &= inside
        if not wanted.any():
            raise DataError(
                "no variant lies in these regions; check that they are the targets", path=Path(regions)
            )
    left_out = loaded.left_out | {reason: count for reason, count in left_out.items() if count}
    return replace(loaded, callsets=callsets.at(wanted), truth=None, left_out=left_out)


def within(callsets: Callsets, bed: Path | str | None) -> Bools:
    """Which sites lie in a BED file's regions; all do if there is none."""
    return callsets.inside(regions_for(callsets, bed)) if bed else np.ones(len(callsets), np.bool_)


def regions_for(callsets: Callsets, bed: Path | str) -> Regions:
    regions = read_bed(Path(bed))
    if not any(len(regions.on(contig)) for contig in callsets.contigs):
        theirs, ours = listed(list(regions.by_contig), 3), listed(list(callsets.contigs), 3)
        message = f"no region (on {theirs}) lies on the calls' contigs ({ours}); is it for another genome?"
        raise DataError(message, path=Path(bed))
    return regions


def truth_notes(loaded: Loaded, regions: Path | str | None, targets: Path | str | None = None) -> list[str]:
    """What would make scores mislead. Truth on other contigs than the calls' is refused."""
    calls, truth = loaded.callsets, loaded.truth
    if not truth:
        return []
    called, true = (each.contigs_with(each.is_called()) for each in (calls, truth))
    if called and not set(called) & set(true):
        raise DataError(
            f"the calls (on {listed(called, 3)}) and the truth (on {listed(true, 3) or 'none'}) "
            "have variants on no contig in common; give the truth for this genome and these contigs"
        )
    notes = []
    if not regions:
        notes.append(
            "No confident regions were given (--regions), so every call that the truth lacks counts as false."
        )
    if uncalled := set(true) - set(called):
        scored = truth.is_variant[0] & within(truth, regions) & within(truth, targets)
        if missed := [contig for contig in truth.contigs_with(scored) if contig in uncalled]:
            notes.append(
                f"Nothing is called on {listed(missed, 3)}, so the true variants there count as missed."
            )
    return notes


def require_one_individual(callsets: Callsets) -> list[str]:
    """Refuse callsets of different individuals. Returns a note if there is too little to tell by."""
    identities = check_identity(callsets)
    if odd := odd_ones(callsets.names, identities):
        pair = next(pair for pair in identities if pair.verdict == "different")
        remedy = (
            f"leave out {listed(odd)}" if len(callsets.names) - len(odd) > 1 else "look for a swapped sample"
        )
        raise DataError(
            f"{pair.first} and {pair.second} are not one individual: {pair.evidence}; "
            f"{remedy}, or give --no-identity-check"
        )
    matched = {name for pair in identities if pair.verdict == "same" for name in (pair.first, pair.second)}
    unmatched = [name for name in callsets.names if name not in matched]
    for name in unmatched:
        row = callsets.names.index(name)
        supporters = callsets.supporters[callsets.is_variant[row]]
        if len(supporters) >= _ENOUGH_TO_SHARE and (supporters == 1 << row).all():
            raise DataError(
                f"none of the {len(supporters):,} variants of {name} is in another callset, so it is of "
                "other regions or another genome build; leave it out, or give --no-identity-check"
            )
    return [f"Too few sure SNVs are shared to rule out a swap of {listed(unmatched)}."] if unmatched else []


def columns(rows: Rows, names: Sequence[str] = ()) -> dict[str, list[Any]]:
    """Rows as a table that can be written. `names` are its columns, if not the first row's."""
    return {name: [row.get(name, np.nan) for row in rows] for name in names or rows[0]}


def frame(table: "Rows | Mapping[str, Any]") -> "pd.DataFrame":
    import pandas as pd

    if isinstance(table, list):
        return pd.DataFrame(table)
    return pd.DataFrame(
        {name: values.tolist() if hasattr(values, "ends") else values for name, values in table.items()}
    )
