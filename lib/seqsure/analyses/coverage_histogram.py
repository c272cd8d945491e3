"""Measures a sequenced library: how deeply it covers each position, and how often each molecule was read."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.analyses.coverage_census import Census
from seqsure.coverage.evidence import Evidence, EvidenceGatherer
from seqsure.coverage.pilot import Pilot, ReadCounts
from seqsure.errors import DataError
from seqsure.formats.alignments import AlignmentFile
from seqsure.formats.bed import read_targets
from seqsure.formats.bed_reads import BedReads
from seqsure.formats.detect import Kind, detect, sample_names
from seqsure.formats.fasta import Reference
from seqsure.genome.contigs import Contigs, is_organelle
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import ReadBatch
from seqsure.genome.spans import LARGEST_GENOME
from seqsure.progress import report_progress

_REMOVES_DUPLICATES = re.compile(
    r"REMOVE_DUPLICATES[= ]true|markdup\b.* (-r|--remove-duplicates)\b|\brmdup\b|umi_tools.* dedup\b"
    r"|--removeDups|--remove-all-duplicates true|--remove-duplicates true|\brmdup=1",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Survey:
    """What is known of a library before its reads are counted."""

    sample: str
    places: int  # in the whole genome
    genome_size: int
    targeted: bool
    duplicates_removed: bool


def measure_pilot(
    path: Path | str,
    *,
    keep_duplicates: bool = False,
    reference: Path | None = None,
    regions: Path | None = None,
    exclude: Path | None = None,
    min_mapq: int = 20,
    threads: int = 2,
    sample: str | None = None,
) -> Pilot:
    """Measure a BAM, CRAM or SAM file in any order, or a BED file of reads.

    Organelles are left out, because they are far deeper than the genome, unless nothing else has reads.
    """
    path = Path(path)
    with open_reads(path, reference, threads) as source:
        for targets in target_choices(source.header.contigs, regions, exclude):
            facts = survey(source, targets, bool(regions), sample)
            with Census(facts.places, keep_duplicates, threads) as census:
                for evidence in gather(source, targets, min_mapq):
                    census.add(evidence)
                if census.reads.used:
                    return count_pilot(census, facts)
            if not census.reads.organelle:
                break
    raise nothing_to_count(census.reads, path)


@contextmanager
def open_reads(path: Path, reference: Path | None, threads: int) -> Iterator[AlignmentFile | BedReads]:
    with ExitStack() as stack:
        fasta = stack.enter_context(Reference(reference)) if reference else None
        if detect(path) is Kind.OTHER:
            yield BedReads(path, fasta.contigs if fasta else None)
        else:
            yield stack.enter_context(AlignmentFile(path, fasta, threads))


def target_choices(contigs: Contigs, regions: Path | None, exclude: Path | None) -> list[Intervals]:
    """The targets outside the organelles and those in them, where there are any."""
    targets = read_targets(contigs, regions, exclude)
    numbers = np.flatnonzero([is_organelle(name) for name in contigs.names])
    organelles = Intervals.merged(contigs.offsets[numbers], contigs.offsets[numbers + 1])
    return [places for places in (targets - organelles, targets & organelles) if len(places)] or [targets]


def survey(
    source: AlignmentFile | BedReads, targets: Intervals, targeted: bool, sample: str | None
) -> Survey:
    places = int(source.header.contigs.offsets[-1])
    if places > LARGEST_GENOME:
        limit = f"{LARGEST_GENOME / 1e9:.0f} Gb"
        raise DataError(f"its contigs add up to over {limit}, the most that can be counted", path=source.path)
    size_known = targeted or not isinstance(source, BedReads) or source.lengths_known
    return Survey(
        sample=sample or sample_names([source.path])[0],
        places=places,
        genome_size=targets.size if size_known else 0,
        targeted=targeted,
        duplicates_removed=any(_REMOVES_DUPLICATES.search(command) for command in source.header.commands),
    )


def gather(
    source: AlignmentFile | BedReads, targets: Intervals, min_mapq: int, shard: Intervals | None = None
) -> Iterator[Evidence]:
    """The evidence of every record, or of those that start in `shard`."""
    gatherer, contigs = EvidenceGatherer(source.header, targets, min_mapq), source.header.contigs

    def own_evidence(batch: ReadBatch) -> Evidence:
        return gatherer(batch if shard is None else batch[shard.contains(batch.places(contigs)[0])])

    for evidence in source.map(own_evidence, shard, with_bases=False):
        report_progress(f"Reading {source.path.name}", source.share_read)
        yield evidence


def count_pilot(census: Census, facts: Survey) -> Pilot:
    known = {name: value for name, value in vars(facts).items() if name != "places"}
    return Pilot(**known, **vars(census.count()), reads=census.reads)


def nothing_to_count(reads: ReadCounts, path: Path) -> DataError:
    causes = {
        "are unmapped; align them first": reads.unmapped,
        "have low mapping quality; lower --min-mapq": reads.low_mapq,
        "lie off the targets; check --regions and --exclude": reads.off_target + reads.organelle,
        "failed the sequencer's quality check": reads.failed_qc,
    }
    if not reads.reads:
        return DataError("has a header but no reads; check the step that made it", path=path)
    cause = max(causes, key=causes.__getitem__)
    return DataError(f"no read can be counted: {causes[cause]:,} of {reads.reads:,} {cause}", path=path)
