"""All that a prediction needs to know of a sequenced library. `histogram.tsv` stores exactly this."""

from dataclasses import dataclass

from seqsure.coverage.histogram import Histogram


@dataclass(frozen=True, kw_only=True)
class ReadCounts:
    """What became of the reads. Mates count separately; secondary and supplementary alignments never do."""

    reads: int  # all in the file, which is what was paid for unless the file was filtered
    bases: int  # in those reads, clipped ones included
    paired: int  # reads that are one of a pair
    flagged_duplicates: int
    # Reads left out, each under the first reason that applies:
    failed_qc: int
    unmapped: int
    low_mapq: int
    organelle: int
    off_target: int

    @property
    def left_out(self) -> dict[str, int]:
        reasons = ("failed_qc", "unmapped", "low_mapq", "organelle", "off_target")
        return {reason: getattr(self, reason) for reason in reasons}

    @property
    def used(self) -> int:
        return self.reads - sum(self.left_out.values())


@dataclass(frozen=True, kw_only=True)
class Pilot:
    """A library's histograms, and the facts that turn a multiple of the pilot into reads to order."""

    sample: str
    depth: Histogram | None  # positions by depth, each molecule once; None under --keep-duplicates
    depth_all_copies: Histogram
    molecules: Histogram  # molecules by their number of copies
    molecules_without_optical: Histogram  # the same, with neighbours on the flow cell counted as one copy
    chance_pairs: float  # pairs of fragments expected to share their ends without being one molecule
    genome_size: int  # positions looked at: the contigs or targets, less organelles; 0 if unknown
    targeted: bool  # whether --regions chose those positions
    reads: ReadCounts
    duplicates_removed: bool  # whether the header names a program that was told to remove them
