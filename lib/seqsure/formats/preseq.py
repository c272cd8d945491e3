"""preseq's output files, which MultiQC and many scripts read."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seqsure.arrays import Floats
from seqsure.coverage.estimate import Band

_LONGEST_NAME = 120  # letters, which leaves room for an ending in any file system


def file_stems(samples: Sequence[str]) -> list[str]:
    """Distinct names that are safe as the start of a file's.

    >>> file_stems(["a/b", "a b", "../c"])
    ['a_b', 'a_b_2', '_c']
    """
    stems: dict[str, str] = {}
    for sample in samples:
        stem = plain = (
            re.sub(r"[^\w.+-]", "_", sample).lstrip(".-").encode()[:_LONGEST_NAME].decode(errors="ignore")
        )
        number = 1
        while not stem or stem.lower() in stems:
            number += 1
            stem = f"{plain}_{number}"
        stems[stem.lower()] = stem
    return list(stems.values())


def write_lc_extrap(path: Path, reads: Floats, distinct: Band, confidence: float) -> None:
    _write_curve(path, ["TOTAL_READS", "EXPECTED_DISTINCT"], f"{confidence:g}", reads, distinct)


def write_gc_extrap(path: Path, bases: Floats, covered: Band, confidence: float) -> None:
    _write_curve(path, ["TOTAL_BASES", "EXPECTED_COVERED_BASES"], f"{100 * confidence:g}%", bases, covered)


def write_c_curve(path: Path, reads: Floats, distinct: Floats) -> None:
    _write(path, ["total_reads", "distinct_reads"], [np.append(0, reads), np.append(0, distinct)], "%.0f")


def write_bound_pop(path: Path, bound: Band) -> None:
    _write(path, ["median_estimated_unobs", "lower_ci", "upper_ci"], list(vars(bound).values()))


def write_pop_size(path: Path, size: Band) -> None:
    _write(path, ["pop_size_estimate", "lower_ci", "upper_ci"], list(vars(size).values()))


def _write_curve(path: Path, names: list[str], level: str, efforts: Floats, band: Band) -> None:
    columns = [np.append(0, column) for column in (efforts, *vars(band).values())]
    _write(path, [*names, f"LOWER_{level}CI", f"UPPER_{level}CI"], columns)


def _write(path: Path, names: list[str], columns: list[Floats], style: str = "%.1f") -> None:
    """An interval that was not worked out is left out, as under preseq's -Q."""
    known = {name: column for name, column in zip(names, columns, strict=True) if not np.isnan(column).any()}
    np.savetxt(path, np.column_stack(list(known.values())), style, "\t", header="\t".join(known), comments="")
