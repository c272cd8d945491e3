"""Predicting and planning, beside preseqR and mosdepth."""

import shutil

import numpy as np

from seqsure.analyses.coverage_histogram import measure_pilot
from seqsure.formats.pilot import write_pilot
from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from seqsure.simulate.populations import paper_population
from tests.benchmarks.harness import Row, Timing, cached, time_command, time_tool
from tests.benchmarks.speed_alignments import mosdepth, pilot

DEPTHS = ",".join(map(str, range(1, 21)))
WELLS = 96


def histogram():
    """A million items with log-normal rates, each seen once on average."""

    def make(path):
        sample = paper_population("ln").sample(np.random.default_rng(1))
        np.savetxt(path, np.column_stack([sample.counts, sample.items]), "%d", "\t")

    return cached("log-normal.tsv", make)


def plate():
    """A sheet of 96 different libraries of 200,000 reads, as BAM files and as their histograms."""

    def make(path):
        random = np.random.default_rng(2)
        for well in range(WELLS):
            reads = path.with_name(f"well{well}.bam")
            Library(
                contigs=Contigs(("chr1",), (100_000_000,)),
                molecules=10 ** random.uniform(6.5, 8),
                unevenness=random.uniform(0.2, 1.5),
                unmapped_share=0.02,
                seed=well,
            ).write(reads, 200_000)
            write_pilot(reads.with_suffix(".tsv"), measure_pilot(reads))
        path.write_text("sample\tmin_depth\tfraction\n" + "".join(f"well{n}\t4\t0.6\n" for n in range(WELLS)))

    return cached("plate.tsv", make)


def preseqr(calls):
    """R's time for some calls on the histogram `n`; None without R or preseqR."""
    if not shutil.which("Rscript"):
        return None
    script = f"library(preseqR); n <- as.matrix(read.table('{histogram()}')); t <- c(2, 10, 100); {calls}"
    try:
        return time_command("Rscript", "-e", script, repeats=1)
    except RuntimeError as error:
        if "no package called" not in str(error):
            raise
        return None


def bench_bootstraps():
    pade = preseqr("for (r in 1:20) { fit <- ds.rSAC.bootstrap(n, r, times = 100); fit$lb(t); fit$ub(t) }")
    start, ztnb = preseqr(""), preseqr("for (i in 1:5) ztnb.rSAC(n, 1)(t)")
    hundred = ztnb and Timing(20 * (ztnb.seconds - start.seconds))
    for method, peer_name, peer, ratio in (
        ("pade", "preseqR", pade, 10),
        ("auto", "preseqR's Padé", pade, 5),
        ("ztnb", "preseqR, one depth: 5 fits scaled to 100", hundred, 10),
    ):
        ours = time_tool("coverage-predict", histogram(), "--min-depth", DEPTHS, "--method", method)
        yield Row(f"100 bootstraps of a histogram at 20 depths, {method}", ours, peer_name, peer, ratio)


def bench_pilot_tools():
    """coverage-predict on this pilot is timed with the histogram, in `speed_alignments`."""
    peer = mosdepth(pilot())
    for tool in ("coverage-plan", "library-complexity"):
        yield Row(
            f"{tool}, 5M reads over 3.1 Gb", time_tool(tool, pilot(), repeats=1), "mosdepth", peer, 4, 500
        )
    yield Row(
        "coverage-plan with its report, the same", time_tool("coverage-plan", pilot(), report=True, repeats=1)
    )
    ours = time_tool("coverage-validate", pilot(), "--replicates", 2, repeats=0)
    yield Row("coverage-validate, 2 pilots thinned from the same", ours)


def bench_plate():
    sheet = plate()
    for kind, suffix in (("histograms", "tsv"), ("BAM files of 200,000 reads", "bam")):
        files = [sheet.with_name(f"well{well}.{suffix}") for well in range(WELLS)]
        ours = time_tool("coverage-plan", *files, "--samples", sheet, report=True, repeats=0)
        yield Row(f"coverage-plan with its report, 96 {kind}", ours, most_mb=500)


def bench_validation():
    ours = time_tool("coverage-validate", "--model", "p,nb1,nb2,ln,z,zm", report=True, repeats=0)
    yield Row("coverage-validate, the paper's six models, 5 pilots of each", ours)
