"""Several callsets side by side, at the sites that any of them has a record for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.genome.intervals import Intervals, Regions
from seqsure.genome.strings import Strings
from seqsure.replicates.calls import CONTIG_SHIFT, allele_codes, site_keys

# What a callset says of a site. The first three are the paper's categories; 1/2 is heterozygous.
REF, HET, HOM, NO_CALL, ABSENT = range(5)
CATEGORIES = ("reference", "heterozygous", "homozygous")
STATES = (*CATEGORIES, "no call", "absent")
VARIANT_TYPES = {"snv": "SNV", "indel": "indel"}  # in a table, and in a sentence
_LAST_POSITION = 2**32 - 1


@dataclass(frozen=True)
class Catalogue:
    """The text of alleles, by their `allele_codes`. It may hold an allele many times."""

    ref: Strings
    alt: Strings

    def find(self, codes: Ints) -> tuple[Strings, Strings]:
        known, rows = self._sorted
        found = rows[np.searchsorted(known, codes)]
        return self.ref[found], self.alt[found]

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        return np.unique(allele_codes(self.ref, self.alt), return_index=True)


@dataclass(frozen=True, kw_only=True)
class Callsets:
    """A site is a position's SNVs, or the indels that start there. Sorted sites are the last axis."""

    names: tuple[str, ...]
    files: tuple[int, ...]  # the file that each callset came from
    contigs: Mapping[str, int | None]  # with their lengths, where known
    key: Ints
    first_allele: Ints  # allele a of a site, counted from 1, is allele_code[first_allele + a - 1]
    allele_code: Ints
    catalogue: Catalogue
    state: Bytes  # (callsets, sites), like the next two and `evidence`
    passed: Bools  # false only for a record that failed a filter
    haploid: Bools
    low_allele: Bytes  # the genotype, with 0 for REF
    high_allele: Bytes
    evidence: Mapping[str, Floats]  # alt_reads, depth and genotype_quality, as far as they were read
    annotations: Mapping[str, Floats]  # (files, sites)

    def __len__(self) -> int:
        return len(self.key)

    @property
    def contig(self) -> Ints:
        return self.key >> CONTIG_SHIFT

    @property
    def position(self) -> Ints:
        """0-based."""
        return self.key >> 1 & _LAST_POSITION

    @cached_property
    def is_indel(self) -> Bools:
        return (self.key & 1).astype(np.bool_)

    @cached_property
    def is_variant(self) -> Bools:
        variant: Bools = self.high_allele > 0
        return variant

    @cached_property
    def category(self) -> Bytes:
        """The paper's view of `state`, in which whatever is not a variant is reference."""
        return self.state * self.is_variant

    @property
    def supporters(self) -> Ints:
        """For each site, a bit for each callset that calls a variant."""
        bits = np.zeros(len(self), np.int32)
        for row, calls in enumerate(self.is_variant):
            bits |= calls * np.int32(1 << row)
        return bits

    def is_called(self) -> Bools:
        """Which sites are a variant in some callset."""
        return np.asarray(self.is_variant.any(axis=0))

    def contigs_with(self, sites: Bools) -> list[str]:
        """The contigs that hold any of these sites."""
        bounds = np.searchsorted(self.key[sites], np.arange(len(self.contigs) + 1) << CONTIG_SHIFT)
        return list(compress(self.contigs, np.diff(bounds)))

    def by_type(self) -> dict[str, Bools]:
        return dict(zip(VARIANT_TYPES, (~self.is_indel, self.is_indel), strict=True))

    def at(self, sites: Ints | Bools | slice) -> "Callsets":
        """These callsets at some of their sites."""
        if isinstance(sites, np.ndarray) and sites.dtype == bool and sites.all():
            return self
        which = np.flatnonzero(sites) if isinstance(sites, np.ndarray) and sites.dtype == bool else sites

        def cut(values: Floats) -> Floats:
            return values[..., which] if isinstance(which, slice) else values.take(which, axis=-1)

        return replace(
            self,
            **{name: cut(getattr(self, name)) for name in ("key", "first_allele", *_BY_CALLSET)},  # type: ignore[arg-type]
            evidence={name: cut(values) for name, values in self.evidence.items()},
            annotations={name: cut(values) for name, values in self.annotations.items()},
        )

    def without_last(self) -> tuple["Callsets", "Callsets"]:
        """The others and the last, which has a file to itself: how truth is kept from the models."""

        def only(rows: slice) -> Callsets:
            return replace(
                self,
                **{name: getattr(self, name)[rows] for name in ("names", "files", *_BY_CALLSET)},
                evidence={name: values[rows] for name, values in self.evidence.items()},
                annotations={name: values[rows] for name, values in self.annotations.items()},
            )

        return only(slice(-1)), only(slice(-1, None))

    def picked(self, callset: Ints, site: Ints) -> "Callsets":
        """One callset made of these cells, with no evidence."""
        cells = {name: getattr(self, name)[callset, site][None] for name in _BY_CALLSET}
        return replace(self.at(site), names=("picked",), files=(0,), evidence={}, annotations={}, **cells)

    def with_genotypes(self, name: str, state: Bytes, low_allele: Bytes, high_allele: Bytes) -> "Callsets":
        """One new callset at these sites, with no evidence."""
        passed = np.ones((1, len(self)), np.bool_)
        return replace(
            self,
            names=(name,),
            files=(0,),
            state=state[None],
            passed=passed,
            haploid=~passed,
            low_allele=low_allele[None],
            high_allele=high_allele[None],
            evidence={},
            annotations={},
        )

    def inside(self, regions: Regions) -> Bools:
        """Which sites lie in the regions. An indel lies where its first base does."""
        bounds: list[Ints] = [np.zeros((2, 0), np.int64)]
        for number, name in enumerate(self.contigs):
            if len(intervals := regions.on(name)):
                ends = np.minimum([intervals.starts, intervals.ends], _LAST_POSITION)
                bounds.append(site_keys(np.array([number]), ends))
        keys = Intervals.merged(*np.concatenate(bounds, axis=1))
        edges = np.searchsorted(self.key, np.column_stack([keys.starts, keys.ends]).ravel())
        return np.repeat(np.arange(len(edges) + 1) % 2 == 1, np.diff(edges, prepend=0, append=len(self)))


_BY_CALLSET = ("state", "passed", "haploid", "low_allele", "high_allele")
