"""The replicate models' errors, on real and on simulated callsets.

python -m tests.benchmarks.accuracy_replicates [--seed N] [STUDY ...]
"""

import argparse
import shutil
import tempfile
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from seqsure.analyses.callsets import load_callsets
from seqsure.analyses.replicate_compare import compare_models
from seqsure.analyses.replicates import load_replicates, within
from seqsure.formats.variants import VariantFile
from seqsure.replicates import forest, gaussian_mixture, kamila
from seqsure.replicates.callsets import HOM
from seqsure.replicates.evidence import ALL_EVIDENCE
from seqsure.replicates.latent_class import latent_classes
from seqsure.replicates.merge import MODELS, merge
from seqsure.replicates.model import Settings
from tests.replicates.real_sets import errors_in, real_sets
from tests.replicates.reference_fits import our_proximities, r_proximities, reference_fits
from tests.replicates.simulated import Simulated

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
PAPERS = [model for model in MODELS if model != "auto"]
QUICK = ("auto", "consensus")
DESIGNS = {
    "3 x 30x": {},
    "3 x 15x": {"depth": 15},
    "3 x 8x": {"depth": 8},
    "2 x 30x": {"replicates": 2},
    "10 x 15x": {"replicates": 10, "depth": 15},
    "3 x 30x, a file each": {"separate": True},
    "3 x 30x, gVCFs": {"blocks": 1},
    "exome, 3 x 80x": {"depth": 80, "depth_spread": 0.7},
    "inbred line": {"homozygous_share": 0.98},
    "no artefacts": {"artefact_share": 0},
    "15% artefacts": {"artefact_share": 0.15},
}
PANELS = {
    "2 x 30x": {"replicates": 2},
    "3 x 30x": {},
    "2 x 500x": {"replicates": 2, "depth": 500, "depth_spread": 0.7},
}


def real(folder, seed):
    """Errors within the confident regions, with every model fitted on all sites; the slow forest once."""
    for name, real_set in real_sets(REFERENCE).items():
        for rule in ("category", "genotype"):
            options = {"difficult": real_set.folder / "difficult.bed.gz", "rule": rule, "seed": seed}
            models = [model for model in MODELS if model != "forest" or rule == "category"]
            comparison = compare_models(real_set.vcfs, **real_set.scoring, **options, models=models)
            for kind in ("snv", "indel"):
                if errors := errors_in(comparison, kind):
                    fewer = 1 - errors["auto"] / min(errors.get(model, np.inf) for model in PAPERS)
                    yield {
                        "rule": rule,
                        "type": kind,
                        "set": name,
                        **errors,
                        "fewer than the paper's best": fewer,
                    }


def pairs(folder, seed):
    """Every pair from the real sets, by the paper's rule."""
    for name, real_set in real_sets(REFERENCE).items():
        for pair in combinations(range(3), 2):
            if len(real_set.vcfs) > 1:
                inputs = {"vcfs": [real_set.vcfs[number] for number in pair]}
            else:
                inputs = {"vcfs": real_set.vcfs, "samples": [f"rep{number + 1}" for number in pair]}
            comparison = compare_models(**inputs, **real_set.scoring, models=QUICK)
            indels = {f"indels: {key}": count for key, count in errors_in(comparison, "indel").items()}
            label = " + ".join(row["callset"] for row in comparison.rows[1:3])
            yield {"set": name, "pair": label, **errors_in(comparison, "snv"), **indels}


def real_panels(folder, seed):
    """The real sets' confident SNVs, merged 50 neighbours at a time; only those that an input has."""
    for name, real_set in real_sets(REFERENCE).items():
        loaded = load_replicates(real_set.vcfs, truth=real_set.scoring["truth"])
        calls, truth = loaded.callsets, (loaded.truth.category * loaded.truth.passed)[0]
        sites = np.flatnonzero(
            calls.is_called() & ~calls.is_indel & within(calls, real_set.scoring["regions"])
        )
        errors = {"best input": (calls.category != truth)[:, sites].sum(axis=1).min()}
        for model in QUICK:
            verdicts = [
                merge(calls.at(panel), model, Settings()).category
                for panel in np.array_split(sites, len(sites) // 50)
            ]
            errors[model] = np.count_nonzero(np.concatenate(verdicts) != truth[sites])
        yield {"set": name, "sites": len(sites), **errors}


def other_callers(folder, seed):
    """Other real calls, some with their reads dealt to replicates."""
    root = REFERENCE / "replicates"
    small, pipelines, nanopore = root / "chr20_100kb", root / "chr1_three_pipelines", root / "hg002_chr20"
    sets = {name: ([small / f"{name}.vcf.gz"], small) for name in ("joint_bcftools", "joint_freebayes")}
    sets["bcftools x 3 and GATK 4"] = (
        [*sorted(small.glob("rep?_*.vcf.gz")), small / "other_run_hc4.vcf.gz"],
        small,
    )
    for source in (nanopore / "ont_clair3.vcf.gz", pipelines / "ug34.vcf.gz", pipelines / "hc34.vcf.gz"):
        for count in (2, 3):
            name = f"{source.name.removesuffix('.vcf.gz')} dealt to {count}"
            sets[name] = [deal_reads(source, folder / f"{name}.vcf", count, seed)], source.parent
    for name, (vcfs, home) in sets.items():
        scoring = {"truth": home / "truth.vcf.gz", "regions": home / "confident.bed.gz"}
        yield {"set": name, **errors_in(compare_models(vcfs, **scoring, models=[*QUICK, "lca"]), "snv")}


def deal_reads(source, path, count, seed):
    """Share each SNV's reads among replicates at random, and genotype each under a binomial."""
    calls = load_callsets([source], ALL_EVIDENCE).callsets
    calls = calls.at(~calls.is_indel & calls.is_variant[0] & (calls.evidence["alt_reads"][0] > 0))
    rng, shown = np.random.default_rng(seed), calls.evidence["alt_reads"][0].astype(int)
    alt, ref = (
        rng.multinomial(n, [1 / count] * count)
        for n in (shown, calls.evidence["depth"][0].astype(int) - shown)
    )
    homozygous = calls.state[0] == HOM
    error = max(1 - shown[homozygous].sum() / calls.evidence["depth"][0, homozygous].sum(), 0.005)
    phred = -10 * np.array([alt * np.log10(p) + ref * np.log10(1 - p) for p in (error, 0.5, 1 - error)])
    call = np.array(["0/0", "0/1", "1/1"])[phred.argmin(axis=0)]
    quality = np.diff(np.sort(phred, axis=0), axis=0)[0].clip(max=99)
    refs, alts = (side.tolist() for side in calls.catalogue.find(calls.allele_code[calls.first_allele]))
    stated = [key for key in ("QD", "MQ", "FS") if key in VariantFile(source).header.info]
    with path.open("w") as file:
        samples = "\t".join(f"rep{number}" for number in range(count))
        print(
            f"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{samples}",
            file=file,
        )
        for site, (contig, position) in enumerate(zip(calls.contig, calls.position, strict=True)):
            info = ";".join(f"{key}={calls.annotations[key][0, site]:g}" for key in stated) or "."
            cells = map("{}:{},{}:{:.0f}".format, call[site], ref[site], alt[site], quality[site])
            fixed = list(calls.contigs)[contig], position + 1, ".", refs[site], alts[site], ".", ".", info
            print(*fixed, "GT:AD:GQ", *cells, sep="\t", file=file)
    return path


def simulations(folder, seed):
    """50,000 sites, of which 4% are artefacts that all replicates share."""
    for name, design in DESIGNS.items():
        simulated = Simulated(folder, sites=50_000, seed=seed, **design)
        auto = simulated.merged()
        stated, observed = simulated.calibration(auto)
        errors = {
            "consensus": simulated.errors(simulated.merged("consensus")),
            "auto": simulated.errors(auto),
        }
        bands = zip(("GQ < 10", "10-20", "20-30", "30+"), stated, observed, strict=True)
        calibration = {band: f"{seen:.0f} / {said:.1f}" for band, said, seen in bands}
        yield {"design": name, **errors, "observed / stated": observed.sum() / stated.sum(), **calibration}


def panels(folder, seed):
    """100 panels of 50 sites each."""
    for name, design in PANELS.items():
        totals = np.zeros(3)
        for panel in range(100):
            simulated = Simulated(folder, sites=50, seed=1000 * seed + panel, **design)
            auto = simulated.merged()
            stated = simulated.calibration(auto)[0].sum()
            totals += simulated.errors(simulated.merged("consensus")), simulated.errors(auto), stated
        yield {"design": name, **dict(zip(("consensus", "auto", "stated by auto"), totals, strict=True))}


def fits(folder, seed):
    """Objectives beside those of the R packages, on their table of 4,163 sites. More is better."""
    features, table, theirs = reference_fits(REFERENCE, ("DP", "AB", "QD", "MQ"))
    for covariates in ((), ("AB",), ("QD",), ("MQ",), ("AB", "QD")):
        name = "_".join(["lca", *covariates])
        yield {
            "fit": name,
            "R": theirs[name]["loglik"],
            "ours": latent_classes(features, covariates, seed).log_likelihood,
        }
    features = reference_fits(REFERENCE, kamila.COVARIATES)[0]
    yield {
        "fit": "mixture, -BIC",
        "R": theirs["mclust_default"]["bic"],
        "ours": -gaussian_mixture.best_mixture(features)[0].bic,
    }
    mixed = kamila.mixed_data(features, table["difficult"].to_numpy(bool), 150)
    yield {
        "fit": "kamila",
        "R": theirs["kamila_best_of_50"]["objective"],
        "ours": kamila.best_clusters(mixed, seed).objective,
    }


def forests(folder, seed):
    """Agreement of four seeds of randomForest with one another and with four of ours, on 1,041 real sites."""
    sites = (
        reference_fits(REFERENCE, ())[1][["g1", "g2", "g3", *forest.COVARIATES]]
        .to_numpy(np.float32)[::4]
        .copy()
    )
    theirs = shutil.which("Rscript") and r_proximities("Rscript", sites, 1000, folder, range(4))
    ours = [our_proximities(sites, 1000, seed + number) for number in range(4)]
    for name, compared in (
        (("R and R", combinations(theirs, 2)), ("ours and R", product(ours, theirs))) if theirs else ()
    ):
        scores = [(np.corrcoef(pair)[0, 1], adjusted_rand_score(*map(clusters, pair))) for pair in compared]
        yield {
            "between": name,
            **dict(
                zip(
                    ("correlation of proximities", "adjusted Rand index"),
                    np.mean(scores, axis=0),
                    strict=True,
                )
            ),
        }


def clusters(proximities):
    return forest.ward_clusters(squareform(1 - proximities).astype(np.float32), 3)


STUDIES = {
    study.__name__: study
    for study in (real, pairs, real_panels, other_callers, simulations, panels, fits, forests)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=", ".join(STUDIES))
    parser.add_argument("--seed", type=int, default=101)
    arguments = parser.parse_args()
    for name in arguments.studies or STUDIES:
        with tempfile.TemporaryDirectory() as scratch:
            table = pd.DataFrame(STUDIES[name](Path(scratch), arguments.seed))
        print(f"\n{name}: {STUDIES[name].__doc__}\n{table.round(3).to_string(index=False)}", flush=True)
