"""Lays the calls of several files side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.errors import DataError
from seqsure.genome.strings import Strings, chain
from seqsure.kernels import kernel, step
from seqsure.replicates.calls import CALLED, FAILED, HAPLOID, ON_BOTH, PHASED, Calls
from seqsure.replicates.callsets import ABSENT, HET, HOM, NO_CALL, REF, Callsets, Catalogue

MOST_ALLELES = 255  # at one site, so that a genotype takes two bytes


@dataclass(frozen=True)
class Overlap:
    """For each file: its calls at sites that an earlier file has too, and how many have another REF."""

    shared: list[int]
    other_ref: list[int]


class _Genotypes(NamedTuple):
    """One callset's columns, and the row that each of its sites has its evidence from."""

    state: Bytes
    passed: Bools
    haploid: Bools
    low: Bytes
    high: Bytes
    source: Ints


def join_calls(
    files: Sequence[list[Calls]], names: Sequence[Sequence[str]], contigs: Mapping[str, int | None]
) -> tuple[Callsets, Overlap]:
    """Join batches whose keys number contigs as `contigs` does. The lists are emptied, to free their memory.

    A call whose REF contradicts an earlier file's is left out.
    """
    batches = [batch for file in files for batch in file]
    key, code, ref_base = (
        np.concatenate([getattr(b, name) for b in batches]) for name in ("key", "code", "ref_base")
    )
    bounds = np.cumsum([0, *(sum(len(batch.key) for batch in file) for file in files)])
    site, allele = np.empty(len(key), np.int32), np.empty(len(key), np.uint8)
    first_row, first_allele, allele_code = np.empty((3, len(key)), np.int64)
    order = np.argsort(key, kind="stable")
    sites, alleles = _number(order, key, code, ref_base, site, allele, first_row, first_allele, allele_code)
    if sites < 0:
        raise DataError(
            f"a site has more than {MOST_ALLELES} alleles; keep only the samples of one individual"
        )

    shape = (sum(map(len, names)), sites)
    callsets = Callsets(
        names=tuple(name for of_file in names for name in of_file),
        files=tuple(number for number, of_file in enumerate(names) for _ in of_file),
        contigs=contigs,
        key=key[first_row[:sites]],
        first_allele=first_allele[:sites].astype(np.int32),
        allele_code=allele_code[:alleles].copy(),
        catalogue=_catalogue(batches),
        state=np.full(shape, ABSENT, np.uint8),
        passed=np.ones(shape, np.bool_),
        haploid=np.zeros(shape, np.bool_),
        low_allele=np.zeros(shape, np.uint8),
        high_allele=np.zeros(shape, np.uint8),
        evidence={name: np.empty(shape, np.float32) for name in batches[0].evidence},
        annotations={name: np.empty((len(files), sites), np.float32) for name in batches[0].annotations},
    )
    spans = [slice(start, end) for start, end in pairwise(bounds)]
    overlap = Overlap(
        shared=[
            int(np.count_nonzero(first_row[site[span]] < span.start)) if span.start else 0 for span in spans
        ],
        other_ref=[int(np.count_nonzero(allele[span] == 0)) for span in spans],
    )
    del batches, key, code, order, first_row, first_allele, allele_code
    for number, (file, span) in enumerate(zip(files, spans, strict=True)):
        _place(file, number, site[span], allele[span], callsets)
        file.clear()
    return callsets, overlap


def _place(file: Sequence[Calls], number: int, site: Ints, allele: Bytes, callsets: Callsets) -> None:
    """Fill in the callsets of one file."""
    source = np.empty(len(callsets), np.int32)
    for sample, row in enumerate(np.flatnonzero(np.array(callsets.files) == number)):
        columns = callsets.state, callsets.passed, callsets.haploid, callsets.low_allele, callsets.high_allele
        out = _Genotypes(*(column[row] for column in columns), source=source)  # type: ignore[misc]
        source.fill(-1)
        _genotype(site, allele, np.concatenate([batch.flags[:, sample] for batch in file]), out)
        for name, values in callsets.evidence.items():
            _gather([batch.evidence[name][:, sample] for batch in file], source, values[row])
    for name, values in callsets.annotations.items():  # every sample has a source wherever the file has a row
        _gather([batch.annotations[name] for batch in file], source, values[number])


def _gather(parts: Sequence[Floats], source: Ints, out: Floats) -> None:
    np.concatenate([*parts, np.full(1, np.nan, np.float32)]).take(source, out=out, mode="wrap")


def _catalogue(batches: Sequence[Calls]) -> Catalogue:
    substitutions = map(Strings.of, zip(*permutations("ACGTN", 2), strict=True))
    return Catalogue(
        *(chain([first, *(b.indels[side] for b in batches)]) for side, first in enumerate(substitutions))
    )


@kernel
def _number(
    order: Ints,
    key: Ints,
    code: Ints,
    ref_base: Bytes,
    site: Ints,
    allele: Bytes,
    first_row: Ints,
    first_allele: Ints,
    allele_code: Ints,
) -> tuple[int, int]:
    """Give each row its site and its allele there (0 if its REF is another). Returns the count of each."""
    sites = alleles = 0
    for row in order:
        if sites == 0 or key[row] != key[first_row[sites - 1]]:
            first_row[sites], first_allele[sites] = row, alleles
            sites += 1
        site[row], allele[row] = sites - 1, 0
        if ref_base[row] != ref_base[first_row[sites - 1]]:
            continue
        found = first_allele[sites - 1]
        while found < alleles and allele_code[found] != code[row]:
            found += 1
        if found - first_allele[sites - 1] >= MOST_ALLELES:
            return -1, -1
        allele_code[found], alleles = code[row], max(alleles, found + 1)
        allele[row] = found - first_allele[sites - 1] + 1
    return sites, alleles


@step
def _strength(flags: int) -> int:
    """Of two records for one site, a variant outranks reference, a pass a failure, and two copies one."""
    on = flags & ON_BOTH
    return 8 * (on > 0) + 4 * (flags & CALLED > 0) + 2 * (flags & FAILED == 0) + (on == ON_BOTH)


@kernel
def _genotype(site: Ints, allele: Bytes, flags: Bytes, out: _Genotypes) -> None:
    """The strongest row gives a site's genotype; another heterozygous row may give its second allele."""
    for row, here in enumerate(site):
        if allele[row] and (
            out.source[here] < 0 or _strength(flags[row]) > _strength(flags[out.source[here]])
        ):
            out.source[here] = row
            on = flags[row] & ON_BOTH
            out.low[here], out.high[here] = allele[row] * (on == ON_BOTH), allele[row] * (on > 0)
            out.state[here] = HOM if on == ON_BOTH else HET if on else REF if flags[row] & CALLED else NO_CALL
            out.passed[here], out.haploid[here] = flags[row] & FAILED == 0, flags[row] & HAPLOID > 0
    for row, here in enumerate(site):
        if row == out.source[here] or out.state[here] != HET or out.low[here] or not allele[row]:
            continue
        first = flags[out.source[here]]
        if _strength(flags[row]) != _strength(first):
            continue
        if allele[row] != out.high[here]:
            out.low[here], out.high[here] = min(allele[row], out.high[here]), max(allele[row], out.high[here])
        elif flags[row] & first & PHASED and (flags[row] | first) & ON_BOTH == ON_BOTH:
            out.low[here], out.state[here] = allele[row], HOM
