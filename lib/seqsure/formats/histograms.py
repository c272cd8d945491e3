"""Other programs' histograms and lists of counts, told apart by their content."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice, pairwise
from pathlib import Path

from seqsure.coverage.histogram import Histogram
from seqsure.coverage.library import Counts
from seqsure.errors import DataError
from seqsure.formats.metrics import read_picard, read_samtools_stats
from seqsure.formats.sheets import Row, looks_numeric, read_rows

_ROWS_TO_JUDGE = 300
_MOST_SIGHTINGS = 2**62  # sums are 64-bit
_GREATEST_COUNT = 10**12
_TOTALS = ("genome", "all")  # what bedtools calls the rows that sum every contig or target
_SUMS = re.compile(r"__\w+|(grand )?total:?|sum:?", re.IGNORECASE)  # htseq-count's, and a spreadsheet's
_LOW_COUNTS = {"1", "2", "3"}
_UNKNOWN = (
    "is not a table that seqsure knows; give a histogram (a count, and how many items have it), a list of "
    "counts, BED reads, or the output of Picard, samtools stats or bedtools genomecov"
)


def read_counts(path: Path, sample: str) -> Counts | None:
    """What the table holds; None if it is BED reads, which have to be measured."""
    rows = read_rows(path)
    top = list(islice(rows, _ROWS_TO_JUDGE))
    if any(" ".join(row.cells).upper().startswith("## METRICS CLASS") for row in top):
        return read_picard(chain(top, rows), path, sample)
    if any(row.cells[0] == "SN" or "produced by samtools stats" in " ".join(row.cells) for row in top):
        return read_samtools_stats(chain(top, rows), path, sample)

    if _is_wide_histogram([row for row in top if not row.is_comment]):
        top, rows = [*map(_two_cells, top)], map(_two_cells, rows)
    last = next((row.cells for row in reversed(top) if not row.is_comment), [""])

    def is_heading(row: Row) -> bool:
        """Whether it lacks a number where the rows further down have one."""
        if len(last) > 2:
            return len(row.cells) < 3 or not all(map(looks_numeric, row.cells[1:3]))
        if looks_numeric(last[0]):
            return not looks_numeric(row.cells[0])
        return len(row.cells) != 2 or not looks_numeric(row.cells[1])

    data = dropwhile(is_heading, (row for row in chain(top, rows) if not row.is_comment))
    body = [row for row in top if not row.is_comment and not is_heading(row)]
    first = [row.cells for row in body]
    if not first:
        raise DataError(_UNKNOWN, path=path)
    if len(first[0]) == 2 and looks_numeric(first[0][0]):
        _check_start(body, top[: top.index(body[0])])
    if len(first[0]) <= 2:
        histogram, size = _checked(_bare_rows(data, first[0]), path)
        return Counts(sample=sample, items=histogram, genome_size=size)
    if (depths := _depth_rows(data, body)) is not None:
        histogram, size = _checked(depths, path)
        return Counts(sample=sample, depth=histogram, genome_size=size)
    spans = [int(cells[2]) - int(cells[1]) for cells in first if (cells[1] + cells[2]).isdecimal()]
    if not spans or 2 * sum(span < 0 for span in spans) > len(spans):
        raise DataError(_UNKNOWN, path=path)
    return None


def _is_wide_histogram(top: list[Row]) -> bool:
    """Whether counts and their items are followed by shares or remarks, which can be left out."""
    rows = top[len(top) // 3 :]
    numeric = all(len(row.cells) > 1 and all(map(looks_numeric, row.cells[:2])) for row in rows)
    if len(rows) < 3 or not numeric or len({row.cells[0] for row in rows}) < len(rows):
        return False
    if all(any(cell.isdecimal() for cell in row.cells[2:]) for row in rows):
        raise rows[0].error("has several columns of whole numbers; keep the count and its number of items")
    return True


def _two_cells(row: Row) -> Row:
    return replace(row, cells=row.cells[:2])


def _check_start(rows: list[Row], above: list[Row]) -> None:
    """A histogram that lacks its low counts may have its columns swapped, or its first row spoilt."""
    counts, items = {row.cells[0] for row in rows}, [row.cells[-1] for row in rows]
    if _LOW_COUNTS - counts and not _LOW_COUNTS - {*items} and len({*items}) == len(items):
        raise rows[0].error(
            "seems to have its columns swapped; put the count first, then its number of items"
        )
    if "1" not in counts and above and len(above[-1].cells) == 2 and above[-1].cells[1].isdecimal():
        above[-1].count(above[-1].cells[0], "the count")


def _bare_rows(rows: Iterator[Row], first: list[str]) -> Iterator[tuple[int, int]]:
    """A count on each line, with or without its item's name; or a count and its number of items."""
    width, named = len(first), not looks_numeric(first[0])
    met: set[int] = set()
    for row in rows:
        if len(row.cells) != width:
            raise row.error(
                f"has {len(row.cells)} cells where the first row has {width}; correct or remove it"
            )
        if width == 1 or named:
            if not _SUMS.fullmatch(row.cells[0]):
                yield row.count(row.cells[-1], "the count"), 1
            continue
        count = row.count(row.cells[0], "the count")
        if count in met:
            raise row.error(
                f"repeats the count {count}; a histogram has each count once, in its first column"
            )
        met.add(count)
        yield count, row.count(row.cells[1], "the number of items")


def _depth_rows(rows: Iterator[Row], top: list[Row]) -> Iterable[tuple[int, int]] | None:
    """Depths and their numbers of positions, from any of the tables that bedtools genomecov writes."""
    first, widths = [row.cells for row in top], {len(row.cells) for row in top}
    if 2 * sum(map(_is_bedtools_histogram, top)) > len(top):
        by_total: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
        for row in rows:
            if len(row.cells) < 5:
                raise row.error("is not a row of a bedtools histogram; was the file cut short?")
            depth, positions = (
                row.count(row.cells[-4], "the depth"),
                row.count(row.cells[-3], "the positions"),
            )
            by_total[row.cells[0] in _TOTALS].append((depth, positions))
        if not by_total[True]:
            raise row.error("ends without bedtools' rows for the whole genome; was the file cut short?")
        return by_total[True]
    if (
        len(first) < 3
        or len(widths) > 1
        or not all(cell.isdecimal() for cells in first for cell in cells[1:])
    ):
        return None
    if widths == {3} and 2 * sum(
        int(b[1]) == int(a[1]) + 1 and b[2] == a[2] for a, b in pairwise(first)
    ) > len(first):
        return ((row.count(row.cells[-1], "the depth"), 1) for row in rows)  # -d, and samtools depth
    apart = all(a[0] != b[0] or int(b[1]) >= int(a[2]) for a, b in pairwise(first))
    if widths == {4} and apart and any(a[2] == b[1] for a, b in pairwise(first)):
        return map(_bedgraph_row, rows)
    return None


def _is_bedtools_histogram(row: Row) -> bool:
    """Its rows end with a depth, the positions at that depth, all the positions, and the share."""
    if len(row.cells) < 5:
        return False
    try:
        _, positions, size = (row.count(cell, "") for cell in row.cells[-4:-1])
        share = row.number(row.cells[-1], "")
    except DataError:
        return False
    return positions <= size and abs(positions - share * size) <= 1e-4 * size


def _bedgraph_row(row: Row) -> tuple[int, int]:
    if len(row.cells) != 4:
        raise row.error("a bedGraph row needs a contig, a start, an end and a depth")
    start, end, depth = (row.count(cell, "each number") for cell in row.cells[1:])
    return depth, end - start


def _checked(rows: Iterable[tuple[int, int]], path: Path) -> tuple[Histogram, int | None]:
    """The histogram and, if some items have a count of zero, the number of all items."""
    items: Counter[int] = Counter()
    for count, number in rows:
        items[count] += number
    if (
        max(items, default=0) > _GREATEST_COUNT
        or sum(max(j, 1) * n for j, n in items.items()) > _MOST_SIGHTINGS
    ):
        raise DataError("holds counts beyond any sequencing run's; check its columns", path=path)
    histogram = Histogram.of(list(items), list(items.values()))
    if not histogram.distinct:
        raise DataError("has no item with a count above zero; check the step that made it", path=path)
    return histogram, items.total() if items[0] else None
