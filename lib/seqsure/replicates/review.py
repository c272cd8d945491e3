"""What a merge did to its inputs, and what it thinks of them."""

from typing import Any

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.replicates.callsets import HET, HOM
from seqsure.replicates.features import depth_and_balance
from seqsure.replicates.merge import STEPS, Merged

CHANGES = ("rejected", "changed", "promoted")
_SHOWN_SITES = 5000  # shared among the posteriors by their counts,
_LEAST_SHOWN = 8  # though each has this many, since the rare doubtful sites are the ones worth seeing


def overruled(merged: Merged) -> tuple[Ints, Ints]:
    """Sites where a passing call was rejected or changed, or a failed one kept; and which of `CHANGES`."""
    inputs, kept = merged.inputs, merged.kept
    passing = inputs.is_variant & inputs.passed
    other = (inputs.low_allele != merged.low_allele) | (inputs.high_allele != merged.high_allele)
    happened = [
        ~kept & passing.any(axis=0),
        kept & (passing & other).any(axis=0),
        kept & ~(inputs.passed | ~inputs.is_variant).all(axis=0),
    ]
    sites = np.flatnonzero(happened[0] | happened[1] | happened[2])
    return sites, np.argmax([change[sites] for change in happened], axis=0)


def estimated_accuracy(merged: Merged) -> list[dict[str, Any]]:
    """Each callset's expected share of right genotypes, and of the variants that any input found."""
    inputs, rows = merged.inputs, []
    for kind, of_type in inputs.by_type().items():
        het, hom = merged.posterior[HET] * of_type, merged.posterior[HOM] * of_type
        variants = het.sum(dtype=float) + hom.sum(dtype=float)
        for name, state in zip((*inputs.names, "merged"), (*inputs.state, merged.category), strict=True):
            is_het, is_hom = state == HET, state == HOM
            calls = np.count_nonzero((is_het | is_hom) & of_type)
            right = (het * is_het + hom * is_hom).sum(dtype=float)
            rates = {"precision": right / calls if calls else np.nan, "recall": right / max(variants, 1e-9)}
            rows += [{"callset": name, "type": kind, "calls": calls, **rates}] if of_type.any() else []
    return rows


def posterior_sample(merged: Merged) -> dict[str, Floats | Ints]:
    """Up to 13,000 sites. The weights at each posterior add up to the count of all sites that have it."""
    counts = np.bincount(merged.level, minlength=STEPS)
    shown = np.minimum(counts, np.maximum(counts * _SHOWN_SITES // len(merged.level), _LEAST_SHOWN))
    level = np.repeat(np.arange(STEPS), shown)
    rank = np.arange(len(level)) - (np.cumsum(shown) - shown)[level]
    start, end = ((rank + step) * counts[level] // shown[level] for step in (0, 1))
    sites = np.argsort(merged.level, kind="stable")[(np.cumsum(counts) - counts)[level] + start]
    depth, balance = depth_and_balance(merged.inputs.at(sites))
    return {
        "depth": depth.round(1),
        "allele_balance": balance.round(3),
        "posterior": level / STEPS,
        "weight": end - start,
    }
