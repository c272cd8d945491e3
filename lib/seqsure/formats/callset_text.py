"""Callsets as text: the merged VCF, and the columns that name a site and each callset's evidence there."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from seqsure.arrays import Bools, Bytes, Ints
from seqsure.formats.numbers import format_numbers
from seqsure.formats.tsv import Table, cell, write_header, write_rows
from seqsure.formats.vcf_header import definition, header_text
from seqsure.formats.vcf_writer import VcfLines, join_runs, writing_vcf
from seqsure.genome.strings import Strings, chain, join
from seqsure.parallel import ordered_map
from seqsure.progress import report_progress
from seqsure.replicates.callsets import ABSENT, NO_CALL, STATES, VARIANT_TYPES, Callsets
from seqsure.replicates.features import depth_and_balance
from seqsure.replicates.merge import Merged

REJECTED = "Rejected"
_SITES_AT_ONCE = 30_000
_GENOTYPES = ("0/0", "0/1", "1/1", "1/2", "0", "0", "1")  # the last three are haploid
_DEFINITIONS = [
    definition("FILTER", "PASS", "All filters passed"),
    definition("FILTER", REJECTED, "Called by an input, but judged not to be a variant"),
    definition("INFO", "SUPPORT", "The inputs that call a variant here", ".", "String"),
    definition("INFO", "AGREE", "How many inputs have this genotype", 1, "Integer"),
    definition(
        "INFO", "AB", "Share of reads with the alternate allele, averaged over the inputs", 1, "Float"
    ),
    definition("FORMAT", "GT", "Genotype", 1, "String"),
    definition("FORMAT", "GQ", "Phred-scaled posterior probability that the genotype is wrong", 1, "Integer"),
    definition("FORMAT", "DP", "Reads, averaged over the inputs", 1, "Integer"),
]


def write_merged(path: Path, merged: Merged, sample: str, threads: int = 1) -> None:
    inputs = merged.inputs
    contigs = Strings.of(inputs.contigs)
    names = Strings.of("," + quote(name, safe="/+()@#", errors="surrogateescape") for name in inputs.names)
    header = header_text(inputs.contigs, [f"##seqsure_model={merged.model}", *_DEFINITIONS], [sample])

    def lines(start: int) -> VcfLines:
        return _lines(merged, slice(start, start + _SITES_AT_ONCE), contigs, names)

    with writing_vcf(path, header, threads) as write:
        for number, part in enumerate(ordered_map(lines, range(0, len(inputs), _SITES_AT_ONCE), threads)):
            write(part)
            report_progress(f"Writing {path.name}", number * _SITES_AT_ONCE / len(inputs))


def write_parts(path: Path, part: Callable[[slice], Table], rows: int, threads: int) -> None:
    """Write a table that is too long to build at once."""
    parts = (slice(start, start + _SITES_AT_ONCE) for start in range(0, rows, _SITES_AT_ONCE))
    with path.open("wb") as file:
        write_header(file, part(slice(0)))
        for table in ordered_map(part, parts, threads):
            write_rows(file, table)


def site_columns(callsets: Callsets, *others: Callsets) -> dict[str, Any]:
    """`alt` lists the site's alleles as far as the last that is called, which `genotype_text` numbers."""
    count = (
        np.vstack([each.high_allele for each in (callsets, *others)]).max(axis=0, initial=1).astype(np.int64)
    )
    bounds = np.append(0, np.cumsum(count))
    site = np.repeat(np.arange(len(callsets)), count)
    ref, alt = _on_one_ref(callsets, site, np.arange(len(site)) - bounds[site] + 1, bounds)
    return {
        "chrom": Strings.of(map(cell, callsets.contigs))[callsets.contig],
        "pos": callsets.position + 1,
        "ref": ref,
        "alt": alt,
        "type": Strings.of(VARIANT_TYPES)[callsets.key & 1],
    }


def genotype_text(callsets: Callsets, row: int) -> Strings:
    """`ref/alt`, `alt/alt`, `alt/alt2` and so on, since a spreadsheet would turn `1/1` into a date."""
    words = Strings.of(["ref", "alt", *(f"alt{number}" for number in range(2, 256))])
    called = join([words[callsets.low_allele[row]], "/", words[callsets.high_allele[row]]])
    state, rows = callsets.state[row], np.arange(len(callsets))
    texts = chain([called, Strings.of(STATES[NO_CALL:])])
    return texts[np.where(state < NO_CALL, rows, len(rows) + (state == ABSENT))]


def evidence_columns(callsets: Callsets) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for row, name in enumerate(callsets.names):
        columns[f"{name}:genotype"] = genotype_text(callsets, row)
        columns[f"{name}:filter"] = filter_text(callsets, row)
        columns |= {f"{name}:{key}": callsets.evidence[key][row] for key in ("alt_reads", "depth")}
        columns[f"{name}:quality"] = callsets.evidence["genotype_quality"][row]
    return columns


def filter_text(callsets: Callsets, row: int) -> Strings:
    return Strings.of(["fail", "pass", "NA"])[
        np.where(callsets.state[row] == ABSENT, 2, callsets.passed[row])
    ]


def _lines(merged: Merged, sites: slice, contigs: Strings, names: Strings) -> VcfLines:
    inputs = merged.inputs.at(sites)
    low, high, kept = merged.low_allele[sites], merged.high_allele[sites], merged.kept[sites]
    two = (low > 0) & (low != high)
    agreeing = (
        (inputs.low_allele == low * kept) & (inputs.high_allele == high * kept) & (inputs.state < NO_CALL)
    )
    depth, balance = depth_and_balance(inputs)
    info: list[Strings | str] = [
        "SUPPORT=",
        _supporters(inputs, names),
        ";AGREE=",
        format_numbers(agreeing.sum(axis=0)),
    ]
    info += [";AB=", format_numbers(balance.round(2), missing=".")]
    quality, genotype_quality = merged.qualities(sites)
    genotype = Strings.of(_GENOTYPES)[merged.category[sites] + 2 * (two & kept) + 4 * merged.haploid[sites]]
    numbers = (
        format_numbers(np.rint(genotype_quality).astype(np.int64)),
        format_numbers(np.rint(depth), missing="."),
    )
    return VcfLines(
        contigs[inputs.contig],
        inputs.position,
        *_called_alleles(inputs, low, high, two),
        quality=format_numbers(quality.round(1)),
        filter=Strings.of([REJECTED, "PASS"])[kept.astype(np.int64)],
        info=join(info),
        format="GT:GQ:DP",
        samples=join([genotype, ":", numbers[0], ":", numbers[1]]),
    )


def _called_alleles(inputs: Callsets, low: Bytes, high: Bytes, two: Bools) -> tuple[Strings, Strings]:
    bounds = np.append(0, np.cumsum(1 + two))
    site = np.repeat(np.arange(len(inputs)), 1 + two)
    allele = high[site]
    allele[bounds[:-1][two]] = low[two]
    return _on_one_ref(inputs, site, allele, bounds)


def _on_one_ref(callsets: Callsets, site: Ints, allele: Ints, bounds: Ints) -> tuple[Strings, Strings]:
    """REF and ALT for runs of alleles. A run takes its longest REF, and the other ALTs grow to match."""
    refs, alts = callsets.catalogue.find(callsets.allele_code[callsets.first_allele[site] + allele - 1])
    if len(site) == len(callsets):
        return refs, alts
    ref = refs[np.maximum.reduceat(refs.lengths << 32 | np.arange(len(site)), bounds[:-1]) & (2**32 - 1)]
    rest = Strings(ref.data, ref.starts[site] + refs.lengths, ref.ends[site])
    return ref, join_runs(join([alts, rest]), bounds, ",")


def _supporters(inputs: Callsets, names: Strings) -> Strings:
    """Each of `names` starts with a comma."""
    sets, of_site = np.unique(inputs.supporters, return_inverse=True)
    parts: Sequence[Strings] = [
        names[np.full(len(sets), row)].only(sets >> row & 1 > 0) for row in range(len(names))
    ]
    listed = join(parts)
    return Strings(listed.data, listed.starts + 1, listed.ends)[of_site]
