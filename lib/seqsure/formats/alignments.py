"""Reads BAM, CRAM and SAM files as batches of arrays. htslib turns the other two into BAM on the way."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self, TypeVar

import pysam

from seqsure.arrays import Bytes, Ints
from seqsure.errors import DataError
from seqsure.formats.bam_index import BamIndex, read_index
from seqsure.formats.bam_records import RecordSplitter, decode
from seqsure.formats.bed import write_bed
from seqsure.formats.bgzf import CHUNK_SIZE, inflated, read_records, write_bgzf
from seqsure.formats.detect import ALIGNMENTS, Kind, damaged, expect
from seqsure.formats.fasta import Reference, is_fresh
from seqsure.formats.htslib import converted, run_htslib
from seqsure.genome.contigs import Contigs
from seqsure.genome.header import Header, ReadGroup
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import ReadBatch
from seqsure.parallel import ordered_map

Result = TypeVar("Result")

# Bits of htslib's `required_fields`: all of a CRAM record but its bases, qualities and template length.
_NEEDING_NO_REFERENCE, _TEMPLATE_LENGTH = 0x18FF, 0x100


class NotSortedError(DataError):
    """The records are not in order of position. `AlignmentFile.sort` mends that."""


class AlignmentFile:
    """An alignment file that can be read any number of times, from any thread. Use it in a `with` block."""

    def __init__(self, path: Path, reference: Reference | None = None, threads: int = 1) -> None:
        self.path = path
        self.kind = expect(path, ALIGNMENTS)
        self.header = _read_header(path)
        if self.kind is Kind.CRAM:
            _check_cram_end(path)
        if reference:
            reference.check(self.header.contigs, path)
        self.share_read = 0.0  # of the latest pass through the file, for progress
        self._reference = reference
        self._threads = threads
        self._source = path.absolute()
        self._index_path = _find_index(self._source)
        self._scratch = tempfile.TemporaryDirectory(prefix="seqsure-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    @cached_property
    def index(self) -> BamIndex | None:
        """A BAM file's index, if it has a sound one."""
        if self.kind is not Kind.BAM or not self._index_path:
            return None
        return read_index(self._index_path, self._source, self.header.contigs)

    def batches(
        self,
        within: Intervals | None = None,
        *,
        in_order: bool = False,
        with_bases: bool = True,
        chunk_size: int = CHUNK_SIZE,
    ) -> Iterator[ReadBatch]:
        """Every record in file order, or those that overlap the places `within`. No batch is empty.

        Records without a position lie at the place just past the genome's end. An index makes `within`
        quick, but is not needed. With `in_order`, a record out of order raises `NotSortedError`.
        Without `with_bases`, a CRAM file needs no reference, and its bases and qualities mean nothing.
        """
        last = 0
        for batch in self.map(lambda batch: batch, within, with_bases=with_bases, chunk_size=chunk_size):
            if in_order:
                starts, _ = batch.places(self.header.contigs)
                if starts[0] < last or (starts[1:] < starts[:-1]).any():
                    raise NotSortedError("is not sorted by position; run samtools sort", path=self.path)
                last = starts[-1]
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
                batch = batch[within.overlaps(*batch.places(contigs))]
            return [function(batch)] if len(batch) else []

        extents = self.index.extents(within) if within is not None and self.index else None
        with self._source.open("rb") as file, self._as_bam(file, within, with_bases) as stream:
            first, last = (0, os.fstat(file.fileno()).st_size)
            if extents:
                first, last = int(extents.starts[0] >> 16), int(extents.ends[-1] >> 16) + 1
            splitter = RecordSplitter(self.path, has_header=extents is None)
            records = read_records(stream, self.path, splitter, self._threads, chunk_size, extents)
            for results in ordered_map(work, records, self._threads):
                self.share_read = (os.lseek(file.fileno(), 0, os.SEEK_CUR) - first) / (last - first)
                yield from results

    def unplaced(self) -> Iterator[ReadBatch]:
        """The unmapped reads that have no position."""
        end = self.header.contigs.offsets[-1]
        return self.batches(Intervals.merged([end], [end + 1]))

    def ensure_index(self, within: Intervals | None = None) -> None:
        """Make many small reads by region quick, through an index or a BAM copy in the temporary folder.

        A copy of a CRAM file that has an index holds only what overlaps `within`.
        """
        if self.index:
            return
        scratch, threads = Path(self._scratch.name), ["-@", str(self._threads - 1)]
        copy = scratch / "copy.bam"
        try:
            if self.kind is Kind.BAM:
                command = ["index", *threads, "-c", "-o", f"{copy}.csi", str(self._source)]
                run_htslib("samtools", command, self.path)
                self._use(self._source, Path(f"{copy}.csi"))
            else:
                with self._source.open("rb") as file, self._as_bam(file, within, with_bases=True) as stream:
                    write_bgzf(copy, inflated(stream, self.path), self._threads)
                self._use(copy, None)
                self.ensure_index()
        except DataError:
            if self.kind is not Kind.BAM:
                raise
            self.sort()

    def sort(self) -> None:
        """From now on read a sorted and indexed copy, made in the temporary folder."""
        copy = Path(self._scratch.name) / "sorted.bam"
        options = ["-l", "1", "-m", "256M", "-@", str(self._threads - 1), "--no-PG", "--write-index"]
        arguments = [*options, *self._decoding(with_bases=True), "-o", str(copy), str(self._source)]
        run_htslib("samtools", ["sort", *arguments], self.path)
        self._use(copy, Path(f"{copy}.csi"))

    def _use(self, bam: Path, index: Path | None) -> None:
        self._source, self._index_path, self.kind = bam, index, Kind.BAM
        vars(self).pop("index", None)

    @contextmanager
    def _as_bam(self, file: BinaryIO, within: Intervals | None, with_bases: bool) -> Iterator[BinaryIO]:
        if self.kind is Kind.BAM:
            yield file
            return
        helpers = self._threads if self._threads > 1 else 0
        command = ["view", "-u", "--no-PG", "-@", str(helpers), *self._decoding(with_bases)]
        with tempfile.NamedTemporaryFile(dir=self._scratch.name, suffix=".bed") as bed:
            command += self._cram_selection(within, Path(bed.name)) or ["-"]
            with converted("samtools", command, self.path, stdin=file) as stream:
                yield stream

    def _cram_selection(self, within: Intervals | None, bed: Path) -> list[str]:
        """The arguments that make htslib read only `within`, or none if it cannot."""
        if self.kind is not Kind.CRAM or not self._index_path or not within:
            return []
        contigs, source = self.header.contigs, ["-X", str(self._source), str(self._index_path)]
        if within.starts[0] >= contigs.offsets[-1]:
            return [*source, "*"]
        if within.ends[-1] > contigs.offsets[-1]:
            return []
        write_bed(bed, within, contigs)
        return ["-M", "-L", str(bed), *source]

    def _decoding(self, with_bases: bool) -> list[str]:
        if self.kind is not Kind.CRAM:
            return []
        options = ["--input-fmt-option", "decode_md=0"]
        if not with_bases:
            fields = _NEEDING_NO_REFERENCE | (_TEMPLATE_LENGTH if self._reference else 0)
            options += ["--input-fmt-option", f"required_fields={fields}"]
        return [*options, "--reference", str(self._reference.indexed_path)] if self._reference else options


def _find_index(path: Path) -> Path | None:
    endings = (".csi", ".bai", ".crai")
    candidates = [*(Path(f"{path}{ending}") for ending in endings), *map(path.with_suffix, endings)]
    return next((index for index in candidates if is_fresh(index, path)), None)


def _check_cram_end(path: Path) -> None:
    """htslib misses a CRAM file cut between containers. The last one says "EOF" (CRAM 3, section 9)."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 38, 0))
        if b"\xe0EOF" not in file.read():
            raise damaged(path, "its end-of-file marker is missing")


def _read_header(path: Path) -> Header:
    pysam.set_verbosity(0)
    try:
        # Given a name, pysam would also load the index, and a damaged one crashes htslib.
        with path.open("rb") as raw, pysam.AlignmentFile(raw.fileno(), check_sq=False) as file:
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
