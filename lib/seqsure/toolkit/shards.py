"""Checks that result folders are the shards of one run: all of them, each once, with the same settings."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from seqsure import __version__
from seqsure.errors import DataError
from seqsure.genome.shards import Shard
from seqsure.toolkit.results import Results
from seqsure.words import listed

_MAY_DIFFER = ("out", "threads", "report", "shard")


def shards_in_order(folders: Sequence[Path]) -> list[Results]:
    runs = sorted(map(_read, folders), key=lambda run: run[0].number)
    (first, leader), numbers = runs[0], Counter(shard.number for shard, _ in runs)
    for shard, results in runs:
        if shard.count != first.count:
            raise _another_split(results, leader)
        ours, theirs = _settings(results), _settings(leader)
        if differing := [name for name in ours if ours[name] != theirs.get(name)]:
            message = f"differs from {leader.folder} in its {differing[0]}; run every shard the same way"
            raise DataError(message, path=results.folder)
        if numbers[shard.number] > 1:
            raise DataError(f"shard {shard.number} is given twice; give each once", path=results.folder)
    if missing := [str(number) for number in range(1, first.count + 1) if number not in numbers]:
        raise DataError(
            f"of {first.count} shards, these are missing: {listed(missing)}; run them and join again"
        )
    for (earlier, neighbour), (later, results) in pairwise(runs):
        if earlier.end != later.start:
            raise _another_split(results, neighbour)
    return [results for _, results in runs]


def _read(folder: Path) -> tuple[Shard, Results]:
    try:
        results = Results(folder)
        shard = Shard(**results.summary["fitted"]["shard"])
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        raise DataError("is not the result folder of a finished run with --shard", path=folder) from None
    if (version := results.summary["versions"]["seqsure"]) != __version__:
        raise DataError(f"was made by seqsure {version}; join it with that version", path=folder)
    return shard, results


def _settings(results: Results) -> dict[str, Any]:
    """An input is known by its name and size, since each machine may keep it in another folder."""
    summary = results.summary
    files: dict[str, list[Any]] = {}
    for file in summary["inputs"]:
        files.setdefault(file["parameter"], []).append((Path(file["path"]).name, file["bytes"]))
    settings = {"tool": summary["tool"], **summary["parameters"], **files}
    return {name.replace("_", "-"): value for name, value in settings.items() if name not in _MAY_DIFFER}


def _another_split(results: Results, other: Results) -> DataError:
    message = f"is from another split than {other.folder}; use the files of one run of split-genome"
    return DataError(message, path=results.folder)
