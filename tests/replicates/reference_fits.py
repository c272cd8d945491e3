"""The table of real sites that poLCA, mclust and kamila were run on, and what they found."""

import json
import subprocess

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from seqsure.replicates.features import Features
from seqsure.replicates.forest import squared_distances
from seqsure.replicates.model import Settings


def reference_fits(reference_data, covariates):
    folder = reference_data / "replicates" / "model_reference"
    table, classes = (pd.read_csv(folder / f"{name}.tsv", sep="\t") for name in ("features", "classes"))
    responses = table[["g1", "g2", "g3"]].to_numpy(np.uint8).T.copy()
    features = Features(responses, {name: table[name].to_numpy() for name in covariates})
    return (
        features,
        table.join(classes.drop(columns=["chrom", "pos"])),
        json.loads((folder / "fits.json").read_text()),
    )


def our_proximities(sites, trees, seed=1):
    return 1 - squareform(squared_distances(sites, Settings(trees=trees, seed=seed))[0], checks=False)


def r_proximities(rscript, sites, trees, folder, seeds=(1, 2)):
    """randomForest's proximity for each pair of sites, from each seed; None if the package is absent."""
    np.savetxt(folder / "sites.txt", sites)
    script = f"""library(randomForest); x <- read.table("sites.txt")
        for (seed in c({", ".join(map(str, seeds))})) {{
          set.seed(seed)
          writeBin(c(randomForest(x, ntree={trees}, oob.prox=FALSE)$proximity), paste0(seed, ".bin"))
        }}"""
    if subprocess.run([rscript, "-e", script], cwd=folder, capture_output=True, check=False).returncode:
        return None
    squares = (np.fromfile(folder / f"{seed}.bin").reshape(len(sites), -1) for seed in seeds)
    return [squareform(square, checks=False) for square in squares]
