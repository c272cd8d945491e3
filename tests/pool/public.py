"""The public pools whose truth is known."""

import pandas as pd

from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_frequency import pool_frequencies
from seqsure.pool.study import Settings

GENOME_POOLS = ("poolA.bam", "poolB.bam", "poolC.cram", "poolD.cram")
MINOR_CLONE = {3125: ("T", 0.038), 3140: ("G", 0.046), 3147: ("A", 0.092)}


def genome_errors(folder, barcodes="auto", sizes=(12,), **settings):
    """At each true site in each pool of 1000 Genomes people. A site that is not found counts as 0."""
    folder = folder / "kg_pools"
    alignments = [folder / name for name in GENOME_POOLS]
    files = PoolFiles(
        alignments=alignments, reference=folder / "chr20_slice.fa", sizes=sizes, barcodes=barcodes
    )
    truth = pd.read_csv(folder / "truth.tsv", sep="\t").drop(columns=["chrom", "rsq"])
    truth = truth.melt(["pos", "ref", "alt"], var_name="pool", value_name="copies")
    both = truth.merge(pool_frequencies(files, Settings(**settings)), "left")
    return both.frequency.fillna(0) - both.copies / 24


def minor_clone(table):
    """The frequency of the minor clone's base, which at two of the sites is the reference's."""
    shares = []
    for position, (base, _) in MINOR_CLONE.items():
        rows = table[(table.pos == position) & (table.ref.str.len() == 1) & (table.alt.str.len() == 1)]
        shares.append(
            1 - rows.frequency.sum() if (rows.ref == base).any() else rows.frequency[rows.alt == base].sum()
        )
    return shares
