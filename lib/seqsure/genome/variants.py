"""A batch of VCF records, as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.genome.strings import Strings

PER_ALLELE = 0  # the width of a field that has a value for each allele (AD) or each alternate allele (AO)
MISSING = -1  # an allele of a genotype that is `.`, or that the genotype is too short to have


@dataclass(frozen=True)
class Fields:
    """The numeric INFO and FORMAT fields to decode, each with its width: 1, 4 for DP4, or `PER_ALLELE`.

    Whatever the header says, they come as floats, with NaN where a value is absent or `.`. Their shape is
    (records,) for width 1, (records, width) for more, and (alleles,) for `PER_ALLELE`; a FORMAT field has
    samples as its second axis. A `PER_ALLELE` field with no value for REF fills the ALT rows only.
    A list of the wrong length is all NaN, except that width 1 takes the first value.
    """

    info: Mapping[str, int] = field(default_factory=dict)
    format: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Variants:
    """Records in the file's order. Record i has `alleles[first_allele[i]:first_allele[i + 1]]`, REF first."""

    contig_names: tuple[str, ...]  # those of this batch, since a header need not name them all
    contig: Ints  # indexes `contig_names`
    position: Ints  # 0-based
    alleles: Strings  # as written; an ALT of `.` is no allele
    first_allele: Ints
    quality: Floats
    passed: Bools  # FILTER is PASS or `.`
    genotypes: Ints  # (records, samples, 2): the first two alleles of GT, or MISSING
    ploidy: Ints  # (records, samples): how many alleles GT lists; 0 without GT
    phased: Bools  # (records, samples)
    sample_passed: Bools  # (records, samples): FT is absent, PASS or `.`
    info: Mapping[str, Floats]
    format: Mapping[str, Floats]
    wrong_length: Mapping[str, int]  # for each FORMAT field, how many of its lists were too long or short

    def __len__(self) -> int:
        return len(self.position)

    @property
    def ref(self) -> Strings:
        return self.alleles[self.first_allele[:-1]]

    @cached_property
    def record_of_allele(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.first_allele))
