"""Reads BAM, CRAM and SAM files as batches of arrays. htslib turns the other two into BAM on the way."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self, TypeVar

import numpy as np
import pysam

from seqsure.arrays import Bytes, Ints
from seqsure.errors import DataError
from seqsure.formats.bam_records import RecordSplitter, decode
from seqsure.formats.bed import write_bed
from seqsure.formats.bgzf import CHUNK_SIZE, read_records
from seqsure.formats.detect import ALIGNMENTS, Kind, damaged, expect
from seqsure.formats.fasta import Reference, is_fresh
from seqsure.formats.htslib import converted, run_htslib
from seqsure.genome.contigs import Contigs
from seqsure.genome.header import Header, ReadGroup
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import ReadBatch
from seqsure.parallel import ordered_map

Result = TypeVar("Result")

# Our scan of a BAM is about four times as fast as htslib's reading by index, which also has to start up.
SMALL_FILE = 4 << 20
_SHARE_WORTH_AN_INDEX = 0.25
_INDEX_WINDOW = 1 << 14  # an index finds reads only to within this many bases
_ALL_BUT_BASES = 0x19FF  # htslib's `required_fields`: without bases and qualities, CRAM needs no reference


class NotSortedError(DataError):
    """The records are not in order of position. `AlignmentFile.sort` mends that."""


class AlignmentFile:
    """An alignment file that can be read any number of times. Use it in a `with` block."""

    def __init__(self, path: Path, reference: Reference | None = None, threads: int = 1) -> None:
        self.path = path
        self.kind = expect(path, ALIGNMENTS)
        self.header = _read_header(path)
        if reference:
            reference.check(self.header.contigs, path)
        self.share_read = 0.0  # of the latest pass through the file, for progress
        self._reference = reference
        self._threads = threads
        self._source = path.absolute()
        self._index = _find_index(self._source)
        self._scratch = tempfile.TemporaryDirectory(prefix="seqsure-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def batches(
        self,
        within: Intervals | None = None,
        *,
        in_order: bool = False,
        with_bases: bool = True,
        chunk_size: int = CHUNK_SIZE,
    ) -> Iterator[ReadBatch]:
        """Every record in file order, or those that overlap the places `within`. No batch is empty.

        With `in_order`, a record out of order raises `NotSortedError`. Without `with_bases`, a CRAM file
        needs no reference, and its bases and qualities mean nothing.
        """
        last = 0
        for batch in self.map(lambda batch: batch, within, with_bases=with_bases, chunk_size=chunk_size):
            if in_order:
                order = batch.reads["contig"].astype(np.uint32).astype(np.uint64) << np.uint64(32)
                order += (batch.reads["position"].astype(np.int64) + 1).astype(np.uint64)
                if order[0] < last or (order[1:] < order[:-1]).any():
                    raise NotSortedError("is not sorted by position; run samtools sort", path=self.path)
                last = order[-1]
            yield batch

    def map(
        self,
        function: Callable[[ReadBatch], Result],
        within: Intervals | None = None,
        *,
        with_bases: bool = True,
        chunk_size: int = CHUNK_SIZE,
    ) -> Iterator[Result]:
        """Like `batches`, but each batch goes through `function` on the reading threads."""
        contigs = self.header.contigs

        def work(records: tuple[Bytes, Ints]) -> list[Result]:
            batch = decode(*records, len(contigs), self.path)
            if within is not None:
                reads = batch.reads
                offsets = contigs.offsets[reads["contig"]]
                last = np.asarray(contigs.offsets[reads["contig"] + 1] - 1)
                starts = np.minimum(offsets + reads["position"], last)
                ends = np.clip(offsets + reads["end"], starts + 1, last + 1)
                batch = batch[(reads["contig"] >= 0) & within.overlaps(starts, ends)]
            return [function(batch)] if len(batch) else []

        with self._source.open("rb") as file, self._as_bam(file, within, with_bases) as stream:
            size = os.fstat(file.fileno()).st_size
            records = read_records(stream, self.path, RecordSplitter(self.path), self._threads, chunk_size)
            for results in ordered_map(work, records, self._threads):
                self.share_read = os.lseek(file.fileno(), 0, os.SEEK_CUR) / size
                yield from results

    def unplaced(self) -> Iterator[ReadBatch]:
        """The unmapped reads that have no position, which `within` never finds."""
        if not self._index:
            return (part for batch in self.batches() if len(part := batch[batch.reads["contig"] < 0]))
        return self._batches_of([*self._indexed_input(), "*"])

    def sort(self) -> None:
        """From now on read a sorted and indexed copy, made in the temporary folder."""
        copy = Path(self._scratch.name) / "sorted.bam"
        options = ["-l", "1", "-m", "256M", "-@", str(self._threads - 1), "--no-PG", "--write-index"]
        arguments = [*options, *self._decoding(with_bases=True), "-o", str(copy), str(self._source)]
        run_htslib("samtools", ["sort", *arguments], self.path)
        self._source, self._index, self.kind = copy, Path(f"{copy}.csi"), Kind.BAM

    def ensure_index(self) -> None:
        """Make reading by region quick: index the file in the temporary folder, sorting it if need be."""
        if self._index:
            return
        index = Path(self._scratch.name) / ("index.crai" if self.kind is Kind.CRAM else "index.csi")
        options = ["-@", str(self._threads - 1), *([] if self.kind is Kind.CRAM else ["-c"])]
        # Indexing a CRAM file does not prove that it is sorted, so its header must at least say so.
        if self.kind is Kind.BAM or (self.kind is Kind.CRAM and self.header.sort_order == "coordinate"):
            with suppress(DataError):
                run_htslib("samtools", ["index", *options, "-o", str(index), str(self._source)], self.path)
                self._index = index
                return
        self.sort()

    @contextmanager
    def _as_bam(self, file: BinaryIO, within: Intervals | None, with_bases: bool) -> Iterator[BinaryIO]:
        with ExitStack() as stack:
            if within is not None and self._index_helps(within):
                bed = Path(stack.enter_context(tempfile.NamedTemporaryFile(dir=self._scratch.name)).name)
                write_bed(bed, within, self.header.contigs)
                yield stack.enter_context(
                    self._view(["-M", "-L", str(bed), *self._indexed_input()], with_bases)
                )
            elif self.kind is Kind.BAM:
                yield file
            else:
                yield stack.enter_context(self._view(["-"], with_bases, stdin=file))

    @contextmanager
    def _view(self, source: list[str], with_bases: bool, stdin: BinaryIO | None = None) -> Iterator[BinaryIO]:
        options = [
            "-u",
            "--no-PG",
            "-@",
            str(self._threads - 1 and self._threads),
            *self._decoding(with_bases),
        ]
        with converted("samtools", ["view", *options, *source], self.path, stdin) as stream:
            yield stream

    def _batches_of(self, source: list[str]) -> Iterator[ReadBatch]:
        with self._view(source, with_bases=True) as stream:
            for records in read_records(stream, self.path, RecordSplitter(self.path)):
                if len(batch := decode(*records, len(self.header.contigs), self.path)):
                    yield batch

    def _decoding(self, with_bases: bool) -> list[str]:
        if self.kind is not Kind.CRAM:
            return []
        options = ["--input-fmt-option", "decode_md=0"]
        if not with_bases:
            return [*options, "--input-fmt-option", f"required_fields={_ALL_BUT_BASES}"]
        return [*options, "--reference", str(self._reference.indexed_path)] if self._reference else options

    def _indexed_input(self) -> list[str]:
        return ["-X", str(self._source), str(self._index)]

    def _index_helps(self, within: Intervals) -> bool:
        if not self._index or not len(within) or self.kind is Kind.SAM:
            return False
        touched = Intervals.merged(within.starts, within.ends + _INDEX_WINDOW).size
        narrow = touched < _SHARE_WORTH_AN_INDEX * self.header.contigs.offsets[-1]
        return self.kind is Kind.CRAM or bool(narrow and self._source.stat().st_size > SMALL_FILE)


def _find_index(path: Path) -> Path | None:
    endings = (".csi", ".bai", ".crai")
    candidates = [*(Path(f"{path}{ending}") for ending in endings), *map(path.with_suffix, endings)]
    return next((index for index in candidates if is_fresh(index, path)), None)


def _read_header(path: Path) -> Header:
    pysam.set_verbosity(0)
    try:
        with path.open("rb") as raw, pysam.AlignmentFile(raw, check_sq=False) as file:
            contigs = Contigs(file.references, file.lengths)
            text = str(file.header)
    except (OSError, ValueError, NotImplementedError) as error:
        if isinstance(error, PermissionError):
            raise
        raise damaged(path, str(error)) from None
    if not contigs:
        message = (
            "names no contigs in its header; align the reads first, or keep the header (samtools view -h)"
        )
        raise DataError(message, path=path)

    def lines(kind: str) -> list[dict[str, str]]:
        rows = (line.split("\t")[1:] for line in text.splitlines() if line.startswith(kind))
        return [{field[:2]: field[3:] for field in row} for row in rows]

    return Header(
        contigs,
        tuple(ReadGroup(rg.get("ID", ""), rg.get("SM", ""), rg.get("LB", "")) for rg in lines("@RG")),
        tuple(f"{program.get('PN', program.get('ID'))} {program.get('CL', '')}" for program in lines("@PG")),
        next((line.get("SO", "unknown") for line in lines("@HD")), "unknown"),
    )
