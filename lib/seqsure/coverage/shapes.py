"""The shapes that `auto` tries for the distribution of log rates. To add one, list it in `SHAPES`.

A shape's function takes u, the log rate less that of a typical item, and parameters whose prior is a
standard normal. It returns the log density of u, up to a constant.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats

_NARROWEST = 0.012  # the least standard deviation of log rates that the grid can hold
_STEEPEST = 60  # exponents are cut off here, where the density has long been zero
# No real library follows a shape exactly. Bent ones must weigh as much, or the intervals come out too narrow.
_BENDS = {0: 1, 0.4: 1, 1.5: 0.7, 6: 0.35}


@dataclass(frozen=True)
class Shape:
    name: str
    log_density: Callable[..., Floats]
    prior: float
    starts: tuple[tuple[float, ...], ...]
    most_bend: float = 1.5

    @property
    def priors(self) -> dict[float, float]:
        """The prior weight at each size of smooth departure from the shape, from 0 up."""
        return {bend: self.prior * weight for bend, weight in _BENDS.items() if bend <= self.most_bend}


def _exp(power: Floats) -> Floats:
    return np.exp(np.minimum(power, _STEEPEST))


def _normal(u: Floats, mean: Floats, deviation: Floats) -> Floats:
    return -0.5 * ((u - mean) / deviation) ** 2 - np.log(deviation)


def _even(u: Floats, place: Floats) -> Floats:
    return -0.5 * ((u - 0.05 * place) / _NARROWEST) ** 2


def _log_normal(u: Floats, place: Floats, width: Floats) -> Floats:
    deviation = _NARROWEST + _exp(width - 0.4)
    return _normal(u, 2 * place - deviation**2, deviation)


def _gc_bias(u: Floats, place: Floats, width: Floats) -> Floats:
    """A log-normal with the spread of a good whole-genome library: a CV of about 0.15 to 0.5."""
    return _normal(u, 2 * place, 0.28 * _exp(0.25 * width))


def _gamma(u: Floats, place: Floats, width: Floats) -> Floats:
    size, v = _exp(0.5 - 2.2 * width), u - 2 * place
    return size * v - (size + 1) * _exp(v)


def _generalised_gamma(u: Floats, place: Floats, width: Floats, skew: Floats) -> Floats:
    """Prentice 1974. It holds the gamma, Weibull, log-normal and inverse gamma, and nears the uniform."""
    z = (u - 2 * place + 0.5) / (_NARROWEST + _exp(width - 0.4))
    q = 1.2 * skew + 0.3
    q = np.where(abs(q) < 1e-4, 1e-4, q)
    return np.asarray((q * z - np.expm1(np.minimum(q * z, _STEEPEST))) / q**2)


def _power_law(u: Floats, place: Floats, slope: Floats) -> Floats:
    """Pareto's, with its floor softened to the grid's resolution."""
    v = u - 2 * place + 1.5
    return -_exp(0.3 + 0.6 * slope) * v - _exp(-v / 0.1)


def _beta_prime(u: Floats, place: Floats, lower: Floats, upper: Floats, width: Floats) -> Floats:
    """Power laws on both sides of a peak: the log-logistic, Lomax and Burr distributions."""
    rise, fall, scale = _exp(0.6 + lower), _exp(1 + lower / 2 + 0.8 * upper), _exp(0.5 * width - 0.2)
    v = (u - 2 * place + 0.5) / scale + np.log(rise / fall)
    return scale * (rise * v - (rise + fall) * np.logaddexp(0, v))


def _bounded(u: Floats, place: Floats, width: Floats, slope: Floats, softness: Floats) -> Floats:
    """A power law between a floor and a ceiling. With soft edges it is Sichel's inverse Gaussian."""
    v, span, edge = u - 2 * place - 0.5, _exp(0.9 + 0.6 * width), 0.06 + _exp(softness - 1.4)
    return slope * v - _exp(v / edge) - _exp(-(v + span) / edge)


def _modes(u: Floats, place: Floats, width: Floats, *others: Floats) -> Floats:
    """A log-normal bulk, and further modes with a place, a width and a share of the sightings each."""
    total = _normal(u, 1.5 * place, _NARROWEST + _exp(0.8 * width - 1))
    for shift, spread, share in zip(others[::3], others[1::3], others[2::3], strict=True):
        mode = _normal(u, 1.5 * (place + shift), 0.07 + _exp(0.8 * spread - 0.8))
        total = np.logaddexp(total, mode + 1.8 * share - 0.75 * shift - 1.5)
    return total


# Real rates are products of many factors, so a log-normal, more or less bent, has the most weight.
SHAPES = (
    Shape("even", _even, 0.1, ((0,),), most_bend=0),
    Shape("log-normal", _log_normal, 10, ((0, 0),), most_bend=6),
    Shape("gamma", _gamma, 4, ((0, 0),), most_bend=6),
    Shape("generalised gamma", _generalised_gamma, 2, ((0, 0, 0),)),
    Shape("power law", _power_law, 0.3, ((0, 0),)),
    Shape("beta prime", _beta_prime, 1.5, ((0, 0, 0, 0),)),
    Shape("bounded", _bounded, 1.5, ((0, 0, 0, 0),)),
    Shape("two modes", _modes, 2, ((0, 0, -1, 0, 0.3), (-0.3, 0, 1, 0, 0))),
    Shape("three modes", _modes, 1.5, ((0, 0, -1, 0, 0, 1, 0, -0.5), (-0.5, 0, 1, 0, 0, 2, 0, 0))),
)
# A shallow pilot cannot tell uneven coverage from a smaller genome, so what is usual for genomes counts.
GENOME_SHAPES = (*SHAPES, Shape("usual for a genome", _gc_bias, 70, ((0, 0),), most_bend=0))
