"""Reads VCF files, in any dialect, into one table of callsets."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from seqsure.arrays import Ints
from seqsure.errors import DataError, UsageError
from seqsure.formats.detect import sample_names
from seqsure.formats.variants import VariantFile
from seqsure.genome.contigs import is_organelle, plain_name
from seqsure.genome.variants import Fields, Variants
from seqsure.replicates.calls import CONTIG_SHIFT, Calls, extract_calls
from seqsure.replicates.callsets import Callsets
from seqsure.replicates.join import Overlap, join_calls
from seqsure.replicates.reference_blocks import BLOCK_FIELDS, extract_blocks, fill_from_blocks
from seqsure.words import counted, listed

if TYPE_CHECKING:
    from seqsure.formats.fasta import Reference

MOST_CALLSETS = 30  # so that the genotypes of a site, as digits in base 4, fit in one integer
_OTHER_BUILD_SHARE = 0.1  # REF differs at three quarters of chance meetings, and almost never within a build
_RECORDS_CHECKED = 25  # against the reference, in each batch
_SAME_BUILD = "call every file against one reference, or lift them over to one"


@dataclass(frozen=True)
class Loaded:
    callsets: Callsets
    truth: Callsets | None  # at the same sites
    samples: tuple[str, ...]  # what each callset is called in its file
    left_out: dict[str, int]
    notes: list[str]


@dataclass(frozen=True)
class _Source:
    file: VariantFile
    columns: Ints
    contig_numbers: dict[str, int]


def load_callsets(
    paths: Sequence[Path | str],
    fields: Fields,
    *,
    truth: Path | str | None = None,
    samples: Sequence[str] = (),
    reference: Path | str | None = None,
    reference_blocks: bool = True,
    threads: int = 1,
) -> Loaded:
    """Each sample of each file, or those named in `samples`, is a callset.

    With `reference_blocks`, a gVCF is read a second time, for what it says of the others' sites.
    """
    files = [VariantFile(Path(path)) for path in paths]
    columns = _chosen_columns(files, samples)
    names = _callset_names(files, columns)
    own_names = tuple(
        file.header.samples[at] for file, chosen in zip(files, columns, strict=True) for at in chosen
    )
    if truth:
        files.append(VariantFile(Path(truth)))
        columns.append(_truth_column(files[-1], samples))
        names.append(["truth"])
    table = _ContigTable()
    sources = [_Source(file, chosen, {}) for file, chosen in zip(files, columns, strict=True)]
    for source in sources:
        table.numbers(source, list(source.file.header.contigs))
    with _opened(reference) as genome:
        batches = [_read(source, fields, table, genome, threads) for source in sources]

    left_out = sum((batch.left_out for file in batches[: len(paths)] for batch in file), Counter[str]())
    may_slide = sum(batch.may_slide for file in batches for batch in file)
    with_blocks = [any(batch.has_reference_records for batch in file) for file in batches[: len(paths)]]
    callsets, overlap = join_calls(batches, names, dict(table.lengths), threads)
    _check_overlap(overlap, files)
    left_out["calls whose REF contradicts an earlier record's"] = sum(overlap.other_ref)
    for number in np.flatnonzero(with_blocks) if reference_blocks else ():
        _read_blocks(sources[number], int(number), table, callsets, threads)

    notes = [f"Left out: {reason} ({count:,})." for reason, count in (+left_out).items()]
    notes += table.notes(callsets)
    if may_slide and len(files) > 1:
        found = counted(may_slide, "indel is", "indels are")
        notes.append(f"{found} not left-aligned, and may fail to match; give --reference to align them.")
    calls, true_calls = callsets.without_last() if truth else (callsets, None)
    return Loaded(calls, true_calls, own_names, dict(+left_out), notes)


class _ContigTable:
    """Numbers the contigs of several files, taking `chr1` and `1` for one."""

    def __init__(self) -> None:
        self.lengths: dict[str, int | None] = {}
        self.kept_apart: dict[str, str] = {}  # a note for each such contig
        self._numbers: dict[str, int] = {}
        self._first_named: dict[str, tuple[str, _Source]] = {}  # by plain name

    def numbers(self, source: _Source, names: Sequence[str]) -> Ints:
        for name in names:
            if name not in source.contig_numbers:
                ours = self._our_name(name, source)
                source.contig_numbers[name] = self._numbers.setdefault(ours, len(self._numbers))
                self.lengths[ours] = self.lengths.get(ours) or source.file.header.contigs.get(name)
        return np.array([source.contig_numbers[name] for name in names], np.int64)

    def notes(self, callsets: Callsets) -> list[str]:
        return [note for name, note in self.kept_apart.items() if self._numbers[name] in callsets.contig]

    def _our_name(self, name: str, source: _Source) -> str:
        known, owner = self._first_named.setdefault(plain_name(name), (name, source))
        if name in self.lengths or owner is source:
            known = name
        length, earlier = source.file.header.contigs.get(name), self.lengths.get(known)
        if not length or not earlier or length == earlier:
            return known
        clash = f"{name} has {length:,} bases, but {known} has {earlier:,} in {owner.file.path.name}"
        if is_organelle(name):  # as between hg19 and GRCh37, which are otherwise alike
            apart = name if name != known else f"{name}_{length}"
            self.kept_apart[apart] = (
                f"In {source.file.path.name}, {clash}; its calls are kept apart, on {apart}."
            )
            return apart
        raise DataError(f"is from another genome build: {clash}; {_SAME_BUILD}", path=source.file.path)


def _opened(reference: Path | str | None) -> "Reference | nullcontext[None]":
    if not reference:
        return nullcontext()
    from seqsure.formats.fasta import Reference

    return Reference(Path(reference))


def _chosen_columns(files: Sequence[VariantFile], samples: Sequence[str]) -> list[Ints]:
    present = list(dict.fromkeys(name for file in files for name in file.header.samples))
    if unknown := [name for name in samples if name not in present]:
        message = f"--samples names {listed(unknown)}, but the files have {listed(present, 10)}"
        raise UsageError(message, parameter="samples")
    columns: list[Ints] = []
    for file in files:
        names = file.header.samples
        if not names:
            raise DataError("has no samples, and so no genotypes; give the caller's own VCF", path=file.path)
        columns.append(np.flatnonzero([not samples or len(names) == 1 or name in samples for name in names]))
        if not len(columns[-1]):
            raise UsageError(f"--samples names none of {file.path}'s: {listed(names)}", parameter="samples")
    if (count := sum(map(len, columns))) > MOST_CALLSETS:
        message = (
            f"there are {count:,} callsets, and the limit is {MOST_CALLSETS}; choose some with --samples"
        )
        raise UsageError(message, parameter="samples")
    return columns


def _truth_column(file: VariantFile, samples: Sequence[str]) -> Ints:
    names = file.header.samples
    columns = np.flatnonzero([len(names) == 1 or name in samples for name in names])
    if len(columns) != 1:
        message = f"has {counted(len(names), 'sample')}, but truth needs one; keep it with `bcftools view -s`"
        raise DataError(message, path=file.path)
    return columns


def _callset_names(files: Sequence[VariantFile], columns: Sequence[Ints]) -> list[list[str]]:
    """A lone sample takes its file's name. Others keep their own, after the file's if any two clash."""
    stems = sample_names([file.path for file in files])
    names = [
        [file.header.samples[column] for column in chosen] if len(file.header.samples) > 1 else [stem]
        for file, chosen, stem in zip(files, columns, stems, strict=True)
    ]
    if max(Counter(name for of_file in names for name in of_file).values()) == 1:
        return names
    return [
        [f"{stem}:{name}" for name in of_file] if len(file.header.samples) > 1 else of_file
        for file, stem, of_file in zip(files, stems, names, strict=True)
    ]


def _read(
    source: _Source, fields: Fields, table: _ContigTable, genome: "Reference | None", threads: int
) -> list[Calls]:
    path = source.file.path

    def extract(variants: Variants) -> Calls:
        if genome:
            _check_bases(variants, genome, path)
        return extract_calls(variants, source.columns, genome.fetch if genome else None)

    batches = []
    for batch in source.file.map(extract, fields, threads):
        shift = table.numbers(source, batch.contig_names) - np.arange(len(batch.contig_names))
        batches.append(replace(batch, key=batch.key + (shift << CONTIG_SHIFT)[batch.key >> CONTIG_SHIFT]))
    if not batches:
        raise DataError("has a header but no records; did its caller finish?", path=path)
    if not any(batch.has_genotypes for batch in batches):
        raise DataError("has no genotypes (GT); give the VCF of a germline caller", path=path)
    return batches


def _check_bases(variants: Variants, genome: "Reference", path: Path) -> None:
    """Refuse a reference that contradicts a spread of the batch's records."""
    rows = np.unique(np.linspace(0, len(variants) - 1, _RECORDS_CHECKED).astype(np.int64))
    wrong = []
    for row, ref in zip(rows, variants.ref[rows].tolist(), strict=True):
        contig, position = variants.contig_names[variants.contig[row]], int(variants.position[row])
        if position >= 0 and genome.contigs.find(contig) is not None and not is_organelle(contig):
            base = genome.fetch(contig, position, position + 1).tobytes().decode() or "no base"
            if base != ref[0].upper() and ref[0] in "ACGTacgt" and base not in "RYSWKMBDHV":
                wrong.append(f"{contig}:{position + 1:,} has {base}, but REF in {path.name} is {ref[0]}")
    if len(wrong) > _OTHER_BUILD_SHARE * len(rows):
        raise DataError(f"{wrong[0]}; give the reference that the calls were made on", path=genome.path)


def _check_overlap(overlap: Overlap, files: Sequence[VariantFile]) -> None:
    for file, shared, other_ref in zip(files, overlap.shared, overlap.other_ref, strict=True):
        if shared and other_ref > max(_OTHER_BUILD_SHARE * shared, 1):
            evidence = (
                f"REF differs at {other_ref:,} of the {shared:,} positions that it shares with the others"
            )
            raise DataError(f"is from another genome build: {evidence}; {_SAME_BUILD}", path=file.path)


def _read_blocks(source: _Source, number: int, table: _ContigTable, callsets: Callsets, threads: int) -> None:
    for blocks in source.file.map(lambda batch: extract_blocks(batch, source.columns), BLOCK_FIELDS, threads):
        fill_from_blocks(callsets, number, blocks, table.numbers(source, blocks.contig_names))
