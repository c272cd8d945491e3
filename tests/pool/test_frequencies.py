"""The estimators, on simulated reads with known truth and on the public pools."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import softmax

from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_frequency import pool_frequencies
from seqsure.pool.chromosomes import learn_share_cv
from seqsure.pool.likelihood import STATED_ERRORS, weigh
from seqsure.pool.observations import OBSERVATION, Observations
from seqsure.pool.study import Settings
from seqsure.simulate.pools import BINNED_QUALITIES
from tests.pool import public
from tests.pool.simulated import EVERY_READ, rmse, simulate

COMMON = [0.1, 0.3, 0.5, 0.8]


def errors(study, **options):
    return study.column(study.estimate(**options), "frequency") - study.truth


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(5, 45)), min_size=1, max_size=40))
def test_shares_reach_the_maximum_of_the_likelihood(bases):
    seen = np.array([(key, *base) for key, base in enumerate(bases)], OBSERVATION)
    error = STATED_ERRORS[seen["quality"]]

    def cost(shares):
        own = shares[seen["allele"]]
        return -np.log(own * (1 - error) + (1 - own) * error / 3).sum()

    ours = weigh(Observations(np.array([0, len(seen)]), seen), STATED_ERRORS).shares[0]
    assert ours.sum() == pytest.approx(1)
    assert cost(ours) <= minimize(lambda logits: cost(softmax(logits)), np.zeros(4)).fun + 1e-6


def test_unique_bases_keep_one_of_each_allele_in_a_key():
    seen = np.array([(0, 0, 20), (0, 0, 30), (0, 1, 30), (1, 0, 30)], OBSERVATION)
    evidence = weigh(Observations(np.array([0, 4]), seen), STATED_ERRORS, unique=True)
    assert evidence.weights.tolist() == [[2, 1, 0, 0]]


@pytest.mark.parametrize(("depth", "paired"), [(100, True), (100, False), (1000, True), (1000, False)])
def test_corrected_is_near_the_best_method_with_honest_intervals(depth, paired, tmp_path):
    design = {"size": 50, "length": 4000 if depth > 100 else 12_000, "spacing": 20}
    study = simulate(tmp_path, frequencies=COMMON, depth=depth, paired=paired, flag_duplicates=True, **design)
    others = [rmse(errors(study, **own)) for own in (EVERY_READ, {"method": "raw"}, {"method": "psafe"})]
    table = study.estimate(size=50)
    ours = study.column(table, "frequency") - study.truth
    assert rmse(ours) < 1.05 * min(others)
    assert abs(ours.mean()) < 0.006
    assert 0.91 < study.holds(table).mean() < 0.99
    assert paired or depth < 1000 or rmse(ours) < others[2] / 3


def test_effective_depth_counts_molecules_unless_correction_is_off(tmp_path):
    study = simulate(tmp_path, frequencies=COMMON, duplicate_share=0.5)
    table, plain = study.estimate(), study.estimate(duplicate_correction=False)
    assert table.effective_depth.sum() / table.depth.sum() == pytest.approx(0.5, abs=0.03)
    assert (plain.effective_depth == plain.depth).all()


@pytest.mark.parametrize(
    ("protocol", "told"),
    [
        ({"templates": 200}, {}),
        ({"templates": 1000}, {"templates": 1000}),
        ({"templates": 300, "umis": True}, {}),
    ],
)
def test_amplicons_are_not_taken_for_duplicates(protocol, told, tmp_path):
    study = simulate(tmp_path, frequencies=COMMON, size=25, length=4010, spacing=20, depth=1500, **protocol)
    table = study.estimate(size=25, **told)
    assert rmse(study.column(table, "frequency") - study.truth) < 1.05 * rmse(errors(study, **EVERY_READ))
    assert 0.9 < study.holds(table).mean() < 0.99


def test_a_given_reference_bias_is_taken_out(tmp_path):
    study = simulate(tmp_path, frequencies=[0.5], size=50, length=40_000, spacing=400, reference_bias=0.6)
    assert errors(study).mean() < -0.08
    assert abs(errors(study, reference_bias=0.6).mean()) < 0.015


def test_barcodes_undo_unequal_shares(tmp_path):
    study = simulate(tmp_path, frequencies=COMMON, depth=400, share_cv=0.5, barcodes=True)
    assert rmse(errors(study, size=12)) < 0.4 * rmse(errors(study, barcodes="ignore", size=12))


def test_errors_that_recur_at_a_site_are_taken_out(tmp_path):
    study = simulate(
        tmp_path, frequencies=[0.02], pools=10, length=1500, spacing=20, depth=800, artefact=0.008
    )
    assert rmse(errors(study, size=12)) < 0.9 * rmse(errors(study, size=12, site_errors=False))


@pytest.mark.parametrize("error", [0, 0.004])
def test_the_unevenness_of_shares_is_learnt(error):
    rng = np.random.default_rng(1)
    shares = rng.dirichlet(np.full(12, 8), 500)
    truth = (rng.binomial(2, 0.05, shares.shape) * shares).sum(axis=1) / 2
    seen = rng.binomial(1000, truth * (1 - 2 * error) + error) / 1000 - error
    assert learn_share_cv(seen, *np.outer([1000, error, 24], np.ones(500))) == pytest.approx(0.34, abs=0.05)


@pytest.mark.parametrize(("protocol", "least"), [({}, 0.75), ({"qualities": BINNED_QUALITIES}, 0.95)])
def test_single_copies_in_a_pool_of_50_are_found_and_errors_are_not(protocol, least, tmp_path):
    study = simulate(tmp_path, frequencies=[0.01], size=50, length=4000, spacing=20, depth=2000, **protocol)
    table = study.estimate(size=50, at_true_sites=False)
    found = study.column(table, "frequency", 0) > 0
    assert found[np.isclose(study.truth, 0.01)].mean() >= least
    assert (found & (study.truth > 0)).sum() >= 0.95 * len(table)


def test_a_rare_variant_in_a_short_deep_target_does_not_hide_itself(tmp_path):
    study = simulate(
        tmp_path,
        frequencies=[0.012],
        size=2000,
        length=130,
        spacing=60,
        depth=20_000,
        templates=9000,
        paired=False,
        qualities={37: 1},
    )
    assert study.estimate(at_true_sites=False).pos.tolist() == (study.genome.positions + 1).tolist()


def test_a_pool_that_does_not_vary_has_no_sites(tmp_path, run_tool):
    study = simulate(tmp_path, frequencies=[0], length=20_000, depth=200)
    results = run_tool("pool-frequency", *study.arguments, report=True)
    assert results["frequencies"].empty
    assert results.answer.startswith("No site varies")


def test_indels_have_their_true_lengths_and_frequencies(tmp_path):
    study = simulate(tmp_path, frequencies=[0.2, 0.5], size=50, spacing=150, indel_every=1, depth=600)
    table = study.estimate(size=50, at_true_sites=False).set_index("pos").loc[study.genome.positions + 1]
    assert (table.alt.str.len() - table.ref.str.len()).tolist() == study.genome.indels.tolist()
    gaps = table.frequency - study.truth[:, 0]
    assert rmse(gaps) < 0.035
    assert abs(gaps.mean()) < 0.012


def test_the_hiv_mixture_has_its_minor_clone(reference_data):
    folder = reference_data / "pool" / "hiv_mix"
    files = PoolFiles(alignments=[folder / "mixture.bam"], reference=folder / "hxb2_window.fa")
    expected = [share for _, share in public.MINOR_CLONE.values()]
    assert public.minor_clone(pool_frequencies(files)) == pytest.approx(expected, abs=0.005)
    both = PoolFiles(alignments=[folder / "mixture.bam", folder / "control.bam"], reference=files.reference)
    assert public.minor_clone(pool_frequencies(both).query("pool == 'mixture'")) == pytest.approx(
        expected, abs=0.005
    )
    assert min(public.minor_clone(pool_frequencies(files, Settings(method="psafe")))) > 0.3


def test_real_pools_gain_from_correction_and_most_from_barcodes(reference_data):
    folder = reference_data / "pool"
    raw = rmse(public.genome_errors(folder, method="raw", min_mapq=20))
    assert rmse(public.genome_errors(folder, barcodes="ignore")) < raw
    assert rmse(public.genome_errors(folder)) < 0.75 * raw
