"""The default model against simulated and real truth."""

import numpy as np
import pytest

from seqsure.replicates.review import estimated_accuracy
from tests.replicates.real_sets import errors, real_sets
from tests.replicates.simulated import Simulated

# Errors by the paper's rule that were counted apart from seqsure: the best input's, and the consensus's.
BASELINES = {
    "chr21_three_runs": (187, 1129),
    "chr1_three_pipelines": (206, 248),
    "chr21_joint": (382, 316),
    "chr1_joint": (514, 515),
}


@pytest.mark.parametrize("name", BASELINES)
def test_auto_is_within_a_twentieth_of_the_best_input_or_the_consensus(reference_data, name):
    real = real_sets(reference_data)[name]
    found = errors(real.vcfs, **real.scoring, models=["auto", "consensus"])
    assert (found["best input"], found["consensus"]) == BASELINES[name]
    assert found["auto"] <= 1.05 * min(BASELINES[name])


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"replicates": 2},
        {"separate": True},
        {"blocks": 2},
        {"homozygous_share": 0.98},
        {"replicates": 10, "depth": 12},
    ],
    ids=str,
)
def test_auto_halves_the_errors_of_a_vote_and_states_them_fairly(tmp_path, design):
    simulated = Simulated(tmp_path, sites=12_000, seed=7, **design)
    merged = simulated.merged()
    assert simulated.errors(merged) <= simulated.errors(simulated.merged("consensus")) / 2
    stated, observed = simulated.calibration(merged)
    assert 0.5 < observed.sum() / stated.sum() < 2


def test_clean_replicates_are_left_nearly_alone(tmp_path):
    simulated = Simulated(tmp_path, sites=10_000, artefact_share=0, seed=8)
    assert simulated.errors(simulated.merged()) <= 10


def test_panels_are_judged_by_the_fixed_parameters(tmp_path):
    panels = (Simulated(tmp_path, sites=50, replicates=2, seed=seed) for seed in range(12))
    auto, vote = np.sum(
        [[each.errors(each.merged(model)) for model in ("auto", "consensus")] for each in panels], axis=0
    )
    assert auto < 0.7 * vote


def test_each_inputs_precision_and_recall_are_estimated_without_truth(tmp_path):
    simulated = Simulated(tmp_path, sites=15_000, depth=12, indel_share=0, seed=9)
    merged = simulated.merged()
    truth = simulated.true_category(merged)
    for calls, row in zip(merged.inputs.category, estimated_accuracy(merged), strict=False):
        right = np.count_nonzero((calls == truth) & (truth > 0))
        assert row["precision"] == pytest.approx(right / np.count_nonzero(calls), abs=0.01)
        assert row["recall"] == pytest.approx(right / np.count_nonzero(truth), abs=0.005)


def test_a_callset_given_twice_adds_no_confidence(tmp_path):
    simulated = Simulated(tmp_path, sites=8000, separate=True, depth=20, seed=10)
    independent, first, qualities = simulated.vcfs, simulated.vcfs[:1], []
    for simulated.vcfs in (first * 2, first * 6, independent):
        qualities.append(np.median(simulated.merged().qualities(slice(None))[1]))
    assert qualities[0] == pytest.approx(qualities[1], abs=2)
    assert qualities[2] > qualities[1] + 5


@pytest.mark.parametrize("model", ["lca", "lca-covariates", "gmm", "kamila", "forest"])
def test_classes_follow_the_genotypes_when_homozygotes_are_the_most(tmp_path, model):
    simulated = Simulated(tmp_path, sites=1500, homozygous_share=0.8, noise_share=0.05, indel_share=0, seed=4)
    assert simulated.errors(simulated.merged(model, trees=40)) < 0.11 * 1500
    by_size = simulated.merged(model, trees=40, naming="size")
    assert simulated.errors(by_size) > 0.3 * 1500
    assert "a zygosity that no input has" in by_size.notes[0]
