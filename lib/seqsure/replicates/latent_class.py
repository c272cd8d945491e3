"""Latent classes, with and without covariates (Linzer and Lewis 2011; Zhai et al. 2023, 2.3.2 and 2.3.3).

L = Σ_i ln Σ_r p_r(x_i) Π_j π_jr(y_ij), where p = softmax(xβ) and class 0 is the baseline.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.kernels import kernel
from seqsure.parallel import ordered_map
from seqsure.replicates.callsets import CATEGORIES, Callsets
from seqsure.replicates.features import (
    Features,
    by_category,
    has_three_clusters,
    name_clusters,
    no_three_clusters,
    paper_features,
)
from seqsure.replicates.model import Fit, Settings, UnidentifiableError, bic, spread

COVARIATES = ("AB", "QD", "MQ")
_LEVELS = 4  # the three categories, and UNKNOWN
_STARTS, _STARTS_WITH_COVARIATES = 50, 100  # the paper's
_TRIAL_ROUNDS, _TRIAL_ROWS = 25, 1000  # every start gets a short trial,
_FINALISTS, _FINAL_ROWS = 4, 5000  # the best go on to converge, and the winner is polished on more
_SAMPLE = 100_000
_MOST_ROUNDS = 3000
_LONGEST_STEP = 5.0  # of a coefficient in a round; Newton's can be vast where classes are well apart
_TOLERANCE = 1e-10  # of the log-likelihood's relative gain in a round


class _Rows(NamedTuple):
    """Sites or, without covariates, the distinct patterns of responses. Rows are the first axis."""

    responses: Bytes
    terms: Floats  # 1, then the standardised covariates
    weight: Floats

    def sample(self, most: int) -> "_Rows":
        rows = (
            np.sort(np.argsort(-self.weight)[:most])
            if self.weight.max() > 1
            else spread(len(self.weight), most)
        )
        return _Rows(self.responses[rows], self.terms[rows], self.weight[rows])


class _Sums(NamedTuple):
    membership: Floats  # (rows, classes)
    counts: Floats  # like the response probabilities
    gradient: Floats  # of the coefficients of classes 1 and 2, end to end
    information: Floats


class _State(NamedTuple):
    probabilities: Floats  # (callsets, levels, classes)
    coefficients: Floats  # (2, terms)
    log_likelihood: float = -np.inf
    found_three: bool = False


@dataclass(frozen=True)
class LatentClasses:
    covariates: tuple[str, ...]
    response_probabilities: Floats  # (classes, callsets, levels)
    coefficients: Floats  # (classes, terms), for the covariates in their own units
    membership: Floats  # (classes, sites)
    log_likelihood: float
    bic: float


def fit_lca(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    if len(callsets.names) < 3:
        raise UnidentifiableError("with two callsets it has 14 parameters for 7 free frequencies")
    features = paper_features(callsets, sites, settings, ["AB"])  # which serves only to name the classes
    return _named(latent_classes(features, (), settings.seed), features, settings, callsets.names)


def fit_lca_covariates(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    """Each covariate and each pair is tried on a sample, and the one with the least BIC is applied."""
    features = paper_features(callsets, sites, settings, COVARIATES)
    features.need(0, *COVARIATES)
    sample = features.sample(_SAMPLE)

    def attempt(covariates: tuple[str, ...]) -> LatentClasses | UnidentifiableError:
        try:
            return latent_classes(sample, covariates, settings.seed)
        except UnidentifiableError as error:
            return error

    choices = [chosen for count in range(3) for chosen in combinations(features.covariates, count)]
    attempts = list(ordered_map(attempt, choices, settings.threads))
    fits = {fit.covariates: fit for fit in attempts if isinstance(fit, LatentClasses)}
    if not any(fits):
        raise next(error for error in attempts[1:] if isinstance(error, UnidentifiableError))
    best = min((fit for fit in fits.values() if fit.covariates), key=lambda fit: fit.bic)
    if len(sample) < len(features):
        best = _applied(features, best.covariates, best.response_probabilities, best.coefficients)
    candidates = [_effects(fit, fits, sample, settings) for fit in fits.values() if fit.covariates]
    return _named(best, features, settings, callsets.names, candidates=candidates)


def latent_classes(features: Features, covariates: Sequence[str], seed: int) -> LatentClasses:
    """The best fit from the paper's number of random starts, and one that trusts the callsets."""
    features.need(_parameter_count(features, covariates))
    values = features.matrix(covariates)
    centre, scale = values.mean(axis=1), values.std(axis=1) + 1e-12
    rows = _rows(features, (values - centre[:, None]) / scale[:, None])[0]

    rng, shape = (
        np.random.default_rng(seed),
        (_STARTS_WITH_COVARIATES if covariates else _STARTS, len(features.responses), 3),
    )
    trusting = np.tile(0.05 + 0.8 * np.eye(_LEVELS, 3), (shape[1], 1, 1))
    starts = [trusting, *np.ascontiguousarray(rng.dirichlet(np.ones(_LEVELS), shape).swapaxes(2, 3))]
    states = [_State(start, np.zeros((2, 1 + len(covariates)))) for start in starts]
    trial, final = rows.sample(_TRIAL_ROWS), rows.sample(_FINAL_ROWS)
    states[1:] = sorted(
        (_climb(trial, state, _TRIAL_ROUNDS) for state in states[1:]), key=_merit, reverse=True
    )
    best = max((_climb(final, state, _MOST_ROUNDS) for state in states[: 1 + _FINALISTS]), key=_merit)
    best = _climb(rows.sample(_SAMPLE), _loosened(best), _MOST_ROUNDS)
    if not best.found_three:
        raise no_three_clusters()

    slopes = best.coefficients[:, 1:] / scale
    coefficients = np.column_stack([best.coefficients[:, 0] - slopes @ centre, slopes])
    coefficients = np.vstack([np.zeros(coefficients.shape[1]), coefficients])
    return _applied(features, tuple(covariates), best.probabilities.transpose(2, 0, 1), coefficients)


def _loosened(state: _State) -> _State:
    """EM never leaves a probability of 0, which a small sample gives to every rare response."""
    return _State(0.99 * state.probabilities + 0.01 / _LEVELS, state.coefficients / 2)


def _merit(state: _State) -> tuple[bool, float]:
    return state.found_three, state.log_likelihood


def _parameter_count(features: Features, covariates: Sequence[str]) -> int:
    levels_seen = sum(np.count_nonzero(np.bincount(column)) - 1 for column in features.responses)
    return int(3 * levels_seen + 2 * (1 + len(covariates)))


def _rows(features: Features, covariates: Floats) -> tuple[_Rows, Ints]:
    """The rows, and each site's among them."""
    if len(covariates):
        terms = np.ascontiguousarray(np.vstack([np.ones(len(features)), covariates]).T)
        return _Rows(features.responses.T.copy(), terms, np.ones(len(features))), np.arange(len(features))
    code = np.zeros(len(features), np.int64)
    for column in features.responses:
        code = code * _LEVELS + column
    patterns, counts = np.unique(code, return_counts=True)
    digits = patterns[:, None] // _LEVELS ** np.arange(len(features.responses))[::-1] % _LEVELS
    rows = _Rows(digits.astype(np.uint8), np.ones((len(patterns), 1)), counts.astype(np.float64))
    return rows, np.searchsorted(patterns, code)


def _applied(
    features: Features, covariates: tuple[str, ...], probabilities: Floats, coefficients: Floats
) -> LatentClasses:
    rows, row_of_site = _rows(features, features.matrix(covariates))
    log_likelihood, sums = _expect(rows, _State(probabilities.transpose(1, 2, 0).copy(), coefficients[1:]))
    membership = sums.membership.T.astype(np.float32).take(row_of_site, axis=1)
    score = bic(log_likelihood, _parameter_count(features, covariates), len(features))
    return LatentClasses(covariates, probabilities, coefficients, membership, log_likelihood, score)


def _climb(rows: _Rows, state: _State, rounds: int) -> _State:
    """EM, with one Newton step for the coefficients in each round; a step that overshoots is halved."""
    last = state._replace(log_likelihood=-np.inf)
    ridge = 1e-9 * rows.weight.sum() * np.eye(state.coefficients.size)
    for _ in range(rounds):
        log_likelihood, sums = _expect(rows, state)
        gain = (log_likelihood - last.log_likelihood) / (1 + abs(log_likelihood))
        if gain < -_TOLERANCE:
            state = state._replace(coefficients=(state.coefficients + last.coefficients) / 2)
            continue
        sizes = sums.counts[0].sum(axis=0)
        last = _State(*state[:2], log_likelihood, has_three_clusters(sizes / sizes.sum()))
        if gain < _TOLERANCE:
            break
        step = np.linalg.solve(sums.information + ridge, sums.gradient).reshape(2, -1)
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        state = _State((sums.counts + 1e-9) / (sizes + _LEVELS * 1e-9), state.coefficients + step)
    return last


def _expect(rows: _Rows, state: _State) -> tuple[float, _Sums]:
    size = state.coefficients.size
    membership, counts = np.empty((len(rows.weight), 3)), np.zeros_like(state.probabilities)
    sums = _Sums(membership, counts, np.zeros(size), np.zeros((size, size)))
    return _add_up(rows, state.probabilities, state.coefficients, sums), sums


@kernel
def _add_up(rows: _Rows, probabilities: Floats, coefficients: Floats, sums: _Sums) -> float:
    total, terms = 0.0, rows.terms.shape[1]
    for row, weight in enumerate(rows.weight):
        first = second = 0.0
        for term in range(terms):
            first += coefficients[0, term] * rows.terms[row, term]
            second += coefficients[1, term] * rows.terms[row, term]
        first, second = np.exp(min(max(first, -200.0), 200.0)), np.exp(min(max(second, -200.0), 200.0))
        p0 = 1 / (1 + first + second)
        p1, p2 = first * p0, second * p0
        j0, j1, j2 = p0, p1, p2
        for callset in range(len(probabilities)):
            level = rows.responses[row, callset]
            j0 *= probabilities[callset, level, 0]
            j1 *= probabilities[callset, level, 1]
            j2 *= probabilities[callset, level, 2]
        likelihood = j0 + j1 + j2 + 1e-300
        total += weight * np.log(likelihood)
        for index, joint in enumerate((j0, j1, j2)):
            sums.membership[row, index] = joint / likelihood
            for callset in range(len(probabilities)):
                sums.counts[callset, rows.responses[row, callset], index] += weight * joint / likelihood
        for term in range(terms):
            x = weight * rows.terms[row, term]
            sums.gradient[term] += x * (j1 / likelihood - p1)
            sums.gradient[terms + term] += x * (j2 / likelihood - p2)
            for other in range(terms):
                xx = x * rows.terms[row, other]
                sums.information[term, other] += xx * p1 * (1 - p1)
                sums.information[terms + term, terms + other] += xx * p2 * (1 - p2)
                sums.information[term, terms + other] -= xx * p1 * p2
                sums.information[terms + term, other] -= xx * p1 * p2
    return total


def _named(
    fit: LatentClasses, features: Features, settings: Settings, callsets: Sequence[str], **more: Any
) -> Fit:
    sample = spread(len(features), _SAMPLE)
    names = name_clusters(fit.membership[:, sample], features[sample], settings)
    posterior = by_category(fit.membership, names)
    classes = [
        {
            "category": CATEGORIES[names[index]],
            "share": float(fit.membership[index].mean()),
            "response_probabilities": dict(zip(callsets, fit.response_probabilities[index], strict=True)),
        }
        for index in np.argsort(names, kind="stable")
    ]
    return Fit(
        category=posterior.argmax(axis=0).astype(np.uint8),
        posterior=posterior,
        log_likelihood=fit.log_likelihood,
        bic=fit.bic,
        parameters={"covariates": fit.covariates, "classes": classes, **more},
    )


def _effects(
    fit: LatentClasses, fits: dict[tuple[str, ...], LatentClasses], features: Features, settings: Settings
) -> dict[str, Any]:
    """Each covariate's slopes against the first class, and the P value of the likelihood ratio without it."""
    names = name_clusters(fit.membership, features, settings)
    order = np.argsort(names, kind="stable")
    effects = {}
    for term, covariate in enumerate(fit.covariates, 1):
        without = fits.get(tuple(other for other in fit.covariates if other != covariate))
        gain = max(fit.log_likelihood - without.log_likelihood, 0) if without else np.nan
        slopes = fit.coefficients[order, term] - fit.coefficients[order[0], term]
        effects[covariate] = {"log_odds_per_unit": slopes, "p_value": np.exp(-gain)}  # χ² on two degrees
    classes = [CATEGORIES[name] for name in names[order]]
    return {"log_likelihood": fit.log_likelihood, "bic": fit.bic, "classes": classes, "effects": effects}
