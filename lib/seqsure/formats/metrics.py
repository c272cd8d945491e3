"""The histograms inside the reports of Picard and `samtools stats`."""

import re
from collections.abc import Iterable
from pathlib import Path

from seqsure.coverage.duplicates import Copies, DuplicateRate, true_copies
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.library import Counts, Effort
from seqsure.errors import DataError
from seqsure.formats.sheets import Row
from seqsure.words import percent

_MOST_LUMPED = 0.01  # of the positions, in a last row that stands for every greater depth
_UNMARKED = "{} found no duplicates, so the prediction assumes that the library never runs out of molecules."


class _Section:
    """A header row and the rows below it."""

    def __init__(self, rows: list[Row], path: Path) -> None:
        self.names, self._rows, self._path = rows[0].cells if rows else [], rows[1:], path

    def column(self, name: str) -> list[float]:
        if name not in self.names or not self._rows:
            raise DataError(f"lacks Picard's {name} values; was it cut short or edited?", path=self._path)
        index = self.names.index(name)
        return [row.number("".join(row.cells[index : index + 1]), name) for row in self._rows]

    def total(self, name: str) -> int:
        return round(sum(self.column(name)))


def read_picard(rows: Iterable[Row], path: Path, sample: str) -> Counts:
    """MarkDuplicates, EstimateLibraryComplexity, CollectWgsMetrics or CollectRawWgsMetrics."""
    sections: dict[str, list[Row]] = {"METRICS": [], "HISTOGRAM": []}
    current: list[Row] = []
    for row in rows:
        if title := re.match(r"## (METRICS|HISTOGRAM)", " ".join(row.cells)):
            current = sections[title[1]]
        elif not row.is_comment:
            current.append(row)
    metrics, histogram = _Section(sections["METRICS"], path), _Section(sections["HISTOGRAM"], path)
    if "READ_PAIRS_EXAMINED" in metrics.names:
        return _duplication(metrics, histogram, path, sample)
    if "GENOME_TERRITORY" in metrics.names and "CATEGORY" not in metrics.names:
        return _whole_genome(metrics, histogram, path, sample)
    raise DataError(
        "holds other Picard metrics; give those of MarkDuplicates or CollectWgsMetrics", path=path
    )


def _duplication(metrics: _Section, histogram: _Section, path: Path, sample: str) -> Counts:
    pairs, single = metrics.total("READ_PAIRS_EXAMINED"), metrics.total("UNPAIRED_READS_EXAMINED")
    paired = pairs > single
    fragments = pairs if paired else single
    distinct = fragments - metrics.total("READ_PAIR_DUPLICATES" if paired else "UNPAIRED_READ_DUPLICATES")
    if distinct <= 0:
        raise DataError("counts no reads; check the step that made it", path=path)
    optical = metrics.total("READ_PAIR_OPTICAL_DUPLICATES") * paired
    copies: Copies = DuplicateRate(distinct, fragments - distinct - optical)
    notes: tuple[str, ...] = (
        "Picard gives only a duplicate rate here, so the usual spread of amplification is assumed.",
    )
    if paired and "non_optical_sets" in histogram.names:
        sets = dict(
            zip(histogram.column(histogram.names[0]), histogram.column("non_optical_sets"), strict=True)
        )
        sets[1] = distinct - sum(number for size, number in sets.items() if size > 1)  # Picard misses some
        copies, notes = true_copies(Histogram.of(list(sets), list(sets.values()))), ()
    unmapped = metrics.total("UNMAPPED_READS")
    effort = Effort(reads=2 * pairs + single + unmapped, paired=paired, basis="" if unmapped else "mapped")
    return Counts(sample=sample, copies=copies, fragments=fragments, effort=effort, notes=notes)


def _whole_genome(metrics: _Section, histogram: _Section, path: Path, sample: str) -> Counts:
    size, depths = metrics.total("GENOME_TERRITORY"), histogram.column("coverage")
    positions = histogram.column(histogram.names[min(1, len(histogram.names) - 1)])
    depth = Histogram.of(depths, positions)
    if sum(positions) != size or not depth.distinct:
        raise DataError("has a histogram that is empty or does not add up; was it cut short?", path=path)
    duplicates, poorly_mapped = (metrics.column(f"PCT_EXC_{reason}")[0] for reason in ("DUPE", "MAPQ"))
    notes = _lumped(positions[-1] / depth.distinct, depths[-1], "COVERAGE_CAP")
    return Counts(
        sample=sample,
        depth=depth,
        genome_size=size,
        duplicate_share=duplicates / (1 - poorly_mapped) or None,
        effort=Effort(bases=depth.total / (1 - metrics.column("PCT_EXC_TOTAL")[0]), basis="mapped"),
        notes=notes if duplicates else (*notes, _UNMARKED.format("Picard")),
    )


def read_samtools_stats(rows: Iterable[Row], path: Path, sample: str) -> Counts:
    """Its COV rows count every copy of a molecule, and both mates where they overlap."""
    facts: dict[str, float] = {}
    positions: dict[int, int] = {}
    notes = ["samtools stats counts duplicates in its depths, so this is coverage before their removal."]
    for row in rows:
        kind, *cells = row.cells
        if kind == "SN" and len(cells) > 1:
            facts[cells[0].rstrip(":")] = row.number(cells[1], cells[0])
        elif kind == "COV":
            span = re.fullmatch(r"\[(\d+)(-\1|<)\]", cells[0]) if len(cells) == 3 else None
            if not span:
                raise row.error("lumps several depths in a row; run samtools stats with --coverage 1,1000,1")
            positions[int(span[1]) + (span[2] == "<")] = row.count(cells[2], "the positions")
            if span[2] == "<":
                notes += _lumped(
                    positions[max(positions)] / sum(positions.values()), int(span[1]), "--coverage"
                )
    depth = Histogram.of(list(positions), list(positions.values()))
    reads = facts.get("raw total sequences")
    if not depth.distinct or not reads:
        raise DataError(
            "has no SN or no COV rows; run samtools stats on a sorted file, and keep both", path=path
        )
    effort = Effort(
        reads=reads,
        bases=facts.get("total length") or depth.total,
        paired=2 * facts.get("reads paired", 0) > reads,
        basis="" if facts.get("reads unmapped") else "mapped",
    )
    size = round(facts.get("bases inside the target", 0)) or None
    return Counts(sample=sample, depth=depth, genome_size=size, effort=effort, notes=tuple(notes))


def _lumped(share: float, cap: float, setting: str) -> tuple[str, ...]:
    fault = f"{percent(share)} of positions are lumped at depth {cap:,.0f}, which distorts the fit"
    return (f"{fault}; raise {setting}.",) if share > _MOST_LUMPED else ()
