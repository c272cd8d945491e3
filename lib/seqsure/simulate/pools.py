"""Pools of individuals with known genotypes, sequenced with duplicates, errors and reference bias."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.formats.bam_writer import Reads, write_bam
from seqsure.formats.numbers import format_numbers
from seqsure.genome import reads as sam
from seqsure.genome.contigs import Contigs
from seqsure.genome.header import Header, ReadGroup
from seqsure.genome.strings import Strings, join

CONTIG = "chr1"
# The share of bases of each quality. The first has the paper's 1.2% of errors; the second is a NovaSeq's.
NOISY_QUALITIES = {14: 0.2, 20: 0.3, 25: 0.2, 30: 0.2, 37: 0.1}
BINNED_QUALITIES = {2: 0.005, 11: 0.04, 25: 0.06, 37: 0.895}

_LETTERS = np.frombuffer(b"ACGT", np.uint8)
_READS_AT_ONCE = 20_000
_UMI_LENGTH = 8


@dataclass(frozen=True)
class Genome:
    """One contig and its variable sites. A site with an `indel` has it just after its position."""

    bases: Bytes  # 0 to 3
    positions: Ints
    alternates: Bytes  # the other base, or the inserted one
    indels: Ints  # bases gained (or, if negative, lost); 0 for a substitution

    @classmethod
    def random(cls, length: int, spacing: int, rng: np.random.Generator, indel_every: int = 0) -> "Genome":
        """A site every `spacing` bases, of which each `indel_every`th is an indel. The ends have none."""
        bases, margin = rng.integers(0, 4, length, np.uint8), min(length // 8, 400)
        positions = np.arange(margin, length - margin, spacing)
        indels = np.zeros(len(positions), np.int64)
        if indel_every:
            indels[::indel_every] = rng.choice([-4, -2, -1, 1, 3], len(indels[::indel_every]))
        deleting = indels < 0  # so that each is left-aligned, as an aligner would place it
        bases[positions[deleting]] = (bases[positions[deleting] - indels[deleting]] + 1) % 4
        return cls(
            bases, positions, (bases[positions] + rng.integers(1, 4, len(positions), np.uint8)) % 4, indels
        )

    def write_fasta(self, path: Path) -> None:
        text = _LETTERS[self.bases].tobytes().decode()
        path.write_text(
            "\n".join([f">{CONTIG}", *(text[at : at + 80] for at in range(0, len(text), 80)), ""])
        )

    def write_vcf(self, path: Path, genotypes: Mapping[str, Ints] | None = None) -> None:
        """The substitutions, with each named individual's copies (0 to 2) of the alternate allele."""
        names = ["FORMAT", *genotypes] if genotypes else []
        lines = ["##fileformat=VCFv4.2", f"##contig=<ID={CONTIG},length={len(self.bases)}>"]
        lines += ['##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">']
        lines += ["\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", *names])]
        for site in np.flatnonzero(self.indels == 0):
            ref, alt = "ACGT"[self.bases[self.positions[site]]], "ACGT"[self.alternates[site]]
            calls = (
                ["GT", *(("0/0", "0/1", "1/1")[own[site]] for own in genotypes.values())] if genotypes else []
            )
            lines.append(
                "\t".join([CONTIG, str(self.positions[site] + 1), ".", ref, alt, ".", ".", ".", *calls])
            )
        path.write_text("\n".join(lines) + "\n")

    @cached_property
    def substitution_at(self) -> Ints:
        """The number of the site at each position, or -1."""
        sites = np.full(len(self.bases), -1, np.int32)
        sites[self.positions[self.indels == 0]] = np.flatnonzero(self.indels == 0)
        return sites


def draw_chromosomes(frequencies: Floats, individuals: int, rng: np.random.Generator) -> Bools:
    """Sites x chromosomes: which carry the alternate allele. Individual i has columns 2i and 2i + 1."""
    return rng.random((len(frequencies), 2 * individuals)) < frequencies[:, None]


@dataclass(frozen=True, kw_only=True)
class Protocol:
    depth: float = 100
    paired: bool = True
    read_length: int = 100
    insert_size: tuple[float, float] = (300, 40)  # mean and standard deviation
    duplicate_share: float = 0.39
    share_cv: float = 0.22
    qualities: Mapping[int, float] = field(default_factory=lambda: NOISY_QUALITIES)
    reference_bias: float = 0.5
    artefacts: Floats | None = None  # for each site, how often a reference base is misread as the alternate
    templates: int = 0  # if not 0, the genome is tiled with amplicons, each made from this many molecules
    umis: bool = False
    flag_duplicates: bool = False  # as duplicate markers do: all fragments with equal ends but one
    barcodes: bool = False


@dataclass(frozen=True)
class _Fragments:
    start: Ints
    end: Ints
    reverse: Bools
    chromosome: Ints
    molecule: Ints


def sequence_pool(
    path: Path,
    genome: Genome,
    chromosomes: Bools,
    protocol: Protocol,
    rng: np.random.Generator,
    name: str = "pool",
) -> None:
    """Write a sorted BAM file. With barcodes, the individuals are called `name`-1, `name`-2 and so on."""
    people = [f"{name}-{n + 1}" for n in range(chromosomes.shape[1] // 2)] if protocol.barcodes else [name]
    contigs = Contigs((CONTIG,), (len(genome.bases),))
    header = Header(
        contigs, tuple(ReadGroup(person, person, name) for person in people), sort_order="coordinate"
    )
    fragments = _fragments(genome, chromosomes, protocol, rng)
    write_bam(path, header, _reads(genome, chromosomes, fragments, protocol, Strings.of(people), rng))


def _fragments(
    genome: Genome, chromosomes: Bools, protocol: Protocol, rng: np.random.Generator
) -> _Fragments:
    length, read = len(genome.bases) - 10, protocol.read_length  # room for a deletion in the last reads
    wanted = protocol.depth * length / read / (1 + protocol.paired)
    if protocol.templates:
        size = read * (1 + protocol.paired)
        start = np.repeat(np.arange(0, length - size + 1, size), protocol.templates)
        sizes, reverse = np.full(len(start), size), np.zeros(len(start), np.bool_)
        copies = rng.poisson(wanted / len(start) * rng.gamma(10, 0.1, len(start)))
    else:
        count = round(wanted * (1 - protocol.duplicate_share))
        sizes = rng.normal(*protocol.insert_size, count) if protocol.paired else np.full(count, read)
        sizes = np.clip(sizes, read, length).astype(np.int64)
        start, reverse = rng.integers(0, length - sizes + 1), rng.random(count) < 0.5
        copies = rng.geometric(1 - protocol.duplicate_share, count)
    shares = np.repeat(rng.gamma(max(protocol.share_cv, 1e-3) ** -2, size=chromosomes.shape[1] // 2), 2)
    chromosome = rng.choice(len(shares), len(start), p=shares / shares.sum())
    if protocol.reference_bias != 0.5:
        carried = np.vstack([np.zeros(len(shares), np.int64), np.cumsum(chromosomes, axis=0)])
        first, stop = np.searchsorted(genome.positions, [start, start + sizes])
        alternates = carried[stop, chromosome] - carried[first, chromosome]
        copies = copies * (rng.random(len(start)) < (1 / protocol.reference_bias - 1) ** alternates)
    molecule = np.repeat(np.arange(len(start)), copies)
    return _Fragments(
        start[molecule], (start + sizes)[molecule], reverse[molecule], chromosome[molecule], molecule
    )


def _reads(
    genome: Genome,
    chromosomes: Bools,
    fragments: _Fragments,
    protocol: Protocol,
    people: Strings,
    rng: np.random.Generator,
) -> Iterator[Reads]:
    count, length = len(fragments.start), protocol.read_length
    starts = np.append(fragments.start, fragments.end - length) if protocol.paired else fragments.start
    is_copy = np.full(count, protocol.flag_duplicates)
    if protocol.flag_duplicates:
        ends = 2 * (fragments.start * len(genome.bases) + fragments.end) + fragments.reverse
        is_copy[np.unique(ends, return_index=True)[1]] = False
    umis = _LETTERS[rng.integers(0, 4, (fragments.molecule[-1] + 1) * _UMI_LENGTH * protocol.umis)]
    order = np.argsort(starts, kind="stable")
    for first in range(0, len(order), _READS_AT_ONCE):
        numbers = order[first : first + _READS_AT_ONCE]
        own, is_right = numbers % count, numbers >= count
        flags, mates = sam.REVERSE * fragments.reverse[own], {}
        if protocol.paired:
            flags = np.where(is_right, sam.REVERSE, sam.MATE_REVERSE) | sam.PAIRED | sam.PROPER_PAIR
            flags |= np.where(is_right == fragments.reverse[own], sam.FIRST_MATE, sam.SECOND_MATE)
            mates = {
                "mate_contigs": np.zeros(len(own), np.int64),
                "mate_positions": starts[(numbers + count) % len(starts)],
                "template_lengths": (fragments.end[own] - fragments.start[own]) * np.where(is_right, -1, 1),
            }
        tags = {"RG": people[fragments.chromosome[own] // 2 % len(people)]}
        if protocol.umis:
            tags["RX"] = Strings(umis, *(_UMI_LENGTH * (fragments.molecule[own] + end) for end in (0, 1)))
        bases, cigars = _true_bases(
            genome, chromosomes, starts[numbers], fragments.chromosome[own], protocol, rng
        )
        qualities = _misread(bases, protocol, rng)
        yield Reads(
            names=join(["read", format_numbers(own)]),
            flags=flags | sam.DUPLICATE * is_copy[own],
            contigs=0,
            positions=starts[numbers],
            bases=_LETTERS[bases],
            qualities=qualities,
            cigars=cigars,
            tags=tags,
            **mates,
        )


def _true_bases(
    genome: Genome,
    chromosomes: Bools,
    starts: Ints,
    chromosome: Ints,
    protocol: Protocol,
    rng: np.random.Generator,
) -> tuple[Bytes, Ints]:
    """The bases and CIGARs of reads, each with at most the first indel that it meets."""
    length = protocol.read_length
    offsets, with_indel = np.arange(length), np.flatnonzero(genome.indels)
    positions = starts[:, None] + offsets
    before, change, site = (
        np.full(len(starts), length),
        np.zeros(len(starts), np.int64),
        np.zeros(len(starts), np.int64),
    )
    if len(with_indel):
        site = with_indel[
            np.minimum(np.searchsorted(genome.positions[with_indel], starts), len(with_indel) - 1)
        ]
        ahead = genome.positions[site] + 1 - starts
        has = chromosomes[site, chromosome] & (ahead > 0) & (ahead < length)
        before, change = np.where(has, ahead, length), np.where(has, genome.indels[site], 0)
        positions -= (offsets >= before[:, None]) * change[:, None]
    bases, sites = genome.bases[positions], genome.substitution_at[positions]
    read, at = np.nonzero(sites >= 0)
    shown = chromosomes[sites[read, at], chromosome[read]]
    if protocol.artefacts is not None:
        shown |= rng.random(len(read)) < protocol.artefacts[sites[read, at]]
    bases[read[shown], at[shown]] = genome.alternates[sites[read, at][shown]]
    gained = np.clip(change, 0, length - before)
    if gained.any():
        inserted = (offsets >= before[:, None]) & (offsets < (before + gained)[:, None])
        bases = np.where(inserted, genome.alternates[site][:, None], bases)
    after = length - before - gained
    kind = np.where(change < 0, sam.DELETION, np.where(after > 0, sam.INSERTION, sam.SOFT_CLIP))
    return bases, np.column_stack(
        [before << 4, np.where(change < 0, -change, gained) << 4 | kind, after << 4]
    )


def _misread(bases: Bytes, protocol: Protocol, rng: np.random.Generator) -> Bytes:
    """Draw each base's quality, and change `bases` as often as the qualities say."""
    levels, shares = np.array(list(protocol.qualities), np.uint8), np.array(list(protocol.qualities.values()))
    table = levels[np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(256) + 0.5) / 256)]
    qualities: Bytes = table[rng.integers(0, 256, bases.shape, np.uint8)]
    chances = np.minimum(10 ** (-np.arange(256, dtype=np.float32) / 10), 0.75)
    wrong = rng.random(bases.shape, np.float32) < chances[qualities]
    bases[wrong] = (bases[wrong] + rng.integers(1, 4, wrong.sum(), np.uint8)) % 4
    return qualities
