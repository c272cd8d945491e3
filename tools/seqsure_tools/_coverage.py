"""The options that the coverage tools share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from seqsure.coverage.methods import GREATEST_ORDER, MOST_FOLD, Amplicons, Design, Method, Settings
from seqsure.toolkit.options import AlignmentOptions, RandomOptions
from seqsure.toolkit.parameters import Format, option

if TYPE_CHECKING:
    from seqsure.analyses.coverage import Reading

PILOT_FORMATS: list[Format] = ["alignments", "table", "bed"]
PILOT_HELP = (
    "One file for each library: alignments (BAM, CRAM, SAM or BED) with their duplicates and unmapped reads, "
    "a list of counts, or a histogram from coverage-histogram, preseq, Picard, samtools stats, bedtools "
    "genomecov or Jellyfish."
)


@dataclass(frozen=True, kw_only=True)
class LibraryOptions(AlignmentOptions, RandomOptions):
    genome_size: int | None = option(
        None,
        "Genome size",
        "In bases, such as 3.1G. A histogram of depths needs it; for alignments it replaces the header's.",
        minimum=1,
        maximum=1e13,
        advanced=True,
    )
    read_length: float | None = option(
        None,
        "Read length",
        "Turns the bases of a histogram of depths into reads.",
        minimum=1,
        maximum=1e7,
        advanced=True,
    )
    keep_duplicates: bool = option(
        False,
        "Count every copy of a molecule",
        "Otherwise coverage is what remains once duplicates are removed.",
        advanced=True,
    )
    amplicons: Amplicons = option(
        "auto",
        "Are the reads amplicons?",
        "Amplicons share their ends by design, so none is taken for a duplicate.",
        advanced=True,
    )
    confidence: float = option(
        0.95,
        "Confidence level",
        "How often an interval should hold the truth.",
        minimum=0.5,
        maximum=0.999,
        advanced=True,
    )
    greatest_order: int = option(
        GREATEST_ORDER,
        "Padé's greatest order",
        "Used by the pade method; half of preseqR's mt.",
        minimum=1,
        maximum=50,
        advanced=True,
    )

    def fitting(self) -> "tuple[Design, Settings, Reading]":
        from seqsure.analyses.coverage import Reading

        return self.group(Design), self.group(Settings), self.group(Reading)


@dataclass(frozen=True, kw_only=True)
class PredictionOptions(LibraryOptions):
    sequenced_reads: int | None = option(
        None,
        "Reads that were sequenced",
        "Counting both reads of a pair. Give it if the file lacks its duplicates or its unmapped reads.",
        minimum=1,
        maximum=1e15,
    )
    method: Method = option(
        "auto", "Estimator", "auto is the most accurate; pade is the paper's and preseqR's.", advanced=True
    )
    bootstraps: int = option(
        100,
        "Bootstraps",
        "Refits from which intervals are made; 0 for none.",
        minimum=0,
        maximum=2000,
        advanced=True,
    )


def fold_option() -> Any:
    return option(
        (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0),
        "Multiples of the pilot",
        "The amounts of sequencing, in all, to predict for.",
        minimum=1e-6,
        maximum=MOST_FOLD,
    )


def total_reads_option() -> Any:
    return option(
        (),
        "Reads in all",
        "Instead of multiples: such as 100M,400M, counting both reads of a pair.",
        minimum=1,
        advanced=True,
    )
