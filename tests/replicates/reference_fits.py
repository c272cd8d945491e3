"""The table of real sites that poLCA, mclust and kamila were run on, and what they found."""

import json

import numpy as np
import pandas as pd

from seqsure.replicates.features import Features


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
