"""The header of a VCF file, read leniently and written strictly."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from seqsure import __version__
from seqsure.errors import DataError

_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
_DEFINITION = re.compile(r"##(contig|INFO|FORMAT)=<(.*)>")
_ATTRIBUTE = re.compile(r'\s*([^=,]*)=?("(?:[^"\\]|\\.)*"|[^,]*),?')
_DECLARABLE_CONTIG = re.compile(r'[^\s,<>"\[\]]+')  # others would break their header line, and need none


@dataclass(frozen=True)
class VcfHeader:
    samples: tuple[str, ...]
    contigs: Mapping[str, int | None]  # lengths, in the header's order; records may use other contigs too
    info: Mapping[str, Mapping[str, str]]  # each declared field's Number, Type and Description
    format: Mapping[str, Mapping[str, str]]
    lines: tuple[str, ...]


def parse_header(text: str, path: Path) -> VcfHeader:
    """`text` ends with the `#CHROM` line."""
    lines = tuple(line.rstrip("\r\t") for line in text.removeprefix("\ufeff").split("\n"))
    columns = lines[-1].split("\t")
    if columns[:9] not in (_COLUMNS, _COLUMNS[:8]):
        message = f"the header's last line must name {', '.join(_COLUMNS)} and the samples, parted by tabs"
        raise DataError(message, path=path, line=len(lines))
    if repeated := [name for name, count in Counter(columns[9:]).items() if count > 1]:
        message = f"has two samples called {repeated[0]!r}; rename one with `bcftools reheader`"
        raise DataError(message, path=path)
    declared: dict[str, dict[str, dict[str, str]]] = {"contig": {}, "INFO": {}, "FORMAT": {}}
    for definition in filter(None, map(_DEFINITION.match, lines)):
        attributes = {key: value.strip('"') for key, value in _ATTRIBUTE.findall(definition[2]) if key}
        if "ID" in attributes:
            declared[definition[1]].setdefault(attributes["ID"], attributes)
    lengths = {name: attributes.get("length", "") for name, attributes in declared["contig"].items()}
    contigs = {
        name: int(text) if re.fullmatch(r"[1-9]\d{0,17}", text) else None for name, text in lengths.items()
    }
    return VcfHeader(tuple(columns[9:]), contigs, declared["INFO"], declared["FORMAT"], lines)


def definition(kind: str, key: str, description: str, number: int | str = "", type: str = "") -> str:
    """A header line that declares an INFO or FORMAT field, or a FILTER.

    >>> definition("FORMAT", "DP", "Reads", 1, "Integer")
    '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Reads">'
    """
    shape = f"Number={number},Type={type}," if type else ""
    quoted = _one_line(description).replace("\\", "\\\\").replace('"', '\\"')
    return f'##{kind}=<ID={key},{shape}Description="{quoted}">'


def header_text(contigs: Mapping[str, int | None], definitions: Iterable[str], samples: Sequence[str]) -> str:
    """A whole header. No name can add a line or a column to it."""
    names = [_one_line(sample) or "unnamed" for sample in samples]
    if len(set(names)) < len(names):
        names = [f"{name}_{number}" for number, name in enumerate(names, 1)]
    lines = [
        "##fileformat=VCFv4.2",
        f"##source=seqsure {__version__}",
        *(
            f"##contig=<ID={name}{f',length={length}' if length else ''}>"
            for name, length in contigs.items()
            if _DECLARABLE_CONTIG.fullmatch(name)
        ),
        *definitions,
        "\t".join([*_COLUMNS, *names] if names else _COLUMNS[:8]),
    ]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", text).strip()
