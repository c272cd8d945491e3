"""Allele counts of pools drawn without reads, for studies of very many sites."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.formats.numbers import format_numbers
from seqsure.formats.vcf_header import definition, header_text
from seqsure.formats.vcf_writer import VcfLines
from seqsure.genome.strings import Strings, join
from seqsure.pool.factors import USUAL_SHARE_CV

SPACING = 500  # bases from site to site
_SITES_AT_ONCE = 20_000
_BASES = Strings.of("ACGT")


def evolve(frequencies: Floats, effective_size: int, generations: int, rng: np.random.Generator) -> Floats:
    """Neutral Wright-Fisher drift of diploids, at unlinked sites."""
    for _ in range(generations):
        frequencies = rng.binomial(2 * effective_size, frequencies) / (2 * effective_size)
    return frequencies


def draw_counts(
    frequencies: Floats, size: int, depth: Floats | float, depth_cv: float, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Reference and alternate reads of pools, drawn from populations with these `frequencies`."""
    copies, evenness = rng.binomial(2 * size, frequencies), USUAL_SHARE_CV**-2
    alternate, other = rng.standard_gamma([copies * evenness, (2 * size - copies) * evenness])
    reads = rng.poisson(depth * rng.gamma(depth_cv**-2, depth_cv**2, copies.shape))
    shown = rng.binomial(reads, alternate / (alternate + other))
    return reads - shown, shown


def write_counts(path: Path, pools: Sequence[str], ref: Ints, alt: Ints, contigs: int = 1) -> None:
    """A VCF with AD, from counts of sites x pools."""
    each = -(-len(ref) // contigs)
    names = [f"chr{number + 1}" for number in range(contigs)]
    definitions = [definition("FORMAT", "AD", "Reads that show each allele", "R", "Integer")]
    header = header_text(dict.fromkeys(names, each * SPACING), definitions, pools)
    with path.open("wb") as file:
        file.writelines(line for line in header.encode().splitlines(True) if not line.startswith(b"##source"))
        for first in range(0, len(ref), _SITES_AT_ONCE):
            site = np.arange(first, min(first + _SITES_AT_ONCE, len(ref)))
            depths = join([format_numbers(ref[site].ravel()), ",", format_numbers(alt[site].ravel())])
            place = (Strings.of(names)[site // each], site % each * SPACING)
            file.write(
                VcfLines(
                    *place, _BASES[site % 4], _BASES[(site + 1) % 4], format="AD", samples=depths
                ).text.data
            )
