"""A sequencing library with a known number of molecules, which can be sequenced to any depth."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.formats.bam_writer import Reads, write_bam
from seqsure.formats.numbers import format_numbers
from seqsure.genome import reads as sam
from seqsure.genome.contigs import Contigs
from seqsure.genome.header import Header, ReadGroup
from seqsure.genome.strings import Strings, join

_READS_AT_ONCE = 50_000
_LETTERS = np.frombuffer(b"ACGT", np.uint8)
_QUALITIES = np.repeat(np.array([37, 25, 11, 2], np.uint8), [232, 15, 8, 1])  # four levels, as on a NovaSeq
_REFERENCE_PERIOD = 1 << 24  # the genome's sequence repeats after this, far beyond what deflate can see
_TILES, _TILE_SIDE = 400, 30_000


@dataclass(frozen=True)
class Fragments:
    """Sequenced fragments: where each lies, which molecule it copies, and its spot on the flow cell."""

    starts: Ints  # places
    lengths: Ints
    reverse: Bools  # whether the first mate reads the reverse strand
    molecules: Ints
    spots: Ints  # rows of tile, x and y


@dataclass(frozen=True, kw_only=True)
class Library:
    """Molecules lie at random, at a rate that is log-normal from patch to patch, and amplify unequally."""

    contigs: Contigs
    molecules: float = 1e12
    unevenness: float = 0.3  # σ of the patches' log rates
    lost_share: float = 0.0  # of patches that have no molecules: gaps in the assembly, or a cell's dropout
    patch_size: int = 5000
    amplification_cv: float = 0.5  # of the molecules' gamma-distributed chances of being read
    optical_share: float = 0.0  # of fragments that are read again from a neighbouring spot
    unmapped_share: float = 0.0
    clipped_share: float = 0.02
    paired: bool = True
    read_length: int = 100
    insert: int = 350
    seed: int = 0

    @cached_property
    def patch_shares(self) -> Floats:
        """The share of the molecules that start in each patch."""
        random = np.random.default_rng(self.seed)
        edges = np.append(np.arange(0, self.contigs.offsets[-1], self.patch_size), self.contigs.offsets[-1])
        sizes = np.diff(edges)
        rates = random.lognormal(0, self.unevenness, len(sizes)) * (
            random.random(len(sizes)) >= self.lost_share
        )
        shares: Floats = rates * sizes / (rates @ sizes)
        return shares

    def sequence(self, fragments: float, random: np.random.Generator) -> Fragments:
        """About this many mapped fragments. Unread molecules are never drawn, so size costs nothing."""
        copies = self._copies(fragments / (1 + self.optical_share), random)
        patches = np.repeat(
            np.arange(len(self.patch_shares)), random.multinomial(len(copies), self.patch_shares)
        )
        room = np.minimum(self.patch_size, self.contigs.offsets[-1] - patches * self.patch_size)
        starts = patches * self.patch_size + random.integers(0, room)
        lengths = np.maximum(random.normal(self.insert, self.insert / 4, len(copies)), self.read_length)
        lengths = lengths.astype(np.int64) if self.paired else np.full(len(copies), self.read_length)
        contigs, positions = self.contigs.locate(starts)
        fits = positions + lengths <= np.array(self.contigs.lengths)[contigs]

        molecules = np.repeat(np.flatnonzero(fits), copies[fits])
        spots = random.integers(1000, [1000 + _TILES, _TILE_SIDE, _TILE_SIDE], (len(molecules), 3), np.int32)
        echoes = np.flatnonzero(random.random(len(molecules)) < self.optical_share)
        shifts = random.integers([0, 1, 1], [1, 80, 80], (len(echoes), 3), np.int32)
        molecules, spots = np.append(molecules, molecules[echoes]), np.vstack([spots, spots[echoes] + shifts])
        reverse = random.random(len(copies)) < 0.5
        return Fragments(starts[molecules], lengths[molecules], reverse[molecules], molecules, spots)

    def write(self, path: Path, reads: float, seed: int = 0, threads: int = 1) -> Fragments:
        """Sequence about this many reads into a sorted BAM file, and return the mapped fragments."""
        random = np.random.default_rng([self.seed, seed, 1])
        fragments = reads / (1 + self.paired)
        mapped = self.sequence(fragments * (1 - self.unmapped_share), random)
        header = Header(self.contigs, (ReadGroup("lane1", path.stem, "library1"),), sort_order="coordinate")
        batches = self._batches(mapped, round(fragments * self.unmapped_share), random)
        write_bam(path, header, batches, threads)
        return mapped

    def _copies(self, fragments: float, random: np.random.Generator) -> Ints:
        """The number of reads of each molecule that is read at all: a negative binomial without its zero."""
        mean, size = fragments / self.molecules, 1 / max(self.amplification_cv, 1e-3) ** 2
        counts = np.arange(1, int(50 + 50 * mean * (1 + 1 / size)))
        log_unread = -size * np.log1p(mean / size)
        chances = np.exp(log_unread + np.cumsum(np.log((counts - 1 + size) / counts * mean / (mean + size))))
        read = random.poisson(self.molecules * chances.sum())
        return np.asarray(random.choice(counts, read, p=chances / chances.sum()))

    def _batches(self, fragments: Fragments, unmapped: int, random: np.random.Generator) -> Iterator[Reads]:
        count, length = len(fragments.starts), self.read_length
        sides = [fragments.starts, fragments.starts + fragments.lengths - length][: 1 + self.paired]
        places = np.concatenate(sides)
        # A clipped read loses its 5′ bases, so that only unclipped ends find its duplicates.
        clips = np.where(
            random.random(len(places)) < self.clipped_share,
            random.integers(1, length // 4 + 2, len(places), np.int16),
            0,
        )
        on_reverse = np.arange(len(places)) >= count if self.paired else fragments.reverse
        places = places + clips * ~on_reverse
        genome = _LETTERS[
            np.random.default_rng(self.seed).integers(0, 4, _REFERENCE_PERIOD + length, np.uint8)
        ]
        order = np.argsort(places, kind="stable")
        for first in range(0, len(order), _READS_AT_ONCE):
            rows = order[first : first + _READS_AT_ONCE]
            own, mates, reverse = rows % count, (rows + count) % len(places), on_reverse[rows]
            contigs, positions = self.contigs.locate(places[rows])
            left, right = clips[rows] * ~reverse, clips[rows] * reverse
            cigars = np.stack([left, length - left - right, right], 1).astype(np.int64) << 4
            bases = sliding_window_view(genome, length)[(places[rows] - left) % _REFERENCE_PERIOD]
            mate_flags = np.where(reverse, 0, sam.MATE_REVERSE) | sam.PAIRED | sam.PROPER_PAIR
            mate_flags |= np.where(reverse == fragments.reverse[own], sam.FIRST_MATE, sam.SECOND_MATE)
            yield Reads(
                names=_names(fragments.spots[own]),
                flags=reverse * sam.REVERSE | mate_flags * self.paired,
                contigs=contigs,
                positions=positions,
                cigars=cigars | [sam.SOFT_CLIP, sam.MATCH, sam.SOFT_CLIP],
                mate_contigs=contigs if self.paired else -1,
                mate_positions=positions + places[mates] - places[rows] if self.paired else -1,
                template_lengths=np.where(reverse, -1, 1) * fragments.lengths[own] * self.paired,
                **_as_read(bases, random),
            )
        for first in range(0, unmapped, _READS_AT_ONCE):
            yield self._unmapped(count + np.arange(first, min(first + _READS_AT_ONCE, unmapped)), random)

    def _unmapped(self, numbers: Ints, random: np.random.Generator) -> Reads:
        pair = sam.PAIRED | sam.MATE_UNMAPPED | np.array([sam.FIRST_MATE, sam.SECOND_MATE])
        flags = np.tile(sam.UNMAPPED | (pair if self.paired else np.zeros(1, np.int64)), len(numbers))
        return Reads(
            names=join(["unmapped", format_numbers(np.repeat(numbers, 1 + self.paired))]),
            flags=flags,
            contigs=-1,
            positions=np.full(len(flags), -1),
            mapqs=0,
            cigars=np.zeros((len(flags), 1), np.int64),
            **_as_read(_LETTERS[random.integers(0, 4, (len(flags), self.read_length))], random),
        )


class _AsRead(TypedDict):
    bases: Bytes
    qualities: Bytes
    tags: dict[str, Strings]


def _as_read(bases: Bytes, random: np.random.Generator) -> _AsRead:
    qualities = _QUALITIES[random.integers(0, len(_QUALITIES), bases.shape, np.uint8)]
    group = Strings.of(["lane1"])[np.zeros(len(bases), np.int64)]
    return {
        "bases": np.where(qualities > 2, bases, np.uint8(ord("N"))),
        "qualities": qualities,
        "tags": {"RG": group},
    }


def _names(spots: Ints) -> Strings:
    tiles, xs, ys = map(format_numbers, spots.T)
    return join(["SIM:1:FLOWCELL:1:", tiles, ":", xs, ":", ys])
