"""The unsupervised random forest (Shi and Horvath 2006), extended to label every site.

Trees learn to tell a sample of sites from a copy whose columns are shuffled apart. Two sites are as near as
the share of trees that put them in one leaf, and Ward's method clusters the sample by √(1 − proximity).
Every other site takes the cluster of the sampled sites in its leaves.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.kernels import kernel
from seqsure.parallel import ordered_map
from seqsure.progress import report_progress
from seqsure.replicates.callsets import CATEGORIES, Callsets
from seqsure.replicates.features import (
    by_category,
    has_three_clusters,
    name_clusters,
    no_three_clusters,
    one_hot,
    paper_features,
)
from seqsure.replicates.model import Fit, Settings, spread
from seqsure.replicates.trees import Tree, grow_tree

COVARIATES = ("DP", "AB", "QD", "GQ", "MQ")
SAMPLE = 10_000  # the paper's; their proximities take 400 MB
_LABELLING_TREES = 50  # enough for a vote among three clusters, and each costs a pass over all sites
_SITES_AT_ONCE, _TREES_AT_ONCE, _ROWS_AT_ONCE = 50_000, 200, 500


def fit_forest(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    features = paper_features(callsets, sites, settings, COVARIATES)
    features.need(len(features.covariates) + len(callsets.names), "AB", "QD")
    difficult = [callsets.inside(settings.difficult)[sites]] if settings.difficult else []
    table = np.stack(
        [*features.responses, *features.covariates.values(), *difficult], axis=1, dtype=np.float32
    )
    sample = spread(len(sites), SAMPLE)
    labels, trees = cluster_sample(table[sample], settings)
    if not has_three_clusters(np.bincount(labels, minlength=3) / len(labels)):
        raise no_three_clusters()

    names = name_clusters(one_hot(labels), features[sample], settings)
    posterior = by_category(_votes(table, table[sample], labels, trees, settings.threads), names)
    category = posterior.argmax(axis=0).astype(np.uint8)
    category[sample] = names[labels]
    shares = np.bincount(labels) / len(labels)
    clusters = [
        {"category": CATEGORIES[name], "share": share} for name, share in zip(names, shares, strict=True)
    ]
    parameters = {"covariates": list(features.covariates), "sampled_sites": len(sample), "classes": clusters}
    return Fit(category=category, posterior=posterior, parameters=parameters)


def cluster_sample(table: Floats, settings: Settings) -> tuple[Ints, list[Tree]]:
    """Three clusters of a (sites, variables) table of float32, and some of the trees."""
    squares, trees = squared_distances(table, settings)
    return ward_clusters(squares, 3), trees


def squared_distances(table: Floats, settings: Settings) -> tuple[Floats, list[Tree]]:
    """1 − proximity for each pair of sites, and some of the trees."""
    together, kept = np.zeros((len(table), len(table)), np.float32), list[Tree]()
    grown = _grow(table, settings)
    for done in range(0, settings.trees, _TREES_AT_ONCE):
        report_progress("Growing the forest", done / settings.trees)
        trees, mates = zip(*islice(grown, _TREES_AT_ONCE), strict=True)
        kept += trees[: _LABELLING_TREES - len(kept)]
        count = partial(_count_pairs, np.stack(mates), together)
        list(ordered_map(count, range(0, len(table), _ROWS_AT_ONCE), settings.threads))
    together /= -settings.trees
    together += 1
    return together, kept


def ward_clusters(squares: Floats, clusters: int) -> Ints:
    """Ward's clusters from squared distances, which are used up: scipy's takes four times the memory."""
    count = len(squares)
    merges, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    _nearest_neighbour_chain(squares, np.ones(count), np.empty(count, np.int64), merges, heights)
    labels = np.arange(count)
    for merge in np.sort(np.argsort(heights, kind="stable")[: count - clusters])[::-1]:
        labels[merges[merge, 1]] = labels[merges[merge, 0]]
    return np.unique(labels, return_inverse=True)[1]


def _grow(table: Floats, settings: Settings) -> Iterator[tuple[Tree, Ints]]:
    """Each tree and its `_leaf_mates`. As in R's randomForest, each has a synthetic copy of its own."""
    count = len(table)
    is_real = np.arange(2 * count) < count
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in table.T]).astype(
        np.uint16
    )

    def grow(number: int) -> tuple[Tree, Ints]:
        rng = np.random.default_rng([settings.seed, number])
        drawn = rng.integers(count, size=table.shape)
        both, ranked = (np.vstack([real, np.take_along_axis(real, drawn, axis=0)]) for real in (table, ranks))
        tree = grow_tree(both, ranked, is_real, rng)
        return tree, _leaf_mates(tree.leaves(table))

    return ordered_map(grow, range(settings.trees), settings.threads)


def _votes(table: Floats, sample: Floats, labels: Ints, trees: list[Tree], threads: int) -> Floats:
    """(clusters, sites): the mean, over trees, of each cluster's share of the sampled sites in the leaf."""
    shares = []
    for tree in trees:
        counts = np.bincount(tree.leaves(sample) * 3 + labels, minlength=len(tree.child) * 3).reshape(-1, 3)
        shares.append((counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).astype(np.float32))

    def vote(start: int) -> Floats:
        rows = table[start : start + _SITES_AT_ONCE]
        votes = np.full((len(rows), 3), 0.1, np.float32)
        for tree, share in zip(trees, shares, strict=True):
            votes += share.take(tree.leaves(rows), axis=0)
        report_progress("Labelling sites", start / len(table))
        return votes / votes.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    return np.concatenate(list(ordered_map(vote, range(0, len(table), _SITES_AT_ONCE), threads))).T


def _leaf_mates(leaves: Ints) -> Ints:
    """Three rows: the sites in order of their leaves, and where in that each one's leaf starts and ends."""
    sizes = np.bincount(leaves)
    ends = sizes.cumsum()
    return np.array([np.argsort(leaves, kind="stable"), (ends - sizes)[leaves], ends[leaves]], np.uint16)


@kernel
def _count_pairs(mates: Ints, together: Floats, first: int) -> None:
    """A row at a time, so that it stays in the processor's cache through all the trees."""
    for site in range(first, min(first + _ROWS_AT_ONCE, len(together))):
        for tree in range(len(mates)):
            for at in range(mates[tree, 1, site], mates[tree, 2, site]):
                together[site, mates[tree, 0, np.uint64(at)]] += 1


@kernel
def _nearest_neighbour_chain(
    squares: Floats, sizes: Floats, chain: Ints, merges: Ints, heights: Floats
) -> None:
    """Murtagh's algorithm, with Lance and Williams's update. A merge keeps the lower of its numbers."""
    length = 0
    for merge in range(len(merges)):
        if length == 0:
            chain[0], length = 0, 1
        while True:
            one = chain[length - 1]
            nearest = chain[length - 2] if length > 1 else -1
            for other in range(len(sizes)):
                if (
                    sizes[other]
                    and other != one
                    and (nearest < 0 or squares[one, other] < squares[one, nearest])
                ):
                    nearest = other
            if length > 1 and nearest == chain[length - 2]:
                break
            chain[length], length = nearest, length + 1
        kept, gone, length = min(one, nearest), max(one, nearest), length - 2
        merges[merge, 0], merges[merge, 1], heights[merge] = kept, gone, squares[kept, gone]
        for other in range(len(sizes)):
            if sizes[other]:
                total = (sizes[kept] + sizes[other]) * squares[kept, other] - sizes[other] * heights[merge]
                total += (sizes[gone] + sizes[other]) * squares[gone, other]
                squares[kept, other] = squares[other, kept] = total / (
                    sizes[kept] + sizes[gone] + sizes[other]
                )
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
