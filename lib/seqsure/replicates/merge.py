"""One callset from several: a model judges each site, and the callsets that agree give its alleles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.errors import UsageError
from seqsure.replicates.callsets import HET, HOM, REF, VARIANT_TYPES, Callsets
from seqsure.replicates.model import MOST_MIXED, Fit, Model, Settings, UnidentifiableError, likelier_zygosity

# Each model's module and function. A run imports only the one that it uses.
MODELS = {
    "auto": "auto.fit_auto",
    "consensus": "consensus.fit_majority",
    "strict-consensus": "consensus.fit_strict",
    "lca": "latent_class.fit_lca",
    "lca-covariates": "latent_class.fit_lca_covariates",
    "gmm": "gaussian_mixture.fit_gmm",
    "kamila": "kamila.fit_kamila",
    "forest": "forest.fit_forest",
}
STEPS = 1000  # posteriors and cut-offs are compared in thousandths, so that a small table can count them
MOST_QUALITY = 99


@dataclass(frozen=True, kw_only=True)
class Merged:
    """The verdict at each site of `inputs`. A rejected site has the alleles that it would have been given."""

    inputs: Callsets
    model: str
    min_posterior: float
    posterior: Floats  # (3, sites), of each category
    level: Ints  # the probability that the site is a variant, in whole `STEPS`
    low_allele: Bytes
    high_allele: Bytes
    haploid: Bools
    fits: Mapping[str, Mapping[str, Any]]  # for each type of variant
    notes: list[str]

    @cached_property
    def kept(self) -> Bools:
        return self.level >= round(self.min_posterior * STEPS)

    @cached_property
    def category(self) -> Bytes:
        category: Bytes = self.kept * ((self.low_allele == self.high_allele) + np.uint8(HET))
        return category

    @cached_property
    def callset(self) -> Callsets:
        """The result as one callset, in which a rejected site is a reference call."""
        genotype = self.low_allele * self.kept, self.high_allele * self.kept
        return self.inputs.with_genotypes(self.model, self.category, *genotype)

    def qualities(self, sites: slice) -> tuple[Floats, Floats]:
        """Phred-scaled chances that a site is no variant, and that its genotype is wrong."""
        posterior = self.posterior[:, sites]
        wrong = (posterior * (np.arange(3)[:, None] != self.category[sites])).sum(axis=0)
        chances = np.clip([posterior[REF], wrong], 10 ** (-MOST_QUALITY / 10), 1)
        variant, genotype = np.abs(10 * np.log10(chances))
        return variant, genotype


def merge(inputs: Callsets, model: str, settings: Settings, min_posterior: float = 0.5) -> Merged:
    """Fit SNVs and indels apart. Each site must be a variant in some callset.

    A model that cannot be fitted to the commoner type is refused. For the rarer, a vote stands in.
    """
    category, posterior = np.empty(len(inputs), np.uint8), np.empty((3, len(inputs)), np.float32)
    fits: dict[str, dict[str, Any]] = {}
    notes = []
    by_type = [(kind, np.flatnonzero(of_type)) for kind, of_type in inputs.by_type().items()]
    for kind, sites in sorted(by_type, key=lambda item: -len(item[1])):
        if not len(sites):
            continue
        used = model
        try:
            fit = _model(model)(inputs, sites, settings)
        except UnidentifiableError as error:
            reason = f"{model} cannot be fitted to the {VARIANT_TYPES[kind]}s: {error}"
            if not fits:
                raise UnidentifiableError(reason) from None
            notes.append(f"{reason}. The consensus decided them.")
            used, fit = "consensus", _model("consensus")(inputs, sites, settings)
        category[sites] = fit.category
        for row, chances in zip(posterior, fit.posterior, strict=True):
            row[sites] = chances
        fits[kind] = _described(used, fit)

    # A cut-off of a half repeats the model's verdict, even where that is by another rule, as a vote's is.
    level = ((1 - posterior[REF]) * STEPS).astype(np.int16)
    rejected = np.flatnonzero(category == REF)
    doubted = np.minimum(level[rejected], STEPS // 2 - 1)
    level = level.clip(STEPS // 2, STEPS - 1)
    level[rejected] = doubted
    category[rejected] = likelier_zygosity(posterior[:, rejected], inputs.state[:, rejected])
    contrary = np.count_nonzero(~(inputs.state == category).any(axis=0))
    if contrary > MOST_MIXED / 2 * len(inputs):
        notes.append(
            f"{model} gives {contrary:,} sites a zygosity that no input has, so its clusters are not the "
            "three genotypes; do not report its calls."
        )
    low, high = _alleles(inputs, category)
    haploid = (inputs.haploid | ~inputs.is_variant).all(axis=0) & (low == high)
    return Merged(
        inputs=inputs,
        model=model,
        min_posterior=min_posterior,
        posterior=posterior,
        level=level,
        low_allele=low,
        high_allele=high,
        haploid=haploid,
        fits=fits,
        notes=notes,
    )


def _model(name: str) -> Model:
    if name not in MODELS:
        raise UsageError(f"there is no model {name!r}; choose from {', '.join(MODELS)}", parameter="model")
    module, function = MODELS[name].split(".")
    model: Model = getattr(import_module(f"seqsure.replicates.{module}"), function)
    return model


def _described(model: str, fit: Fit) -> dict[str, Any]:
    figures = {"log_likelihood": fit.log_likelihood, "bic": fit.bic}
    return {"model": model, "sites": len(fit.category), **figures, **fit.parameters}


def _alleles(inputs: Callsets, category: Bytes) -> tuple[Bytes, Bytes]:
    """The commonest genotype of the callsets that give a site its category; ties go by filter and GQ."""
    high = inputs.high_allele.max(axis=0)
    low = high * (category == HOM)
    several = np.flatnonzero(high > 1)
    part, columns = inputs.at(several), np.arange(len(several))
    genotype = part.low_allele.astype(np.int32) << 8 | part.high_allele
    votes = np.array([(genotype == row).sum(axis=0) for row in genotype])
    quality = np.nan_to_num(part.evidence["genotype_quality"]).clip(0, MOST_QUALITY) / (MOST_QUALITY + 1)
    agrees = part.state == category[several]
    best = (part.is_variant * (1 + 1000 * agrees + 2 * votes + part.passed + quality)).argmax(axis=0)
    high[several] = part.high_allele[best, columns]
    otherwise = high[several] * (category[several] == HOM)
    low[several] = np.where(agrees[best, columns], part.low_allele[best, columns], otherwise)
    return low, high
