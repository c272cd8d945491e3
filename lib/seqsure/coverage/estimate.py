"""One histogram, fitted by any of the methods: a curve for every depth, and how uncertain it is."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from seqsure.arrays import Floats
from seqsure.coverage import classical
from seqsure.coverage.auto import Average
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.interpolation import interpolate
from seqsure.coverage.methods import Settings
from seqsure.coverage.pade import fit_pade

# Given a depth and some folds, the items covered at each: one row of them, or a row for each draw.
Curve = Callable[[int, Floats], Floats]

ENDLESS = 1e12  # a fold at which every curve that levels off has done so
_CLASSICAL: dict[str, Callable[[Histogram], Curve]] = {
    "ztp": classical.fit_poisson,
    "ztnb": classical.fit_negative_binomial,
    "logseries": classical.fit_log_series,
    "bbc": classical.fit_boneh_boneh_caron,
    "chao-shen": classical.fit_chao_shen,
}


@dataclass(frozen=True)
class Band:
    """An estimate and its interval, at each of some folds. Without bootstraps the interval is NaN."""

    value: Floats
    low: Floats
    high: Floats

    def __mul__(self, factor: float | Floats) -> "Band":
        return Band(self.value * factor, self.low * factor, self.high * factor)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Below the pilot it interpolates `histogram`, if there is one; above it, it follows `curve`."""

    curve: Curve
    resample: Callable[[], Curve]  # called when an interval is first wanted
    settings: Settings
    histogram: Histogram | None = None
    ceiling: float = math.inf
    published: bool = False  # one of the paper's: it has the paper's interval, and is not tied to the pilot
    fitted: Mapping[str, Any] = field(default_factory=dict)

    def value(self, depth: int, folds: Floats) -> Floats:
        return self._evaluate(self.curve, depth, folds)

    def draws(self, depth: int, folds: Floats) -> Floats:
        """A row for each bootstrap."""
        if not self.settings.bootstraps:
            return np.empty((0, len(folds)))
        return self._evaluate(self.resample(), depth, folds)

    def band(self, depth: int, folds: Floats) -> Band:
        return self.summarise(self.value(depth, folds), self.draws(depth, folds))

    def summarise(self, value: Floats, draws: Floats) -> Band:
        """Quantiles of the draws; or the paper's [M/K, MK] from their median M and variance V.

        K = exp(z √ln(1 + V/M²)) (Chao 1987). Either is widened, if need be, to hold the estimate.
        """
        if len(draws) < 2:
            return Band(value, value * np.nan, value * np.nan)
        tail = (1 - self.settings.confidence) / 2
        if self.published:
            median = np.maximum(np.median(draws, axis=0), 1e-100)
            factor = np.exp(-ndtri(tail) * np.sqrt(np.log1p(draws.var(axis=0, ddof=1) / median**2)))
            low, high = median / factor, np.where(median > 1e-100, median * factor, draws.max(axis=0))
        else:
            low, high = np.quantile(draws, [tail, 1 - tail], axis=0, method="weibull")
        return Band(value, np.minimum(low, value), np.clip(high, value, self.ceiling))

    def _evaluate(self, curve: Curve, depth: int, folds: Floats) -> Floats:
        if self.histogram is None:
            return np.clip(curve(depth, folds), 0, self.ceiling)
        if self.published:
            covered, below = curve(depth, folds), folds < 1
        else:
            covered, below = _from_observed(curve, depth, folds, self.histogram.at_least(depth)), folds <= 1
        if below.any():
            covered[..., below] = interpolate(self.histogram, depth, folds[below])
        return np.clip(covered, 0, self.ceiling)


def _from_observed(curve: Curve, depth: int, folds: Floats, seen: int) -> Floats:
    """Stay at the observed point until the curve reaches it, or catch the curve up at twice its pace.

    The pace is the share of the items still short of `depth` that have reached it.
    """
    values = curve(depth, np.append(folds, [1, ENDLESS]))
    covered, at_pilot, at_last = values[..., :-2], values[..., -2:-1], values[..., -1:]
    slack = 1e-9 * at_last  # so that rounding decides nothing where the curve has already levelled off
    gain = np.maximum(at_last - seen, 0) * np.maximum(covered - at_pilot, 0) / (at_last - at_pilot + slack)
    return np.clip(covered, seen, seen + 2 * gain + (at_last - at_pilot < slack) * at_last)


def estimate(
    histogram: Histogram,
    settings: Settings,
    *,
    run_length: float = 1,
    genome_size: int | None = None,
    fixed_total: bool = False,
) -> Estimate:
    """Fit a histogram in which `run_length` neighbouring items carry the information of one.

    With `fixed_total`, a fold is a multiple of the reads that were got, not of those that were expected.
    """
    if settings.method != "auto":
        pade = partial(fit_pade, greatest_order=settings.greatest_order)
        return published_estimate(
            histogram, _CLASSICAL.get(settings.method, pade), settings, run_length, genome_size
        )
    average = Average(histogram, run_length, genome_size)
    return Estimate(
        curve=average.curve,
        resample=_once(
            partial(average.draws, settings.bootstraps, generator(settings, histogram.total), fixed_total)
        ),
        settings=settings,
        histogram=histogram,
        ceiling=genome_size or math.inf,
        fitted={"shapes": average.shapes, "population": average.curve.items.sum()},
    )


def published_estimate(
    histogram: Histogram,
    fit: Callable[[Histogram], Curve],
    settings: Settings,
    run_length: float = 1,
    genome_size: int | None = None,
) -> Estimate:
    """The paper's bootstrap: refit resampled histograms, and read each at the same number of sightings."""

    def resample() -> Curve:
        samples = resampled(histogram, settings, run_length)
        return stacked(
            [fit(sample) for sample in samples], [histogram.total / sample.total for sample in samples]
        )

    curve = fit(histogram)
    return Estimate(
        curve=curve,
        resample=cache(resample),
        settings=settings,
        histogram=histogram,
        ceiling=genome_size or math.inf,
        published=True,
        fitted={name: _plain(value) for name, value in vars(curve).items() if np.size(value) <= 50},
    )


def resampled(histogram: Histogram, settings: Settings, run_length: float = 1) -> list[Histogram]:
    """Multinomial draws of the items seen, in runs of `run_length`."""
    runs = max(round(histogram.distinct / run_length), min(histogram.distinct, 10))
    shares = histogram.items / histogram.distinct
    rows = generator(settings, histogram.total).multinomial(runs, shares, settings.bootstraps)
    return [Histogram.of(histogram.counts, np.round(row * (histogram.distinct / runs))) for row in rows]


def stacked(curves: Sequence[Curve], paces: Sequence[float]) -> Curve:
    """Several curves as one, each with its folds multiplied by its pace."""
    return lambda depth, folds: np.array(
        [c(depth, folds * pace) for c, pace in zip(curves, paces, strict=True)]
    )


def generator(settings: Settings, size: float) -> np.random.Generator:
    """A stream that depends on the seed and the data's size, so that a library's two fits are independent."""
    return np.random.default_rng([settings.seed, round(size)])


def _once(make: Callable[[], Curve]) -> Callable[[], Curve]:
    """Like `cache`, but it then lets go of `make`, whose tables would add up over a plate of libraries."""
    waiting = [make]

    @cache
    def made() -> Curve:
        curve = waiting[0]()
        waiting.clear()
        return curve

    return made


def _plain(value: Any) -> Any:
    return [f"{number:.8g}" for number in value] if np.iscomplexobj(value) else value
