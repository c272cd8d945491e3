"""The planner: its simulation beside closed forms and the paper, and its formula beside its simulation."""

import numpy as np
import pytest

from seqsure.pool.design import Budget, Design, best_designs, expected_power
from seqsure.pool.design_trials import Trials
from seqsure.pool.factors import Factors


def test_the_simplified_error_has_its_closed_form():
    table = Trials(design=Design(depth=200, depth_cv=0), factors=Factors(share_cv=0)).accuracy()
    p = table["frequency"]
    assert table["rmse_simplified"] == pytest.approx(np.sqrt(p * (1 - p) * (23 / 24) / 200), rel=0.06)


def test_the_findings_of_the_papers_figure_3():
    trials = Trials(design=Design(), factors=Factors(), studies=2000)
    table, power = trials.accuracy(), trials.power([0.2, 0.4], [1, 1.2, 1.3])
    assert (table["rmse_full"] / table["rmse_simplified"]).mean() == pytest.approx(1.5, abs=0.15)
    assert min(table["share_sequencing_errors"][[0, -1]]) > 0.4
    assert min((table["share_amplification_within"] + table["share_amplification_across"])[4:15]) > 0.7
    lost = [(power["genotyping"] - power[model])[2:].mean() for model in ("simplified", "full")]
    assert 1.3 < lost[1] / lost[0] < 2.5
    assert power["chi_square"][:2].min() > 0.5
    assert [power[name][:2].mean() for name in ("full", "corrected")] == pytest.approx([0.05] * 2, abs=0.012)


@pytest.mark.parametrize(
    ("design", "risk"),
    [(Design(), 1.2), (Design(depth=100, depth_cv=1), 1.3), (Design(pools=4, size=100, depth=80), 1.6)],
)
def test_the_formula_agrees_with_the_simulation(design, risk):
    simulated = Trials(design=design, factors=Factors(), studies=3000).power([0.3], [risk])
    for name, value in expected_power(design, 0.3, risk)._asdict().items():
        assert value == pytest.approx(simulated[name][0], abs=0.04), name


@pytest.mark.parametrize("most", [None, 150])
def test_no_design_within_the_budget_beats_the_best(most):
    budget = Budget(total=20_000, pool_cost=100, individual_cost=10, depth_cost=1, most_individuals=most)
    best, rng = best_designs(budget, Design(), 0.3, Factors())[0], np.random.default_rng(1)
    assert budget.cost(best) <= budget.total
    assert best.pools * best.size <= (most or np.inf)
    for pools, size in rng.integers(2, [20, 300], (300, 2)):
        depth = budget.total / (2 * pools) - 100 - 10 * size
        if depth > 0 and pools * size <= (most or np.inf):
            rival = expected_power(Design(pools=pools, size=size, depth=depth), 0.3, 1.2).corrected
            assert rival <= expected_power(best, 0.3, 1.2).corrected + 0.002


def test_the_tool_takes_a_profile_and_a_budget(run_tool, test_data):
    words = ["--frequencies", 0.1, "--relative-risks", 1.5, "--simulations", 200, "--budget", "20k"]
    profile = test_data.parent / "tests" / "pool" / "profile-version-1.json"
    results = run_tool("pool-design", *words, "--profile", profile, "--error-rate", 0.002, report=True)
    factors = results.summary["fitted"]["factors"]
    assert (factors["error_rate"], round(factors["duplicate_share"], 1)) == (0.002, 0.3)
    assert results["budget"].power.is_monotonic_decreasing
    assert f"{results['budget'].pools[0]} pools of {results['budget'].pool_size[0]}" in results.answer
    assert len(results["power"]) == 6


def test_one_pool_in_a_group_has_no_t_test(run_tool):
    words = ["--pools", 1, "--pool-size", 500, "--frequencies", 0.3, "--relative-risks", 1.3]
    power = run_tool("pool-design", *words, report=True)["power"]
    assert power.full.isna().all()
    assert power.corrected[0] == pytest.approx(0.05, abs=0.025)
