"""Reads tables as people type them or save them from a spreadsheet."""

import csv
import gzip
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from seqsure.errors import DataError
from seqsure.formats.detect import GZIP_MAGIC, ZIP_MAGIC

_LINES_TO_JUDGE = 200  # the separator is chosen from this many
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(\1\d{3})*")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of one line, stripped of spaces and quotes, and where they came from."""

    path: Path
    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")

    def error(self, message: str) -> DataError:
        return DataError(message, path=self.path, line=self.line)

    def number(self, text: str, what: str) -> float:
        """Read `0.5`, `0,5` or `1e-3`."""
        grouped = _GROUPED.fullmatch(text)
        if grouped and grouped[1] == "," and not grouped[2]:
            raise self.error(f"{what} {text!r} could be a fraction or thousands; write it without a comma")
        thousands = grouped and (grouped[1] != "." or grouped[2])
        try:
            value = float(text.replace(grouped[1], "") if grouped and thousands else text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{what} must be a number, not {text!r}")
        return value

    def count(self, text: str, what: str) -> int:
        """Read a whole number that is not negative: `12`, `12.0`, `1e6` or `1,200`."""
        if text.isdecimal() and len(text) < 19:
            return int(text)
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            raise self.error(f"{what} {text!r} could be a fraction or thousands; write it with digits alone")
        value = self.number(text.replace(",", "") if _GROUPED.fullmatch(text) else text, what)
        if not 0 <= value < 2**63 or value != int(value):
            raise self.error(f"{what} must be a whole number, 0 or more, not {text!r}")
        return int(value)


@dataclass(frozen=True)
class Entry:
    """A row of a sheet: `values` has every column, by its name in lower case; an empty cell is ""."""

    row: Row
    values: dict[str, str]

    def number(self, column: str) -> float | None:
        return self.row.number(self.values[column], column) if self.values.get(column) else None

    def count(self, column: str) -> int | None:
        return self.row.count(self.values[column], column) if self.values.get(column) else None


def looks_numeric(text: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\.?\d[\d.,' \u00a0\u202f]*(e[+-]?\d+)?", text, re.IGNORECASE))


def read_rows(path: Path) -> Iterator[Row]:
    """Every row that is not blank, titles and `#` lines included, of a text, gzip or .xlsx table."""
    with path.open("rb") as file:
        magic = file.read(4)
    try:
        lines = _workbook_cells(path) if magic == ZIP_MAGIC else _text_cells(path, magic[:2] == GZIP_MAGIC)
        for number, line in enumerate(lines, 1):
            cells = [cell.strip() for cell in line]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(path, number, cells)
    except UnicodeDecodeError:
        raise DataError("is not UTF-8 text; save the table as CSV UTF-8 or as .xlsx", path=path) from None
    except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile, csv.Error) as error:
        raise DataError(f"is damaged or cut short ({error}); copy it again", path=path) from None


def read_sheet(path: Path, columns: Sequence[str], synonyms: Mapping[str, str] | None = None) -> list[Entry]:
    """Read a sheet whose header names `columns[0]`, or that has no header and `columns` in that order.

    `synonyms` maps other names that people give a column to ours. Lines above the header are skipped.
    """

    def names_in(row: Row) -> list[str]:
        names = (re.sub(r"[\s_-]+", "_", cell.lower().lstrip("# ")) for cell in row.cells)
        return [(synonyms or {}).get(name, name) for name in names]

    def header_score(row: Row) -> int:
        names = names_in(row)
        return len({*names} & {*columns}) if columns[0] in names else 0

    rows = list(read_rows(path))
    header = max(rows, key=header_score, default=None)
    names = list(columns)
    if header and header_score(header):
        names, rows = names_in(header), rows[rows.index(header) + 1 :]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise header.error(f"two columns mean {repeated[0]!r}; rename or remove one")
    entries = []
    for row in rows:
        if row.is_comment:
            continue
        if len(row.cells) > len(names):
            wanted = ", ".join(filter(None, names))
            raise row.error(f"has {len(row.cells)} cells for the columns {wanted}; name each in a header")
        cells = row.cells + [""] * (len(names) - len(row.cells))
        entries.append(Entry(row, {name: cell for name, cell in zip(names, cells, strict=True) if name}))
    if not entries:
        raise DataError(f"has no rows; give it the columns {', '.join(columns)}", path=path)
    return entries


def _text_cells(path: Path, compressed: bool) -> Iterator[list[str]]:
    with (gzip.open if compressed else open)(path, "rt", encoding="utf-8-sig") as file:
        top = list(islice(file, _LINES_TO_JUDGE))
        filled = [line for line in top if line.strip() and not line.startswith("#")]
        # A title may lack the separator or hold another, so the lower half of the lines decide.
        judges = filled[len(filled) // 2 :]
        separator = next((s for s in "\t;," if 2 * sum(s in line for line in judges) > len(judges)), " ")
        for line in chain(top, file):
            delimiter = separator if separator in line else " "
            if delimiter == " ":
                line = " ".join(line.split())
            if '"' in line:
                yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            else:
                yield line.split(delimiter)


def _workbook_cells(path: Path) -> Iterator[list[str]]:
    import openpyxl

    with path.open("rb") as file:  # given a name, openpyxl would refuse Galaxy's ".dat"
        try:
            sheet = openpyxl.load_workbook(file, data_only=True).worksheets[0]
        except (KeyError, OSError):
            raise DataError("is a zip file but not an .xlsx workbook; save it as CSV", path=path) from None
        for row in sheet.iter_rows(min_col=sheet.min_column, values_only=True):
            yield ["" if value is None else str(value) for value in row]
