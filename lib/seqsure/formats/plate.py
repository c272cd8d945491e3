"""A plate sheet: a row for each library, with whatever about it differs from the command's options."""

import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from seqsure.coverage.methods import MOST_DEPTH
from seqsure.formats.sheets import Entry, read_sheet

COLUMNS = (
    *("sample", "file", "regions", "min_depth", "fraction", "mean_depth", "molecules"),
    *("sequenced_reads", "genome_size", "read_length"),
)
_SYNONYMS = {
    **dict.fromkeys(("library", "name", "sample_name", "sample_id"), "sample"),
    **dict.fromkeys(("bam", "path", "alignments", "histogram"), "file"),
    **dict.fromkeys(("targets", "bed", "panel"), "regions"),
    "depth": "min_depth",
}


@dataclass(frozen=True, kw_only=True)
class Well:
    """`goal` and `design` hold the filled cells, named as the fields of `Goal` and `Design` are."""

    sample: str
    file: Path | None
    regions: Path | None
    goal: dict[str, Any]
    design: dict[str, Any]


def read_plate(path: Path) -> tuple[list[Well], list[str]]:
    """The wells, and the names of any columns that mean nothing here. Paths start at the sheet's folder."""
    entries = read_sheet(path, COLUMNS, _SYNONYMS)
    wells: dict[str, Well] = {}
    for entry in entries:
        well = _well(entry, path.parent)
        if not well.sample or well.sample.lower() in wells:
            raise entry.row.error("each row needs a sample name of its own")
        wells[well.sample.lower()] = well
    return list(wells.values()), [name for name in entries[0].values if name not in COLUMNS]


def _well(entry: Entry, folder: Path) -> Well:
    def path(column: str) -> Path | None:
        text = entry.values.get(column)
        if not text:
            return None
        if os.environ.get(
            "SEQSURE_CONFINED"
        ):  # on a shared server, a sheet may name only the files beside it
            return folder / PureWindowsPath(text).name
        return folder / text if (folder / text).exists() else Path(text)

    def filled(**cells: float | None) -> dict[str, Any]:
        if wrong := [name for name, value in cells.items() if value is not None and value <= 0]:
            raise entry.row.error(f"{wrong[0]} must be above 0; leave the cell empty for the default")
        return {name: value for name, value in cells.items() if value}

    goal = filled(
        min_depth=entry.count("min_depth"),
        fraction=_fraction(entry),
        mean_depth=entry.number("mean_depth"),
        molecules=entry.count("molecules"),
    )
    if goal.get("min_depth", 0) > MOST_DEPTH:
        raise entry.row.error(f"min_depth must be at most {MOST_DEPTH:,}")
    if ("mean_depth" in goal) + ("molecules" in goal) + ("min_depth" in goal or "fraction" in goal) > 1:
        raise entry.row.error("has two goals; fill min_depth and fraction, or mean_depth, or molecules")
    design = filled(
        sequenced_reads=entry.count("sequenced_reads"),
        genome_size=entry.count("genome_size"),
        read_length=entry.number("read_length"),
    )
    return Well(
        sample=entry.values["sample"], file=path("file"), regions=path("regions"), goal=goal, design=design
    )


def _fraction(entry: Entry) -> float | None:
    """`0.9`, `90%` and `90` all mean nine tenths."""
    text = entry.values.get("fraction")
    if not text:
        return None
    value = entry.row.number(text.rstrip("% "), "fraction")
    if value > 100:
        raise entry.row.error(f"fraction must be a share, such as 0.9 or 90%, not {text!r}")
    return value / 100 if value > 1 or text.endswith("%") else value
