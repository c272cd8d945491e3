"""Reading alignments into histograms, beside mosdepth."""

import subprocess

from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from tests.benchmarks.harness import Row, cached, recompress, time_command, time_tool


def simulated(name, contigs, length, reads, **library):
    def make(path):
        names = tuple(f"chr{number + 1}" for number in range(contigs))
        Library(contigs=Contigs(names, (length,) * contigs), **library).write(path, reads, threads=2)
        recompress(path)

    return cached(name, make)


def pilot():
    """Five million reads over 3.1 Gb, with 5% duplicates."""
    return simulated(
        "pilot.bam", 24, 129_000_000, 5e6, molecules=3e7, optical_share=0.005, unmapped_share=0.02
    )


def deep(reads=50e6):
    """30x, with 10% duplicates."""
    return simulated(f"deep{reads / 1e6:.0f}M.bam", 2, int(reads * 100 / 60), reads, molecules=3 * reads)


def converted(source, name, *samtools):
    return cached(
        name, lambda path: subprocess.run(["samtools", *samtools, "-@2", "-o", path, source], check=True)
    )


def mosdepth(path):
    return time_command("mosdepth", "-n", "-t", 2, "out", path)


def bench_pilot():
    peer = mosdepth(pilot())
    ours = time_tool("coverage-histogram", pilot())
    yield Row("coverage-histogram, 5M reads over 3.1 Gb", ours, "mosdepth", peer, 6, 500)
    ours = time_tool("coverage-predict", pilot())
    yield Row("coverage-predict with intervals, the same", ours, "mosdepth", peer, 4, 500)


def bench_deep():
    peer = mosdepth(deep())
    ours = time_tool("coverage-histogram", deep(), "--keep-duplicates")
    yield Row("coverage-histogram --keep-duplicates, 50M reads at 30x", ours, "mosdepth", peer, 1.7, 500)
    yield Row(
        "The same, removing duplicates", time_tool("coverage-histogram", deep()), "mosdepth", peer, None, 500
    )
    alone = time_tool("coverage-histogram", deep(), "--keep-duplicates", threads=1, repeats=1)
    yield Row("The first of these, on two threads", ours, "one thread", alone, 1.6)


def bench_other_forms():
    """Ten million reads at 30x, as CRAM and in orders that mosdepth needs sorted; and long reads."""
    bam = deep(10e6)
    yield Row(
        "coverage-histogram, 10M reads at 30x",
        time_tool("coverage-histogram", bam),
        "mosdepth",
        mosdepth(bam),
        1,
        500,
    )

    cram = converted(bam, "deep10M.cram", "view", "-C", "--output-fmt-option", "no_ref=1", "--write-index")
    unused = cached("unused.fa", lambda path: path.write_text(">unused\nA\n"))  # mosdepth insists on one
    peer = time_command("mosdepth", "-n", "-t", 2, "-f", unused, "out", cram)
    yield Row("The same as CRAM", time_tool("coverage-histogram", cram), "mosdepth", peer, 1, 500)

    for order, command in (("sorted by name", ["sort", "-n"]), ("shuffled by pair", ["collate"])):
        path = converted(bam, f"deep10M.{command[0]}.bam", *command)
        peer = time_command(
            "sh",
            "-c",
            f"samtools sort -@2 -l1 --write-index -o s.bam {path}; mosdepth -n -t 2 out s.bam",
            repeats=1,
        )
        yield Row(
            f"The same {order}",
            time_tool("coverage-histogram", path),
            "samtools sort, mosdepth",
            peer,
            1,
            500,
        )

    long = simulated("long.bam", 24, 129_000_000, 1e5, molecules=1e9, paired=False, read_length=10_000)
    yield Row(
        "coverage-histogram, 100,000 reads of 10 kb",
        time_tool("coverage-histogram", long),
        "mosdepth",
        mosdepth(long),
        1,
        500,
    )
