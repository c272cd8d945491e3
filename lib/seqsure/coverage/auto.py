"""`auto`: many shapes of Poisson mixture, averaged by how probable the histogram makes each."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.likelihood import Binned, Point, Problem, Reach
from seqsure.coverage.mixture import Mixture
from seqsure.coverage.shapes import GENOME_SHAPES, SHAPES, Shape

_MOST_ITEMS = 1e7  # no real histogram follows a model more closely than a sample of this size would
_NEGLIGIBLE = 1e-3  # a weight below this share of the greatest is dropped
_HOPELESS = 25  # a shape this far behind in log evidence cannot be saved by knowing the genome's size
_REACHES = (
    Reach(-0.005, 0.01, 0.35),  # targets, and finished genomes
    Reach(-0.08, 0.04, 0.35),  # a genome with gaps and repeats, such as the human one
    Reach(-0.5, 1.5, 0.3),  # single cells, and captures measured against the whole genome
)


@dataclass(frozen=True)
class _Fit:
    problem: Problem
    point: Point
    log_evidence: float


class Average:
    """The fitted shapes with their weights. `curve` is the estimate, and `draws` gives its uncertainty."""

    def __init__(self, histogram: Histogram, run_length: float = 1, genome_size: int | None = None) -> None:
        """`run_length` neighbouring items carry about as much information as one independent item."""
        self._binned = binned = Binned(histogram)
        self._run_length = run_length
        noise = max(run_length, histogram.distinct / _MOST_ITEMS)
        shapes = GENOME_SHAPES if genome_size else SHAPES
        fits = [fit for shape in shapes for fit in _fit_shape(binned, shape, noise)]
        if (excess := _excess_noise(fits)) > 1:
            self._run_length = noise * excess
            fits = [_fit(replace(fit.problem, noise=noise * excess), fit.point.parameters[0]) for fit in fits]
        if genome_size:
            best = max(fit.log_evidence for fit in fits)
            fits = [
                _fit(replace(fit.problem, genome_size=genome_size, reach=reach), fit.point.parameters[0])
                for fit in fits
                if fit.log_evidence > best - _HOPELESS
                for reach in _REACHES
            ]
        evidence = np.array([fit.log_evidence for fit in fits])
        weights = np.exp(evidence - evidence.max())
        kept = np.flatnonzero(weights > _NEGLIGIBLE)
        self._fits, self._weights = [fits[index] for index in kept], weights[kept] / weights[kept].sum()
        self._items = self._weights @ np.array([fit.point.items[0] for fit in self._fits])
        self.curve = binned.mixture(self._items, binned.observed)

    @property
    def shapes(self) -> dict[str, float]:
        """The weight of each shape, the greatest first."""
        weights: Counter[str] = Counter()
        for fit, weight in zip(self._fits, self._weights, strict=True):
            weights[fit.problem.shape.name + ", bent" * (fit.problem.bend > 0)] += weight
        return {name: round(float(weight), 3) for name, weight in weights.most_common()}

    def draws(self, count: int, random: np.random.Generator, fixed_total: bool) -> Mixture:
        """Approximate posterior draws: refits to perturbed counts under a perturbed prior (Oliver 1996)."""
        shares = np.cumsum(self._weights)
        chosen = np.searchsorted(shares / shares[-1], (np.arange(count) + 0.5) / count)
        counts = np.maximum(self._binned.observed + self._sampling_noise(count, random, fixed_total), 1e-9)
        rows = []
        for index in np.unique(chosen):
            fit, observed = self._fits[index], counts[chosen == index]
            centres = random.standard_normal((len(observed), fit.problem.size + 1))
            start = np.repeat(fit.point.parameters, len(observed), axis=0)
            rows.append(fit.problem.solve(start, observed, centres, steps=15, enough=0.1).items)
        order = random.permutation(count)
        return self._binned.mixture(np.concatenate(rows)[order], counts[order])

    def _sampling_noise(self, count: int, random: np.random.Generator, fixed_total: bool) -> Floats:
        """How the bins would vary if the same items, at the same rates, were sequenced again."""
        chances = self._binned.chances
        spread = np.sqrt(chances @ self._items + 1e-12)
        scaled = chances / spread[:, None]
        correlation = np.eye(len(spread)) - (scaled * self._items) @ scaled.T
        if fixed_total:
            with_total = correlation @ (spread * self._binned.middles)
            correlation -= np.outer(with_total, with_total) / (with_total @ (spread * self._binned.middles))
        variances, vectors = np.linalg.eigh(correlation)
        root = (vectors * np.sqrt(np.maximum(variances, 0))) @ vectors.T
        noise: Floats = random.standard_normal((count, len(spread))) @ root * spread
        return noise * math.sqrt(self._run_length)


def _fit_shape(binned: Binned, shape: Shape, noise: float) -> Iterator[_Fit]:
    """The shape as it is, then bent further and further, each fit starting from the last."""
    tries = [_fit(Problem(binned, shape, 0, noise), np.array(start, float)) for start in shape.starts]
    fit = max(tries, key=lambda fit: fit.log_evidence)
    yield fit
    for bend in list(shape.priors)[1:]:
        problem = Problem(binned, shape, bend, noise)
        start = np.zeros(problem.size)
        start[: fit.problem.size] = fit.point.parameters[0]
        start[problem.own :] *= fit.problem.bend / bend
        yield (fit := _fit(problem, start))


def _fit(problem: Problem, start: Floats) -> _Fit:
    observed, centres = problem.binned.observed[None], np.zeros((1, problem.size + 1))
    point = problem.solve(start[None], observed, centres, steps=60, enough=0.02)
    return _Fit(problem, point, problem.log_evidence(point))


def _excess_noise(fits: list[_Fit]) -> float:
    """By what factor even the closest fit misses the bins more than it should, if beyond chance."""
    observed, noise = fits[0].problem.binned.observed, fits[0].problem.noise
    misfit = min(2 * fit.point.cost[0] - (fit.point.parameters**2).sum() for fit in fits)
    freedom = max(int((observed > noise).sum()) - 3, 2)
    return float(misfit / freedom) if misfit > freedom + 4 * math.sqrt(2 * freedom) else 1
