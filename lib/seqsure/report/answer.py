"""`answer.tsv`: the answer, its notes and its headline figures, for places that show a table but no page."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from seqsure.formats.tsv import write_table
from seqsure.words import rounded

_MOST_FIGURES = 40


def write_answer(path: Path, summary: Mapping[str, Any]) -> None:
    rows = [("answer", summary["answer"]), *(("note", note) for note in summary["notes"])]
    rows += islice(_figures(summary["headline"], []), _MOST_FIGURES)
    write_table(path, {"item": [item for item, _ in rows], "value": [value for _, value in rows]})


def _figures(value: Any, keys: list[str]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _figures(item, [*keys, key])
    elif isinstance(value, float):
        yield ": ".join(keys), rounded(value, 4) if abs(value) > 1e-4 else f"{value:.3g}"
    elif isinstance(value, int | str):
        yield ": ".join(keys), str(value)
