"""Lays the calls of several files side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.errors import DataError
from seqsure.genome.strings import Strings, chain
from seqsure.kernels import kernel, step
from seqsure.parallel import ordered_map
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


class _Numbered(NamedTuple):
    site: Ints  # of each row
    allele: Bytes  # of each row at its site; 0 if its REF contradicts an earlier row's
    key: Ints  # of each site, like the next two
    first_row: Ints
    first_allele: Ints
    allele_code: Ints


def join_calls(
    files: Sequence[list[Calls]],
    names: Sequence[Sequence[str]],
    contigs: Mapping[str, int | None],
    threads: int = 1,
) -> tuple[Callsets, Overlap]:
    """Join batches whose keys number contigs as `contigs` does. The lists are emptied, to free their memory.

    A call whose REF contradicts an earlier file's is left out.
    """
    catalogue = _catalogue([batch for file in files for batch in file])
    rows = _numbered([batch for file in files for batch in file], threads)
    shape = (sum(map(len, names)), len(rows.key))
    callsets = Callsets(
        names=tuple(name for of_file in names for name in of_file),
        files=tuple(number for number, of_file in enumerate(names) for _ in of_file),
        contigs=contigs,
        key=rows.key,
        first_allele=rows.first_allele,
        allele_code=rows.allele_code,
        catalogue=catalogue,
        state=np.full(shape, ABSENT, np.uint8),
        passed=np.ones(shape, np.bool_),
        haploid=np.zeros(shape, np.bool_),
        low_allele=np.zeros(shape, np.uint8),
        high_allele=np.zeros(shape, np.uint8),
        evidence={name: np.empty(shape, np.float32) for name in files[0][0].evidence},
        annotations={name: np.empty((len(files), shape[1]), np.float32) for name in files[0][0].annotations},
    )
    bounds = np.cumsum([0, *(sum(len(batch.key) for batch in file) for file in files)])
    spans = [slice(start, end) for start, end in pairwise(bounds)]
    overlap = Overlap(
        shared=[
            0,
            *(int(np.count_nonzero(rows.first_row[rows.site[span]] < span.start)) for span in spans[1:]),
        ],
        other_ref=[int(np.count_nonzero(rows.allele[span] == 0)) for span in spans],
    )
    for number, (file, span) in enumerate(zip(files, spans, strict=True)):
        place = partial(_place, file, number, rows.site[span], rows.allele[span], callsets)
        list(ordered_map(place, range(len(names[number])), threads))
        file.clear()
    return callsets, overlap


def _numbered(batches: Sequence[Calls], threads: int) -> _Numbered:
    def column(name: str) -> Any:
        return np.concatenate([getattr(batch, name) for batch in batches])

    key, code, ref_base = ordered_map(column, ("key", "code", "ref_base"), threads)
    types = np.int32, np.uint8, np.int64, np.int32, np.int32, np.int64
    out = _Numbered._make(np.empty(len(key), dtype) for dtype in types)  # what stays unused takes no memory
    sites, alleles = _number(np.argsort(key, kind="stable"), key, code, ref_base, out)
    if sites < 0:
        raise DataError(
            f"a site has more than {MOST_ALLELES} alleles; keep only the samples of one individual"
        )
    return _Numbered(
        *out[:2], out.key[:sites], out.first_row[:sites], out.first_allele[:sites], out.allele_code[:alleles]
    )


def _place(
    file: Sequence[Calls], number: int, site: Ints, allele: Bytes, callsets: Callsets, sample: int
) -> None:
    """Fill in one callset of a file."""
    row, source = callsets.files.index(number) + sample, np.full(len(callsets), -1, np.int32)
    columns = callsets.state, callsets.passed, callsets.haploid, callsets.low_allele, callsets.high_allele
    out = _Genotypes(*(column[row] for column in columns), source=source)  # type: ignore[misc]
    _genotype(site, allele, np.concatenate([batch.flags[:, sample] for batch in file]), out)
    for name, values in callsets.evidence.items():
        _gather([batch.evidence[name][:, sample] for batch in file], source, values[row])
    for name, values in callsets.annotations.items() if sample == 0 else ():  # any sample has every source
        _gather([batch.annotations[name] for batch in file], source, values[number])


def _gather(parts: Sequence[Floats], source: Ints, out: Floats) -> None:
    _take(np.concatenate([*parts, np.full(1, np.nan, np.float32)]), source, out)


@kernel
def _take(values: Floats, source: Ints, out: Floats) -> None:
    """numpy's own would first copy `source` to 64 bits."""
    for site in range(len(source)):
        out[site] = values[source[site]]


def _catalogue(batches: Sequence[Calls]) -> Catalogue:
    substitutions = map(Strings.of, zip(*permutations("ACGTN", 2), strict=True))
    return Catalogue(
        *(chain([first, *(b.indels[side] for b in batches)]) for side, first in enumerate(substitutions))
    )


@kernel
def _number(order: Ints, key: Ints, code: Ints, ref_base: Bytes, out: _Numbered) -> tuple[int, int]:
    """Returns the counts of sites and of alleles."""
    sites = alleles = first = base = 0
    for row in order:
        if sites == 0 or key[row] != out.key[sites - 1]:
            out.key[sites], out.first_row[sites], out.first_allele[sites] = key[row], row, alleles
            sites, first, base = sites + 1, alleles, int(ref_base[row])
        out.site[row], out.allele[row] = sites - 1, 0
        if ref_base[row] != base:
            continue
        found = first
        while found < alleles and out.allele_code[found] != code[row]:
            found += 1
        if found - first >= MOST_ALLELES:
            return -1, -1
        out.allele_code[found], alleles = code[row], max(alleles, found + 1)
        out.allele[row] = found - first + 1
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
