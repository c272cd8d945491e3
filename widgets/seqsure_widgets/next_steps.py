"""Which other tools can take a run's files as their input."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqsure.toolkit.parameters import Format
from seqsure.toolkit.results import Results
from seqsure.toolkit.tool import Tool
from seqsure_tools._catalogue import tools_by_family

_FORMATS: dict[str, Format] = {"histogram.tsv": "table", "profile.json": "json", "*.vcf.gz": "variants"}


@dataclass(frozen=True)
class NextStep:
    tool: Tool[Any]
    parameter: str
    path: Path


def next_steps(tool: Tool[Any], results: Results) -> Iterator[NextStep]:
    """For each other tool of the family, its first parameter that takes one of these files."""
    files = [results.folder / name for name in results.summary["files"]]
    offers = {kind: path for pattern, kind in _FORMATS.items() for path in files if path.match(pattern)}
    for other in tools_by_family()[tool.family]:
        takers = (
            NextStep(other, parameter.name, offers[kind])
            for parameter in other.described
            for kind in parameter.formats
            if kind in offers and (parameter.positional or kind == "json")
        )
        if other is not tool and (step := next(takers, None)):
            yield step
