"""Options that the replicate tools share."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from seqsure.toolkit.options import CommonOptions, RandomOptions
from seqsure.toolkit.parameters import argument, option

ModelName = Literal[
    "auto", "consensus", "strict-consensus", "lca", "lca-covariates", "gmm", "kamila", "forest"
]


@dataclass(frozen=True, kw_only=True)
class CallsetOptions(CommonOptions):
    vcfs: tuple[Path, ...] = argument(
        "Callsets",
        "One VCF with a sample for each, or a VCF or gVCF for each. Leave calls that failed filters in.",
        formats=["variants"],
    )
    reference: Path | None = option(
        None,
        "Reference genome",
        "The FASTA file that the calls were made on. With it, indels match however each caller placed them.",
        formats=["fasta"],
    )
    samples: tuple[str, ...] = option(
        (), "Samples to use", "Their names, where a VCF holds others too. By default, all.", advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(CallsetOptions, RandomOptions):
    identity_check: bool = option(
        True, "Check for swapped samples", "Callsets of different individuals are refused.", advanced=True
    )
    difficult: Path | None = option(
        None,
        "Difficult regions",
        "For kamila and forest: a BED file, such as the ENCODE blacklist.",
        formats=["bed"],
        advanced=True,
    )
    absent: Literal["reference", "unknown"] = option(
        "reference",
        "A site that a file lacks",
        "The paper's models count it as a reference call, unless this is unknown. auto learns what it means.",
        advanced=True,
    )
    naming: Literal["genotypes", "size"] = option(
        "genotypes",
        "Name clusters by",
        "The genotypes called in them, or their size, as in the paper; that needs a whole outbred genome.",
        advanced=True,
    )
    max_depth: int = option(
        150, "Cap on depth", "For kamila: deeper sites count as this deep.", minimum=1, advanced=True
    )
    trees: int = option(1000, "Trees", "For forest.", minimum=10, maximum=10_000, advanced=True)


def keywords(parameters: CallsetOptions) -> dict[str, Any]:
    """A tool's parameters as its analysis takes them, which is by the same names."""
    return {
        field.name: getattr(parameters, field.name)
        for field in fields(parameters)
        if field.name not in ("out", "report")
    }
