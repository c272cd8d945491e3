"""Writes the tab-separated tables that every tool gives."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import numpy as np

from seqsure.formats.numbers import format_numbers
from seqsure.genome.strings import Strings, join

if TYPE_CHECKING:
    import pandas as pd

# A DataFrame, or columns by name: arrays, lists, categoricals, or `Strings` (which are written unchanged).
Table: TypeAlias = "pd.DataFrame | Mapping[str, Any]"

_CELLS_AT_ONCE = 200_000  # few enough that the text being joined stays in the processor's cache
_FORMULA = re.compile(r"\s*([=@]|[+-](?![\d.,]*(e[+-]?\d+)?\Z))")  # a lone sign or a number is harmless


def write_table(path: Path, table: Table, comments: Iterable[str] = ()) -> None:
    """Write a table under a header line, with any `comments` above it as `#` lines."""
    with path.open("wb") as file:
        file.writelines(f"# {comment}\n".encode(errors="surrogateescape") for comment in comments)
        write_header(file, table)
        write_rows(file, table)


def write_header(file: BinaryIO, names: Iterable[Any]) -> None:
    file.write(("\t".join(cell(name) for name in names) + "\n").encode(errors="surrogateescape"))


def write_rows(file: BinaryIO, table: Table) -> None:
    """Append rows, for a table that is made a part at a time."""
    columns = [_numbers_or_strings(column) for _, column in table.items()]
    rows_at_once = max(_CELLS_AT_ONCE // len(columns), 500)
    for start in range(0, len(columns[0]), rows_at_once):
        parts: list[Strings | str] = []
        for column in columns:
            rows = column[start : start + rows_at_once]
            parts += [rows if isinstance(rows, Strings) else format_numbers(rows), "\t"]
        file.write(join([*parts[:-1], "\n"]).data.data)


def read_table(path: Path) -> "pd.DataFrame":
    """One of our tables of sites. Names stay text even when they read "01" or "NA"."""
    import pandas as pd

    return pd.read_csv(path, sep="\t", converters=dict.fromkeys(("chrom", "ref", "alt", "pool"), str))


def cell(value: object) -> str:
    """Text that stays one cell of text in a spreadsheet.

    >>> cell("=1+1"), cell("a\\tb"), cell("-"), cell(None)
    ("'=1+1", 'a b', '-', 'NA')
    """
    if value is None or str(value) == "<NA>" or (isinstance(value, float) and np.isnan(value)):
        return "NA"
    if isinstance(value, int | float | np.number):
        return str(value)
    text = re.sub(r"[\t\r\n]", " ", str(value))
    if _FORMULA.match(text):
        return f"'{text}"
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _numbers_or_strings(column: Any) -> Any:
    if isinstance(column, Strings):
        return column
    values = getattr(column, "array", column)
    if hasattr(values, "categories"):
        return Strings.of([*map(cell, values.categories), "NA"])[values.codes]
    values = np.asarray(values)
    if values.dtype.kind == "b":
        return Strings.of(["no", "yes"])[values.astype(np.int64)]
    if values.dtype.kind in "iuf":
        return values
    codes: dict[object, int] = {}
    rows = np.array([codes.setdefault(value, len(codes)) for value in values.tolist()], np.int64)
    return Strings.of(map(cell, codes))[rows]
