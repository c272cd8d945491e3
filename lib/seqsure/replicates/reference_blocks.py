"""What a gVCF says of the sites that only other callsets call."""

from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.genome import normalise
from seqsure.genome.variants import Fields, Variants
from seqsure.replicates.calls import site_keys
from seqsure.replicates.callsets import ABSENT, NO_CALL, REF, Callsets

BLOCK_FIELDS = Fields(info={"END": 1}, format={"DP": 1, "MIN_DP": 1, "GQ": 1})


@dataclass(frozen=True)
class Blocks:
    """Records with no ALT of their own. The last four have the shape (blocks, samples)."""

    contig_names: tuple[str, ...]
    contig: Ints
    start: Ints
    end: Ints
    is_reference: Bools
    passed: Bools
    depth: Floats
    genotype_quality: Floats


def extract_blocks(variants: Variants, samples: Ints) -> Blocks:
    own = np.isin(normalise.allele_kinds(variants), [normalise.SEQUENCE, normalise.STRUCTURAL], kind="table")
    rows = np.flatnonzero(~np.logical_or.reduceat(own, variants.first_allele[:-1]))
    cells = np.ix_(rows, samples)
    least, typical, quality = (variants.format[key][cells].clip(0, 1e9) for key in ("MIN_DP", "DP", "GQ"))
    depth = np.where(np.isnan(least), typical, least)
    start, alleles = variants.position[rows].clip(0), variants.genotypes[cells]
    end = np.fmax(variants.info["END"][rows], start + variants.ref.lengths[rows]).clip(max=2**32 - 1)
    called = (alleles[..., 0] == 0) & ((alleles[..., 1] == 0) | (variants.ploidy[cells] == 1))
    return Blocks(
        variants.contig_names,
        variants.contig[rows],
        start,
        end.astype(np.int64),
        is_reference=called & (depth != 0) & (quality != 0),  # GATK writes 0/0 where it has no reads, too
        passed=variants.sample_passed[cells] & variants.passed[rows, None],
        depth=depth,
        genotype_quality=quality,
    )


def fill_from_blocks(callsets: Callsets, file: int, blocks: Blocks, contig_numbers: Ints) -> None:
    """Mark the sites that a file's blocks cover, and that it has no other record for."""
    contig = contig_numbers[blocks.contig]
    first, after = (
        np.searchsorted(callsets.key, site_keys(contig, edge)) for edge in (blocks.start, blocks.end)
    )
    block = np.repeat(np.arange(len(first)), after - first)
    site = np.arange(len(block)) + (after - np.cumsum(after - first))[block]
    for sample, row in enumerate(np.flatnonzero(np.array(callsets.files) == file)):
        absent = callsets.state[row, site] == ABSENT
        sites, cells = site[absent], (block[absent], sample)
        callsets.state[row, sites] = np.where(blocks.is_reference[cells], REF, NO_CALL)
        callsets.passed[row, sites] = blocks.passed[cells]
        for name in callsets.evidence.keys() & {"depth", "genotype_quality"}:
            callsets.evidence[name][row, sites] = getattr(blocks, name)[cells]
