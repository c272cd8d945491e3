"""Kernels that decode VCF lines (VCF 4.3 specification, section 1.6).

Every line ends with a line feed and no scan passes one, which is what keeps these kernels in bounds.
Each returns a fault (or FINE) and the row at which it stopped.
"""

# ruff: noqa: SIM109  (numba compiles `in` to a loop)

import math
from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.genome.variants import MISSING, PER_ALLELE
from seqsure.kernels import kernel, step

FINE, WRONG_COLUMNS, BAD_POSITION, BAD_ALLELE, BAD_NUMBER, BAD_GENOTYPE, EXTRA_VALUES, LATE_HEADER = range(8)
LAST_POSITION = 2**32 - 1  # four times the longest chromosome of wheat
MOST_KEYS = 256  # in one FORMAT column

# As numpy's bytes, since numba compiles a step anew for each plain constant that it is called with.
_TAB, _NEWLINE, _RETURN, _COLON, _SEMICOLON, _COMMA, _EQUALS, _DOT = np.frombuffer(b"\t\n\r:;,=.", np.uint8)
_ZERO, _NINE, _MINUS, _PLUS, _SLASH, _BAR, _E, _I, _N, _A, _HASH = b"09-+/|einA#"
_LOWER_CASE = 0x20
_POWERS = 10.0 ** np.arange(309)
_UNWANTED, _GT, _FT = -1, -2, -3


def key_hash(key: str) -> int:
    """The number by which the kernels know a key. Keys of up to eight letters cannot collide."""
    number = 0
    for byte in key.encode():
        number = (number * 131 + byte) & (2**63 - 1)
    return number


_GT_HASH, _FT_HASH, _PASS_HASH = key_hash("GT"), key_hash("FT"), key_hash("PASS")


class Sites(NamedTuple):
    """What the first seven columns say, and where in the text the rest is."""

    contig_end: Ints
    new_contig: Bools
    position: Ints
    ref_start: Ints
    allele_count: Ints
    quality: Floats
    passed: Bools
    rest: Ints  # where INFO starts; `read_info` moves it to where INFO ends


class Wanted(NamedTuple):
    """Numeric fields, and the arrays that receive them: (columns, records or alleles, samples)."""

    hashes: Ints
    widths: Ints
    columns: Ints
    may_be_text: Bools
    wrong_length: Ints
    by_record: Floats
    by_allele: Floats


class Genotypes(NamedTuple):
    alleles: Ints
    ploidy: Ints
    phased: Bools
    passed: Bools


@step
def _byte(data: Bytes, at: int) -> int:
    return data[np.uint64(at)]  # type: ignore[no-any-return]  # unsigned: no test for a negative index


@step
def _ends_column(byte: int) -> bool:
    return bool(byte <= _RETURN and (byte == _TAB or byte == _NEWLINE or byte == _RETURN))


@step
def _skip(data: Bytes, at: int, stop: int) -> int:
    """The next `stop`, or the end of the column."""
    while _byte(data, at) != stop and not _ends_column(_byte(data, at)):
        at += 1
    return at


@step
def _word(data: Bytes, at: int, stop: int, other_stop: int) -> tuple[int, int]:
    """The `key_hash` of the word at `at`, and its end."""
    number = 0
    while _byte(data, at) != stop and _byte(data, at) != other_stop and not _ends_column(_byte(data, at)):
        number, at = (number * 131 + _byte(data, at)) & (2**63 - 1), at + 1
    return number, at


@step
def _digits(data: Bytes, at: int, value: float) -> tuple[float, int]:
    while _byte(data, at) >= _ZERO and _byte(data, at) <= _NINE:
        value, at = value * 10 + (_byte(data, at) - _ZERO), at + 1
    return value, at


@step
def _number(data: Bytes, start: int) -> tuple[float, int]:
    """A number and its end. `.`, `nan`, `NA` and nothing at all are NaN."""
    first = _byte(data, start)
    start += first == _MINUS or first == _PLUS
    value, at = _digits(data, start, 0.0)
    count, exponent = at - start, 0.0
    if _byte(data, at) == _DOT:
        value, end = _digits(data, at + 1, value)
        count, exponent, at = count + end - at - 1, at + 1.0 - end, end
    letter = _byte(data, at) | _LOWER_CASE
    if count == 0:
        value = math.inf if letter == _I else math.nan
        while (letter == _I or letter == _N) and _byte(data, at) >= _A:
            at += 1
    elif letter == _E:
        sign = _byte(data, at + 1)
        power, at = _digits(data, at + 1 + (sign == _MINUS or sign == _PLUS), 0.0)
        exponent += -power if sign == _MINUS else power
    if exponent:
        scale = _POWERS[int(min(abs(exponent), 308.0))]
        value = value / scale if exponent < 0 else value * scale
    return -value if first == _MINUS else value, at


@step
def _find(hashes: Ints, number: int) -> int:
    for slot in range(len(hashes)):
        if hashes[slot] == number:
            return slot
    return _UNWANTED


@step
def _values(
    data: Bytes, at: int, stop: int, wanted: Wanted, slot: int, row: int, sample: int, bounds: Ints
) -> int:
    """Store the list of numbers at `at`. Returns its end, or -1 if it holds something else."""
    width, column = wanted.widths[slot], wanted.columns[slot]
    first, alleles = bounds[row], bounds[row + 1] - bounds[row]
    count, known = 0, False
    while True:
        value, at = _number(data, at)
        if _byte(data, at) != _COMMA and _byte(data, at) != stop and not _ends_column(_byte(data, at)):
            if not wanted.may_be_text[slot]:
                return -1
            value, at = math.nan, _skip(data, at, stop)
        if count < width:
            wanted.by_record[column + count, row, sample] = value
        elif width == PER_ALLELE and count < alleles:
            wanted.by_allele[column, first + count, sample] = value
        count, known = count + 1, known or not math.isnan(value)
        if _byte(data, at) != _COMMA:
            break
        at += 1
    if known and width != 1 and count != (alleles if width == PER_ALLELE else width):
        for_alternates = width == PER_ALLELE and count == alleles - 1
        wanted.wrong_length[slot] += not for_alternates
        for index in range(width):
            wanted.by_record[column + index, row, sample] = math.nan
        for index in range(alleles - 1 if width == PER_ALLELE else -1, -1, -1):
            moved = wanted.by_allele[column, first + index - 1, sample] if index else math.nan
            wanted.by_allele[column, first + index, sample] = moved if for_alternates else math.nan
    return at


@step
def _same_text(data: Bytes, start: int, end: int, other: int) -> bool:
    """Whether the earlier text at `other` starts with `data[start:end]`."""
    while start < end and _byte(data, start) == _byte(data, other):
        start, other = start + 1, other + 1
    return start == end


@step
def _count_alleles(data: Bytes, at: int) -> tuple[int, int]:
    """How many alleles REF and ALT hold (0 if one is empty), and the end of ALT."""
    end = _skip(data, at, _COMMA)
    if end == at or _byte(data, end) != _TAB:
        return 0, end
    if _byte(data, end + 1) == _DOT and _ends_column(_byte(data, end + 2)):
        return 1, end + 2
    count = 1
    while count == 1 or _byte(data, end) == _COMMA:
        at, end, count = end + 1, _skip(data, end + 1, _COMMA), count + 1
        if end == at:
            return 0, end
    return count, end


@step
def _passes(data: Bytes, at: int, stop: int) -> tuple[bool, int]:
    number, at = _word(data, at, stop, stop)
    return number == _PASS_HASH or number == _DOT or number == 0, at


@kernel
def read_sites(data: Bytes, starts: Ints, sites: Sites) -> tuple[int, int]:
    for row, start in enumerate(starts):
        if data[start] == _HASH:
            return LATE_HEADER, row
        at = sites.contig_end[row] = _skip(data, start, _TAB)
        if at == start or _byte(data, at) != _TAB:
            return WRONG_COLUMNS, row
        sites.new_contig[row] = row == 0 or not _same_text(data, start, at + 1, starts[row - 1])
        position, end = _digits(data, at + 1, 0.0)
        if end == at + 1 or _byte(data, end) != _TAB or position > LAST_POSITION:
            return BAD_POSITION, row
        sites.position[row] = int(position) - 1
        at = _skip(data, end + 1, _TAB)
        if _byte(data, at) != _TAB:
            return WRONG_COLUMNS, row
        sites.ref_start[row] = at + 1
        sites.allele_count[row], at = _count_alleles(data, at + 1)
        if sites.allele_count[row] == 0 or _byte(data, at) != _TAB:
            return WRONG_COLUMNS if _byte(data, at) == _NEWLINE else BAD_ALLELE, row
        sites.quality[row], at = _number(data, at + 1)
        if _byte(data, at) != _TAB:
            return WRONG_COLUMNS if _byte(data, at) == _NEWLINE else BAD_NUMBER, row
        sites.passed[row], at = _passes(data, at + 1, _TAB)
        if _byte(data, at) != _TAB:
            return WRONG_COLUMNS, row
        sites.rest[row] = at + 1
    return FINE, 0


@kernel
def find_alleles(data: Bytes, ref_start: Ints, bounds: Ints, starts: Ints, ends: Ints) -> None:
    for row, at in enumerate(ref_start):
        for allele in range(bounds[row], bounds[row + 1]):
            starts[allele], ends[allele] = at, _skip(data, at, _COMMA)
            at = ends[allele] + 1


@kernel
def read_info(data: Bytes, rest: Ints, bounds: Ints, wanted: Wanted) -> tuple[int, int]:
    for row, at in enumerate(rest):
        while len(wanted.hashes) and not _ends_column(_byte(data, at)):
            number, at = _word(data, at, _EQUALS, _SEMICOLON)
            slot = _find(wanted.hashes, number) if _byte(data, at) == _EQUALS else _UNWANTED
            if slot == _UNWANTED:
                at = _skip(data, at, _SEMICOLON)
            else:
                at = _values(data, at + 1, _SEMICOLON, wanted, slot, row, 0, bounds)
            if at < 0:
                return BAD_NUMBER, row
            at += _byte(data, at) == _SEMICOLON
        rest[row] = _skip(data, at, _TAB)
    return FINE, 0


@step
def _format_keys(data: Bytes, at: int, hashes: Ints, slots: Ints) -> tuple[int, int]:
    """Note the slot of each key of the FORMAT column after the tab at `at`; return their count and end."""
    count = 0
    while count < len(slots) and (count == 0 or _byte(data, at) == _COLON):
        number, at = _word(data, at + 1, _COLON, _COLON)
        slots[count] = _GT if number == _GT_HASH else _FT if number == _FT_HASH else _find(hashes, number)
        count += 1
    return count, at


@step
def _genotype(data: Bytes, at: int, alleles: int, out: Genotypes, row: int, sample: int) -> int:
    """Store the GT at `at`. Returns its end, or -1 if it is not one."""
    at += _byte(data, at) == _BAR or _byte(data, at) == _SLASH  # VCF 4.4 may mark the first allele's phase
    count = 0
    while True:
        allele, end = _digits(data, at, 0.0)
        if end == at:
            allele, end = float(MISSING), at + (_byte(data, at) == _DOT)
        if allele >= alleles:
            return -1
        if count < 2:
            out.alleles[row, sample, count] = int(allele)
        count, at, separator = count + 1, end + 1, _byte(data, end)
        if separator != _SLASH and separator != _BAR:
            out.ploidy[row, sample] = count
            return end if separator == _COLON or _ends_column(separator) else -1
        out.phased[row, sample] = separator == _BAR


@kernel
def read_samples(
    data: Bytes, rest: Ints, bounds: Ints, wanted: Wanted, genotypes: Genotypes, slots: Ints
) -> tuple[int, int]:
    keys = keys_start = keys_length = 0
    for row, at in enumerate(rest):
        if _byte(data, at) == _TAB:
            if keys and _same_text(data, at, at + keys_length + 1, keys_start):
                at += keys_length
            else:
                keys_start = at
                keys, at = _format_keys(data, at, wanted.hashes, slots)
                keys_length = at - keys_start
        for sample in range(genotypes.ploidy.shape[1]):
            if _byte(data, at) != _TAB:
                return WRONG_COLUMNS, row
            for key in range(keys):
                if slots[key] == _UNWANTED:
                    at = _skip(data, at + 1, _COLON)
                elif slots[key] == _GT:
                    at = _genotype(data, at + 1, bounds[row + 1] - bounds[row], genotypes, row, sample)
                elif slots[key] == _FT:
                    genotypes.passed[row, sample], at = _passes(data, at + 1, _COLON)
                else:
                    at = _values(data, at + 1, _COLON, wanted, slots[key], row, sample, bounds)
                if at < 0:
                    return BAD_GENOTYPE if slots[key] == _GT else BAD_NUMBER, row
                if _byte(data, at) != _COLON:
                    break
        while _byte(data, at) == _TAB or _byte(data, at) == _RETURN:  # editors leave these at a line's end
            at += 1
        if _byte(data, at) != _NEWLINE:
            return EXTRA_VALUES if _byte(data, at) == _COLON else WRONG_COLUMNS, row
    return FINE, 0
