"""What the user says of the pools, and how they are to be read."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["corrected", "psafe", "raw"]

MARKS = {
    "ExtremeDepth": "Far deeper than most sites, as in a collapsed repeat",
    "StrandBias": "An allele is several times commoner on one strand",
    "NearIndel": "Within 5 bases of an insertion or deletion",
}


@dataclass(frozen=True)
class Pool:
    name: str
    size: int | None = None  # individuals
    ploidy: int = 2
    barcodes: tuple[str, ...] = ()  # the individuals that can be told apart, if they are to be
    libraries: int = 1

    @property
    def chromosomes(self) -> int | None:
        return self.size and self.size * self.ploidy


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The method and its steps. `raw` takes none of the steps, and `psafe` only the first three."""

    method: Method = "corrected"
    duplicate_correction: bool = True
    quality_correction: bool = True
    reference_bias: float | None = None  # the reference allele's share of a heterozygote's reads
    site_errors: bool = True
    templates: int | None = None  # molecules of each site that went into a library
    min_mapq: int | None = None  # by default 20, but 0 for `raw`, as in samtools
    min_base_quality: int = 13
    improper_pairs: bool = False
    indels: bool = True
    fdr: float = 0.05

    @property
    def least_mapq(self) -> int:
        return self.min_mapq if self.min_mapq is not None else 0 if self.method == "raw" else 20

    @property
    def alternate_yield(self) -> float:
        """Reads of another allele for each read of the reference one: f = 1/B_r − 1 (Chen 2012, eq. 11)."""
        return 1 / (self.reference_bias or 0.5) - 1
