"""KAMILA (Foss et al. 2016): k-means for continuous variables, with a multinomial for categorical ones.

A site goes to the cluster with the greatest ln f(‖x − μ_k‖) + Σ_q ln θ_qk(level), where f is a kernel
estimate of the radial density. The details follow the R package's, so that its runs can be repeated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.replicates.callsets import CATEGORIES, Callsets
from seqsure.replicates.features import (
    Features,
    by_category,
    has_three_clusters,
    name_clusters,
    no_three_clusters,
    one_hot,
    paper_features,
)
from seqsure.replicates.model import Fit, Settings, normalised, spread

COVARIATES = ("DP", "AB", "QD")
_GRID = 401  # points of the density estimate
_LINEAR_POINTS = 20  # the first of them, where dividing by a small radius would magnify noise
_SMOOTHING = 0.025  # of the level probabilities
_LEAST_ROUNDS, _MOST_ROUNDS = 3, 25
_STARTS, _TRIAL_SITES = 30, 5000  # every start runs on a small sample,
_FINALISTS, _SAMPLE = 2, 100_000  # and the best distinct ends again on a large one


class Mixed(NamedTuple):
    values: Floats  # (variables, sites), standardised
    levels: Bytes  # (variables, sites), counted from 0

    def sample(self, most: int) -> "Mixed":
        sites = spread(self.values.shape[1], most)
        return Mixed(self.values.take(sites, axis=1), self.levels.take(sites, axis=1))


@dataclass(frozen=True)
class Clusters:
    centres: Floats
    level_probabilities: Sequence[Floats]  # (clusters, levels) for each categorical variable
    labels: Ints
    objective: float
    log_likelihood: float
    rounds: int


def fit_kamila(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    features = paper_features(callsets, sites, settings, COVARIATES)
    features.need(3 * (len(features.covariates) + 2 * len(callsets.names)), "AB", "QD")
    difficult = callsets.inside(settings.difficult)[sites] if settings.difficult else None
    mixed = mixed_data(features, difficult, settings.max_depth)
    best = best_clusters(mixed, settings.seed)
    names = name_clusters(one_hot(best.labels), features.sample(_SAMPLE), settings)
    scores = _scores(mixed, best.centres, best.level_probabilities)[0]
    membership, labels = normalised(scores)[0], scores.argmax(axis=0)
    clusters = [
        {"category": CATEGORIES[name], "share": share, "standardised_centre": centre}
        for name, share, centre in zip(
            names, np.bincount(labels, minlength=3) / len(sites), best.centres, strict=True
        )
    ]
    return Fit(
        category=names[labels].astype(np.uint8),
        posterior=by_category(membership, names),
        parameters={
            "covariates": list(features.covariates),
            "objective": best.objective,
            "classes": clusters,
        },
    )


def mixed_data(features: Features, difficult: Bools | None, max_depth: float) -> Mixed:
    """Variables that do not vary are left out, and levels that never occur."""
    caps = [[max_depth if name == "DP" else np.inf] for name in features.covariates]
    values = np.minimum(features.matrix(list(features.covariates)), caps)
    values = values[np.ptp(values, axis=1) > 0]
    values = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, ddof=1, keepdims=True)
    columns = [*features.responses, *([] if difficult is None else [difficult.astype(np.uint8)])]
    levels = [(np.cumsum(np.bincount(column) > 0) - 1).astype(np.uint8)[column] for column in columns]
    return Mixed(
        values, np.array([column for column in levels if column.any()], np.uint8).reshape(-1, len(features))
    )


def best_clusters(mixed: Mixed, seed: int) -> Clusters:
    """The random start with the greatest objective. Its labels are those of a sample of the sites."""
    rng, trial, sample = np.random.default_rng(seed), mixed.sample(_TRIAL_SITES), mixed.sample(_SAMPLE)
    low, high = trial.values.min(axis=1), trial.values.max(axis=1)
    ends = {}
    for _ in range(_STARTS):
        probabilities = [rng.dirichlet(np.ones(column.max() + 1), 3) for column in mixed.levels]
        if clusters := run_kamila(trial, rng.uniform(low, high, (3, len(low))), probabilities):
            ends[round(clusters.objective, 6)] = clusters
    finalists = (ends[objective] for objective in sorted(ends, reverse=True)[:_FINALISTS])
    runs = [run for end in finalists if (run := run_kamila(sample, end.centres, end.level_probabilities))]
    if not runs:
        raise no_three_clusters()
    return max(runs, key=lambda run: run.objective)


def run_kamila(mixed: Mixed, centres: Floats, level_probabilities: Sequence[Floats]) -> Clusters | None:
    """One run from a start; None if it ends with a cluster that is too small."""
    labels: Ints = np.zeros(0, np.int64)
    for rounds in range(1, _MOST_ROUNDS + 1):
        scores, distances, categorical = _scores(mixed, centres, level_probabilities)
        earlier, labels = labels, np.where(scores[2] > scores[:2].max(axis=0), 2, scores[1] > scores[0])
        sizes = np.bincount(labels, minlength=3)
        if not sizes.all():
            return None
        centres = np.array([np.bincount(labels, column) / sizes for column in mixed.values]).T
        level_probabilities = [
            _smoothed(np.bincount(labels * old.shape[1] + column, minlength=old.size).reshape(old.shape))
            for column, old in zip(mixed.levels, level_probabilities, strict=True)
        ]
        if rounds >= _LEAST_ROUNDS and np.array_equal(labels, earlier):
            break
    if not has_three_clusters(sizes / len(labels)):
        return None
    within = distances[labels, np.arange(len(labels))].sum()
    total = _distances(mixed.values, mixed.values.mean(axis=1)[None]).sum()
    ratio = within / (total - within) if total > within else 100
    objective = ratio * (categorical.max(axis=0).sum() if len(mixed.levels) else -1)
    return Clusters(
        centres, level_probabilities, labels, float(objective), float(scores.max(axis=0).sum()), rounds
    )


def _scores(
    mixed: Mixed, centres: Floats, level_probabilities: Sequence[Floats]
) -> tuple[Floats, Floats, Floats]:
    """Each (cluster, site)'s score, its distance, and the categorical part of its score."""
    distances = _distances(mixed.values, centres)
    step = distances.max() / (_GRID - 1)
    density = _radial_density(distances.min(axis=0), step, len(mixed.values))
    categorical = np.zeros_like(distances)
    for column, probabilities in zip(mixed.levels, level_probabilities, strict=True):
        categorical += np.log(probabilities).take(column, axis=1)
    scores = np.empty_like(distances)
    for row, distance in zip(scores, distances, strict=True):
        below, above = _between_points(distance, step)
        row[:] = np.log(np.maximum(density[below] + np.diff(density)[below] * above, 1e-300))
    return scores + categorical, distances, categorical


def _distances(values: Floats, centres: Floats) -> Floats:
    squares = np.zeros((len(centres), values.shape[1]))
    for column, coordinates in zip(values, centres.T, strict=True):
        squares += (column - coordinates[:, None]) ** 2
    return np.sqrt(squares, out=squares)


def _between_points(radii: Floats, step: float) -> tuple[Ints, Floats]:
    """The grid point below each radius, and how far it is to the next."""
    place = radii / step
    below = np.minimum(place.astype(np.int64), _GRID - 2)
    return below, place - below


def _radial_density(radii: Floats, step: float, dimensions: int) -> Floats:
    """A binned Gaussian estimate with Silverman's bandwidth, divided by the area of each radius's sphere."""
    quartiles = np.interp(np.array([0.25, 0.75]) * (len(radii) - 1), np.arange(len(radii)), np.sort(radii))
    width = 0.9 * (min(radii.std(ddof=1), np.ptp(quartiles) / 1.34) or radii.std() or 1) * len(radii) ** -0.2
    below, above = _between_points(radii, step)
    counts = np.bincount(below, 1 - above, _GRID) + np.bincount(below + 1, above, _GRID)
    reach = min(int(4 * width / step), _GRID)
    bell = np.exp(-((np.arange(-reach, reach + 1) * step / width) ** 2) / 2)
    density = np.convolve(counts, bell / (bell.sum() * step * len(radii)))[reach : reach + _GRID]
    density[density <= 0] = density[density > 0].min() / 100
    density[:_LINEAR_POINTS] = np.linspace(0, density[_LINEAR_POINTS - 1], _LINEAR_POINTS)
    density[1:] = np.minimum(density[1:] / (np.arange(1, _GRID) * step) ** (dimensions - 1), 1)
    scaled: Floats = density / (step * density.sum())
    return scaled


def _smoothed(counts: Ints) -> Floats:
    """Level probabilities from a (clusters, levels) table that lends a little to each neighbouring cell."""
    table = (1 - _SMOOTHING) * counts + _SMOOTHING * (counts.sum(axis=0) - counts) / (len(counts) - 1)
    totals = table.sum(axis=1, keepdims=True)
    probabilities: Floats = (
        (1 - _SMOOTHING) * table + _SMOOTHING * (totals - table) / (table.shape[1] - 1)
    ) / totals
    return probabilities
