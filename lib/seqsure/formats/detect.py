"""Tells a file's format from its first bytes, since its name proves nothing."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from seqsure.errors import DataError

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
_ENDINGS = r"(\.(gz|bgz|dat|txt|tsv|csv|xlsx|bam|cram|sam|bed|bcf|vcf|g(?=\.vcf)|sync|m?pileup))+$"


class Kind(StrEnum):
    BAM = "BAM"
    CRAM = "CRAM"
    SAM = "SAM"
    VCF = "VCF"
    BCF = "BCF"
    FASTA = "FASTA"
    FASTQ = "FASTQ"
    INDEX = "an index"
    EMPTY = "empty"
    OTHER = "a table or other text"


ALIGNMENTS = (Kind.BAM, Kind.CRAM, Kind.SAM)
VARIANTS = (Kind.VCF, Kind.BCF)

_SIGNATURES = {
    Kind.BAM: rb"BAM\x01",
    Kind.CRAM: rb"CRAM[\x01-\x04]",
    Kind.BCF: rb"BCF\x02",
    Kind.INDEX: rb"(BAI|CSI|TBI)\x01",
    Kind.VCF: rb"(\xef\xbb\xbf)?(##fileformat=VCF|(##.*\n)*#CHROM\tPOS)",
    Kind.SAM: rb"@(HD|SQ|RG|PG|CO)\t|[!-~]+\t\d+\t[!-~]+\t\d+\t\d+\t(\*|(\d+[MIDNSHP=X])+)\t",
    Kind.FASTQ: rb"@.*\n[A-Za-z.]+\r?(\n\+|$)",
    Kind.FASTA: rb">",
    Kind.EMPTY: rb"\s*\Z",
}


def first_bytes(path: Path, size: int = 1 << 16) -> bytes:
    """The start of a file's content, inflated if it is gzip or BGZF."""
    with path.open("rb") as file:
        start = file.read(size)
    try:
        return zlib.decompressobj(wbits=31).decompress(start, size) if start[:2] == GZIP_MAGIC else start
    except zlib.error:
        raise damaged(path) from None


def detect(path: Path) -> Kind:
    start = first_bytes(path)
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), Kind.OTHER)


def expect(path: Path, kinds: Sequence[Kind]) -> Kind:
    """The file's format, which must be one of `kinds`."""
    kind = detect(path)
    if kind not in kinds:
        remedy = "; align the reads first" if kind is Kind.FASTQ and Kind.BAM in kinds else ""
        raise DataError(f"is {kind}, but {' or '.join(kinds)} is needed here{remedy}", path=path)
    return kind


def damaged(path: Path, symptom: str = "") -> DataError:
    detail = f" ({symptom})" if symptom else ""
    return DataError(f"is damaged or cut short{detail}; copy or make it again", path=path)


def sample_names(paths: Sequence[Path]) -> list[str]:
    """A distinct name for each file: its own without endings, with its folder's where two are alike.

    >>> sample_names([Path("a/calls.vcf.gz"), Path("b/calls.vcf.gz"), Path("S1.v2.bam")])
    ['a/calls', 'b/calls', 'S1.v2']
    """
    names = [re.sub(_ENDINGS, "", path.name, flags=re.IGNORECASE) or path.name for path in paths]
    fallbacks = (
        [f"{path.absolute().parent.name}/{name}" for path, name in zip(paths, names, strict=True)],
        [path.name for path in paths],
        [f"{name}_{number}" for number, name in enumerate(names, 1)],
    )
    repeats = Counter(names)
    for fallback in fallbacks:
        renamed = [new if repeats[old] > 1 else old for old, new in zip(names, fallback, strict=True)]
        if len(set(renamed)) == len(renamed):
            break
    return renamed
