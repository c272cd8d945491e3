"""Prints the accuracy of the pool tools: python -m tests.benchmarks.accuracy_pools [--seed N] [PART ...]"""

import argparse
import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from seqsure.analyses.pool_association import pool_associations
from seqsure.analyses.pool_contrast import Comparison
from seqsure.analyses.pool_design import plan_study
from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_frequency import pool_frequencies, write_frequencies
from seqsure.pool.design import Design
from seqsure.pool.factors import FACTORS, Factors
from seqsure.pool.study import Settings
from tests.pool import counts, public
from tests.pool.simulated import EVERY_READ, rmse, simulate

HELD_OUT_SEED = 9000  # nothing was tuned on seeds from here up
REFERENCE = Path(__file__).parents[3] / "shared" / "reference" / "pool"
FREQUENCIES = {"rare": [0.01, 0.05], "common": np.arange(0.1, 0.95, 0.1)}
LENGTHS = {100: 20_000, 1000: 7000, 5000: 4000}
REPEATS = 6  # the shares that one pool happens to have move its intervals' rate by 3 points


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def scored(study, size, **settings):
    """At every site that a pool has: each method's errors, and whether our interval holds the truth.

    The first four runs are told the sites. The last must find them, and one that it misses counts as 0.
    """
    others = [study.estimate(**own) for own in (EVERY_READ, {"method": "raw"}, {"method": "psafe"})]
    told, unaided = (study.estimate(size=size, at_true_sites=own, **settings) for own in (True, False))
    errors = [study.column(own, "frequency", 0) - study.truth for own in (*others, told, unaided)]
    return np.array([*errors, study.holds(told)])[:, study.truth > 0]


def frequency_row(labels, results):
    *errors, held = np.hstack(results)
    *sizes, unaided = (1000 * rmse(own) for own in errors)
    ours = (f"{sizes[3] / min(sizes[:3]):.2f}", f"{errors[3].mean():+.4f}", f"{held.mean():.1%}")
    row(*labels, *(f"{size:.1f}" for size in sizes), *ours, f"{unaided:.1f}")


RESULTS = (
    "Raw",
    "Duplicates removed",
    "psafe",
    "corrected",
    "Over the best",
    "Bias",
    "Intervals hold",
    "Without --sites",
)


def frequencies(folder, seed):
    table("RMSE x 1000 of one pool", "Pool", "Depth", "Reads", "Alleles", *RESULTS)
    cells = itertools.product((12, 50), LENGTHS, (False, True), FREQUENCIES)
    for number, (size, depth, paired, kind) in enumerate(cells):
        design = {"frequencies": FREQUENCIES[kind], "size": size, "length": LENGTHS[depth], "spacing": 30}
        protocol = {"depth": depth, "paired": paired, "flag_duplicates": True}
        seeds = seed + REPEATS * number + np.arange(REPEATS)
        results = [scored(simulate(folder, seed=own, **design, **protocol), size) for own in seeds]
        frequency_row((size, f"{depth}x", "paired" if paired else "single", kind), results)


def amplicons(folder, seed):
    table("Amplicons at 3000x, pools of 25", "Templates", "Told", *RESULTS)
    for templates, told in ((200, "nothing"), (2000, "nothing"), (2000, "--templates"), (500, "UMIs")):
        protocol = {"depth": 3000, "templates": templates, "umis": told == "UMIs", "flag_duplicates": True}
        settings = {"templates": templates} if told == "--templates" else {}
        studies = (
            simulate(folder, frequencies=[0.05, 0.2, 0.5], size=25, seed=seed + repeat, **protocol)
            for repeat in range(REPEATS)
        )
        frequency_row((templates, told), [scored(study, 25, **settings) for study in studies])


def discovery(folder, seed):
    table(
        "Single copies in a pool of 50, at a stated FDR of 5%",
        "Depth",
        "Errors",
        "Found",
        "False discoveries",
    )
    for depth, qualities in itertools.product(
        (500, 1000, 2000, 5000), ({}, {"qualities": {25: 0.1, 37: 0.9}})
    ):
        study = simulate(
            folder, frequencies=[0.01], size=50, length=12_000, depth=depth, seed=seed, **qualities
        )
        found = study.estimate(size=50, at_true_sites=False)
        seen = study.column(found, "frequency", 0) > 0
        false = len(found) - (seen & (study.truth > 0)).sum()
        singles = seen[np.isclose(study.truth, 0.01)].mean()
        row(f"{depth}x", "0.05%" if qualities else "1.2%", f"{singles:.0%}", f"{false} of {len(found)}")


def real(folder, seed):
    if not REFERENCE.is_dir():
        return
    table("1000 Genomes pools: RMSE at 251 sites in 4 pools", "Method", "RMSE")
    for name, options in {
        "raw": {"method": "raw"},
        "raw, --min-mapq 20": {"method": "raw", "min_mapq": 20},
        "corrected, without barcodes, --min-mapq 0": {"barcodes": "ignore", "min_mapq": 0},
        "psafe, without barcodes": {"method": "psafe", "barcodes": "ignore"},
        "corrected, without barcodes": {"barcodes": "ignore"},
        "corrected, with barcodes": {},
    }.items():
        row(name, f"{rmse(public.genome_errors(REFERENCE, **options)):.4f}")
    table("HIV mixture: the minor clone", "Method", *public.MINOR_CLONE)
    row("bases of quality 13 or more", *(share for _, share in public.MINOR_CLONE.values()))
    for method in ("psafe", "corrected"):
        files = PoolFiles(
            alignments=[REFERENCE / "hiv_mix/mixture.bam"], reference=REFERENCE / "hiv_mix/hxb2_window.fa"
        )
        row(
            method,
            *(
                f"{share:.3f}"
                for share in public.minor_clone(pool_frequencies(files, Settings(method=method)))
            ),
        )


def false_positives(folder, seed):
    table("Null sites called significant, of 500,000", "Study", "Test", "At 0.05", "At 1e-4")
    rng, sites = np.random.default_rng(seed), 500_000

    def show(name, test, *study, **options):
        values = counts.p_values(test, *study, **options)
        row(name, test, f"{(values < 0.05).mean():.4f}", f"{(values < 1e-4).mean():.1e}")

    for pools, size, depths, cv in (
        ((50, 50), 12, (100, 100), 1),
        ((10, 10), 12, (500, 1000), 0.5),
        ((10, 10), 50, (30, 300), 0.5),
        ((3, 3), 25, (100, 100), 0.5),
        ((3, 3), 50, (30, 300), 0.5),
        ((2, 8), 25, (50, 200), 0.5),
        ((1, 1), 50, (100, 100), 0.3),
        ((1, 1), 100, (40, 200), 0.3),
    ):
        reads, contrast = counts.two_groups(rng, sites, pools, size, depths, depth_cv=cv)
        name = f"{pools[0]} and {pools[1]} pools of {size}, at {depths[0]}x and {depths[1]}x"
        show(name, "two-stage", reads, contrast)
        if pools[0] < 10:
            show("The same, size not given", "two-stage", reads, replace(contrast, chromosomes=None))
        if pools[0] > 1:
            show("The same", "t", reads, contrast)
    for lines in (10, 3):
        reads, contrast = counts.neutral_lines(rng, sites, lines)
        name = f"{lines} Wright-Fisher lines, Ne 300 over 60 generations"
        show(f"{name}, Ne given", "cmh", reads, contrast, effective_size=300)
        show(
            f"The same, Ne estimated as {counts.learnt('cmh', reads, contrast).effective_size:.0f}",
            "cmh",
            reads,
            contrast,
        )
        show("The same", "two-stage", reads, contrast)


def from_reads(folder, seed):
    table(
        "Null sites from single-end reads: 10 pools of 12 at 300x, 10 at 60x",
        "Alleles",
        "Method",
        "Tested",
        "At 0.05",
    )
    for kind, spectrum in FREQUENCIES.items():
        design = {"frequencies": spectrum, "pools": 20, "length": 20_000, "spacing": 5, "paired": False}
        study = simulate(folder, seed=seed, depths=[300] * 10 + [60] * 10, **design)
        files = PoolFiles(alignments=study.files, reference=study.reference, sizes=[12])
        comparison = Comparison(cases=[file.stem for file in study.files[:10]])
        for method, test in (("corrected", "two-stage"), ("psafe", "t")):
            write_frequencies(folder, files, Settings(method=method))
            values = pool_associations(folder / "frequencies.vcf.gz", comparison, test=test).p_value
            row(kind, f"{method}, {test}", len(values), f"{(values < 0.05).mean():.3f}")


def power(folder, seed):
    table(
        "Power: 50 pools of 12 in each group, frequency 0.3, depth CV 1",
        "Depth",
        "Risk",
        "Genotypes",
        "t",
        "two-stage",
    )
    for depth in (100, 1000):
        options = {"frequencies": [], "relative_risks": [1.2, 1.3, 1.5], "simulations": 10_000, "seed": seed}
        plan = plan_study(Design(depth=depth, depth_cv=1), Factors(), **options)
        for risk in (1, 1.2, 1.3, 1.5):
            row(
                f"{depth}x",
                risk,
                *(f"{plan.at(risk)[name]:.3f}" for name in ("genotyping", "full", "corrected")),
            )


def figure_3(folder, seed):
    table("Figure 3 of Chen 2012", "Finding", "Ours")
    plan = plan_study(Design(), Factors(), seed=seed)
    accuracy, powers = pd.DataFrame(plan.accuracy).set_index("frequency"), pd.DataFrame(plan.power)
    row("RMSE, full over simplified", f"{(accuracy.rmse_full / accuracy.rmse_simplified).mean():.2f}")
    for frequency in (0.01, 0.5, 0.99):
        shares = {name: accuracy.loc[frequency, f"share_{name}"] for name in FACTORS}
        largest = max(shares, key=shares.get)
        row(f"Largest factor at {frequency}", f"{largest} ({shares[largest]:.0%})")
    real = powers[powers.relative_risk > 1]
    lost = [real.genotyping - real[model] for model in ("simplified", "full")]
    row("Power lost, full over simplified", f"{lost[1].mean() / lost[0].mean():.1f}")
    row("Most power lost, full model", f"{100 * lost[1].max():.0f} points")
    row("Type I error of χ²", f"{powers[powers.relative_risk == 1].chi_square.mean():.2f}")


if __name__ == "__main__":
    parts = {
        own.__name__: own
        for own in (frequencies, amplicons, discovery, real, false_positives, from_reads, power, figure_3)
    }
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=HELD_OUT_SEED)
    given = parser.parse_args()
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), given.seed)
