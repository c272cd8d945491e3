"""The paper's models against the R packages' fits, and against closed forms."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

from seqsure.replicates import forest, gaussian_mixture, kamila
from seqsure.replicates.consensus import majority
from seqsure.replicates.features import Features, one_hot
from seqsure.replicates.latent_class import latent_classes
from seqsure.replicates.model import UnidentifiableError
from tests.replicates.reference_fits import our_proximities, r_proximities, reference_fits

CONTINUOUS = ("DP", "AB", "QD")


def test_the_consensus_is_the_papers(reference_data):
    features, table, _ = reference_fits(reference_data, ())
    assert np.array_equal(majority(features.responses), table["consensus"])


@pytest.mark.parametrize("covariates", [(), ("AB",), ("QD",), ("MQ",), ("AB", "QD")])
def test_latent_classes_reach_polcas_likelihood(reference_data, covariates):
    features, _, fits = reference_fits(reference_data, covariates)
    theirs, ours = fits["_".join(["lca", *covariates])], latent_classes(features, covariates, seed=1)
    assert ours.log_likelihood > theirs["loglik"] - 0.01
    assert ours.bic + 2 * ours.log_likelihood == pytest.approx(theirs["npar"] * np.log(len(features)))


def test_latent_classes_recover_a_simulated_model_and_state_its_likelihood():
    rng = np.random.default_rng(3)
    x = rng.normal(size=20_000)
    odds = np.exp([0 * x, 1 + 1.5 * x, 0.5 - x])
    classes = (rng.random(len(x)) > np.cumsum(odds / odds.sum(axis=0), axis=0)).sum(axis=0)
    responses = np.where(rng.random((4, len(x))) < 0.85, classes, rng.integers(3, size=(4, len(x))))
    fit = latent_classes(Features(responses.astype(np.uint8), {"x": x}), ["x"], seed=1)

    order = np.argsort(fit.response_probabilities[:, 0].argmax(axis=1))
    coefficients = fit.coefficients[order] - fit.coefficients[order[0]]
    assert coefficients == pytest.approx(np.array([[0, 0], [1, 1.5], [0.5, -1]]), abs=0.08)
    prior = np.exp(fit.coefficients @ [np.ones(len(x)), x])
    chances = np.prod([fit.response_probabilities[:, j, responses[j]] for j in range(4)], axis=0)
    assert fit.log_likelihood == pytest.approx(
        np.log((prior * chances).sum(axis=0) / prior.sum(axis=0)).sum()
    )


def test_a_class_of_under_a_thousandth_is_refused():
    responses = np.tile(np.repeat([1, 2, 0], [6000, 4000, 3]).astype(np.uint8), (3, 1))
    with pytest.raises(UnidentifiableError, match=r"under 0\.1%"):
        kamila.best_clusters(kamila.Mixed(responses[:1] * 50.0 + np.linspace(0, 1e-3, 10_003), responses), 1)


@pytest.mark.parametrize("family", ["EII", "VII", "EEI", "VEI", "EEE", "VEE", "EEV", "VEV"])
def test_mixtures_repeat_mclust_from_the_consensus(reference_data, family):
    features, table, fits = reference_fits(reference_data, CONTINUOUS)
    theirs = fits["mclust_from_consensus"][family]
    ours = gaussian_mixture.fit_mixture(
        features.matrix(CONTINUOUS), one_hot(table["consensus"].to_numpy()), family
    )
    assert ours.log_likelihood == pytest.approx(theirs["loglik"], abs=0.01)
    assert ours.bic == pytest.approx(-theirs["bic"], abs=0.01)
    if f"mclust_{family}" in table:
        assert np.array_equal(ours.membership.argmax(axis=0), table[f"mclust_{family}"])


def test_the_chosen_mixture_is_as_good_as_mclusts(reference_data):
    features, _, fits = reference_fits(reference_data, CONTINUOUS)
    assert gaussian_mixture.best_mixture(features)[0].bic < -fits["mclust_default"]["bic"] + 1


@pytest.mark.parametrize("family", gaussian_mixture.FAMILIES)
def test_each_family_keeps_its_constraint_and_states_its_likelihood(family):
    rng = np.random.default_rng(1)
    labels = np.arange(900) % 3
    values = (
        np.einsum("nij,nj->in", rng.normal(size=(3, 3, 3))[labels], rng.normal(size=(900, 3))) + 3 * labels
    )
    fit = gaussian_mixture.fit_mixture(values, one_hot(labels), family)

    parts = zip(fit.weights, fit.means, fit.covariances, strict=True)
    density = sum(weight * multivariate_normal(mean, spread).pdf(values.T) for weight, mean, spread in parts)
    assert fit.log_likelihood == pytest.approx(np.log(density).sum())
    volumes = np.linalg.det(fit.covariances) ** (1 / 3)
    shapes = np.linalg.eigvalsh(fit.covariances) / volumes[:, None]
    one, other, _ = fit.covariances
    assert np.allclose(volumes, volumes[0]) == (family[0] == "E")
    assert np.allclose(shapes, shapes[0]) == (family[1] != "V")
    assert np.allclose(one @ other, other @ one) == (family[2] != "V")


def test_kamila_repeats_the_run_from_a_fixed_start(reference_data):
    features, table, fits = reference_fits(reference_data, CONTINUOUS)
    theirs = fits["kamila_fixed_start"]
    mixed = kamila.mixed_data(features, table["difficult"].to_numpy(bool), 150)
    start = np.array(theirs["start_centres"]), [np.array(each) for each in theirs["start_level_probs"]]
    ours = kamila.run_kamila(mixed, *start)
    assert np.array_equal(ours.labels, table["kamila_fixed_start"])
    assert (ours.rounds, ours.objective) == (theirs["iterations"], pytest.approx(theirs["objective"]))
    assert kamila.best_clusters(mixed, seed=1).objective > fits["kamila_best_of_50"]["objective"] - 1


def test_wards_clusters_are_scipys():
    points = np.random.default_rng(2).normal(size=(300, 4))
    ours = forest.ward_clusters(squareform(pdist(points) ** 2).astype(np.float32), 3)
    assert adjusted_rand_score(ours, hierarchy.fcluster(hierarchy.ward(points), 3, "maxclust")) == 1


def test_the_forest_is_as_near_to_randomforest_as_that_is_to_itself(reference_data, installed, tmp_path):
    _, table, _ = reference_fits(reference_data, ())
    sites = table[["g1", "g2", "g3", *forest.COVARIATES]].to_numpy(np.float32)[::8].copy()
    one, other = r_proximities(installed("Rscript"), sites, 300, tmp_path) or pytest.skip(
        "R lacks randomForest"
    )
    ours = our_proximities(sites, 300)
    assert np.corrcoef(ours, one)[0, 1] > np.corrcoef(one, other)[0, 1] - 0.005
