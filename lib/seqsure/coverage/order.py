"""A plan in the terms of an order: reads, gigabases, lanes and money."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.library import Effort
from seqsure.coverage.methods import LANE_SIZE, MOST_FOLD
from seqsure.coverage.plan import Plan
from seqsure.errors import UsageError

_MOST_SAMPLES = 100_000


@dataclass(frozen=True, kw_only=True)
class Prices:
    lane_size: float = LANE_SIZE  # read pairs, or single reads
    price_per_gb: float | None = None
    price_per_lane: float | None = None

    @property
    def are_given(self) -> bool:
        return bool(self.price_per_lane or self.price_per_gb)

    def of_pilot(self, effort: Effort) -> float:
        """NaN without a price, or if the file does not show all the reads that were paid for."""
        if effort.basis or not self.are_given:
            return math.nan
        return (
            self.price_per_lane * self.lanes(effort)
            if self.price_per_lane
            else effort.bases / 1e9 * (self.price_per_gb or 0)
        )

    def lanes(self, effort: Effort) -> float:
        return math.nan if effort.basis else effort.reads / (1 + effort.paired) / self.lane_size


DEFAULT_PRICES = Prices()


@dataclass(frozen=True)
class Order:
    """What is still to be sequenced. Each property is an estimate and the two ends of its interval."""

    forecast: Forecast
    plan: Plan
    prices: Prices = DEFAULT_PRICES

    @property
    def to_order(self) -> Floats:
        """In the unit of the forecast's `effort`."""
        return self._further_folds * self.forecast.effort.size

    @property
    def gigabases(self) -> Floats:
        return self._further_folds * self.forecast.effort.bases / 1e9

    @property
    def lanes(self) -> Floats:
        return self._further_folds * self.prices.lanes(self.forecast.effort)

    @property
    def cost(self) -> Floats:
        return self._further_folds * self.prices.of_pilot(self.forecast.effort)

    @property
    def joins_pool(self) -> bool:
        """Whether it needs reads, and their number can be set beside other libraries'."""
        effort = self.forecast.effort
        return self.to_order[0] > 0 and effort.reads > 0 and effort.basis != "distinct mapped"

    @property
    def _further_folds(self) -> Floats:
        folds = np.array([self.plan.fold, self.plan.low, self.plan.high])
        return np.zeros(3) if self.plan.status == "reached" else np.maximum(folds - 1, 0)


def pool_shares(orders: Sequence[Order]) -> Floats:
    """Each library's share of the reads of one top-up run: 0 if it needs none, NaN if it is left out."""
    needs = np.array(
        [o.to_order[0] if o.joins_pool or o.plan.status == "reached" else np.nan for o in orders]
    )
    return np.array(needs / (np.nansum(needs) or 1))


@dataclass(frozen=True)
class Split:
    """Ways to spend a budget on new samples like the pilots: more of them, or each sequenced deeper."""

    samples: Ints
    size: Floats  # of each, in the pilots' unit
    progress: Floats  # of each, towards the goal
    best: int  # the row with the most progress over all samples, counting none beyond the goal
    most_reaching: int | None  # the row with the most samples that reach the goal


def split_budget(orders: Sequence[Order], budget: float, sample_cost: float) -> Split:
    """For orders with one goal. Without a price, the budget and a sample's cost are in reads or pairs."""
    goal, prices, forecasts = orders[0].plan.goal, orders[0].prices, [order.forecast for order in orders]
    per_unit = 1.0
    if prices.are_given:
        per_unit = float(np.mean([prices.of_pilot(f.effort) / f.effort.size for f in forecasts]))
    if math.isnan(per_unit):
        message = "--budget needs to know what the pilot cost; give --sequenced-reads (and --read-length)"
        raise UsageError(message, parameter="budget")
    affordable = math.ceil(budget / sample_cost) - 1 if sample_cost else _MOST_SAMPLES
    if affordable < 1:
        raise UsageError("--budget leaves nothing for reads after one --sample-cost", parameter="budget")
    samples = np.arange(1, min(affordable, _MOST_SAMPLES) + 1)
    size = (budget / samples - sample_cost) / per_unit
    grid = np.geomspace(max(size[-1], size[0] * 1e-6), size[0] * 1.001, 600)
    curves = [goal.progress(f, np.minimum(grid / f.effort.size, MOST_FOLD)).value for f in forecasts]
    progress = np.interp(size, grid, np.mean(curves, axis=0))
    reaching = np.flatnonzero(progress >= goal.target)
    best = int(np.argmax(samples * np.minimum(progress, goal.target)))
    return Split(samples, size, progress, best, int(reaching[-1]) if len(reaching) else None)
