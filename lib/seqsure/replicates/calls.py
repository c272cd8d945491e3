"""A batch of VCF records as calls: a row for each SNV or indel, whatever record it was written in."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.genome import normalise
from seqsure.genome.normalise import Edits, Fetch
from seqsure.genome.strings import Strings, chain
from seqsure.genome.variants import MISSING, Variants
from seqsure.kernels import kernel
from seqsure.replicates.evidence import annotations, read_counts

# The bits that say how a sample stands to a row. CALLED is off where the genotype says nothing of it.
ON_FIRST, ON_SECOND, CALLED, HAPLOID, PHASED, FAILED = (1 << bit for bit in range(6))
ON_BOTH = ON_FIRST | ON_SECOND
CONTIG_SHIFT = 33  # a site's key is its contig's number, its position (32 bits) and whether it is an indel

STRUCTURAL = "structural variants and other symbolic alleles"
POLYPLOID = "genotypes of more than two alleles"


@dataclass(frozen=True, kw_only=True)
class Calls:
    """Columns are named as in `Callsets`; those of samples have the shape (rows, samples)."""

    contig_names: tuple[str, ...]
    key: Ints  # with contigs numbered as in `contig_names`
    code: Ints  # the `allele_codes` of the edit
    ref_base: Bytes
    flags: Bytes
    evidence: dict[str, Floats]  # for each sample
    annotations: dict[str, Floats]
    indels: tuple[Strings, Strings]  # REF and ALT of every indel among the rows
    left_out: Counter[str]
    may_slide: int  # indels that are not left-aligned
    has_genotypes: bool
    has_reference_records: bool


def site_keys(contig: Ints, position: Ints) -> Ints:
    """The keys of the SNV sites at these places. An indel's is one more."""
    return contig << CONTIG_SHIFT | position << 1


def allele_codes(ref: Strings, alt: Strings) -> Ints:
    """A 64-bit hash for each pair of REF and ALT, by which alleles are compared."""
    codes = np.zeros(len(ref), np.int64)
    for texts in (ref, alt):
        _mix(codes, texts.data, np.ascontiguousarray(texts.starts), np.ascontiguousarray(texts.ends))
    return codes


def extract_calls(variants: Variants, samples: Ints, fetch: Fetch | None) -> Calls:
    """The calls of some samples, with as much evidence as `variants` was read with."""
    kinds = normalise.allele_kinds(variants)
    flags = np.empty((len(kinds), len(samples)), np.uint8)
    wanted = np.zeros(len(kinds), np.bool_)
    passed = variants.sample_passed & variants.passed[:, None]
    genotypes = variants.genotypes, variants.ploidy, variants.phased, passed
    reference_records = _flag(*genotypes, samples, variants.first_allele, kinds, flags, wanted)

    edits = normalise.split_alleles(variants, np.flatnonzero(wanted & (kinds == normalise.SEQUENCE)))
    if fetch:
        edits = normalise.left_align(edits, variants, fetch)
    place = variants.record_of_allele[edits.allele] << 32 | edits.position
    if (place[1:] < place[:-1]).any():
        edits = edits[np.argsort(place, kind="stable")]
    record, is_indel = variants.record_of_allele[edits.allele], edits.is_indel
    indels = edits[np.flatnonzero(is_indel)]
    key, code = (
        site_keys(variants.contig[record], edits.position) | is_indel,
        allele_codes(edits.ref, edits.alt),
    )
    flags = flags.take(edits.allele, axis=0)
    evidence, annotated = _evidence(variants, edits, record, samples, flags)
    _pool_repeats(record, key, code, flags, evidence.get("alt_reads", np.empty((0, 0), np.float32)))

    left_out = {
        STRUCTURAL: len(np.unique(variants.record_of_allele[wanted & (kinds == normalise.STRUCTURAL)])),
        POLYPLOID: int(np.count_nonzero(variants.ploidy[:, samples] > 2)),
    }
    return Calls(
        contig_names=variants.contig_names,
        key=key,
        code=code,
        ref_base=edits.ref.data[edits.ref.starts],
        flags=flags,
        evidence=evidence,
        annotations=annotated,
        indels=(chain([indels.ref]), chain([indels.alt])),
        left_out=Counter(left_out),
        may_slide=0 if fetch else int(np.count_nonzero(indels.may_slide)),
        has_genotypes=bool(variants.ploidy.any()),
        has_reference_records=reference_records > 0,
    )


def _evidence(
    variants: Variants, edits: Edits, record: Ints, samples: Ints, flags: Bytes
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """What was read of each sample, and of the site."""
    if "GQ" not in variants.format:
        return {}, {}
    of_samples = {"genotype_quality": variants.format["GQ"].take(record, axis=0).clip(0, 1e9)}
    if "AD" in variants.format:
        of_samples["alt_reads"], of_samples["depth"] = read_counts(variants, edits.allele)
    evidence = {name: values.take(samples, axis=1).astype(np.float32) for name, values in of_samples.items()}
    if "AD" not in variants.format:
        return evidence, {"QUAL": variants.quality[record].clip(0, 1e9).astype(np.float32)}
    if "QD" not in variants.info:
        return evidence, {}
    carries, ones = flags & ON_BOTH > 0, np.ones(len(samples), np.float32)
    alt, depth = (np.where(carries, evidence[name], 0) @ ones for name in ("alt_reads", "depth"))
    return evidence, annotations(variants, record, alt, depth)


@kernel
def _mix(codes: Ints, data: Bytes, starts: Ints, ends: Ints) -> None:
    for row in range(len(codes)):
        code = codes[row]
        for at in range(starts[row], ends[row]):
            code = (code ^ (code >> 29) ^ data[at]) * 0x2545F4914F6CDD1D
        codes[row] = ~code


@kernel
def _flag(
    genotypes: Ints,
    ploidy: Ints,
    phased: Bools,
    passed: Bools,
    samples: Ints,
    first_allele: Ints,
    kinds: Ints,
    flags: Bytes,
    wanted: Bools,
) -> int:
    """Set each allele's flags, and want those that are called or, in a record with no call, all of them.

    Returns the number of records with no ALT of their own, such as a gVCF's blocks.
    """
    reference_records = 0
    for record in range(len(first_allele) - 1):
        ref, end = first_allele[record], first_allele[record + 1]
        any_called = any_own = False
        for column, sample in enumerate(samples):
            count = ploidy[record, sample]
            one, other = genotypes[record, sample, 0], genotypes[record, sample, 0 if count == 1 else 1]
            if count > 2:
                one = other = MISSING
            common = (
                HAPLOID * (count == 1)
                | PHASED * phased[record, sample]
                | FAILED * (not passed[record, sample])
            )
            for allele in range(ref + 1, end):
                on = ON_FIRST * (ref + one == allele) | ON_SECOND * (ref + other == allele)
                flags[allele, column] = common | on | CALLED * (on > 0 or min(one, other) != MISSING)
                own = kinds[allele] != normalise.PLACEHOLDER
                wanted[allele] |= own and on > 0
                any_called, any_own = any_called or wanted[allele], any_own or own
        for allele in range(ref + 1, end):
            wanted[allele] |= not any_called
        reference_records += not any_own
    return reference_records


@kernel
def _pool_repeats(record: Ints, key: Ints, code: Ints, flags: Bytes, alt_reads: Floats) -> None:
    """Where two alleles of a record share an edit, as TC and TG do against AC, one row takes both's part."""
    for row in range(1, len(key)):
        earlier = row - 1
        while earlier >= 0 and record[earlier] == record[row] and key[earlier] >> 1 == key[row] >> 1:
            if code[earlier] == code[row]:
                for sample in range(flags.shape[1]):
                    flags[row, sample] |= flags[earlier, sample]
                    flags[earlier, sample] = 0
                for sample in range(alt_reads.shape[1]):
                    alt_reads[row, sample] += alt_reads[earlier, sample]
                break
            earlier -= 1
