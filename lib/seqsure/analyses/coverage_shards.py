"""Measures a library in shards.

A molecule's copies, and a fragment's mates, can lie in different shards. So a shard only reads and decodes
the records that start in it, which is most of the work, and the join finds the molecules.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqsure.analyses.coverage_census import Census
from seqsure.analyses.coverage_histogram import (
    Survey,
    count_pilot,
    gather,
    nothing_to_count,
    open_reads,
    survey,
    target_choices,
)
from seqsure.coverage.pilot import Pilot, ReadCounts
from seqsure.formats.evidence import read_evidence, write_evidence
from seqsure.formats.shards import read_shard
from seqsure.genome.shards import Shard
from seqsure.progress import report_progress

# The second, of the organelles, is written only by a shard that finds nothing outside them.
_EVIDENCE = ("evidence.zip", "evidence-organelles.zip")


@dataclass(frozen=True)
class ShardOfLibrary:
    shard: Shard
    reads: ReadCounts
    surveys: list[Survey]  # one for each file of evidence


def measure_shard(
    path: Path,
    shard_file: Path,
    out: Path,
    *,
    reference: Path | None,
    regions: Path | None,
    exclude: Path | None,
    min_mapq: int,
    threads: int,
) -> ShardOfLibrary:
    """Write one shard's evidence into the folder `out`."""
    with open_reads(path, reference, threads) as source:
        shard, surveys = read_shard(shard_file, source.header.contigs), []
        choices = target_choices(source.header.contigs, regions, exclude)
        for name, targets in zip(_EVIDENCE, choices, strict=False):
            surveys.append(survey(source, targets, bool(regions), None))
            reads = write_evidence(out / name, gather(source, targets, min_mapq, shard.read_starts))
            if reads.used:
                break
    return ShardOfLibrary(shard, reads, surveys)


def join_coverage_shards(shards: Mapping[Path, Any], threads: int) -> Pilot:
    """What `measure_pilot` gives, from every shard's folder and summary."""
    first = next(iter(shards.values()))
    for name, known in zip(_EVIDENCE, first["fitted"]["surveys"], strict=False):
        facts = Survey(**known)
        with Census(facts.places, first["parameters"]["keep_duplicates"], threads) as census:
            for done, folder in enumerate(shards):
                report_progress("Reading the shards", done / len(shards))
                for evidence in read_evidence(folder / name, facts.places):
                    census.add(evidence)
            if census.reads.used:
                return count_pilot(census, facts)
        if not census.reads.organelle:
            break
    raise nothing_to_count(census.reads, Path(first["parameters"]["alignments"]))
