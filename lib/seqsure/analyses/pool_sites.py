"""Sites and genotypes that the user already knows, laid on the alignments' contigs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.arrays import Bytes, Ints
from seqsure.errors import DataError
from seqsure.formats.bed import read_targets
from seqsure.formats.detect import VARIANTS, detect
from seqsure.genome.contigs import Contigs
from seqsure.genome.intervals import Intervals
from seqsure.genome.variants import Fields, Variants
from seqsure.pool.calls import GivenSites
from seqsure.pool.pileup import SLOT_OF_LETTER, UNKNOWN
from seqsure.words import listed

_LOWER_CASE = 0x20


@dataclass(frozen=True)
class KnownGenotypes:
    """Sites with two single-base alleles, in order."""

    individuals: tuple[str, ...]
    places: Ints
    reference: Bytes
    alternate: Bytes
    copies: Ints  # of the alternate allele in each diploid individual; -1 if unknown


def read_given_sites(path: Path, contigs: Contigs) -> GivenSites:
    """Every position of a BED file, or the single-base changes of a VCF."""
    if detect(path) not in VARIANTS:
        return GivenSites(read_targets(contigs, path, None))
    from seqsure.formats.variants import VariantFile

    def codes(variants: Variants) -> Ints:
        places, bases = _locate(variants, contigs)
        record, first = variants.record_of_allele, variants.first_allele
        named = (bases != UNKNOWN) & (bases[first[record]] != UNKNOWN) & (places[record] >= 0)
        named[first[:-1]] = False
        return np.asarray(4 * places[record[named]] + bases[named])

    alleles = np.unique(np.concatenate([np.zeros(0, np.int64), *VariantFile(path).map(codes, Fields())]))
    if not len(alleles):
        raise _elsewhere(path, contigs)
    return GivenSites(Intervals.merged(alleles // 4, alleles // 4 + 1), alleles)


def read_genotypes(path: Path, contigs: Contigs, targets: Intervals, individuals: set[str]) -> KnownGenotypes:
    from seqsure.formats.variants import VariantFile

    file = VariantFile(path)
    columns = [number for number, name in enumerate(file.header.samples) if name in individuals]
    if not columns:
        theirs, ours = listed(file.header.samples, 3) or "none", listed(sorted(individuals), 3) or "none"
        message = f"has none of the reads' individuals ({ours}) among its samples ({theirs})"
        raise DataError(
            f"{message}; for pools without barcodes, say who is in each with --members", path=path
        )

    def usable(variants: Variants) -> tuple[Ints, Bytes, Bytes, Ints]:
        places, bases = _locate(variants, contigs)
        first = variants.first_allele[:-1]
        rows = np.flatnonzero(
            (np.diff(variants.first_allele) == 2) & variants.passed & targets.contains(places)
        )
        rows = rows[(bases[first[rows]] != UNKNOWN) & (bases[first[rows] + 1] != UNKNOWN)]
        genotypes = variants.genotypes[rows][:, columns]
        known = (genotypes >= 0).all(axis=2) & (variants.ploidy[rows][:, columns] == 2)
        copies = np.where(known, genotypes.sum(axis=2), -1).astype(np.int8)
        return places[rows], bases[first[rows]], bases[first[rows] + 1], copies

    arrays = [np.concatenate(parts) for parts in zip(*file.map(usable, Fields()), strict=True)]
    if not arrays or not (arrays[-1] >= 0).any():
        raise _elsewhere(path, contigs, "with a diploid genotype (GT) ")
    _, rows = np.unique(arrays[0], return_index=True)
    names = tuple(file.header.samples[column] for column in columns)
    return KnownGenotypes(names, *(array[rows] for array in arrays))


def _locate(variants: Variants, contigs: Contigs) -> tuple[Ints, Bytes]:
    """Each record's place (-1 if it has none), and each allele's base (UNKNOWN unless it is just one)."""
    numbers = np.array(
        [-1 if (found := contigs.find(name)) is None else found for name in variants.contig_names]
    )
    contig = numbers[variants.contig]
    places = contigs.offsets[contig] + variants.position
    inside = (contig >= 0) & (variants.position >= 0) & (places < contigs.offsets[contig + 1])
    letters = variants.alleles.data[variants.alleles.starts] & ~np.uint8(_LOWER_CASE)
    return np.where(inside, places, -1), np.where(
        variants.alleles.lengths == 1, SLOT_OF_LETTER[letters], UNKNOWN
    ).astype(np.uint8)


def _elsewhere(path: Path, contigs: Contigs, kind: str = "") -> DataError:
    message = f"has no single-base variant {kind}on the targets ({listed(contigs.names, 3)})"
    return DataError(f"{message}; is it for another genome?", path=path)
