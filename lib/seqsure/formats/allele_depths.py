"""Pools' frequencies and depths from whichever file has them: a VCF, a sync file or an mpileup file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.errors import DataError
from seqsure.formats.base_counts import BaseCounts
from seqsure.formats.detect import VARIANTS, Kind, detect, first_bytes
from seqsure.formats.frequencies import EFFECTIVE_DEPTH, FREQUENCY, stated_chromosomes
from seqsure.formats.mpileup import MpileupFile
from seqsure.formats.sync import SyncFile
from seqsure.formats.variants import VariantFile
from seqsure.genome.strings import Strings, join
from seqsure.genome.variants import PER_ALLELE, Fields, Variants
from seqsure.pool.alleles import Filters, Frequencies, Sites

MOST_POOLS = 5000
ERROR_FREQUENCY = 0.01  # in plain counts of every position, rarer alleles are mostly sequencing errors
_TOP = 1 << 21  # bytes from which a text file's kind is told: enough for a pileup's line at 500,000x
_BASES = Strings.of("ACGT")
_BASE_OF_LETTER = np.full(256, -1)
_BASE_OF_LETTER[_BASES.data] = range(4)
_SYMBOLIC = list(b"<*")  # <NON_REF>, <*> and an overlapping deletion are no alleles of this site


@dataclass(frozen=True)
class Alleles:
    sites: Sites
    frequencies: Frequencies
    left_out: Counter[str]


class AlleleDepthFile:
    """`pools` are the file's columns. Without `has_names` they are called "1", "2" and so on."""

    def __init__(self, path: Path, min_quality: int = 13, quality_offset: int | None = None) -> None:
        self.path = path
        self._file = file = _open(path, min_quality, quality_offset)
        self.pools = list(file.header.samples if isinstance(file, VariantFile) else file.pools)
        if not 2 <= len(self.pools) <= MOST_POOLS:
            message = f"has {len(self.pools):,} of the 2 to {MOST_POOLS:,} pools that can be compared"
            raise DataError(f"{message}; give one file with a column for each pool", path=path)
        header = file.header if isinstance(file, VariantFile) else None
        self.has_names = isinstance(file, VariantFile) or file.has_names
        self.chromosomes = stated_chromosomes(header.lines if header else [], self.pools)
        self.is_corrected = bool(header and {FREQUENCY, EFFECTIVE_DEPTH} <= header.format.keys())
        self.quality_offset = file.quality_offset if isinstance(file, MpileupFile) else None

    def read(self, columns: Ints, filters: Filters, threads: int) -> Iterator[Alleles]:
        """The alleles that pass `filters` in the pools `columns`, a batch at a time."""
        if not isinstance(self._file, VariantFile):
            return self._file.map(lambda counts: _from_bases(counts, columns, filters), threads)
        declared = self._file.header.format
        if self.is_corrected:
            keys = (FREQUENCY, EFFECTIVE_DEPTH)
        else:  # as freebayes, or as VarScan and the standard
            keys = ("AO", "RO") if "AO" in declared and "AD" not in declared else ("AD", "RD")
        fields = Fields(format={keys[0]: PER_ALLELE, keys[1]: 1})
        return self._file.map(lambda batch: _from_variants(batch, keys, columns, filters), fields, threads)


def _open(path: Path, min_quality: int, offset: int | None) -> VariantFile | SyncFile | MpileupFile:
    kind = detect(path)
    if kind in VARIANTS:
        return VariantFile(path)
    if kind is Kind.OTHER:
        top = first_bytes(path, _TOP).decode("utf-8-sig", errors="replace").split("\n")
        top = top[:-1] or top
        if SyncFile.recognises(top):
            return SyncFile(path, top)
        if MpileupFile.recognises(top):
            return MpileupFile(path, top, min_quality, offset)
    message = f"is {kind}, but a VCF with allele depths, a sync file or an mpileup file is needed here"
    raise DataError(f"{message}, such as frequencies.vcf.gz from pool-frequency", path=path)


def _from_variants(variants: Variants, keys: tuple[str, str], columns: Ints, filters: Filters) -> Alleles:
    first, record = variants.first_allele[:-1], variants.record_of_allele
    wanted = ~np.isin(variants.alleles.data[variants.alleles.starts], _SYMBOLIC)
    wanted[first] = False
    left_out = Counter({"allele_depths_of_wrong_length": variants.wrong_length[keys[0]]})
    if not filters.keep_marked:
        left_out["marked"] = int((wanted & ~variants.passed[record]).sum())
        wanted &= variants.passed[record]
    alleles = np.flatnonzero(wanted)
    records = record[alleles]
    by_allele, by_record = (variants.format[key].astype(np.float32).take(columns, axis=1) for key in keys)
    if keys[0] == FREQUENCY:
        share, depth = by_allele[alleles], by_record[records]
    else:
        reference = by_allele[first]
        depth = np.where(np.isnan(reference), by_record, reference)
        by_allele[first] = 0
        depth = (depth + np.add.reduceat(np.fmax(by_allele, 0), first))[records]
        with np.errstate(divide="ignore", invalid="ignore"):
            share = by_allele[alleles] / depth
    frequencies, kept = _filtered(share, depth, filters, filters.min_frequency or 0, left_out)
    alleles, records = alleles[kept], records[kept]
    ref, alt = join([variants.alleles[first[records]]]), join([variants.alleles[alleles]])
    sites = Sites(variants.contig_names, variants.contig[records], variants.position[records], ref, alt)
    return Alleles(sites, frequencies, left_out)


def _from_bases(lines: BaseCounts, columns: Ints, filters: Filters) -> Alleles:
    """Where the reference has no A, C, G or T, the commonest stands in for it."""
    counts = lines.counts.take(columns, axis=1)
    totals, every = np.einsum("spa->sa", counts), np.arange(len(counts))
    reference = _BASE_OF_LETTER[lines.reference]
    reference = np.where(reference < 0, totals.argmax(axis=1), reference)
    wanted = totals > 0
    wanted[every, reference] = False
    least = ERROR_FREQUENCY if filters.min_frequency is None else filters.min_frequency
    rare = wanted & (totals < filters.min_count)
    line, base = np.nonzero(wanted & ~rare)
    depth = np.einsum("spa->sp", counts)[line].astype(np.float32)
    share = counts[line, :, base].astype(np.float32) / np.maximum(depth, 1)
    left_out = Counter({"too_rare": int(rare.sum())})
    frequencies, kept = _filtered(share, depth, filters, least, left_out)
    line, base = line[kept], base[kept]
    sites = Sites(
        lines.contig_names, lines.contig[line], lines.position[line], _BASES[reference[line]], _BASES[base]
    )
    return Alleles(sites, frequencies, left_out)


def _filtered(
    share: Floats, depth: Floats, filters: Filters, least: float, left_out: Counter[str]
) -> tuple[Frequencies, Bools]:
    """The rows to test and which they are. The others are counted in `left_out`."""
    usable = (share >= 0) & (share <= 1) & (depth <= (filters.max_depth or 1e12))
    usable &= (
        depth >= filters.min_depth if filters.min_depth > 1 else depth > 0
    )  # effective depths are fractions
    share, depth = np.where(usable, share, 0), np.where(usable, depth, 0)
    reads, seen = np.einsum("sp->s", depth), np.einsum("sp,sp->s", share, depth)
    minor = np.minimum(seen, reads - seen) * (1 + 1e-5)  # for single precision
    kept = (minor > 0) & (minor >= filters.min_count) & (minor >= least * reads)
    left_out.update(no_allele_depths=int((reads == 0).sum()), too_rare=int((~kept & (reads > 0)).sum()))
    return Frequencies(share, depth)[kept], kept
