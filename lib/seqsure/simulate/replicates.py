"""Replicate callsets of one individual, with known truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.formats.numbers import format_numbers
from seqsure.formats.vcf_header import definition, header_text
from seqsure.formats.vcf_writer import VcfLines, writing_vcf
from seqsure.genome.strings import Strings, join

SPACING = 1000  # bases between variants, on average, as in a human genome
_ERROR = 0.005  # of each read, in truth and in the caller's model
_SNVS = [(ref, alt) for ref in "ACGT" for alt in "ACGT" if ref != alt]
_INDELS = [("A", "AT"), ("CA", "C"), ("G", "GTTA"), ("TAC", "T")]
_RECORDS_AT_ONCE = 20_000
_GENOTYPE = definition("FORMAT", "GT", "Genotype", 1, "String")
_DEFINITIONS = [
    definition("INFO", "QD", "Quality by depth", 1, "Float"),
    definition("INFO", "MQ", "Mapping quality", 1, "Float"),
    definition("INFO", "FS", "Strand bias", 1, "Float"),
    definition("INFO", "MQRankSum", "Mapping quality of alternate against reference reads", 1, "Float"),
    definition("INFO", "END", "End of a reference block", 1, "Integer"),
    _GENOTYPE,
    definition("FORMAT", "AD", "Reads of each allele", "R", "Integer"),
    definition("FORMAT", "DP", "Reads", 1, "Integer"),
    definition("FORMAT", "GQ", "Genotype quality", 1, "Integer"),
    definition("FORMAT", "PL", "Phred-scaled likelihoods", "G", "Integer"),
]


@dataclass(frozen=True, kw_only=True)
class Design:
    sites: int = 10_000
    replicates: int = 3
    depth: float = 30  # of each replicate
    depth_spread: float = 0.16  # between sites, as a coefficient of variation; an exome's is about 0.7
    homozygous_share: float = 0.38  # of true variants
    artefact_share: float = (
        0.04  # of sites: the same false allele, near a quarter of reads, in all replicates
    )
    noise_share: float = 0.01  # of sites: a false allele in one replicate
    hard_share: float = 0.05  # of true variants: in places with an artefact's depth and mapping quality
    indel_share: float = 0.12
    contigs: int = 2
    seed: int = 1


@dataclass(frozen=True)
class Replicates:
    """Sites are the first axis, and replicates the second."""

    contigs: dict[str, int]
    contig: Ints
    position: Ints
    allele: Ints
    truth: Ints  # copies of the alternate allele
    is_hard: Bools
    alt_reads: Ints
    depth: Ints
    annotations: dict[str, Floats]
    base_quality: Floats  # of a site's reads, as a multiple of the usual

    def write_calls(
        self, path: Path, replicates: Sequence[int], names: Sequence[str] = (), blocks: int = 0
    ) -> Path:
        """A GATK-like VCF of some replicates called together, with the sites where any has a variant.

        With `blocks`, it is one replicate's gVCF, with that many reference blocks before each site.
        """
        samples = names or [f"rep{number + 1}" for number in replicates]
        with writing_vcf(path, header_text(self.contigs, _DEFINITIONS, samples)) as write:
            for start in range(0, len(self.truth), _RECORDS_AT_ONCE):
                rows = np.arange(start, min(start + _RECORDS_AT_ONCE, len(self.truth)))
                cells = np.ix_(rows, np.array(replicates))
                called = _likelihoods(self.alt_reads[cells], self.depth[cells])[0].any(axis=1)
                lines = self._calls(rows[called], replicates)
                write(self._with_blocks(lines, rows, called, replicates[0], blocks) if blocks else lines)
        return path

    def write_truth(self, path: Path) -> Path:
        with writing_vcf(path, header_text(self.contigs, [_GENOTYPE], ["truth"])) as write:
            for rows in np.array_split(np.flatnonzero(self.truth), len(self.truth) // _RECORDS_AT_ONCE + 1):
                genotypes = Strings.of(["0/0", "0/1", "1/1"])[self.truth[rows]]
                write(VcfLines(*self._sites(rows), filter="PASS", format="GT", samples=genotypes))
        return path

    def _with_blocks(
        self, calls: VcfLines, rows: Ints, called: Bools, replicate: int, blocks: int
    ) -> VcfLines:
        """The last block before a site that is not called covers it too."""
        follows = (rows > 0) & (self.contig[rows] == self.contig[rows - 1])
        first = np.where(follows, self.position[rows - 1] + 1, 0)[:, None]
        edges = (
            first + (self.position[rows, None] + ~called[:, None] - first) * np.arange(blocks + 1) // blocks
        )
        row, block = np.nonzero(np.diff(edges))
        letters = np.zeros(len(row), np.int64)
        lines = VcfLines(
            Strings.of(self.contigs)[self.contig[rows[row]]],
            edges[row, block],
            *(Strings.of([text])[letters] for text in ("N", "<NON_REF>")),
            info=join(["END=", format_numbers(edges[row, block + 1])]),
            format="GT:DP:GQ",
            samples=join(["0/0:", format_numbers(self.depth[rows[row], replicate]), ":30"]),
        )
        text = np.append(lines.text, calls.text)
        ends = np.flatnonzero(text == ord("\n")) + 1
        order = np.argsort(np.append(row, np.flatnonzero(called)), kind="stable")
        lines.text = join([Strings(text, np.append(0, ends[:-1]), ends)[order]]).data
        return lines

    def _sites(self, rows: Ints) -> tuple[Strings, Ints, Strings, Strings]:
        ref, alt = (Strings.of(side)[self.allele[rows]] for side in zip(*_SNVS, *_INDELS, strict=True))
        return Strings.of(self.contigs)[self.contig[rows]], self.position[rows], ref, alt

    def _calls(self, rows: Ints, replicates: Sequence[int]) -> VcfLines:
        alt, depth = (
            self.alt_reads[np.ix_(rows, np.array(replicates))],
            self.depth[np.ix_(rows, np.array(replicates))],
        )
        phred = _likelihoods(alt, depth)
        call = phred.argmin(axis=0)
        quality = ((phred[0] * (call > 0)).sum(axis=1) * self.base_quality[rows] + 0.01).round(2)
        info: list[Strings | str] = ["QD=", format_numbers(quality / (depth * (call > 0)).sum(axis=1), 4)]
        for key, values in self.annotations.items():
            info += [f";{key}=", format_numbers(values[rows], 4)]
        cells: list[Strings | str] = [
            Strings.of(["0/0", "0/1", "1/1", "./."])[np.where(depth, call, 3).ravel()]
        ]
        numbers = (depth - alt, alt, depth, np.minimum(np.sort(phred, axis=0)[1], 99), *phred)
        for separator, column in zip(":,:::,,", numbers, strict=True):
            cells += [separator, format_numbers(column.ravel())]
        return VcfLines(
            *self._sites(rows),
            quality=format_numbers(quality),
            filter="PASS",
            info=join(info),
            format="GT:AD:DP:GQ:PL",
            samples=join(cells),
        )


def simulate_replicates(design: Design) -> Replicates:
    rng, sites = np.random.default_rng(design.seed), design.sites

    def chance(probability: float) -> Bools:
        return rng.random(sites) < probability

    draw = rng.random(sites)
    artefact, noise = draw < design.artefact_share, draw > 1 - design.noise_share
    truth = (1 + chance(design.homozygous_share)) * ~(artefact | noise)
    hard = artefact | chance(design.hard_share)
    odd_depth, poorly_mapped, one_strand = hard & chance(0.5), hard & chance(0.5), artefact & chance(0.3)

    balance = np.choose(truth, [_ERROR, np.where(hard, rng.beta(24, 26, sites), 0.49), 1 - _ERROR])
    balance = np.tile(np.where(artefact, rng.beta(12, 36, sites), balance)[:, None], design.replicates)
    balance[noise, rng.integers(design.replicates, size=noise.sum())] = 0.2
    evenness = round(design.depth_spread**-2)
    coverage = (
        design.depth
        * rng.gamma(evenness, 1 / evenness, sites)
        * np.where(odd_depth, rng.choice([0.4, 2, 3], sites), 1)
    )
    depth = rng.poisson(coverage[:, None], (sites, design.replicates))
    annotations = {
        "MQ": np.where(poorly_mapped, rng.uniform(25, 55, sites), 60 - rng.exponential(0.5, sites)),
        "FS": rng.exponential(np.where(one_strand, 20, 3.5)) * (truth < 2),
        "MQRankSum": rng.normal(np.where(poorly_mapped, -2.5, 0)),
    }

    contig = np.arange(sites) * design.contigs // sites
    place = np.cumsum(5 + rng.geometric(1 / SPACING, sites))
    position = place - np.append(0, place)[np.searchsorted(contig, contig)]
    length = (sites // design.contigs + 100) * SPACING * 3 // 2
    snv, indel = rng.integers(len(_SNVS), size=sites), len(_SNVS) + rng.integers(len(_INDELS), size=sites)
    return Replicates(
        contigs={f"chr{number + 1}": length for number in range(design.contigs)},
        contig=contig,
        position=position,
        allele=np.where(chance(design.indel_share), indel, snv),
        truth=truth,
        is_hard=hard,
        alt_reads=rng.binomial(depth, balance),
        depth=depth,
        annotations={key: values.round(2) for key, values in annotations.items()},
        base_quality=rng.gamma(150, 1 / 150, sites),
    )


def _likelihoods(alt: Ints, depth: Ints) -> Ints:
    """Each genotype's Phred-scaled binomial likelihood, less the best one's."""
    shares = np.array([_ERROR, 0.5, 1 - _ERROR])[:, None, None]
    phred = -10 * (alt * np.log10(shares) + (depth - alt) * np.log10(1 - shares))
    relative: Ints = np.rint(phred - phred.min(axis=0)).astype(np.int64)
    return relative
