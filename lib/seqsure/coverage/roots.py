"""Roots and maxima in one dimension. Importing scipy.optimize would take longer than a whole fit."""

import math
from collections.abc import Callable

_GOLDEN = (math.sqrt(5) - 1) / 2


def positive_root(rising: Callable[[float], float], low: float = 1e-12, high: float = 1e18) -> float:
    """Where a rising function crosses zero, or the nearer bound if it never does.

    >>> round(positive_root(lambda x: x * x - 2), 9)
    1.414213562
    """
    while high > low * (1 + 1e-12):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return high


def highest_point(function: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Where a function with one peak is greatest, by golden section.

    >>> round(highest_point(lambda x: -((x - 1) ** 2), -5, 5, 1e-6), 4)
    1.0
    """
    inner = low + _GOLDEN * (high - low)
    best = function(inner)
    while abs(high - low) > tolerance:
        trial = high - _GOLDEN * (high - low)
        if (value := function(trial)) > best:
            high, inner, best = inner, trial, value
        else:
            low, high = high, trial
    return inner
