"""Options that the pool tools share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from seqsure.toolkit.options import AlignmentOptions, CommonOptions
from seqsure.toolkit.parameters import REQUIRED, argument, option

if TYPE_CHECKING:
    from seqsure.analyses.pool_files import PoolFiles


@dataclass(frozen=True, kw_only=True)
class PoolOptions(CommonOptions):
    pool_size: tuple[int, ...] = option(
        (),
        "Individuals in a pool",
        "One number for all pools, or one for each in order. A sample sheet's sizes come first.",
        minimum=1,
        maximum=10**9,
    )
    ploidy: int = option(
        2,
        "Ploidy",
        "Chromosome copies in one individual: 1 for bacteria.",
        minimum=1,
        maximum=16,
        advanced=True,
    )
    min_base_quality: int = option(
        13, "Least base quality", "Poorer bases are not counted.", minimum=1, maximum=93, advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class PoolReadOptions(PoolOptions, AlignmentOptions):
    alignments: tuple[Path, ...] = argument(
        "Aligned reads",
        "BAM, CRAM or SAM files, by default one for each pool, with their duplicates still in them.",
        formats=["alignments"],
    )
    reference: Path = option(
        REQUIRED, "Reference genome", "The FASTA file that the reads were aligned to.", formats=["fasta"]
    )
    samples: Path | None = option(
        None,
        "Sample sheet",
        "A table with the columns pool and size, and file where a pool is not named after its one file.",
        formats=["table"],
    )
    pool_names: tuple[str, ...] = option(
        (),
        "Pool of each file",
        "Without a sheet: files that are given one name form one pool.",
        advanced=True,
    )
    barcodes: Literal["auto", "use", "ignore"] = option(
        "auto",
        "Barcodes",
        "Whether to tell individuals apart by their read groups' SM; auto does if one file has several.",
        advanced=True,
    )
    templates: int | None = option(
        None,
        "Template molecules",
        "For amplicons without UMIs: the genome copies in each library (300 per ng of human DNA).",
        minimum=1,
        advanced=True,
    )
    min_mapq: int | None = option(  # type: ignore[assignment]
        None,
        "Least mapping quality",
        "Alignments of lower mapping quality are left out. By default 20, but 0 for raw counts.",
        minimum=0,
        maximum=255,
        advanced=True,
    )
    improper_pairs: bool = option(
        False,
        "Keep improper pairs",
        "Use paired reads that the aligner did not flag as a proper pair.",
        advanced=True,
    )
    fdr: float = option(
        0.05,
        "False discovery rate",
        "The share of reported sites that may be nothing but sequencing errors.",
        minimum=1e-9,
        maximum=0.5,
        advanced=True,
    )

    def files(self) -> "PoolFiles":
        from seqsure.analyses.pool_files import PoolFiles

        return PoolFiles(
            alignments=self.alignments,
            reference=self.reference,
            samples=self.samples,
            names=self.pool_names,
            sizes=self.pool_size,
            ploidy=self.ploidy,
            barcodes=self.barcodes,
            regions=self.regions,
            exclude=self.exclude,
        )
