"""A reference genome: FASTA that is plain, bgzipped or gzipped, with or without an index."""

import gzip
import os
import shutil
import tempfile
import threading
import zlib
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np
import pysam
from pysam.utils import SamtoolsError

from seqsure.arrays import Bytes
from seqsure.errors import DataError
from seqsure.formats.bgzf import is_bgzf
from seqsure.formats.detect import GZIP_MAGIC, Kind, damaged, expect
from seqsure.genome.contigs import Contigs
from seqsure.words import listed

_UPPER_CASE = np.frombuffer(bytes(range(256)).upper(), np.uint8)


class Reference:
    """Random access to a FASTA file. An index that is missing or stale is made in a temporary folder."""

    def __init__(self, path: Path) -> None:
        expect(path, [Kind.FASTA])
        pysam.set_verbosity(0)
        self.path = path
        self._scratch = tempfile.TemporaryDirectory(prefix="seqsure-")
        self._lock = threading.Lock()
        try:
            self.indexed_path = _indexed(path, Path(self._scratch.name))  # what to hand to htslib
            self._file = pysam.FastaFile(str(self.indexed_path))
        except (SamtoolsError, ValueError, EOFError, gzip.BadGzipFile, zlib.error):
            raise damaged(path, "it cannot be indexed as FASTA") from None
        self.contigs = Contigs(tuple(self._file.references), tuple(self._file.lengths))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._file.close()
        self._scratch.cleanup()

    def fetch(self, contig: str, start: int, end: int) -> Bytes:
        """Upper-case letters from `start` to `end` (0-based, half-open); `chr1` finds `1`."""
        number = self.contigs.find(contig)
        if number is None:
            ours = listed(self.contigs.names, 3)
            message = f"has no contig {contig!r} (it has {ours}); give the reference that the data came from"
            raise DataError(message, path=self.path)
        try:
            with self._lock:
                letters = self._file.fetch(self.contigs.names[number], start, end)
        except (ValueError, OSError):
            raise damaged(self.path, "it does not match its .fai index") from None
        upper: Bytes = _UPPER_CASE[np.frombuffer(letters.encode(), np.uint8)]
        return upper

    def check(self, contigs: Contigs, source: Path) -> None:
        """Refuse a reference that shares no contig with `source`, or has one of another length."""
        numbers = [self.contigs.find(name) for name in contigs.names]
        remedy = "give the reference that the reads were aligned to"
        if all(number is None for number in numbers):
            message = f"has none of the contigs of {source} ({listed(contigs.names, 3)}); {remedy}"
            raise DataError(message, path=self.path)
        for name, length, number in zip(contigs.names, contigs.lengths, numbers, strict=True):
            if number is not None and self.contigs.lengths[number] != length:
                message = f"{name} has {self.contigs.lengths[number]:,} bases, but {length:,} in {source}"
                raise DataError(f"{message}; {remedy}", path=self.path)


def _indexed(path: Path, scratch: Path) -> Path:
    with path.open("rb") as file:
        start = file.read(18)
    indexes = [Path(f"{path}{ending}") for ending in ([".fai", ".gzi"] if is_bgzf(start) else [".fai"])]
    plain_gzip = start[:2] == GZIP_MAGIC and not is_bgzf(start)
    if not plain_gzip and all(is_fresh(index, path) for index in indexes):
        return path.absolute()
    copy = scratch / "reference.fa"
    if plain_gzip:
        with gzip.open(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    else:
        copy.symlink_to(path.absolute())
    pysam.faidx(str(copy))
    return copy


def is_fresh(index: Path, indexed: Path) -> bool:
    """Whether an index exists and is no older than its file, give or take the time that a copy takes."""
    return os.access(index, os.R_OK) and index.stat().st_mtime + 2 >= indexed.stat().st_mtime
