"""Reads VCF (plain, gzip or BGZF) and BCF, in batches of arrays."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import BinaryIO, TypeVar

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.errors import DataError
from seqsure.formats import vcf_text
from seqsure.formats.bgzf import CHUNK_SIZE, read_records
from seqsure.formats.detect import GZIP_MAGIC, VARIANTS, Kind, damaged, expect
from seqsure.formats.htslib import converted
from seqsure.formats.vcf_header import VcfHeader, parse_header
from seqsure.genome.strings import Strings
from seqsure.genome.variants import MISSING, PER_ALLELE, Fields, Variants
from seqsure.parallel import ordered_map
from seqsure.progress import report_progress

Result = TypeVar("Result")

_NEWLINE, _RETURN = b"\n\r"
_HEADER_END = re.compile(rb"^(#CHROM|[^#\r\n\xef]).*(\n|\Z)", re.MULTILINE)  # \xef starts a byte-order mark
_FAULTS = {
    vcf_text.WRONG_COLUMNS: "the record does not have the header's {columns} columns, parted by tabs",
    vcf_text.BAD_POSITION: f"POS is not a whole number from 0 to {vcf_text.LAST_POSITION:,}",
    vcf_text.BAD_ALLELE: "REF or ALT has an empty allele, or REF has several",
    vcf_text.BAD_NUMBER: "QUAL or a numeric field holds something other than numbers",
    vcf_text.BAD_GENOTYPE: "GT is not a genotype of the record's alleles",
    vcf_text.EXTRA_VALUES: "a sample has more values than FORMAT has keys",
    vcf_text.LATE_HEADER: "a header line stands among the records (join files with `bcftools concat`)",
}


class _LineFault(Exception):
    """Carries a fault and its line within a batch, for the reader to place in the file."""


class VariantFile:
    """A file's `header` and, as often as they are asked for, its records. Damage is a `DataError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_bcf = expect(path, VARIANTS) is Kind.BCF
        self.header, self._header_size = self._read_header()

    def batches(self, fields: Fields, threads: int = 1, chunk_size: int = CHUNK_SIZE) -> Iterator[Variants]:
        """Every record, in order. No batch is empty, and where batches end does not depend on `threads`."""
        return self.map(lambda variants: variants, fields, threads, chunk_size)

    def map(
        self,
        function: Callable[[Variants], Result],
        fields: Fields,
        threads: int = 1,
        chunk_size: int = CHUNK_SIZE,
    ) -> Iterator[Result]:
        """`function` of each batch, in order. It runs on the thread that decoded the batch."""

        def work(text: Bytes) -> tuple[list[Result], int]:
            line_ends = np.flatnonzero(text == _NEWLINE)
            variants = _decode(text, line_ends, self.header, fields)
            return [function(variants)] if len(variants) else [], len(line_ends)

        lines_done = len(self.header.lines)
        with self._open() as file:
            try:
                for results, lines in ordered_map(work, self._texts(file, threads, chunk_size), threads):
                    yield from results
                    lines_done += lines
            except _LineFault as error:
                fault, line = error.args
                complaint = _FAULTS[fault].format(columns=self.header.lines[-1].count("\t") + 1)
                message = f"{complaint}; mend the line, or make the file again"
                raise DataError(message, path=self.path, line=lines_done + line + 1) from None

    def _open(self, *options: str) -> AbstractContextManager[BinaryIO]:
        if self._is_bcf:
            return converted(
                "bcftools", ["view", "--no-version", *options, str(self.path.absolute())], self.path
            )
        return self.path.open("rb")

    def _read_header(self) -> tuple[VcfHeader, int]:
        text = bytearray()
        with self._open("--header-only") as file, closing(self._whole_lines(file, 1, 1 << 16)) as parts:
            for part in parts:
                start = len(text)
                text += part.data
                if last := _HEADER_END.search(text, start):
                    lines = text[: last.end() - 1].decode(errors="surrogateescape")
                    return parse_header(lines, self.path), last.end()
        raise damaged(self.path, "its header has no #CHROM line")

    def _texts(self, file: BinaryIO, threads: int, chunk_size: int) -> Iterator[Bytes]:
        to_skip, size = self._header_size, self.path.stat().st_size
        for text in self._whole_lines(file, threads, chunk_size):
            if not self._is_bcf:
                report_progress(f"Reading {self.path.name}", file.tell() / size)
            if len(text) > to_skip:
                yield text[to_skip:]
            to_skip = max(to_skip - len(text), 0)

    def _whole_lines(self, file: BinaryIO, threads: int, chunk_size: int) -> Generator[Bytes]:
        has_checksum = file.peek(2)[:2] == GZIP_MAGIC  # type: ignore[attr-defined]

        def split(data: Bytes, is_last: bool) -> tuple[Bytes, int]:
            if not is_last:
                used = _after_last_line(data)
                return data[:used], used
            if not has_checksum:
                message = "seems cut short, as its last line has no end; if it is whole, add a line break"
                raise DataError(message, path=self.path)
            return np.append(data, np.uint8(_NEWLINE)), len(data)

        yield from read_records(file, self.path, split, threads, chunk_size)


def _after_last_line(data: Bytes) -> int:
    for end in range(len(data), 0, -4096):
        start = max(end - 4096, 0)
        if (found := data[start:end].tobytes().rfind(b"\n")) >= 0:
            return start + found + 1
    return 0


def _decode(text: Bytes, line_ends: Ints, header: VcfHeader, fields: Fields) -> Variants:
    starts = np.append(0, line_ends[:-1] + 1)
    lengths = line_ends - starts
    lines = np.flatnonzero(lengths > (text[starts] == _RETURN))  # those that are not blank
    starts, records, samples = starts[lines], len(lines), len(header.samples)

    def check(fault: int, row: int) -> None:
        if fault != vcf_text.FINE:
            raise _LineFault(fault, int(lines[row]))

    types = (np.int64, np.bool_, np.int64, np.int64, np.int64, np.float64, np.bool_, np.int64)
    sites = vcf_text.Sites._make(np.empty(records, dtype) for dtype in types)
    check(*vcf_text.read_sites(text, starts, sites))
    if (too_short := lengths[lines] < samples).any():  # found before room is made for all those samples
        check(vcf_text.WRONG_COLUMNS, int(too_short.argmax()))
    bounds = np.append(0, np.cumsum(sites.allele_count))
    alleles = Strings(text, np.empty(bounds[-1], np.int64), np.empty(bounds[-1], np.int64))
    vcf_text.find_alleles(text, sites.ref_start, bounds, alleles.starts, alleles.ends)

    info = _room_for(fields.info, header.info, bounds, 1)
    check(*vcf_text.read_info(text, sites.rest, bounds, info))
    per_sample = _room_for(fields.format, header.format, bounds, samples)
    genotypes = vcf_text.Genotypes(
        alleles=np.full((records, samples, 2), MISSING, np.int32),
        ploidy=np.zeros((records, samples), np.int32),
        phased=np.zeros((records, samples), np.bool_),
        passed=np.ones((records, samples), np.bool_),
    )
    slots = np.empty(vcf_text.MOST_KEYS, np.int64)
    check(*vcf_text.read_samples(text, sites.rest, bounds, per_sample, genotypes, slots))

    numbers: dict[str, int] = {}
    run_names = Strings(text, starts, sites.contig_end)[sites.new_contig].tolist()
    run_numbers = np.array([numbers.setdefault(name, len(numbers)) for name in run_names], np.int64)
    return Variants(
        contig_names=tuple(numbers),
        contig=run_numbers[np.cumsum(sites.new_contig) - 1],
        position=sites.position,
        alleles=alleles,
        first_allele=bounds,
        quality=sites.quality,
        passed=sites.passed,
        genotypes=genotypes.alleles,
        ploidy=genotypes.ploidy,
        phased=genotypes.phased,
        sample_passed=genotypes.passed,
        info={key: values[:, 0] for key, values in _by_key(fields.info, info).items()},
        format=_by_key(fields.format, per_sample),
        wrong_length=dict(zip(fields.format, per_sample.wrong_length.tolist(), strict=True)),
    )


def _room_for(
    widths: Mapping[str, int], declared: Mapping[str, Mapping[str, str]], bounds: Ints, samples: int
) -> vcf_text.Wanted:
    width = np.array(list(widths.values()), np.int64)
    per_allele = width == PER_ALLELE
    is_text = [declared.get(key, {}).get("Type") in ("String", "Character") for key in widths]
    return vcf_text.Wanted(
        hashes=np.array([vcf_text.key_hash(key) for key in widths], np.int64),
        widths=width,
        columns=np.where(per_allele, np.cumsum(per_allele) - 1, np.cumsum(width) - width),
        may_be_text=np.array(is_text, np.bool_),
        wrong_length=np.zeros(len(width), np.int64),
        by_record=np.full((int(width.sum()), len(bounds) - 1, samples), np.nan),
        by_allele=np.full((int(per_allele.sum()), int(bounds[-1]), samples), np.nan),
    )


def _by_key(widths: Mapping[str, int], wanted: vcf_text.Wanted) -> dict[str, Floats]:
    values = {}
    for (key, width), column in zip(widths.items(), wanted.columns, strict=True):
        if width > 1:
            values[key] = np.moveaxis(wanted.by_record[column : column + width], 0, -1)
        else:
            values[key] = (wanted.by_allele if width == PER_ALLELE else wanted.by_record)[column]
    return values
