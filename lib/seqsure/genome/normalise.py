"""One way to write each variant: single-base substitutions, and indels as short and as far left as can be."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints
from seqsure.genome.strings import Strings, chain
from seqsure.genome.variants import Variants
from seqsure.kernels import kernel, step

Fetch = Callable[[str, int, int], Bytes]  # a contig's upper-case letters, from start to end

# What an allele is. A PLACEHOLDER is `*`, `<NON_REF>` or the like, which is no variant of its own.
REFERENCE, SEQUENCE, PLACEHOLDER, STRUCTURAL = range(4)
LONGEST_ALLELE = 1000  # longer ones are structural variants, which no two callers place alike
_WINDOW = 256  # bases fetched at a time while an indel slides left

_BASES = np.zeros(256, np.uint8)  # upper case, N for an ambiguous base, 0 for what is no letter
for _letter in b"ABCDEFGHIJKLMNOPQRSTUVWXYZ":
    _BASES[[_letter, _letter + 32]] = _letter if _letter in b"ACGT" else ord("N")


@dataclass(frozen=True)
class Edits:
    """The SNVs and indels that make up alleles. An indel's `ref` and `alt` share one base, as in a VCF."""

    allele: Ints  # indexes the batch's alleles
    position: Ints  # 0-based, of the first base of `ref`
    ref: Strings
    alt: Strings

    def __getitem__(self, which: Ints) -> "Edits":
        return Edits(self.allele[which], self.position[which], self.ref[which], self.alt[which])

    @property
    def is_indel(self) -> Bools:
        differs: Bools = self.ref.lengths != self.alt.lengths
        return differs

    @property
    def may_slide(self) -> Bools:
        """Indels that could be written further left, which needs the reference."""
        same_end: Bools = self.ref.data[self.ref.ends - 1] == self.alt.data[self.alt.ends - 1]
        return same_end


def allele_kinds(variants: Variants) -> Ints:
    alleles = variants.alleles
    kinds = np.empty(len(alleles), np.uint8)
    _classify(alleles.data, alleles.starts, alleles.ends, variants.first_allele, kinds)
    kinds[(kinds == SEQUENCE) & (variants.position < 0)[variants.record_of_allele]] = STRUCTURAL  # a telomere
    return kinds


def split_alleles(variants: Variants, which: Ints) -> Edits:
    """The edits of some SEQUENCE alleles.

    Where lengths differ, the gap goes where it leaves the fewest substitutions, and leftmost among equals.
    """
    record = variants.record_of_allele[which]
    ref, alt = variants.alleles[variants.first_allele[record]], variants.alleles[which]
    most = int(np.minimum(ref.lengths, alt.lengths).sum()) + len(which)
    text = np.empty(2 * most + int(np.abs(ref.lengths - alt.lengths).sum()), np.uint8)
    out = _Written(text, np.zeros(2 * most + 1, np.int64), np.empty(most, np.int64), np.empty(most, np.int64))
    count = _split(ref.data, ref.starts, ref.ends, alt.starts, alt.ends, out)
    source, texts = out.source[:count], Strings(text, out.bounds[: 2 * count], out.bounds[1 : 2 * count + 1])
    position = variants.position[record[source]] + out.offset[:count]
    return Edits(which[source], position, texts[::2], texts[1::2])


def left_align(edits: Edits, variants: Variants, fetch: Fetch) -> Edits:
    """Slide each indel to the left end of its repeat."""
    moving = np.flatnonzero(edits.may_slide)
    if not len(moving):
        return edits
    loose = edits[moving]
    contigs = [
        variants.contig_names[number] for number in variants.contig[variants.record_of_allele[loose.allele]]
    ]
    slid = map(
        partial(_slide, fetch), contigs, loose.position.tolist(), loose.ref.tolist(), loose.alt.tolist()
    )
    positions, refs, alts = zip(*slid, strict=True)
    position, rows = edits.position.copy(), np.arange(len(edits.allele))
    position[moving], rows[moving] = positions, len(rows) + np.arange(len(moving))
    ref, alt = chain([edits.ref, Strings.of(refs)]), chain([edits.alt, Strings.of(alts)])
    return Edits(edits.allele, position, ref[rows], alt[rows])


def _slide(fetch: Fetch, contig: str, position: int, ref: str, alt: str) -> tuple[int, str, str]:
    """Tan, Abecasis and Kang's (2015) loop: drop the shared last base, and take one more on the left."""
    left = ""
    while ref[-1] == alt[-1] and position > 0:
        left = left or _BASES[fetch(contig, max(position - _WINDOW, 0), position)].tobytes().decode() or "N"
        if left[-1] == "N":
            break
        position, ref, alt, left = position - 1, left[-1] + ref[:-1], left[-1] + alt[:-1], left[:-1]
    return position, ref, alt


class _Written(NamedTuple):
    text: Bytes
    bounds: Ints  # edit i has its REF from bounds[2i] and its ALT from bounds[2i + 1]
    source: Ints
    offset: Ints


@step
def _is_sequence(data: Bytes, start: int, end: int) -> bool:
    for at in range(start, end):
        if _BASES[data[at]] == 0:
            return False
    return end - start <= LONGEST_ALLELE


@step
def _is_placeholder(data: Bytes, start: int, end: int) -> bool:
    """`*`, `.`, `<*>`, `<X>` or `<NON_REF>`."""
    if end - start == 9:
        return bool(data[start] == ord("<") and data[start + 1] == ord("N") and data[start + 4] == ord("_"))
    if end - start == 3:
        return bool(data[start] == ord("<") and (data[start + 1] == ord("*") or data[start + 1] == ord("X")))
    return bool(end - start == 1 and (data[start] == ord("*") or data[start] == ord(".")))


@kernel
def _classify(data: Bytes, starts: Ints, ends: Ints, first_allele: Ints, kinds: Ints) -> None:
    for record in range(len(first_allele) - 1):
        ref = first_allele[record]
        kinds[ref] = REFERENCE
        plain_ref = _is_sequence(data, starts[ref], ends[ref])
        for allele in range(ref + 1, first_allele[record + 1]):
            if plain_ref and _is_sequence(data, starts[allele], ends[allele]):
                kinds[allele] = SEQUENCE
            else:
                kinds[allele] = (
                    PLACEHOLDER if _is_placeholder(data, starts[allele], ends[allele]) else STRUCTURAL
                )


@step
def _differ(data: Bytes, one: int, other: int) -> int:
    return int(_BASES[data[one]] != _BASES[data[other]])


@step
def _bases_before_gap(data: Bytes, ref: int, ref_end: int, alt: int, alt_end: int) -> int:
    """Zero only where that is strictly best, since it leaves the indel no base to stand on."""
    shared = min(ref_end - ref, alt_end - alt)
    best = fewest = change = 0
    for index in range(shared):  # moving the gap right pairs one more base from the left, not from the right
        change += _differ(data, ref + index, alt + index)
        change -= _differ(data, ref_end - shared + index, alt_end - shared + index)
        if change < fewest or (change == fewest and best == 0):
            best, fewest = index + 1, change
    return best


@step
def _copy(data: Bytes, start: int, end: int, text: Bytes, at: int) -> int:
    for index in range(end - start):
        text[at + index] = _BASES[data[start + index]]
    return at + end - start


@step
def _write_side(data: Bytes, anchor: int, start: int, end: int, leads: bool, text: Bytes, at: int) -> int:
    at = _copy(data, anchor, anchor + leads, text, at)
    at = _copy(data, start, end, text, at)
    return _copy(data, anchor + leads, anchor + 1, text, at)


@kernel
def _split(data: Bytes, refs: Ints, ref_ends: Ints, alts: Ints, alt_ends: Ints, out: _Written) -> int:
    count = 0
    for row in range(len(refs)):
        ref, alt = refs[row], alts[row]
        shared = min(ref_ends[row] - ref, alt_ends[row] - alt)
        deleted, inserted = ref_ends[row] - ref - shared, alt_ends[row] - alt - shared
        before = (
            _bases_before_gap(data, ref, ref_ends[row], alt, alt_ends[row]) if deleted + inserted else shared
        )
        for index in range(shared):
            old, new = ref + index + deleted * (index >= before), alt + index + inserted * (index >= before)
            if _differ(data, old, new):
                out.bounds[2 * count + 1] = _copy(data, old, old + 1, out.text, out.bounds[2 * count])
                out.bounds[2 * count + 2] = _copy(data, new, new + 1, out.text, out.bounds[2 * count + 1])
                out.source[count], out.offset[count] = row, old - ref
                count += 1
        if deleted + inserted:
            anchor = ref + before - 1 if before else ref + deleted
            for side, (start, length) in enumerate(((ref + before, deleted), (alt + before, inserted))):
                at = out.bounds[2 * count + side]
                at = _write_side(data, anchor, start, start + length, before > 0, out.text, at)
                out.bounds[2 * count + side + 1] = at
            out.source[count], out.offset[count] = row, max(before - 1, 0)
            count += 1
    return count
