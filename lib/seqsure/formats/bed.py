"""BED files: regions of a genome, 0-based and half-open."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from seqsure.errors import DataError
from seqsure.formats.detect import Kind, detect
from seqsure.formats.sheets import Row, looks_numeric, read_rows
from seqsure.genome.contigs import Contigs, plain_name
from seqsure.genome.intervals import Intervals, Regions, by_contig
from seqsure.words import listed


def bed_rows(path: Path) -> Iterator[tuple[Row, int, int]]:
    """Each interval's row, start and end. Titles, headers and `track` lines above them are skipped."""
    if (kind := detect(path)) is not Kind.OTHER:
        raise DataError(f"is {kind}, but a BED file (contig, start, end) is needed here", path=path)
    found, above = False, list[Row]()
    for row in read_rows(path):
        cells = row.cells
        if row.is_comment or cells[0].partition(" ")[0] in ("track", "browser"):
            continue
        if not found and not (len(cells) > 2 and looks_numeric(cells[1])):
            above = [row]
            continue
        if not found and above and _is_spoilt_region(above[0].cells, cells[0]):
            raise above[0].error(f"the start must be a whole number, not {above[0].cells[1]!r}")
        if len(cells) < 3:
            raise row.error("a region needs a contig, a start and an end")
        start, end = row.count(cells[1], "the start"), row.count(cells[2], "the end")
        if end < start:
            raise row.error(f"the region ends ({end}) before it starts ({start}); swap the two")
        found = True
        yield row, start, end
    if not found:
        raise DataError("holds no regions; each line needs a contig, a start and an end", path=path)


def read_bed(path: Path) -> Regions:
    spans: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for row, start, end in bed_rows(path):
        spans[row.cells[0]].append((start, end))
    merged: dict[str, Intervals] = {}
    for name, pairs in spans.items():
        intervals, key = Intervals.merged(*zip(*pairs, strict=True)), plain_name(name)
        merged[key] = merged[key] | intervals if key in merged else intervals
    return Regions(merged)


def read_targets(contigs: Contigs, regions: Path | None, exclude: Path | None) -> Intervals:
    """The places that `--regions` and `--exclude` leave: by default the whole genome."""
    targets = _read_places(regions, contigs) if regions else Intervals.merged([0], contigs.offsets[-1:])
    if exclude:
        targets -= _read_places(exclude, contigs)
        if not len(targets):
            raise DataError("leaves out every position; check --exclude and --regions", path=exclude)
    return targets


def write_bed(path: Path, places: Intervals, contigs: Contigs, title: str = "") -> None:
    lines = (
        f"{contigs.names[contig]}\t{start}\t{end}\n" for contig, start, end in by_contig(places, contigs)
    )
    with path.open("w", encoding="utf-8") as file:
        file.write(f"# {title}\n" if title else "")
        file.writelines(lines)


def _is_spoilt_region(cells: list[str], next_contig: str) -> bool:
    """Whether what seemed a title has an end, and a contig that is named like the next one."""
    alike = cells[0][:3] == next_contig[:3] or cells[0].isdecimal()
    return len(cells) > 2 and looks_numeric(cells[2]) and alike


def _read_places(path: Path, contigs: Contigs) -> Intervals:
    regions = read_bed(path)
    places = regions.places(contigs)
    if not len(places):
        theirs, ours = listed(list(regions.by_contig), 3), listed(contigs.names, 3)
        message = f"no region (on {theirs}) lies on the data's contigs ({ours}); is it for another genome?"
        raise DataError(message, path=path)
    return places
