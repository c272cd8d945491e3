"""The pool examples in test-data/: three pools of cases, three of controls, and one with barcodes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from seqsure.simulate.pool_counts import draw_counts, write_counts
from seqsure.simulate.pools import BINNED_QUALITIES, Genome, Protocol, draw_chromosomes, sequence_pool

SIZE = 25
GROUPS = {f"pool-{group}{number}": group for group in ("case", "control") for number in (1, 2, 3)}
DIFFERING_SITES = [20, 45]  # at 0.7 in cases and 0.25 in controls
DIFFERING_COUNTS = [400, 401, 403, 1730, 1731, 2500]  # the rows of pool-counts.vcf that are higher in cases

_PROTOCOL = Protocol(depth=120, qualities=BINNED_QUALITIES, reference_bias=0.53, duplicate_share=0.3)


def write_examples(folder: Path) -> None:
    rng = np.random.default_rng(21)
    genome = Genome.random(5000, 70, rng, indel_every=16)
    genome.write_fasta(folder / "pool-reference.fa")
    frequencies = np.clip(rng.beta(0.6, 1.2, len(genome.positions)), 0.01, 0.95)
    genotypes, members = {}, ["pool\tindividual\n"]
    for pool, group in {**GROUPS, "pool-barcoded": ""}.items():
        frequencies[DIFFERING_SITES] = 0.7 if group == "case" else 0.25
        chromosomes = draw_chromosomes(frequencies, SIZE if group else 12, rng)
        protocol = _PROTOCOL if group else replace(_PROTOCOL, depth=300, barcodes=True)
        sequence_pool(folder / f"{pool}.bam", genome, chromosomes, protocol, rng, pool)
        for number, copies in enumerate(chromosomes.reshape(len(frequencies), -1, 2).sum(axis=2).T, 1):
            genotypes[f"{pool}-{number}"] = copies
            members += [f"{pool}\t{pool}-{number}\n"] * bool(group)
    genome.write_vcf(folder / "pool-genotypes.vcf", genotypes)
    (folder / "pool-members.tsv").write_text("".join(members))
    rows = (f"{pool}\t{SIZE}\t{group}\n" for pool, group in GROUPS.items())
    (folder / "pool-samples.tsv").write_text("".join(["pool\tsize\tgroup\n", *rows]))

    population = np.repeat(rng.uniform(0.05, 0.6, (3000, 1)), len(GROUPS), axis=1)
    population[DIFFERING_COUNTS, :3] += 0.38
    write_counts(
        folder / "pool-counts.vcf", list(GROUPS), *draw_counts(population, SIZE, 120, 0.3, rng), contigs=3
    )
