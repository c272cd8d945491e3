"""`histogram.tsv`: a `Pilot` as a table, under `#` lines that hold the rest of it."""

import dataclasses
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from seqsure.coverage.histogram import Histogram
from seqsure.coverage.pilot import Pilot, ReadCounts
from seqsure.errors import DataError
from seqsure.formats.sheets import Row, read_rows
from seqsure.formats.tsv import write_table

VERSION = 1
_TITLE = re.compile(r"#\s*seqsure histogram\W+version (\d+)")
_FACT = re.compile(r"#\s*(\w+)\s*=\s*(.*)")
_HISTOGRAMS = ("depth", "depth_all_copies", "molecules", "molecules_without_optical")


def pilot_columns(pilot: Pilot) -> dict[str, Any]:
    """The table: `bases` counts each molecule once unless duplicates were kept."""
    histograms = {
        "bases": pilot.depth_all_copies if pilot.depth is None else pilot.depth,
        "molecules": pilot.molecules,
        "bases_all_copies": pilot.depth_all_copies,
        "molecules_without_optical": pilot.molecules_without_optical,
    }
    counts = np.unique(np.concatenate([[0], *(histogram.counts for histogram in histograms.values())]))
    columns = {"count": counts}
    for name, histogram in histograms.items():
        column = columns[name] = np.zeros(len(counts), np.int64)
        column[np.searchsorted(counts, histogram.counts)] = histogram.items
        column[0] = max(pilot.genome_size - histogram.distinct, 0) if name.startswith("bases") else 0
    return columns


def write_pilot(path: Path, pilot: Pilot) -> None:
    facts = {name: value for name, value in vars(pilot).items() if name not in (*_HISTOGRAMS, "reads")}
    columns = pilot_columns(pilot)
    facts |= {"keep_duplicates": pilot.depth is None, **vars(pilot.reads), "rows": len(columns["count"])}
    lines = [f"{name} = {_written(value)}" for name, value in facts.items()]
    write_table(path, columns, [f"seqsure histogram version {VERSION}", *lines])


def is_pilot(path: Path) -> bool:
    """Whether a table is one that `write_pilot` made."""
    rows = zip(range(5), read_rows(path), strict=False)
    return any(_TITLE.match(" ".join(row.cells)) for _, row in rows)


def read_pilot(path: Path) -> Pilot:
    facts: dict[str, Any] = {}
    table: list[Row] = []
    for row in read_rows(path):
        line = " ".join(row.cells)
        if (title := _TITLE.match(line)) and int(title[1]) > VERSION:
            raise row.error(f"is a version {title[1]} histogram, from a newer seqsure; upgrade to read it")
        if fact := _FACT.match(line):
            facts[fact[1].lower()] = _read(row, fact[1].lower(), fact[2])
        elif not row.is_comment and (table or row.cells[0].lower() == "count"):
            table.append(row)
    try:
        return _assemble(facts, _read_columns(path, table, facts.pop("rows")))
    except KeyError as error:
        raise DataError(
            f"lacks its {error} line or column; make it again with coverage-histogram", path=path
        ) from None


def _written(value: object) -> str:
    """A name is percent-encoded, so that no spreadsheet can split it or take part of it for a formula."""
    return quote(value, errors="surrogateescape") if isinstance(value, str) else json.dumps(value)


def _read(row: Row, name: str, text: str) -> Any:
    if name == "sample":
        return unquote(text, errors="surrogateescape")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return row.count(text, name) if text.isdecimal() else row.number(text, name)


def _read_columns(path: Path, table: list[Row], rows_promised: int) -> dict[str, Histogram]:
    if len(table) != rows_promised + 1:
        found = max(len(table) - 1, 0)
        raise DataError(f"has {found:,} of its {rows_promised:,} rows; it was cut short or edited", path=path)
    header, *rows = table
    if short := [row for row in rows if len(row.cells) != len(header.cells)]:
        raise short[0].error(f"has {len(short[0].cells)} cells under {len(header.cells)} columns")
    counts, *columns = (
        [row.count(row.cells[index], name) for row in rows] for index, name in enumerate(header.cells)
    )
    return {
        name.lower(): Histogram.of(counts, items)
        for name, items in zip(header.cells[1:], columns, strict=True)
    }


def _assemble(facts: dict[str, Any], columns: dict[str, Histogram]) -> Pilot:
    values: dict[str, Any] = {**facts, **columns}
    values["reads"] = ReadCounts(
        **{field.name: facts[field.name] for field in dataclasses.fields(ReadCounts)}
    )
    values["depth"] = None if facts["keep_duplicates"] else columns["bases"]
    values["depth_all_copies"] = columns["bases_all_copies"]
    return Pilot(**{field.name: values[field.name] for field in dataclasses.fields(Pilot)})
