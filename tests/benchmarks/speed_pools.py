"""Frequencies in pools beside samtools mpileup, and association beside a loop over scipy's t-test."""

import subprocess

import numpy as np
from scipy.stats import ttest_ind

from seqsure.simulate.pool_counts import draw_counts, write_counts
from seqsure.simulate.pools import BINNED_QUALITIES, Genome, Protocol, draw_chromosomes, sequence_pool
from tests.benchmarks.harness import Row, Timing, cached, recompress, time_call, time_command, time_tool

SITES, LOOPED = 1_000_000, 2000


def pools(name, length, depth, count=1, spacing=200, **protocol):
    """The BAM files of pools of 50, and then the options that they need."""

    def make(path):
        rng = np.random.default_rng(5)
        genome = Genome.random(length, spacing, rng, indel_every=10)
        genome.write_fasta(path)
        subprocess.run(["samtools", "faidx", path], check=True)
        frequencies = rng.beta(0.5, 1.5, len(genome.positions))
        own = Protocol(depth=depth, qualities=BINNED_QUALITIES, duplicate_share=0.2, **protocol)
        for file in bams(path):
            sequence_pool(file, genome, draw_chromosomes(frequencies, 50, rng), own, rng, file.stem)
            recompress(file)

    def bams(reference):
        return [reference.with_name(f"{name}-{number + 1}.bam") for number in range(count)]

    reference = cached(f"{name}.fa", make)
    return [*bams(reference), "--reference", reference, "--pool-size", 50]


def mpileup(words):
    return time_command("samtools", "mpileup", "-B", "-d0", "-f", words[-3], *words[:-4])


def bench_one_pool():
    words = pools("pool1000x", 600_000, 1000)
    peer = mpileup(words)
    ours = time_tool("pool-frequency", *words, "--method", "raw")
    yield Row("pool-frequency --method raw, 600M bases at 1000x", ours, "samtools mpileup", peer, 6, 500)
    ours = time_tool("pool-frequency", *words)
    yield Row("The same, corrected", ours, "samtools mpileup", peer, 3.3, 1000)
    alone = time_tool("pool-frequency", *words, threads=1)
    yield Row("The same, on two threads", ours, "one thread", alone, 1.6)
    yield Row("pool-bias, the same", time_tool("pool-bias", *words, repeats=1), "samtools mpileup", peer, 1)
    cram = cached(
        "pool1000x.cram",
        lambda path: subprocess.run(
            ["samtools", "view", "-@2", "-C", "--write-index", "-T", words[-3], "-o", path, words[0]],
            check=True,
        ),
    )
    words = [cram, *words[1:]]
    ours = time_tool("pool-frequency", *words, repeats=0)
    yield Row("pool-frequency, the same as CRAM", ours, "samtools mpileup", mpileup(words), 1, 1000)


def bench_great_depth():
    for work, most, words in (
        ("2 kb at 100,000x", 1000, pools("pool100000x", 2000, 100_000)),
        ("amplicons at 200,000x", None, pools("pool200000x", 1010, 200_000, templates=5000)),
    ):
        yield Row(f"pool-frequency, {work}", time_tool("pool-frequency", *words, repeats=1), most_mb=most)


def bench_many_pools():
    words = pools("pools50", 4_000_000, 5, count=50)
    part = cached("pools50-part.bed", lambda path: path.write_text("chr1\t0\t1000000\n"))
    ours = time_tool("pool-frequency", *words, "--regions", part, repeats=0)
    yield Row("pool-frequency, 50 pools at 5x over 1 Mb", ours, most_mb=2000)
    ours = time_tool("pool-frequency", *words, repeats=0)
    yield Row("The same over 4 Mb", ours, "samtools mpileup", mpileup(words), 1, 2000)


def bench_association():
    rng = np.random.default_rng(6)

    def counts(sites):
        return draw_counts(np.repeat(rng.uniform(0.05, 0.95, (sites, 1)), 20, axis=1), 25, 100, 0.5, rng)

    names = [f"pool{number}" for number in range(20)]
    vcf = cached("pools20.vcf", lambda path: write_counts(path, names, *counts(SITES), contigs=10))
    ref, alt = counts(LOOPED)
    loop = time_call(lambda: [ttest_ind(row[:10], row[10:]) for row in alt / np.maximum(ref + alt, 1)])
    peer = Timing(loop.seconds * SITES / LOOPED)
    ours = time_tool("pool-association", vcf, "--cases", ",".join(names[:10]), "--pool-size", 25)
    yield Row(
        "pool-association, 1M sites x 20 pools", ours, f"ttest_ind, from {LOOPED:,} sites", peer, 100, 1000
    )


def bench_design():
    yield Row("pool-design, the paper's whole grid", time_tool("pool-design", repeats=1))
