"""The tests of association, beside scipy, least squares and simulated truth."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from seqsure.pool import association
from seqsure.pool.alleles import EvenSample, Frequencies
from seqsure.pool.contrast import Contrast, Noise
from seqsure.pool.differentiation import diversities, fst
from seqsure.pool.regression import group_means, regress
from seqsure.simulate.pool_counts import draw_counts
from tests.pool.counts import as_frequencies, learnt, neutral_lines, p_values, two_groups

SITES = 60_000


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def assert_uniform(values):
    assert 0.04 < (values < 0.05).mean() < 0.06
    assert 0.5e-3 < (values < 1e-3).mean() < 2e-3


def test_the_t_test_is_scipys(rng):
    counts, contrast = two_groups(rng, 200, (4, 6), 20, (80, 80), depth_cv=0.2)
    shares = as_frequencies(*counts).share.astype(float)
    assert p_values("t", counts, contrast) == pytest.approx(
        stats.ttest_ind(shares[:, 4:], shares[:, :4], axis=1).pvalue
    )


@given(st.integers(0, 10**6), st.integers(0, 2), st.integers(1, 3))
def test_regression_equals_least_squares_with_blocks_covariates_and_gaps(seed, covariates, blocks):
    rng = np.random.default_rng(seed)
    contrast = Contrast.of_two_groups(6, 6, None)
    contrast = replace(contrast, columns=rng.normal(size=(covariates + 1, 12)), block=np.arange(12) % blocks)
    depth, noise = rng.integers(1, 99, 12) * (rng.random(12) < 0.9), Noise.of_sampling(rng.uniform(2, 99, 12))
    share, root = rng.random(12), np.sqrt(noise.weights(depth))
    fit = regress(Frequencies(share[None], depth[None] * 1.0), contrast, noise)
    design = np.vstack([np.eye(blocks)[:, contrast.block], contrast.columns]).T * root[:, None]
    slopes, _, rank, _ = np.linalg.lstsq(design, share * root)
    assert fit.effect[0] == pytest.approx(slopes[-1])
    assert fit.residual[0] == pytest.approx(((design @ slopes - share * root) ** 2).sum())
    assert fit.spare[0] == np.count_nonzero(depth) - rank


@pytest.mark.parametrize("sizes_known", [True, False])
@pytest.mark.parametrize(
    ("pools", "size", "depths"),
    [((10, 10), 12, (500, 1000)), ((3, 3), 50, (30, 300)), ((2, 8), 25, (50, 200)), ((1, 1), 100, (40, 200))],
)
def test_null_p_values_are_uniform(pools, size, depths, sizes_known, rng):
    counts, contrast = two_groups(rng, SITES, pools, size, depths)
    assert_uniform(
        p_values("two-stage", counts, contrast if sizes_known else replace(contrast, chromosomes=None))
    )


@pytest.mark.parametrize("pools", [(1, 1), (2, 6)])
def test_duplicates_in_plain_counts_do_not_inflate_the_test(pools, rng):
    counts, contrast = two_groups(rng, SITES, pools, 50, (30, 300), depth_cv=0.7)
    assert_uniform(p_values("two-stage", [3 * own for own in counts], contrast))


def test_real_differences_do_not_pass_for_noise_without_replicates(rng):
    null, contrast = two_groups(rng, 9500, (1, 1), 50, (200, 200))
    real, _ = two_groups(rng, 500, (1, 1), 50, (200, 200), frequency=0.2, relative_risk=10)
    assert learnt("two-stage", np.concatenate([null, real], axis=1), contrast).dispersion.scale < 1.12


@pytest.mark.parametrize(("test", "size"), [("cmh", 300), ("cmh", None), ("two-stage", None)])
def test_drift_is_allowed_for(test, size, rng):
    counts, contrast = neutral_lines(rng, 30_000, lines=4, ne=300, generations=20)
    assert_uniform(p_values(test, counts, contrast, effective_size=size))
    assert learnt(test, counts, contrast).effective_size == pytest.approx(300, rel=0.1)


def test_with_endless_pools_cmh_is_the_classical_test():
    ref, alt = np.array([[[500, 610, 460, 570]], [[400, 380, 445, 420]]])
    contrast = replace(Contrast.of_two_groups(2, 2, np.full(4, 1e12)), block=np.array([0, 1, 0, 1]))
    (n0, n1), (a0, a1) = (ref + alt).reshape(2, 2), alt.reshape(2, 2)
    tables = stats.hypergeom(n0 + n1, a0 + a1, n1)
    classical = stats.chi2.sf((a1 - tables.mean()).sum() ** 2 / tables.var().sum(), 1)
    assert p_values("cmh", (ref, alt), contrast)[0] == pytest.approx(classical, rel=0.01)


def test_weighting_by_depth_and_sharing_dispersion_gain_power(rng):
    def gain(pools, depth_cv, risk):
        study = two_groups(
            rng, 4000, pools, 12, (60, 60), depth_cv=depth_cv, frequency=0.3, relative_risk=risk
        )
        return (p_values("two-stage", *study) < 0.05).mean() - (p_values("t", *study) < 0.05).mean()

    assert gain((50, 50), 1, 1.3) > 0.1
    assert gain((3, 3), 0.2, 3) > 0.1


@given(st.lists(st.floats(1e-20, 1), min_size=1, max_size=50))
def test_q_values_are_scipys(values):
    expected, discoveries = (
        stats.false_discovery_control(values),
        association.FalseDiscoveries(np.array(values)),
    )
    assert discoveries.q_values(np.array(values)) == pytest.approx(expected)
    assert discoveries.count(0.0537) == (expected <= 0.0537).sum()


@pytest.mark.parametrize("truth", [0.001, 0.1])
def test_fst_is_unbiased_in_small_shallow_pools(truth, rng):
    ancestral = rng.uniform(0.1, 0.9, (SITES, 1)) * np.ones(2)
    populations = rng.beta(*(np.array([ancestral, 1 - ancestral]) * (1 - truth) / truth))
    rows = as_frequencies(*draw_counts(populations, 10, 30, 0.3, rng))
    within, between = diversities(*group_means(rows, np.arange(2), Noise.of_sampling(np.full(2, 20.0))))
    assert fst(within.sum(), between.sum()) == pytest.approx(truth, abs=0.004)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=12))
def test_the_sample_does_not_depend_on_the_batches(sizes):
    rows, sample = np.arange(sum(sizes), dtype=float)[:, None], EvenSample(pools=20_000)
    for part in np.split(rows, np.cumsum(sizes)[:-1]):
        sample.add(Frequencies(part, part))
    stride = next(2**power for power in range(20) if len(rows) <= 50 * 2**power)
    assert sample.rows().share.tolist() == rows[::stride].tolist()
