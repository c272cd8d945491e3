"""Simulated pools on disk, run through the Python API and set beside their truth."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_frequency import pool_frequencies
from seqsure.pool.study import Settings
from seqsure.simulate.pools import Genome, Protocol, draw_chromosomes, sequence_pool

EVERY_READ = {
    "method": "psafe",
    "duplicate_correction": False,
    "quality_correction": False,
}  # flagged ones too


@dataclass
class Study:
    folder: Path
    genome: Genome
    chromosomes: list
    files: list

    @property
    def reference(self):
        return self.folder / "genome.fa"

    @property
    def sites(self):
        return self.folder / "sites.vcf"

    @property
    def arguments(self):
        return [*self.files, "--reference", self.reference]

    @property
    def truth(self):
        """Sites x pools."""
        return np.column_stack([own.mean(axis=1) for own in self.chromosomes])

    def estimate(self, *, size=None, at_true_sites=True, barcodes="auto", **settings):
        files = PoolFiles(
            alignments=self.files, reference=self.reference, sizes=[size] if size else [], barcodes=barcodes
        )
        return pool_frequencies(files, Settings(**settings), sites=self.sites if at_true_sites else None)

    def column(self, table, name, absent=np.nan):
        """Sites x pools, for the true allele of each true substitution."""
        true = [
            (p + 1, "ACGT"[a]) for p, a in zip(self.genome.positions, self.genome.alternates, strict=True)
        ]
        wide = table[table.ref.str.len() == 1].pivot(index=["pos", "alt"], columns="pool", values=name)
        return wide.reindex(index=true, columns=[file.stem for file in self.files]).fillna(absent).to_numpy()

    def holds(self, table):
        """Whether each interval holds the truth, give or take the table's rounding."""
        return (self.column(table, "low") - 1e-6 <= self.truth) & (
            self.truth <= self.column(table, "high") + 1e-6
        )


def simulate(
    folder,
    *,
    frequencies,
    size=12,
    pools=1,
    length=6000,
    spacing=40,
    indel_every=0,
    seed=1,
    depths=(),
    **protocol,
):
    """Each site's population frequency is drawn from `frequencies`."""
    rng = np.random.default_rng(seed)
    genome = Genome.random(length, spacing, rng, indel_every)
    population = rng.choice(frequencies, len(genome.positions))
    if "artefact" in protocol:
        protocol["artefacts"] = rng.exponential(protocol.pop("artefact"), len(population))
    study = Study(folder, genome, [], [folder / f"pool{number + 1}.bam" for number in range(pools)])
    folder.mkdir(exist_ok=True)
    genome.write_fasta(study.reference)
    genome.write_vcf(study.sites)
    for number, file in enumerate(study.files):
        protocol |= {"depth": depths[number]} if depths else {}
        study.chromosomes.append(draw_chromosomes(population, size, rng))
        sequence_pool(file, genome, study.chromosomes[-1], Protocol(**protocol), rng, file.stem)
    return study


def rmse(errors):
    return float(np.sqrt(np.nanmean(np.square(errors))))
