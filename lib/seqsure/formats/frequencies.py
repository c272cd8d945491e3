"""Pools' allele frequencies as table rows and VCF lines, and the pool sizes that our VCF header carries."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.formats.numbers import format_numbers
from seqsure.formats.tsv import cell
from seqsure.formats.vcf_header import definition, header_text
from seqsure.formats.vcf_writer import VcfLines, join_runs
from seqsure.genome.contigs import Contigs
from seqsure.genome.strings import Strings, join
from seqsure.pool.study import MARKS, Pool

if TYPE_CHECKING:
    from seqsure.pool.calls import Calls

FREQUENCY, EFFECTIVE_DEPTH = "CF", "ED"
LONG_COLUMNS = (
    *("chrom", "pos", "ref", "alt", "pool", "depth", "ref_count", "alt_count"),
    *("frequency", "low", "high", "effective_depth", "filter"),
)

_STATED = re.compile(r"##pool_chromosomes=([1-9]\d{0,11}):(.*)")
_HIGHEST_QUALITY = 999
_FILTERS = Strings.of(
    ";".join(name for name, is_set in zip(MARKS, reversed(marks), strict=True) if is_set) or "PASS"
    for marks in product((False, True), repeat=len(MARKS))
)


class FrequencyFormat:
    """Spells the calls of one run."""

    def __init__(self, contigs: Contigs, pools: Sequence[Pool]) -> None:
        self._contigs, self._pools = contigs, pools
        self._contig_names = Strings.of(contigs.names)
        self._contig_cells = Strings.of(map(cell, contigs.names))
        self._pool_cells = Strings.of(cell(pool.name) for pool in pools)

    def wide_columns(self) -> list[str]:
        each = (f"{pool.name}{ending}" for ending in ("", "_effective_depth") for pool in self._pools)
        return ["chrom", "pos", "ref", "alt", *each, "filter"]

    def long_rows(self, calls: "Calls") -> dict[str, Any]:
        """A row for each site, alternate allele and pool."""
        site, allele = (np.repeat(index, len(self._pools)) for index in np.nonzero(calls.reported))
        pool, values = np.arange(len(site)) % len(self._pools), calls.estimates
        columns = (
            *self._site_columns(calls, site, allele),
            self._pool_cells[pool],
            values.counts.sum(axis=2)[site, pool],
            calls.ref_counts[site, pool],
            values.counts[site, pool, allele],
            *(_rounded(share[site, pool, allele]) for share in (values.frequency, values.low, values.high)),
            values.effective_depth[site, pool].round(2),
            _filters(calls)[site],
        )
        return dict(zip(LONG_COLUMNS, columns, strict=True))

    def wide_rows(self, calls: "Calls") -> dict[str, Any]:
        """A row for each site and alternate allele. Columns are numbered, as a pool may be called "ref"."""
        site, allele = np.nonzero(calls.reported)
        frequencies = _rounded(calls.estimates.frequency[site, :, allele])
        depths = calls.estimates.effective_depth[site].round(2)
        columns = (*self._site_columns(calls, site, allele), *frequencies.T, *depths.T, _filters(calls)[site])
        return {str(number): column for number, column in enumerate(columns)}

    def vcf_header(self, method: str) -> str:
        lines = [
            *(definition("FILTER", name, meaning) for name, meaning in MARKS.items()),
            definition("INFO", "DP", "Reads in all pools", 1, "Integer"),
            definition("FORMAT", "AD", "Reads that show each allele", "R", "Integer"),
            definition("FORMAT", "DP", "Reads that show any allele", 1, "Integer"),
            definition("FORMAT", FREQUENCY, f"Allele frequency ({method}), shrunk by no prior", "A", "Float"),
            definition("FORMAT", EFFECTIVE_DEPTH, "Effective depth, in independent reads", 1, "Float"),
            *(f"##pool_chromosomes={p.chromosomes}:{quote(p.name)}" for p in self._pools if p.chromosomes),
        ]
        lengths = dict(zip(self._contigs.names, self._contigs.lengths, strict=True))
        return header_text(lengths, lines, [pool.name for pool in self._pools])

    def vcf_lines(self, calls: "Calls") -> VcfLines:
        values, pools = calls.estimates, len(self._pools)
        reported = np.broadcast_to(calls.reported[:, None], values.counts.shape)
        alternates = calls.reported.sum(axis=1)
        runs = np.append(0, np.cumsum(np.repeat(alternates, pools)))
        depths = values.counts.sum(axis=2)
        parts: list[Strings | str] = [
            *(format_numbers(calls.ref_counts.ravel()), ","),
            *(join_runs(format_numbers(values.counts[reported]), runs, ","), ":"),
            *(format_numbers(depths.ravel()), ":"),
            *(join_runs(format_numbers(_rounded(values.share[reported]), missing="."), runs, ","), ":"),
            format_numbers(values.effective_depth.ravel().round(2)),
        ]
        covered = depths.ravel() > 0
        missing = Strings.of([".:0:.:."])[np.zeros(len(covered), np.int64)]
        contig, position = self._contigs.locate(calls.places)
        quality = -10 * np.log10(np.maximum(calls.p_value, 10 ** (-_HIGHEST_QUALITY / 10)))
        return VcfLines(
            self._contig_names[contig],
            position,
            calls.ref,
            join_runs(calls.alt[calls.reported.ravel()], np.append(0, np.cumsum(alternates)), ","),
            quality=format_numbers(quality.round().astype(np.int64)),
            filter=_filters(calls),
            info=join(["DP=", format_numbers(depths.sum(axis=1))]),
            format=f"AD:DP:{FREQUENCY}:{EFFECTIVE_DEPTH}",
            samples=join([join(parts).only(covered), missing.only(~covered)]),
        )

    def _site_columns(
        self, calls: "Calls", site: Ints, allele: Ints
    ) -> tuple[Strings, Ints, Strings, Strings]:
        contig, position = self._contigs.locate(calls.places[site])
        return self._contig_cells[contig], position + 1, calls.ref[site], calls.alt[4 * site + allele]


def stated_chromosomes(header: Iterable[str], samples: Sequence[str]) -> list[int | None]:
    """Each sample's chromosomes, where `pool-frequency` was told them. Samples may since have moved."""
    stated = {found[2]: int(found[1]) for found in map(_STATED.fullmatch, header) if found}
    return [stated.get(quote(sample)) for sample in samples]


def _rounded(shares: Floats) -> Floats:
    return shares.round(6)


def _filters(calls: "Calls") -> Strings:
    return _FILTERS[calls.marks @ (1 << np.arange(len(MARKS)))]
