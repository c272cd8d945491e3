"""How well a shape of rates explains a histogram, and the parameters at which it does best."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammainc, gammaincc, xlogy

from seqsure.arrays import Floats
from seqsure.coverage.classical import fit_poisson
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.mixture import Mixture, spread_over
from seqsure.coverage.shapes import Shape

_FINE_STEP = 0.02  # between the log rates of a finished mixture
_COARSE_STEP = 7  # fine steps between the nodes at which a shape is evaluated, away from the typical rate
_RAREST = 1e-4  # of the pilot's or the typical rate, whichever is less: rarer items count as out of reach
_EXACT_UP_TO = 12  # higher counts are put in bins...
_BIN_RATIO = 1.1  # ...each this much wider than the last
_LEAST_CUT = 30  # a count above this, and above four typical ones, is its own estimate of the item's rate
_BEND_LENGTH = 2.5  # in log rate, of the Matérn process by which a shape may bend
_BEND_TERMS = 24
_TINY = 1e-200
_DIFFERENCE = 1e-6  # the step of numerical derivatives


class Binned:
    """A histogram in bins, with the chance that an item of each rate falls in each bin."""

    def __init__(self, histogram: Histogram) -> None:
        cut = max(_LEAST_CUT, 4 * histogram.typical_count)
        low = histogram.counts <= cut
        fitted = Histogram(histogram.counts[low], histogram.items[low])
        ratios = np.arange(math.ceil(math.log(cut / _EXACT_UP_TO, _BIN_RATIO)))
        edges = np.unique([*range(1, _EXACT_UP_TO), *np.round(_EXACT_UP_TO * _BIN_RATIO**ratios), cut + 1])
        self.middles: Floats = (edges[:-1] + edges[1:] - 1) / 2
        self.observed: Floats = np.histogram(fitted.counts, edges, weights=fitted.items.astype(float))[0]

        centre = math.log(fit_poisson(fitted).rate)
        lowest, highest = min(centre, 0) + math.log(_RAREST), math.log(2 * cut)
        nodes = np.array([*-_ladder(centre - lowest)[:0:-1], *_ladder(highest - centre)])
        last = max(nodes[-1], (math.log(histogram.counts[-1]) - centre) / _FINE_STEP + 1)
        steps = np.arange(nodes[0], last + 1)
        self.nodes: Floats = nodes * _FINE_STEP
        self.log_rates: Floats = centre + steps * _FINE_STEP
        tents = np.array([np.interp(steps, nodes, row, right=0) for row in np.eye(len(nodes))])
        self.log_widths: Floats = np.log(tents.sum(axis=1))
        tents /= tents.sum(axis=1, keepdims=True)

        rates, starts = np.exp(self.log_rates), edges[:, None]
        above, below = gammainc(starts, rates), gammaincc(starts, rates)
        chances = np.where(rates < starts[:-1], above[:-1] - above[1:], below[1:] - below[:-1])
        self._fine_chances, self._unseen, self._tents = chances, below[0], tents
        self.chances: Floats = np.maximum(chances @ tents.T, _TINY)  # bins × nodes
        self.seen: Floats = self.chances.sum(axis=0)
        self.within_cut: Floats = tents @ below[-1]
        self.abundant = spread_over(
            self.log_rates, np.log(histogram.counts[~low]), histogram.items[~low] * 1.0
        )

    @cached_property
    def bends(self) -> Floats:
        """The leading terms of a Matérn (5/2) process over the nodes."""
        knots = np.linspace(self.nodes[0], self.nodes[-1], 2 * _BEND_TERMS)

        def covariance(places: Floats) -> Floats:
            distance = math.sqrt(5) * abs(places[:, None] - knots) / _BEND_LENGTH
            return np.asarray((1 + distance + distance**2 / 3) * np.exp(-distance))

        variances, vectors = np.linalg.eigh(covariance(knots))
        vectors *= np.sign(vectors[0])  # so that draws do not depend on the linear algebra library
        return np.asarray(covariance(self.nodes) @ (vectors / np.sqrt(variances))[:, -_BEND_TERMS:])

    def mixture(self, items: Floats, observed: Floats) -> Mixture:
        """The rates of the items, given a fitted shape and the bin in which each was seen (Bayes' rule).

        In a deep pilot this follows the histogram wherever the shape does not.
        """
        prior = items @ self._tents
        surplus = observed / (prior @ self._fine_chances.T + _TINY)
        return Mixture(self.log_rates, prior * (self._unseen + surplus @ self._fine_chances) + self.abundant)


def _ladder(span: float) -> Floats:
    """Nodes from zero, in fine steps, close at first so that a narrow shape is resolved."""
    nodes = [0]
    while nodes[-1] * _FINE_STEP < span:
        nodes.append(nodes[-1] + min(1 + nodes[-1] // 6, _COARSE_STEP))
    return np.array(nodes, float)


@dataclass(frozen=True)
class Reach:
    """A belief about the log of the share of the genome that reads can reach: normal, and never above 0."""

    mean: float
    deviation: float
    prior: float


_OVERSHOOT = 0.002  # the softness of the wall that keeps the reachable positions within the genome


@dataclass(frozen=True)
class Point:
    """A batch of parameter vectors, and what each implies."""

    parameters: Floats
    items: Floats  # at each node
    expected: Floats  # in each bin
    log_share: Floats  # of the genome
    cost: Floats  # the negative log posterior


@dataclass(frozen=True)
class Problem:
    """A shape, bent by a process of size `bend`, to be fitted to counts with variance `noise` × mean."""

    binned: Binned
    shape: Shape
    bend: float
    noise: float
    genome_size: float = 1
    reach: Reach | None = None

    @property
    def own(self) -> int:
        """How many of the parameters are the shape's; the rest bend it."""
        return len(self.shape.starts[0])

    @property
    def size(self) -> int:
        return self.own + _BEND_TERMS * (self.bend > 0)

    def solve(self, start: Floats, observed: Floats, centres: Floats, steps: int, enough: float) -> Point:
        """Minimise each row's cost by Levenberg-Marquardt, until no step is expected to gain `enough`.

        `centres` are the means of the prior: one for each parameter, and last one for the reach.
        """
        point = self._evaluate(start, observed, centres)
        damping = np.full((len(start), 1, 1), 1.0)
        for _ in range(steps):
            gradient, curvature, slopes = self._derivatives(point, observed, centres)
            inverse = np.linalg.inv(curvature + damping * np.eye(self.size))
            step = -(inverse @ gradient[..., None])[..., 0]
            if (-(step * gradient).sum(axis=1) * (1 + damping[:, 0, 0]) < enough).all():
                break
            step /= np.maximum(abs(step).max(axis=1, keepdims=True), 1)
            trial = self._evaluate(point.parameters + step, observed, centres)
            if (trial.cost > point.cost).any():
                # The valley is narrow and curved: undo what the step did to the counts beyond first order.
                drift = np.log(trial.expected / point.expected) - (slopes @ step[..., None])[..., 0]
                pull = (drift * self._weights(point, observed))[:, None] @ slopes
                step = step - (pull @ inverse)[:, 0]
                trial = _better(
                    trial, self._evaluate(point.parameters + np.clip(step, -1, 1), observed, centres)
                )
            damping = np.where((trial.cost < point.cost)[:, None, None], damping / 5, damping * 6 + 0.3)
            point = _better(point, trial)
        return point

    def log_evidence(self, point: Point) -> float:
        """Laplace's approximation to the marginal likelihood, times the prior, at a single best point."""
        _, curvature, _ = self._derivatives(point, self.binned.observed[None], np.zeros((1, self.size + 1)))
        prior = self.shape.priors[self.bend] * (self.reach.prior / self.reach.deviation if self.reach else 1)
        return float(math.log(prior) - point.cost[0] - np.linalg.slogdet(curvature[0])[1] / 2)

    def _own_density(self, parameters: Floats) -> Floats:
        return self.shape.log_density(self.binned.nodes, *(parameters[..., i, None] for i in range(self.own)))

    def _evaluate(self, parameters: Floats, observed: Floats, centres: Floats) -> Point:
        binned = self.binned
        log_items = self._own_density(parameters) + binned.log_widths
        if self.bend:
            log_items += self.bend * parameters[:, self.own :] @ binned.bends.T
        items = np.exp(np.maximum(log_items - log_items.max(axis=1, keepdims=True), -200))
        items *= (observed.sum(axis=1) / (items @ binned.seen))[:, None]
        expected = items @ binned.chances.T + _TINY
        log_share = np.log((items @ binned.within_cut + binned.abundant.sum()) / self.genome_size)
        cost = xlogy(observed, observed / expected).sum(axis=1) / self.noise
        cost += ((parameters - centres[:, :-1]) ** 2).sum(axis=1) / 2
        if self.reach:
            cost += ((log_share - self.reach.mean) / self.reach.deviation - centres[:, -1]) ** 2 / 2
            cost += (np.maximum(log_share, 0) / _OVERSHOOT) ** 2 / 2
        return Point(parameters, items, expected, log_share, cost)

    def _weights(self, point: Point, observed: Floats) -> Floats:
        return (point.expected + observed) / (2 * self.noise)

    def _derivatives(self, point: Point, observed: Floats, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """The cost's gradient and Gauss-Newton curvature, and the slopes of the log expected counts."""
        binned, own = self.binned, point.parameters[:, None, : self.own]
        nudged = self._own_density(own + _DIFFERENCE * np.eye(self.own + 1, self.own))
        effects = (nudged[:, :-1] - nudged[:, -1:]) / _DIFFERENCE
        if self.bend:
            bends = np.broadcast_to(self.bend * binned.bends.T, (len(own), _BEND_TERMS, len(binned.nodes)))
            effects = np.concatenate([effects, bends], axis=1)
        effects = effects * np.where(point.items > 1e-30, point.items, 0)[:, None]
        scaling = effects @ binned.seen / observed.sum(axis=1, keepdims=True)
        slopes = (effects @ binned.chances.T / point.expected[:, None] - scaling[..., None]).swapaxes(1, 2)
        misfit = (point.expected - observed) / self.noise
        gradient = (misfit[:, None] @ slopes)[:, 0] + point.parameters - centres[:, :-1]
        weighted = slopes * self._weights(point, observed)[..., None]
        curvature = slopes.swapaxes(1, 2) @ weighted + np.eye(self.size)
        if self.reach:
            change = effects @ binned.within_cut - scaling * (point.items @ binned.within_cut)[:, None]
            change /= self.genome_size * np.exp(point.log_share)[:, None]
            deviation, over = self.reach.deviation, (point.log_share > 0) / _OVERSHOOT**2
            pull = ((point.log_share - self.reach.mean) / deviation - centres[:, -1]) / deviation
            gradient += (pull + over * point.log_share)[:, None] * change
            curvature += (deviation**-2 + over)[:, None, None] * change[:, None] * change[..., None]
        diagonal = np.arange(self.size)
        curvature[:, diagonal, diagonal] *= 1 + 1e-12  # keeps it invertible however stiff the data are
        return gradient, curvature, slopes


def _better(old: Point, new: Point) -> Point:
    """Row by row, whichever costs less."""
    gained = new.cost < old.cost
    if gained.all() or not gained.any():
        return new if gained[0] else old
    pairs = zip(vars(old).values(), vars(new).values(), strict=True)
    return Point(*(np.where(gained, fresh.T, stale.T).T for stale, fresh in pairs))
