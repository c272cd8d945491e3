"""A mixture of three Gaussians, in the fourteen families of Celeux and Govaert (1995).

Σ_k = λ_k D_k A_k D_kᵀ. A family's three letters say whether the volume λ, the shape A and the orientation D
are Equal in all clusters, Variable, or the Identity.
"""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from seqsure.arrays import Floats, Ints
from seqsure.kernels import kernel
from seqsure.replicates.callsets import CATEGORIES, HET, HOM, Callsets
from seqsure.replicates.consensus import majority
from seqsure.replicates.features import (
    Features,
    by_category,
    has_three_clusters,
    name_clusters,
    no_three_clusters,
    one_hot,
    paper_features,
)
from seqsure.replicates.model import MOST_MIXED, Fit, Settings, bic, spread

COVARIATES = ("DP", "AB", "QD")
FAMILIES = ("EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV", "VVV")
_TRIAL_TOLERANCE, _TOLERANCE = 1e-5, 1e-9  # of the log-likelihood's relative gain; the first is mclust's
_MOST_ROUNDS = 500
_TRIAL_SITES, _SAMPLE = 5000, 100_000  # to choose the family on, and to fit it on
# The least variance of a cluster, as a share of all sites'. Many homozygotes have a balance of exactly 1, and
# a cluster that shrinks onto them has a likelihood without limit. Such a fit is taken only if all others are.
_FLOOR = 1e-6
_BALANCE_CUTS = (0.35, 0.85)  # between false, heterozygous and homozygous calls, for one of the starts


@dataclass(frozen=True)
class Mixture:
    family: str
    weights: Floats
    means: Floats
    covariances: Floats
    log_likelihood: float
    bic: float
    membership: Floats  # (clusters, sites)


def fit_gmm(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    features = paper_features(callsets, sites, settings, COVARIATES)
    mixture, bic_by_family = best_mixture(features)
    sample = spread(len(sites), _SAMPLE)
    names = name_clusters(mixture.membership[:, sample], features[sample], settings)
    posterior = by_category(mixture.membership, names)
    clusters = [
        {"category": CATEGORIES[name], "share": weight, "mean": mean, "covariance": covariance}
        for name, weight, mean, covariance in zip(
            names, mixture.weights, mixture.means, mixture.covariances, strict=True
        )
    ]
    described = {"covariates": list(features.covariates), "family": mixture.family, "classes": clusters}
    return Fit(
        category=posterior.argmax(axis=0).astype(np.uint8),
        posterior=posterior,
        log_likelihood=mixture.log_likelihood,
        bic=mixture.bic,
        parameters={**described, "bic_by_family": bic_by_family},
    )


def best_mixture(features: Features) -> tuple[Mixture, dict[str, float]]:
    """The family with the least BIC on a sample, fitted and applied to all; and each family's BIC there."""
    names = list(features.covariates)
    features.need(parameter_count("VVV", len(names)), "AB", "QD")
    trial = features.sample(_TRIAL_SITES)
    sample = features.sample(_SAMPLE).matrix(names)
    trials = product(_starts(trial), FAMILIES)
    fits = [fit for each in trials if (fit := _attempt(trial.matrix(names), *each, _TRIAL_TOLERANCE))]
    fits.sort(key=lambda fit: (_collapsed(fit, sample), _mixes_zygosities(fit, trial), fit.bic))
    bic_by_family = {fit.family: fit.bic for fit in reversed(fits) if not _collapsed(fit, sample)}
    for candidate in fits:
        if best := _attempt(sample, _applied(sample, candidate).membership, candidate.family, _TOLERANCE):
            return _applied(features.matrix(names), best), bic_by_family
    raise no_three_clusters()


def _attempt(values: Floats, membership: Floats, family: str, tolerance: float) -> Mixture | None:
    try:
        fit = fit_mixture(values, membership, family, tolerance)
    except np.linalg.LinAlgError:  # one wild value can make a covariance singular to rounding
        return None
    return fit if has_three_clusters(fit.weights) else None


def fit_mixture(values: Floats, membership: Floats, family: str, tolerance: float = _TOLERANCE) -> Mixture:
    """EM from a first (clusters, sites) membership, on (covariates, sites) values."""
    floor = _FLOOR * values.var(axis=1) + 1e-12
    identity, axes, last = np.eye(len(values)), None, -np.inf
    for _ in range(_MOST_ROUNDS):
        sizes = membership.sum(axis=1) + 1e-9
        means, scatter = membership @ values.T / sizes[:, None], np.zeros((3, *identity.shape))
        _scatter(values, membership, means, scatter)
        shortfall = sizes[:, None] * floor - np.einsum("kii->ki", scatter)
        scatter += identity * np.maximum(shortfall, sizes[:, None] * floor * 1e-3)[:, None]
        covariances, axes = _covariances(scatter, sizes, family, axes)
        mixture = _applied(values, Mixture(family, sizes / sizes.sum(), means, covariances, 0, 0, membership))
        if abs(mixture.log_likelihood - last) < tolerance * (1 + abs(mixture.log_likelihood)):
            break
        membership, last = mixture.membership, mixture.log_likelihood
    return mixture


def parameter_count(family: str, covariates: int) -> int:
    sizes = (1, covariates - 1, covariates * (covariates - 1) // 2)
    return (
        2
        + 3 * covariates
        + sum(size * {"I": 0, "E": 1, "V": 3}[letter] for size, letter in zip(sizes, family, strict=True))
    )


def _collapsed(mixture: Mixture, values: Floats) -> bool:
    scale = values.std(axis=1)
    return bool(np.linalg.eigvalsh(mixture.covariances / np.outer(scale, scale)).min() < 10 * _FLOOR)


def _mixes_zygosities(mixture: Mixture, features: Features) -> bool:
    """In real calls the likeliest clusters may be of depths, each with both heterozygotes and homozygotes."""
    het, hom = (mixture.membership @ (features.responses == call).sum(axis=0) for call in (HET, HOM))
    return bool(np.minimum(het, hom).sum() > MOST_MIXED * (het + hom).sum())


def _starts(features: Features) -> list[Floats]:
    """The consensus and cuts of allele balance or, if each leaves a cluster all but empty, thirds."""
    order = features.covariates.get("AB", features.covariates.get("QD", np.zeros(0)))
    labels: list[Ints] = [majority(features.responses)]
    labels += [np.digitize(order, _BALANCE_CUTS)] if "AB" in features.covariates else []
    usable = [start for start in labels if np.bincount(start, minlength=3).min() > len(features.covariates)]
    return [
        one_hot(start) for start in usable or [np.argsort(np.argsort(order, kind="stable")) * 3 // len(order)]
    ]


def _covariances(scatter: Floats, sizes: Floats, family: str, axes: Floats | None) -> tuple[Floats, Floats]:
    """The M step, and the orientation that it used. One that is shared improves by a sweep in each round."""
    if family[2] == "I":
        axes = np.eye(scatter.shape[1])
    elif family[2] == "V":
        axes = np.linalg.eigh(scatter)[1]
    elif axes is None or family == "EEE":
        axes = np.linalg.eigh(scatter.sum(axis=0))[1]
    turned = axes.mT @ scatter @ axes
    variances = _variances(np.einsum("kii->ki", turned), sizes, family)
    covariances = (axes * variances[:, None]) @ axes.mT
    for one, other in combinations(range(len(axes)), 2) if family[2] == "E" else ():
        # The turn in this plane that minimises Σ_k tr(W_k Σ_k⁻¹), after Flury and Gautschi (1986).
        contrast = 1 / variances[:, one] - 1 / variances[:, other]
        along, across = turned[:, one, one] - turned[:, other, other], 2 * turned[:, one, other]
        angle = np.arctan2(-contrast @ across, -contrast @ along) / 2
        turn = np.eye(len(axes))
        turn[one, one] = turn[other, other] = np.cos(angle)
        turn[one, other], turn[other, one] = -np.sin(angle), np.sin(angle)
        axes, turned = axes @ turn, turn.T @ turned @ turn
    return covariances, axes


def _variances(spreads: Floats, sizes: Floats, family: str) -> Floats:
    """λ_k A_k from the scatter Ω_k on each axis, by turns: A ∝ Σ_k Ω_k/λ_k and λ_k = tr(Ω_k A⁻¹)/(P n_k)."""
    volume = np.ones(3)
    for _ in range(100 if family[:2] == "VE" else 1):
        shape = {"I": np.ones_like(spreads), "E": ((1 / volume) @ spreads)[None], "V": spreads}[family[1]]
        shape = shape / shape.prod(axis=1, keepdims=True) ** (1 / spreads.shape[1])
        traces, earlier = (spreads / shape).sum(axis=1) / spreads.shape[1], volume
        volume = traces / sizes if family[0] == "V" else np.full(3, traces.sum() / sizes.sum())
        if np.abs(volume / earlier - 1).max() < 1e-5:
            break
    variances: Floats = volume[:, None] * shape
    return variances


def _applied(values: Floats, mixture: Mixture) -> Mixture:
    whitening = np.linalg.inv(np.linalg.cholesky(mixture.covariances))
    heights = np.log(mixture.weights * np.einsum("kii->ki", whitening).prod(axis=1))
    membership = np.empty((3, values.shape[1]))
    log_likelihood = _assign(
        values, heights - len(values) * np.log(2 * np.pi) / 2, mixture.means, whitening, membership
    )
    score = bic(log_likelihood, parameter_count(mixture.family, len(values)), values.shape[1])
    return Mixture(
        mixture.family, mixture.weights, mixture.means, mixture.covariances, log_likelihood, score, membership
    )


@kernel
def _scatter(values: Floats, membership: Floats, means: Floats, scatter: Floats) -> None:
    for cluster in range(3):
        for one in range(len(values)):
            for other in range(one + 1):
                total, mean, other_mean = 0.0, means[cluster, one], means[cluster, other]
                for site in range(values.shape[1]):
                    total += (
                        membership[cluster, site]
                        * (values[one, site] - mean)
                        * (values[other, site] - other_mean)
                    )
                scatter[cluster, one, other] = scatter[cluster, other, one] = total


@kernel
def _assign(values: Floats, heights: Floats, means: Floats, whitening: Floats, membership: Floats) -> float:
    log_likelihood = 0.0
    for site in range(values.shape[1]):
        top, total = -np.inf, 0.0
        for cluster in range(3):
            height = heights[cluster]
            for one in range(len(values)):
                distance = 0.0
                for other in range(one + 1):
                    distance += whitening[cluster, one, other] * (values[other, site] - means[cluster, other])
                height -= distance * distance / 2
            membership[cluster, site], top = height, max(top, height)
        for cluster in range(3):
            membership[cluster, site] = np.exp(max(membership[cluster, site] - top, -200.0))
            total += membership[cluster, site]
        for cluster in range(3):
            membership[cluster, site] /= total
        log_likelihood += top + np.log(total)
    return log_likelihood
