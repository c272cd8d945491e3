"""Small SVG charts for the live views. Drawing one takes a millisecond, where matplotlib takes a hundred."""

import math
from dataclasses import dataclass, field
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from seqsure.arrays import Floats
from seqsure.words import short

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#999999"
_WIDTH, _HEIGHT = 860, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 840, 30, 294


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    logarithmic: bool = False

    def shares(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, held within it."""
        scale = np.log if self.logarithmic else np.asarray
        held = scale(np.clip(np.asarray(values, float), self.low, self.high))
        return np.asarray((held - scale(self.low)) / (scale(self.high) - scale(self.low)))

    def ticks(self) -> list[float]:
        if self.logarithmic:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            ticks = [
                digit * 10.0**power for power in powers for digit in (1, 2, 5)[: 3 if len(powers) < 6 else 1]
            ]
        else:
            unit = 10.0 ** math.floor(math.log10((self.high - self.low) / 6))
            step = next(unit * digit for digit in (1, 2, 5, 10) if unit * digit * 7 >= self.high - self.low)
            ticks = [step * n for n in range(math.floor(self.low / step), math.ceil(self.high / step) + 1)]
        return [tick for tick in ticks if self.low <= round(tick, 12) <= self.high]


@dataclass
class Chart:
    x: Axis
    y: Axis
    _marks: list[str] = field(default_factory=list)
    _legend: list[tuple[str, str]] = field(default_factory=list)

    def line(self, xs: ArrayLike, ys: ArrayLike, colour: str, label: str = "", dashed: bool = False) -> None:
        style = f'fill="none" stroke="{colour}" stroke-width="{1.2 if dashed else 2.2}"'
        dashes = ' stroke-dasharray="5 4"' * dashed
        self._add(f'<polyline points="{" ".join(self._pixels(xs, ys))}" {style}{dashes}/>', colour, label)

    def band(self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str) -> None:
        outline = " ".join([*self._pixels(xs, lows), *reversed(self._pixels(xs, highs))])
        self._add(f'<polygon points="{outline}" fill="{colour}" opacity=".18"/>', colour, "")

    def points(self, xs: ArrayLike, ys: ArrayLike, colour: str, label: str = "", size: float = 10) -> None:
        path = "".join(f"M{point}h0" for point in self._pixels(xs, ys))
        style = (
            f'stroke="{colour}" stroke-width="{size}" stroke-linecap="round" opacity="{min(size / 7, 1):.1f}"'
        )
        self._add(f'<path d="{path}" {style}/>', colour, label)

    def svg(self) -> str:
        parts = [f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" role="img">']
        for tick in self.x.ticks():
            at = _LEFT + self.x.shares(tick) * (_RIGHT - _LEFT)
            parts += [_rule(f"M{at:.0f} {_TOP}V{_BOTTOM}"), _text(at, _BOTTOM + 17, short(tick), "middle")]
        for tick in self.y.ticks():
            at = _BOTTOM - self.y.shares(tick) * (_BOTTOM - _TOP)
            parts += [_rule(f"M{_LEFT} {at:.0f}H{_RIGHT}"), _text(_LEFT - 7, at + 4, short(tick), "end")]
        parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, self.x.label, "middle"))
        parts.append(
            f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 16, self.y.label, "middle")}</g>'
        )
        left = _LEFT
        for colour, label in self._legend:
            parts += [
                f'<circle cx="{left + 5}" cy="12" r="5" fill="{colour}"/>',
                _text(left + 15, 16, label, "start"),
            ]
            left += 36 + 6 * len(label)
        return "".join([*parts, *self._marks, "</svg>"])

    def _add(self, mark: str, colour: str, label: str) -> None:
        self._marks.append(mark)
        self._legend += [(colour, label)] * bool(label)

    def _pixels(self, xs: ArrayLike, ys: ArrayLike) -> list[str]:
        across = _LEFT + self.x.shares(xs) * (_RIGHT - _LEFT)
        down = _BOTTOM - self.y.shares(ys) * (_BOTTOM - _TOP)
        return [f"{x:.1f},{y:.1f}" for x, y in zip(across.tolist(), down.tolist(), strict=True) if x + y >= 0]


def _rule(path: str) -> str:
    return f'<path d="{path}" stroke="#888" opacity=".25"/>'


def _text(x: float | Floats, y: float | Floats, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'
