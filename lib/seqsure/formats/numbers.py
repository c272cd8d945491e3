"""Arrays of numbers as text, at tens of nanoseconds each."""

import math

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.genome.strings import Strings
from seqsure.kernels import kernel, step

_WIDEST = 24  # bytes in the longest number
_POWERS = 10.0 ** np.arange(-308, 309)
_ZERO, _MINUS, _PLUS, _POINT, _E = b"0-+.e"
_INFINITY = np.frombuffer(b"inf", np.uint8)


def format_numbers(values: Ints | Floats, digits: int = 6, missing: str = "NA") -> Strings:
    """Whole numbers in full; fractions to `digits` significant digits, but never short of their units.

    >>> format_numbers(np.array([0.25, 1234567.8, 1 / 3, 2e-9, np.nan])).tolist()
    ['0.25', '1234568', '0.333333', '2e-09', 'NA']
    """
    data = np.empty(len(values) * max(_WIDEST, len(missing)), np.uint8)
    bounds = np.zeros(len(values) + 1, np.int64)
    if values.dtype.kind == "f":
        blank = Strings.of([missing]).data
        _write_fractions(data, bounds, np.require(values, np.float64, ["C", "W"]), digits, blank)
    else:
        _write_integers(data, bounds, np.require(values, np.int64, ["C", "W"]))
    return Strings(data, bounds[:-1], bounds[1:])


@step
def write_digits(out: Bytes, at: int, value: int, width: int) -> int:
    """Write a number that is not negative at `out[at]`, padded with zeros to `width`; return its end."""
    length, rest = 1, value // 10
    while rest:
        length, rest = length + 1, rest // 10
    end = at + max(length, width)
    for place in range(end - 1, at - 1, -1):
        out[place] = _ZERO + value % 10
        value //= 10
    return end


@step
def _write_decimal(out: Bytes, at: int, scaled: int, decimals: int) -> int:
    """Write scaled / 10^decimals with no trailing zeros."""
    while decimals and scaled % 10 == 0:
        scaled, decimals = scaled // 10, decimals - 1
    unit = int(_POWERS[308 + decimals])
    at = write_digits(out, at, scaled // unit, 1)
    if decimals:
        out[at] = _POINT
        at = write_digits(out, at + 1, scaled % unit, decimals)
    return at


@step
def _write_magnitude(out: Bytes, at: int, value: float, digits: int) -> int:
    if value < 1e-307:
        return write_digits(out, at, 0, 1)
    exponent = math.floor(math.log10(value))
    if -4 <= exponent < 15:
        decimals = max(digits - 1 - exponent, 0)
        return _write_decimal(out, at, int(value * _POWERS[308 + decimals] + 0.5), decimals)
    scaled = int(value / _POWERS[308 + exponent] * _POWERS[307 + digits] + 0.5)
    if scaled >= _POWERS[308 + digits]:
        scaled, exponent = scaled // 10, exponent + 1
    at = _write_decimal(out, at, scaled, digits - 1)
    out[at] = _E
    out[at + 1] = _MINUS if exponent < 0 else _PLUS
    return write_digits(out, at + 2, abs(exponent), 2)


@step
def _write_word(out: Bytes, at: int, word: Bytes) -> int:
    for offset in range(len(word)):
        out[at + offset] = word[offset]
    return at + len(word)


@kernel
def _write_integers(out: Bytes, bounds: Ints, values: Ints) -> None:
    for row in range(len(values)):
        out[bounds[row]] = _MINUS
        bounds[row + 1] = write_digits(out, bounds[row] + (values[row] < 0), abs(values[row]), 1)


@kernel
def _write_fractions(out: Bytes, bounds: Ints, values: Floats, digits: int, missing: Bytes) -> None:
    for row in range(len(values)):
        value = values[row]
        out[bounds[row]] = _MINUS
        at = bounds[row] + (value < 0)
        if math.isnan(value):
            bounds[row + 1] = _write_word(out, at, missing)
        elif math.isinf(value):
            bounds[row + 1] = _write_word(out, at, _INFINITY)
        else:
            bounds[row + 1] = _write_magnitude(out, at, abs(value), digits)
