"""The paper's estimators against preseqR's and preseq's numbers, and against closed forms."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from seqsure.coverage import classical
from seqsure.coverage.estimate import estimate
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.interpolation import interpolate
from seqsure.coverage.methods import Settings
from seqsure.coverage.pade import fit_pade
from seqsure.coverage.richness import SampleCoverage, lower_bound
from tests.coverage.truth import reference_histogram


@pytest.fixture
def peer(reference_data):
    """Each data set of one of preseqR's tables: its histogram, and its rows."""

    def tables(name, query="dataset != ''"):
        table = pd.read_csv(reference_data / f"coverage/preseqR/{name}.tsv", sep="\t").query(query)
        assert len(table)
        return [(reference_histogram(reference_data, name), rows) for name, rows in table.groupby("dataset")]

    return tables


def at_rows(curve, rows):
    return [curve(depth, np.array([fold]))[0] for depth, fold in zip(rows["r"], rows["t"], strict=True)]


@pytest.mark.parametrize(
    ("estimator", "fit", "tolerance"),
    [
        ("ds.rSAC", fit_pade, 1e-4),
        ("ztp.rSAC", classical.fit_poisson, 2e-3),  # preseqR solves for the rate only to 1e-4
        ("fisher.rSAC", classical.fit_log_series, 1e-3),
        ("bbc.rSAC", classical.fit_boneh_boneh_caron, 1e-4),
        ("cs.rSAC", classical.fit_chao_shen, 1e-4),
    ],
)
def test_curves_equal_preseqr_wherever_it_gives_a_count(peer, estimator, fit, tolerance):
    for histogram, rows in peer("rsac", f"estimator == '{estimator}' and value >= 1"):
        assert at_rows(fit(histogram), rows) == pytest.approx(rows["value"], rel=tolerance)


def test_pade_of_lower_orders_has_preseqr_poles(peer):
    for histogram, rows in peer("ds_terms"):
        for terms, own in rows.groupby("mt"):
            poles = fit_pade(histogram, terms // 2).poles
            assert np.sort(poles.real) == pytest.approx(np.sort(own["pole_re"]), rel=1e-3)


def test_negative_binomial_is_at_least_as_likely_as_preseqr(peer):
    for histogram, rows in peer("parameters", "ztnb_loglik < 0"):
        fit = classical.fit_negative_binomial(histogram)
        counts = stats.nbinom(fit.size, fit.size / (fit.size + fit.mean))
        ours = histogram.items @ (counts.logpmf(histogram.counts) - counts.logsf(0))
        assert ours >= rows["ztnb_loglik"].item() * (1 + 1e-7)


def test_interpolation_equals_preseqr(peer):
    for histogram, rows in peer("interpolation", "value >= 1"):
        rows = rows.assign(t=rows["sample_size"] / histogram.total)
        ours = at_rows(lambda depth, folds, seen=histogram: interpolate(seen, depth, folds), rows)
        assert ours == pytest.approx(rows["value"], rel=1e-3)


def test_interpolation_equals_the_mean_over_every_subsample():
    reads = [0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4]
    histogram = Histogram.dense(np.bincount(np.bincount(reads)))
    for size, depth in itertools.product([2, 5, 9], [1, 2, 4]):
        counts = [(np.bincount(kept) >= depth).sum() for kept in itertools.combinations(reads, size)]
        assert interpolate(histogram, depth, np.array([size / 11])) == pytest.approx([np.mean(counts)])


def test_pade_is_exact_for_geometric_counts():
    counts = np.arange(1, 41)
    fit, folds = fit_pade(Histogram.of(counts, 2 ** (40 - counts))), np.array([1.0, 7, 100])
    assert fit(3, folds) == pytest.approx(2**41 * (folds / (1 + folds)) ** 3, rel=1e-6)


def test_sample_coverage_and_kmer_fraction_equal_preseqr(peer):
    def coverage(histogram):
        shares = SampleCoverage(estimate(histogram, Settings(method="pade", bootstraps=0)), histogram.total)
        return lambda depth, folds: shares(depth, folds).value[depth]

    for histogram, rows in peer("sample_coverage", "t >= 1 and 0 <= value <= 1"):
        assert at_rows(coverage(histogram), rows) == pytest.approx(rows["value"], abs=1e-6)
    for histogram, rows in peer("kmer_fraction", "bases > 4e9"):
        rows = rows.assign(r=rows["r"] - 1, t=rows["bases"] * 70 / 100 / histogram.total)
        assert at_rows(coverage(histogram), rows) == pytest.approx(rows["value"], abs=1e-6)


def test_pade_intervals_are_like_preseqr(peer):
    for histogram, rows in peer("ds_bootstrap", "r == 1 and 2 <= t <= 10"):
        band = estimate(histogram, Settings(method="pade")).band(1, rows["t"].to_numpy(float))
        assert (band.high + band.low) / 2 == pytest.approx((rows["upper"] + rows["lower"]) / 2, rel=0.05)
        ratios = (band.high - band.low) / (rows["upper"] - rows["lower"])
        assert ratios.between(0.5, 2).all()


@pytest.mark.parametrize("name", ["Shakespeare", "SRR1301329_1M_read"])
def test_lower_bound_equals_preseq(reference_data, name):
    theirs = np.loadtxt(reference_data / f"coverage/preseq/{name}.bound_pop_quick.tsv", skiprows=1)[0]
    assert lower_bound(reference_histogram(reference_data, name)) == pytest.approx(theirs, abs=0.1)
