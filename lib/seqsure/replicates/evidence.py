"""Finds the same evidence in each caller's dialect of VCF."""

from typing import NamedTuple

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.genome.variants import PER_ALLELE, Fields, Variants
from seqsure.kernels import kernel, step

# Each site annotation and the INFO keys that hold it, the first found being used: GATK's, then others'.
ANNOTATIONS = {
    "QD": ("QD",),
    "MQ": ("MQ", "MQM"),
    "FS": ("FS", "SAP"),
}
ALL_EVIDENCE = Fields(
    info={key: 1 for keys in ANNOTATIONS.values() for key in keys} | {"DP4": 4, "RAW_MQandDP": 2},
    format=dict.fromkeys(["AD", "AO", "AF"], PER_ALLELE) | dict.fromkeys(["DP", "RD", "GQ"], 1),
)
SAMPLE_EVIDENCE = Fields(info={"DP4": 4}, format=ALL_EVIDENCE.format)
QUALITY_ONLY = Fields(format={"GQ": 1})
# A heterozygote with more of one allele than this has had its other allele split off into another record.
_LONE_ALLELE_SHARE = 0.85


class _Reported(NamedTuple):
    allele_depths: Floats
    alt_observations: Floats  # freebayes
    alt_shares: Floats  # Clair3
    ref_depths: Floats  # VarScan, whose AD is for ALT alone
    depths: Floats


def read_counts(variants: Variants, alleles: Ints) -> tuple[Floats, Floats]:
    """For some ALT alleles, in each sample: the reads that show it, and all the reads. NaN where unknown."""
    reported = _Reported(*(variants.format[key] for key in ("AD", "AO", "AF", "RD", "DP")))
    record = variants.record_of_allele[alleles]
    alt, depth = np.empty((2, len(alleles), variants.ploidy.shape[1]), np.float32)
    _count(reported, variants.genotypes, variants.first_allele, alleles, record, alt, depth)
    if alt.shape[1] == 1:  # old samtools has only the site's reads by strand
        unknown = np.flatnonzero(np.isnan(alt[:, 0]))
        strands = variants.info["DP4"][record[unknown]]
        alt[unknown, 0] = strands[:, 2:].sum(axis=1)
        depth[unknown, 0] = np.where(np.isnan(alt[unknown, 0]), depth[unknown, 0], strands.sum(axis=1))
    return alt, depth


def annotations(variants: Variants, record: Ints, alt: Floats, depth: Floats) -> dict[str, Floats]:
    """Each of `ANNOTATIONS` at some records, given the reads of the samples that carry the allele.

    Where QD or MQ is absent, it is worked out as GATK would. AQ is the mean quality of the alternate reads:
    a heterozygote's QUAL is the sum of their qualities, less 3 for each read of either kind. Only callers
    that state QD are known to reckon so.
    """
    squares, reads = variants.info["RAW_MQandDP"][record].T
    with np.errstate(all="ignore"):
        derived = {"QD": variants.quality[record] / depth, "MQ": np.sqrt(squares / reads)}
        found = {"AQ": (variants.info["QD"][record] + 3) * depth / alt}
        for name, keys in ANNOTATIONS.items():
            values = derived.get(name, np.nan)
            for key in reversed(keys):
                values = np.where(np.isnan(variants.info[key][record]), values, variants.info[key][record])
            found[name] = values
    return {
        name: np.where(np.abs(values) < 1e30, values, np.nan).astype(np.float32)
        for name, values in found.items()
    }


@step
def _total(values: Floats, start: int, end: int, sample: int) -> float:
    total = 0.0
    for allele in range(start, end):
        total += values[allele, sample] if values[allele, sample] > 0 else 0.0
    return total


@kernel
def _count(
    reported: _Reported,
    genotypes: Ints,
    first: Ints,
    alleles: Ints,
    records: Ints,
    alt: Floats,
    depth: Floats,
) -> None:
    for row, allele in enumerate(alleles):
        record = records[row]
        for sample in range(alt.shape[1]):
            shown, stated = reported.allele_depths[allele, sample], reported.depths[record, sample]
            ref = reported.allele_depths[first[record], sample]
            ref = ref if ref >= 0 else reported.ref_depths[record, sample]
            reads = ref + _total(reported.allele_depths, first[record] + 1, first[record + 1], sample)
            heterozygous = genotypes[record, sample, 0] != genotypes[record, sample, 1]
            if not shown + reads >= 0:
                shown, reads = reported.alt_observations[allele, sample], stated
                shown = shown if shown >= 0 else np.rint(reported.alt_shares[allele, sample] * stated)
            elif heterozygous and shown > _LONE_ALLELE_SHARE * reads and reads < _LONE_ALLELE_SHARE * stated:
                reads = stated if genotypes[record, sample, 1] >= 0 else reads
            depth[row, sample] = reads if 0 <= reads < 1e30 else np.nan
            alt[row, sample] = shown if 0 <= shown <= depth[row, sample] else np.nan
