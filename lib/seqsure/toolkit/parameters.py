"""Parameters are declared once, as dataclass fields; every interface reads them through `describe`."""

import dataclasses
import math
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar

from seqsure.errors import UsageError

Value = TypeVar("Value")
Format = Literal["alignments", "bed", "fasta", "json", "mpileup", "results", "table", "variants"]

_SCALED = re.compile(r"(.*?)\s*([kmg])(?:bp?)?", re.IGNORECASE)
_SCALES = {"k": 1e3, "m": 1e6, "g": 1e9}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_TINY, _HUGE = 1e-3, 1e7


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a field says of itself beyond its name, type and default."""

    label: str
    help: str
    positional: bool = False
    advanced: bool = False
    formats: tuple[Format, ...] = ()
    minimum: float | None = None
    maximum: float | None = None


def argument(label: str, help: str, *, formats: Sequence[Format], optional: bool = False) -> Any:
    """Declare the input: a `Path` or a `tuple[Path, ...]`, typed without a flag."""
    declared = Declaration(label=label, help=help, positional=True, formats=tuple(formats))
    if optional:
        return dataclasses.field(default=(), metadata={"declared": declared})
    return dataclasses.field(metadata={"declared": declared})


REQUIRED: Any = dataclasses.MISSING


def option(
    default: Value,
    label: str,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    formats: Sequence[Format] = (),
    advanced: bool = False,
) -> Value:
    """Declare an option. Forms show `label` and fold `advanced` options away; `default` may be `REQUIRED`.

    The field's type is bool, int, float, str, Path or a Literal; a `tuple[X, ...]` of one; or `X | None`.
    A bool that defaults to True becomes `--no-NAME`. Bounds are inclusive.
    """
    declared = Declaration(
        label=label, help=help, minimum=minimum, maximum=maximum, formats=tuple(formats), advanced=advanced
    )
    return dataclasses.field(default=default, metadata={"declared": declared})


@dataclass(frozen=True, kw_only=True)
class Parameter(Declaration):
    """One parameter, with all that a command line, a form or a manual needs to know."""

    name: str
    kind: type
    many: bool
    choices: tuple[str, ...]
    default: Any

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def flag(self) -> str:
        """How a command line spells it: `--min-depth`, `--no-report`, or `ALIGNMENTS` for the input."""
        if self.positional:
            return self.name.upper()
        return ("--no-" if self.default is True else "--") + self.name.replace("_", "-")

    @property
    def bounds(self) -> str:
        """The range, as a sentence. Bounds that only keep out zero and infinity are not worth reading."""
        low, high = self.minimum, self.maximum if self.maximum and self.maximum < _HUGE else None
        if low and low < _TINY:
            return f"Above 0, up to {high:,.12g}." if high else "Above 0."
        if low is not None:
            return f"From {low:,.12g} to {high:,.12g}." if high else f"At least {low:,.12g}."
        return f"At most {high:,.12g}." if high else ""

    def parse(self, text: str) -> Any:
        """The value that a user means by `text`; lists are comma-separated."""
        if not self.many:
            return self._parse_one(text)
        whole = self.kind is Path and (self.positional or Path(text).exists())
        items = [text] if whole else [item.strip() for item in text.split(",") if item.strip()]
        if not items:
            raise self._error("needs at least one value")
        return tuple(self._parse_one(item) for item in items)

    def text(self, value: Any) -> str:
        """The inverse of `parse`."""
        items = value if self.many else [] if value is None else [value]
        return ",".join(f"{item:.12g}" if isinstance(item, float) else str(item) for item in items)

    def _parse_one(self, text: str) -> Any:
        if self.choices:
            if text.lower() not in self.choices:
                raise self._error(f"must be one of {', '.join(self.choices)}, not {text!r}")
            return text.lower()
        return self._parse_number(text) if self.kind in (int, float) else self.kind(text)

    def _parse_number(self, text: str) -> float:
        try:
            value = self._number(text)
        except (ValueError, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise self._error(f"must be a number, such as 20, 0.5, 1e6 or 5M, not {text!r}")
        if self.kind is int and value != int(value):
            raise self._error(f"must be a whole number, not {text}")
        if self.minimum is not None and value < self.minimum:
            raise self._error(f"must be at least {self.minimum:,.12g}, not {text}")
        if self.maximum is not None and value > self.maximum:
            hint = (
                f"; for a percentage, write {text}%" if self._is_share and value <= 100 * self.maximum else ""
            )
            raise self._error(f"must be at most {self.maximum:,.12g}, not {text}{hint}")
        return int(value) if self.kind is int else float(value)

    @property
    def _is_share(self) -> bool:
        return self.maximum is not None and self.maximum <= 1

    def _number(self, text: str) -> float:
        if scaled := _SCALED.fullmatch(text):
            return round(float(scaled[1]) * _SCALES[scaled[2].lower()])
        if self._is_share and text.endswith("%"):
            return float(f"{text[:-1].strip()}e-2")
        return float(text.replace(",", "") if self.kind is int and _THOUSANDS.fullmatch(text) else text)

    def _error(self, complaint: str) -> UsageError:
        return UsageError(f"{self.flag} {complaint}", parameter=self.name)


def describe(parameters: type) -> list[Parameter]:
    """A dataclass's parameters as users should meet them: the input, its own options, then inherited ones."""
    hints = typing.get_type_hints(parameters)
    own_first = [name for base in parameters.__mro__ for name in getattr(base, "__annotations__", {})]
    fields = sorted(dataclasses.fields(parameters), key=lambda field: own_first.index(field.name))
    described = [_describe_field(field, hints[field.name]) for field in fields]
    return sorted(described, key=lambda parameter: (not parameter.positional, parameter.advanced))


def _describe_field(field: dataclasses.Field[Any], hint: Any) -> Parameter:
    if typing.get_origin(hint) in (UnionType, typing.Union):
        (hint,) = (member for member in typing.get_args(hint) if member is not NoneType)
    many = typing.get_origin(hint) is tuple
    if many:
        hint = typing.get_args(hint)[0]
    choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
    return Parameter(
        name=field.name,
        kind=str if choices else hint,
        many=many,
        choices=choices,
        default=field.default,
        **vars(field.metadata["declared"]),
    )
