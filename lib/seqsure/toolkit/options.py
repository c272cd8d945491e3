"""Options that several tools share. A tool's `Parameters` inherits the groups that it needs."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeVar

from seqsure.toolkit.parameters import option

Group = TypeVar("Group")


@dataclass(frozen=True, kw_only=True)
class CommonOptions:
    out: Path | None = option(
        None, "Output folder", "Where results go; by default a folder named after the tool.", advanced=True
    )
    threads: int = option(
        2, "Threads", "Results are the same with any number.", minimum=1, maximum=256, advanced=True
    )
    report: bool = option(True, "Figure and report", "answer.tsv, figure.png and report.html.", advanced=True)

    def group(self, kind: type[Group]) -> Group:
        """The dataclass `kind`, filled from the options that have its fields' names."""
        names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
        return kind(**{name: value for name, value in vars(self).items() if name in names})


@dataclass(frozen=True, kw_only=True)
class RandomOptions(CommonOptions):
    seed: int = option(
        1, "Random seed", "The same seed gives the same tables.", minimum=0, maximum=2**32 - 1, advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class AlignmentOptions(CommonOptions):
    reference: Path | None = option(
        None, "Reference genome", "The FASTA file that the reads were aligned to.", formats=["fasta"]
    )
    regions: Path | None = option(
        None, "Target regions", "Look only at these, such as an exome's or a panel's BED.", formats=["bed"]
    )
    exclude: Path | None = option(
        None, "Regions to leave out", "A BED file, such as a blacklist.", formats=["bed"], advanced=True
    )
    min_mapq: int = option(
        20,
        "Least mapping quality",
        "Alignments of lower mapping quality are left out.",
        minimum=0,
        maximum=255,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class ShardOptions(CommonOptions):
    shard: Path | None = option(
        None,
        "Shard",
        "One of split-genome's files: do only that part of the work, for join-shards to put together.",
        formats=["bed"],
        advanced=True,
    )
