"""The replicate tools beside bcftools, and the paper's models beside the R packages."""

import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from seqsure.analyses.replicates import load_replicates
from seqsure.replicates import forest, gaussian_mixture, kamila
from seqsure.replicates.features import Features, paper_features
from seqsure.replicates.latent_class import latent_classes
from seqsure.replicates.model import Settings
from seqsure.simulate.replicates import Design, simulate_replicates
from tests.benchmarks.harness import Row, Timing, cached, time_call, time_command, time_tool

GENOME = Design(sites=3_400_000, depth=38, contigs=22, seed=11)
FIELDS = r"%CHROM\t%POS\t%REF\t%ALT\t%QD\t%MQ[\t%GT\t%AD\t%DP\t%GQ]\n"


def simulated(name, design, write):
    """A VCF with the compression that real ones have."""

    def make(path):
        made = write(simulate_replicates(design), path.with_name("made.vcf.gz"))
        subprocess.run(f"bgzip -dc {made} | bgzip -@2 > {path}", shell=True, check=True)
        made.unlink()
        Path(f"{made}.tbi").unlink()

    return cached(name, make)


def joint(name="genome-joint.vcf.gz", design=GENOME):
    return simulated(name, design, lambda calls, path: calls.write_calls(path, range(design.replicates)))


def truth():
    return simulated("genome-truth.vcf.gz", GENOME, lambda calls, path: calls.write_truth(path))


def copying(*paths):
    timings = [
        time_command("bcftools", "view", "-Oz", "--threads", 2, "-o", "copy.vcf.gz", path, repeats=1)
        for path in paths
    ]
    return all(timings) and Timing(sum(timing.seconds for timing in timings))


def bench_genome():
    copy = copying(joint())
    yield Row(
        "replicate-merge, 3.4M sites x 3",
        time_tool("replicate-merge", joint(), repeats=2),
        "bcftools view",
        copy,
        1,
        1500,
    )
    for model in ("lca", "consensus"):
        ours = time_tool("replicate-merge", joint(), "--model", model, repeats=1)
        yield Row(f"The same, --model {model}", ours, "bcftools view", copy, 1, 1500)
    query = time_command("bcftools", "query", "-f", FIELDS, joint(), repeats=1)
    ours = time_tool("callset-score", joint(), "--truth", truth(), repeats=2)
    yield Row("callset-score, the same against truth", ours, "bcftools query", query, 2, 1000)
    ours = time_tool("replicate-concordance", joint(), repeats=2)
    yield Row("replicate-concordance, the same", ours, "bcftools query", query, 2, 1000)


def bench_many_and_separate():
    ten = joint("ten-replicates.vcf.gz", Design(sites=1_000_000, replicates=10, contigs=22, seed=12))
    yield Row(
        "replicate-merge, 1M sites x 10",
        time_tool("replicate-merge", ten, repeats=1),
        "bcftools view",
        copying(ten),
        1,
    )
    design = Design(sites=500_000, contigs=22, seed=13)
    gvcfs = [
        simulated(
            f"replicate{n}.g.vcf.gz", design, lambda calls, path, n=n: calls.write_calls(path, [n], blocks=8)
        )
        for n in range(3)
    ]
    ours = time_tool("replicate-merge", *gvcfs, repeats=1)
    yield Row("replicate-merge, 3 gVCFs of 4.5M records", ours, "bcftools view of each", copying(*gvcfs), 1)


@cache
def features():
    path = joint("fits.vcf.gz", Design(sites=100_500, indel_share=0, seed=14))
    callsets = load_replicates([path]).callsets
    return paper_features(callsets, np.arange(100_000), Settings(), forest.COVARIATES)


def in_r(package, call, scale=1):
    """The seconds of an R expression on the sites `d`, times `scale`, and the number that it gives."""
    with tempfile.TemporaryDirectory() as folder:
        columns = {f"g{n}": row + 1 for n, row in enumerate(features().responses, 1)} | features().covariates
        np.savetxt(
            f"{folder}/d", np.transpose(list(columns.values())), "%g", header=" ".join(columns), comments=""
        )
        script = f"""library({package}); d <- read.table("d", header=TRUE); set.seed(1)
            seconds <- system.time(value <- {call})[[3]]
            cat("\\nRESULT", seconds, format(value, digits=12))"""
        done = shutil.which("Rscript") and subprocess.run(
            ["Rscript", "-e", script], cwd=folder, capture_output=True, text=True
        )
    found = done and re.search(r"RESULT (\S+) (\S+)", done.stdout)
    return (Timing(float(found[1]) * scale), float(found[2])) if found else (None, np.nan)


def bench_fits():
    """On 100,000 sites. R's time is that of a few starts or trees, scaled up to the paper's number."""
    for covariates, starts, wanted in (((), 50, 200), (("AB", "QD"), 100, 50)):
        formula = f"cbind(g1, g2, g3) ~ {' + '.join(covariates) or 1}"
        peer, theirs = in_r(
            "poLCA", f"poLCA({formula}, d, nclass=3, nrep=3, verbose=FALSE, calc.se=FALSE)$llik", starts / 3
        )
        ours = latent_classes(features(), covariates, 1).log_likelihood
        work = f"Latent classes, {len(covariates)} covariates (ln L {ours:.1f}; poLCA's {theirs:.1f})"
        timing = time_call(lambda covariates=covariates: latent_classes(features(), covariates, 1))
        yield Row(work, timing, f"poLCA, {starts} starts", peer, wanted)

    three = Features(features().responses, {name: features().covariates[name] for name in kamila.COVARIATES})
    peer, theirs = in_r("mclust", '-Mclust(d[c("DP", "AB", "QD")], G=3, verbose=FALSE)$bic')
    work = f"Gaussian mixture (BIC {gaussian_mixture.best_mixture(three)[0].bic:.0f}; mclust's {theirs:.0f})"
    yield Row(work, time_call(lambda: gaussian_mixture.best_mixture(three)), "mclust", peer, 5)

    continuous = "data.frame(scale(cbind(pmin(d$DP, 150), d$AB, d$QD)))"
    call = f"kamila({continuous}, data.frame(lapply(d[1:3], factor)), 3, 10)"
    peer, theirs = in_r("kamila", f"{call}$finalObj")
    mixed = kamila.mixed_data(three, None, 150)
    work = f"KAMILA (objective {kamila.best_clusters(mixed, 1).objective:.0f}; kamila's {theirs:.0f})"
    yield Row(work, time_call(lambda: kamila.best_clusters(mixed, 1)), "kamila, 10 starts", peer, 10)

    call = "nrow(randomForest(d[1:10000, ], ntree={})$proximity)"
    few, more = (in_r("randomForest", call.format(trees))[0] for trees in (10, 60))
    peer = few and Timing(few.seconds + (more.seconds - few.seconds) * 990 / 50)
    table = np.column_stack([*features().responses, *features().covariates.values()])[:10_000].astype(
        np.float32
    )
    timing = time_call(lambda: forest.cluster_sample(table, Settings(threads=2)), repeats=1)
    yield Row("Forest of 1,000 trees on 10,000 sites", timing, "randomForest", peer, 10)
