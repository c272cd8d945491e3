"""`auto` against known truths. The full study is tests/benchmarks/accuracy_coverage.py."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqsure.coverage.estimate import estimate
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.library import Effort, Library
from seqsure.coverage.methods import METHODS, Settings
from seqsure.simulate.populations import Population, paper_population, thinned
from tests.coverage.truth import EVEN, curves, exome_error, log_normal, mean_error

DEPTHS = (1, 2, 5, 10, 20, 50)
FOLDS = np.array([2.0, 5, 10, 20, 50, 100])


def test_the_papers_models_are_predicted_closely_and_the_intervals_hold():
    random, errors, held = np.random.default_rng(1), [], []
    for model in ("p", "nb1", "nb2", "ln", "z", "zm"):
        population = paper_population(model)
        for _ in range(2):
            fit = estimate(population.sample(random), Settings())
            errors.append(mean_error(fit.value, curves(population.truth, DEPTHS), DEPTHS))
            for depth in DEPTHS[:4]:
                band, truth = fit.band(depth, FOLDS), population.truth(depth, FOLDS)
                held += list(((band.low <= truth + 1) & (truth - 1 <= band.high))[truth > 10])
    assert np.mean(errors) < 0.018
    assert np.mean(held) > 0.88


def test_the_genome_size_steadies_a_shallow_pilot():
    population, random = Population.of_mean(log_normal(EVEN), 0.1), np.random.default_rng(2)
    truth, samples = curves(population.truth, DEPTHS), [population.sample(random) for _ in range(4)]
    known, unknown = (
        np.mean([mean_error(estimate(s, Settings(), genome_size=size).value, truth, DEPTHS) for s in samples])
        for size in (1_000_000, None)
    )
    assert known < min(0.07, unknown)


def test_a_real_exome_pilot(reference_data):
    assert exome_error(reference_data, Settings()) < 0.14


histograms = st.dictionaries(
    st.integers(1, 8) | st.integers(1, 10**6),
    st.integers(1, 100) | st.integers(1, 10**10),
    min_size=1,
    max_size=8,
).map(lambda rows: Histogram.of(list(rows), list(rows.values())) + Histogram.of([2], [10]))


@settings(max_examples=15)
@given(histograms, st.sampled_from([None, 1, 1.2, 1000]), st.sampled_from([1, 120]))
def test_curves_of_any_histogram_are_possible(histogram, genome, run_length):
    histogram += Histogram.of([2], [10 * run_length])
    size = genome and round(genome * histogram.distinct)
    library = Library(sample="", effort=Effort(), depth=histogram, genome_size=size, run_length=run_length)
    band = Forecast(library, Settings(bootstraps=10)).table(
        [1, 2, 7], [0.01, 0.999, 1, 1.001, 1.1, 2, 10, 1e5]
    )
    assert list(band.value[:, 2]) == [histogram.at_least(depth) for depth in (1, 2, 7)]
    assert (np.diff(band.value, axis=1) >= -1e-9 * band.value[:, 1:]).all()
    assert (np.diff(band.value, axis=0) <= 0).all()
    assert ((band.low >= 0) & (band.low <= band.value) & (band.value <= band.high)).all()
    assert (band.high <= (size or 1e30)).all()


def test_every_depth_levels_off_at_the_same_items_when_the_fit_misses_the_pilot():
    fit = estimate(Histogram.of([1, 2], [1, 10]), Settings(), genome_size=11)
    assert curves(fit.value, [1, 2, 7], np.array([1e4])) == pytest.approx(np.full((3, 1), 11))


@given(histograms, st.sampled_from(METHODS[1:]))
def test_the_published_estimators_give_counts_for_any_histogram(histogram, method):
    band = estimate(histogram, Settings(method=method, bootstraps=3)).band(3, np.array([0.5, 1, 30]))
    assert np.isfinite([band.value, band.low, band.high]).all()
    assert (band.low >= 0).all()


def test_thinning_a_histogram_keeps_the_expected_counts():
    kept = thinned(Histogram.of([2, 50], [100_000, 500]), 0.1, np.random.default_rng(3))
    assert kept.total == pytest.approx(22_500, rel=0.03)
    assert kept.distinct == pytest.approx(100_000 * 0.19 + 500 * (1 - 0.9**50), rel=0.03)
