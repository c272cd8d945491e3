"""Numbers and lists as a person would say them."""

import math
from collections.abc import Sequence

_SCALES = ((1e12, "trillion", "T"), (1e9, "billion", "G"), (1e6, "million", "M"))


def rounded(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with no exponent.

    >>> rounded(123456), rounded(0.012345), rounded(2.0)
    ('123,000', '0.0123', '2')
    """
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    decimals = digits - 1 - math.floor(math.log10(abs(value)))
    text = f"{round(value, decimals):,.{max(decimals, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def amount(value: float) -> str:
    """An estimated count.

    >>> amount(405_123_456), amount(52_345), amount(999_900), amount(7.2)
    ('405 million', '52,300', '1 million', '7')
    """
    for scale, word, _ in _SCALES:
        if abs(float(f"{value:.3g}")) >= scale:
            return f"{rounded(value / scale)} {word}"
    return rounded(round(value)) if math.isfinite(value) else f"{value}"


def short(value: float) -> str:
    """A number for an axis.

    >>> short(2_500_000), short(20_000), short(0.01), short(1e-8)
    ('2.5M', '20k', '0.01', '1e-08')
    """
    for scale, _, letter in (*_SCALES, (1e3, "thousand", "k")):
        if abs(value) >= scale:
            return f"{value / scale:.4g}{letter}"
    return f"{value:.4g}"


def percent(share: float) -> str:
    """A share, never rounded to 0% or 100% unless it is that.

    >>> percent(0.9), percent(0.12345), percent(0.99996), percent(0.0004), percent(1)
    ('90%', '12.3%', '99.996%', '0.04%', '100%')
    """
    nines = -math.floor(math.log10(1 - share)) if 0.999 < share < 1 else 0
    return f"{rounded(100 * share, max(3 if share >= 0.1 else 2, min(nines, 9)))}%"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """An exact count with its noun.

    >>> counted(1, "pool"), counted(1200, "library", "libraries")
    ('1 pool', '1,200 libraries')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """A list in a sentence.

    >>> listed(["a", "b", "c"]), listed(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
