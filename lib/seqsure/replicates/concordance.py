"""How far callsets agree. Concordance is sites in one category, over sites that any calls variant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints
from seqsure.replicates.callsets import CATEGORIES, HET, HOM, REF, STATES, VARIANT_TYPES, Callsets
from seqsure.replicates.scoring import share

EVERY = "all"  # stands for every callset at once


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    counts: Ints  # (types, the first's states, the second's states), where either is a variant


def pair_tables(callsets: Callsets) -> list[Pair]:
    size, pairs = len(STATES), []
    kind = callsets.is_indel * np.uint8(size * size)
    for one, other in combinations(range(len(callsets.names)), 2):
        cells = kind + callsets.state[one] * np.uint8(size) + callsets.state[other]
        counts = np.bincount(cells, minlength=2 * size * size).reshape(2, size, size)
        variant = np.isin(np.arange(size), [HET, HOM])
        pairs.append(Pair(callsets.names[one], callsets.names[other], counts * (variant[:, None] | variant)))
    return pairs


def is_concordant(callsets: Callsets) -> Bools:
    concordant: Bools = (callsets.category == callsets.category[0]).all(axis=0)
    return concordant


def concordance_rows(callsets: Callsets, pairs: Sequence[Pair]) -> Iterator[dict[str, Any]]:
    """All the callsets together, and then each pair. Each site must be a variant in some callset."""
    concordant, shared = is_concordant(callsets), callsets.is_variant.all(axis=0)
    for index, (kind, of_type) in enumerate(callsets.by_type().items()):
        counts = (int(np.count_nonzero(sites)) for sites in (of_type, concordant & of_type, shared & of_type))
        yield _row(EVERY, EVERY, kind, *counts)
        for pair in pairs:
            both = pair.counts[index, HET : HOM + 1, HET : HOM + 1]
            yield _row(pair.first, pair.second, kind, pair.counts[index].sum(), both.trace(), both.sum())


def genotype_rows(pairs: Sequence[Pair]) -> Iterator[dict[str, Any]]:
    """For each pair, the first's states against the second's."""
    columns = [state.replace(" ", "_") for state in STATES]
    for pair in pairs:
        for kind, table in zip(VARIANT_TYPES, pair.counts, strict=True):
            for state, counts in zip(STATES, table.tolist(), strict=True) if table.any() else ():
                labels = {"first": pair.first, "second": pair.second, "type": kind, "first_says": state}
                yield {**labels, **dict(zip(columns, counts, strict=True))}


def intersections(callsets: Callsets, most: int) -> tuple[Bools, Ints]:
    """The commonest sets of callsets that call a variant, as (sets, callsets), and their sites."""
    sets, counts = np.unique(callsets.supporters, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:most]
    return sets[order, None] >> np.arange(len(callsets.names)) & 1 > 0, counts[order]


def precision_rows(callsets: Callsets, truth: Bytes) -> Iterator[dict[str, Any]]:
    """What truth says of the concordant and the discordant sites. `truth` is each site's category."""
    group = np.where(is_concordant(callsets), callsets.category[0], REF)
    groups = {HET: "concordant heterozygous", HOM: "concordant homozygous", REF: "discordant"}
    for kind, of_type in callsets.by_type().items():
        counts = np.bincount((group * 3 + truth)[of_type], minlength=9).reshape(3, 3)
        for category, name in groups.items():
            row = counts[category]
            right = row[category] if category != REF else row[HET] + row[HOM]
            truly = {f"truly_{label}": count for label, count in zip(CATEGORIES, row.tolist(), strict=True)}
            yield {
                "type": kind,
                "group": name,
                "sites": row.sum(),
                **truly,
                "precision": share(right, row.sum()),
            }


def _row(first: str, second: str, kind: str, sites: int, concordant: int, shared: int) -> dict[str, Any]:
    return {
        "first": first,
        "second": second,
        "type": kind,
        "sites": sites,
        "concordant": concordant,
        "concordance": share(concordant, sites),
        "shared": shared,
        "shared_concordance": share(concordant, shared),
    }
