"""`evidence.zip`: the fragments that one shard found, on their way to join-shards. It is not for keeping."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from seqsure.coverage.evidence import COPY, NO_READS, Evidence, add_counts
from seqsure.coverage.pilot import ReadCounts
from seqsure.formats.detect import damaged
from seqsure.genome.identities import IDENTITY
from seqsure.genome.spans import Covering

_COLUMNS = ("rows", "counts", "spans")


def write_evidence(path: Path, parts: Iterable[Evidence]) -> ReadCounts:
    """Returns the parts' total."""
    total = NO_READS
    with zipfile.ZipFile(path, "w") as archive:
        for number, part in enumerate(parts):
            total = add_counts(total, part.reads)
            archive.writestr(zipfile.ZipInfo(f"{number}/reads"), json.dumps(vars(part.reads), default=int))
            for name, covering in (("copies", part.copies), ("pending", part.pending)):
                for column in _COLUMNS:
                    array = getattr(covering, column)
                    archive.writestr(zipfile.ZipInfo(f"{number}/{name}.{column}"), array.tobytes())
    return total


def read_evidence(path: Path, places: int) -> Iterator[Evidence]:
    """The parts again. `places` is the size of their genome."""
    with _checked(path), zipfile.ZipFile(path) as archive:

        def covering(name: str, rows: np.dtype[np.void]) -> Covering:
            kinds: dict[str, Any] = dict(zip(_COLUMNS, (rows, np.int32, np.int64), strict=True))
            arrays = (np.frombuffer(archive.read(f"{name}.{part}"), kinds[part]).copy() for part in kinds)
            if not (found := Covering(*arrays)).is_sound(places):
                raise damaged(path)
            return found

        for number in range(len(archive.namelist()) // (1 + 2 * len(_COLUMNS))):
            reads = ReadCounts(**json.loads(archive.read(f"{number}/reads")))
            yield Evidence(covering(f"{number}/copies", COPY), covering(f"{number}/pending", IDENTITY), reads)


@contextmanager
def _checked(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError, NotImplementedError):
        raise damaged(path) from None
